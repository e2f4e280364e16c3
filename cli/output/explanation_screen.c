#include "cli/output/explanation_screen.h"

#include <math.h>
#include <string.h>

#include "cli/output/screenful.h"
#include "cli/output/sections.h"
#include "cli/output/stage_table.h"

/* Of the producers' memory, and times an even share, from which one broker's part is told. */
#define HOARDED_SHARE 0.6
#define HOARDING_FACTOR 1.5

enum { PRICES_SHOWN = 2, TITLE_AND_ASSUMED_LINES = 2, BLANK_LINES = 2 };

/* What gets room on the screen first. */
enum {
    RANK_FALSE_CURE = RANK_ESSENTIAL + 1,
    RANK_SECOND_FINDING,
    RANK_FORECAST,
    RANK_SECOND_ADVICE,
    RANK_MET_REQUIREMENT,
    RANK_FURTHER, /* findings and advice, turn about */
    RANK_DROPPED = RANK_FURTHER + 2,
};

#define INDENT "   "

static bool is_lopsided(const struct explanation *explanation, double share)
{
    double brokers = spec_broker_count(&explanation->variant->scenario->spec);
    return share >= fmax(HOARDED_SHARE, HOARDING_FACTOR / brokers);
}

/* A broker's part of the memory matters only once send has had to wait for it. */
static void add_sends(GArray *screen, const struct explanation *explanation)
{
    const struct outcome *run = explained_run(explanation);
    const struct breakdown *failed = breakdown_of_cluster(explanation->breakdowns, PATH_FAILURE);
    const struct breakdown *refused = breakdown_of_cluster(explanation->breakdowns, PATH_REFUSAL);
    g_autoptr(GString) text = g_string_new(NULL), hoarder = g_string_new(NULL);
    if (failed)
        g_string_append_printf(text, "%s failed",
                               format_count(outcome_value(run, "records_failed"), "record").text);
    for (guint i = 0; i < explanation->breakdowns->len; i++) {
        const struct breakdown *each = &g_array_index(explanation->breakdowns, struct breakdown, i);
        if (failed && each->path == PATH_FAILURE && each->scope == SCOPE_BROKER &&
            is_lopsided(explanation, each->records / failed->records))
            g_string_append_printf(text, ", %s of them for %s",
                                   format_percent(each->records / failed->records).text,
                                   each->entity);
        if (is_lopsided(explanation, each->buffer_share) &&
            (failed || outcome_value(run, "buffer_wait_ratio") > 0))
            g_string_printf(hoarder, "Batches for %s held %s of the producers' memory in use.",
                            each->entity, format_percent(each->buffer_share).text);
    }
    if (refused && refused->average_ms[STAGE_BLOCKED] >= 1)
        g_string_append_printf(
            text, "%s%s refused, on average after %s blocked in send", failed ? "; " : "",
            format_count(refused->records, "record").text,
            format_rough_duration(refused->average_ms[STAGE_BLOCKED] / 1000).text);
    if (text->len > 0) {
        screenful_begin(screen, "Sends", "line", RANK_ESSENTIAL);
        screenful_add(screen, "%s.", text->str);
    }
    if (hoarder->len > 0) {
        screenful_begin(screen, "Buffer", "line", RANK_ESSENTIAL);
        screenful_add(screen, "%s", hoarder->str);
    }
}

/* The first of a list is essential. */
static int rank_in_list(guint index, int rank_of_second)
{
    if (index < 2)
        return index ? rank_of_second : RANK_ESSENTIAL;
    return RANK_FURTHER + (int)index - 2;
}

static void add_verdict(GArray *screen, const struct outcome *run)
{
    g_autofree char *verdict = g_ascii_strup(outcome_verdict(run), -1);
    screenful_begin(screen, "Verdict", "line", RANK_ESSENTIAL)->style =
        verdict_style(outcome_severity(run));
    screenful_add(screen, "%s", verdict);
    for (guint i = 0; i < run->findings->len; i++) {
        screenful_begin(screen, "Verdict", "finding", rank_in_list(i, RANK_SECOND_FINDING));
        screenful_add(screen, "%s", g_array_index(run->findings, struct finding, i).message);
    }
}

static void add_requirements(GArray *screen, const struct variant *variant, bool missed)
{
    for (guint i = 0; i < variant->scenario->requirements->len; i++) {
        if (requirement_is_missed(variant_check(variant, i).status) != missed)
            continue;
        g_autofree char *text = describe_requirement(variant, i);
        screenful_begin(screen, "Required", "requirement",
                        missed ? RANK_ESSENTIAL : RANK_MET_REQUIREMENT);
        screenful_add(screen, "%s", text);
    }
}

static void add_sets(GArray *screen, const GPtrArray *sets)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < sets->len; i++) {
        g_autofree char *word = shell_word(sets->pdata[i]);
        if (line->len > 0 &&
            LABEL_COLUMNS + strlen(INDENT " --set ") + line->len + strlen(word) > SCREEN_COLUMNS) {
            screenful_add(screen, INDENT "%s", line->str);
            g_string_truncate(line, 0);
        }
        g_string_append_printf(line, "%s--set %s", line->len > 0 ? " " : "", word);
    }
    screenful_add(screen, INDENT "%s", line->str);
}

/* Two digits, unless they would hide the change. */
static void append_change(GString *text, const char *name, double before, double after)
{
    int digits = to_digits(before, PREDICTED_DIGITS) == to_digits(after, PREDICTED_DIGITS)
                     ? PLAIN_DIGITS
                     : PREDICTED_DIGITS;
    g_string_append_printf(text, "%s %s to %s", name, format_number(to_digits(before, digits)).text,
                           format_number(to_digits(after, digits)).text);
}

static void append_effect(GString *text, const struct advice *advice)
{
    const struct proposal *proposal = advice->proposal;
    if (proposal->symptom.name)
        append_change(text, proposal->symptom.name, advice->effect.before, advice->effect.after);
    else
        g_string_printf(text, "%s is gone", proposal_code(proposal));
    g_string_append_printf(text, "; then %s", severities[advice->severity].verdict);
    if (advice->severity <= SEVERITY_RISK)
        g_string_append_printf(text, " (%s)", finding_kinds[advice->worst_finding].code);
}

static void append_price(GString *effect, const struct advice *advice)
{
    g_autoptr(GString) text =
        g_string_new(advice->weakens_durability ? "; WEAKER DURABILITY" : NULL);
    for (guint i = 0; i < MIN(advice->prices->len, PRICES_SHOWN); i++) {
        const struct price *price = &g_array_index(advice->prices, struct price, i);
        g_string_append(text, "; ");
        append_change(text, price->metric->name, price->before, price->after);
    }
    if (advice->proposal->caveat)
        g_string_append_printf(text, "; %s", advice->proposal->caveat);
    g_string_append_printf(effect, ". Price: %s",
                           text->len > 0 ? text->str + strlen("; ") : "none measured");
}

/* Those that help come first. Returns how many they are. */
static guint add_helpful(GArray *screen, const GArray *all)
{
    guint count = 0;
    for (; count < all->len && g_array_index(all, struct advice, count).status == ADVICE_HELPS;
         count++) {
        const struct advice *advice = &g_array_index(all, struct advice, count);
        g_autoptr(GString) effect = g_string_new(INDENT);
        append_effect(effect, advice);
        append_price(effect, advice);
        screenful_begin(screen, "Try", "change", rank_in_list(count, RANK_SECOND_ADVICE));
        screenful_add(screen, "%u. %s (rerun with %u seeds)", count + 1, advice->proposal->action,
                      advice->seeds);
        add_sets(screen, advice->proposal->sets);
        screenful_add(screen, "%s", effect->str);
    }
    return count;
}

static void add_advice(GArray *screen, const struct explanation *explanation)
{
    const GArray *all = explanation->advice;
    guint helpful = add_helpful(screen, all);
    if (helpful == 0) {
        bool is_well = outcome_severity(explained_run(explanation)) == SEVERITY_NOTE &&
                       !variant_first_miss(explanation->variant);
        const char *reason = all->len > 0 ? "None of the changes that were rerun helps."
                                          : "No change to a setting is known to help with this.";
        screenful_begin(screen, "Try", "change", RANK_ESSENTIAL);
        screenful_add(screen, "%s", is_well ? "Nothing needs to change." : reason);
    }
    /* What only seems to help is worth a warning. */
    for (guint i = helpful, delaying = 0; i < all->len; i++) {
        const struct advice *advice = &g_array_index(all, struct advice, i);
        if (advice->status == ADVICE_UNCONFIRMED)
            continue;
        bool warns = advice->status == ADVICE_ONLY_DELAYS && delaying++ == 0;
        screenful_begin(screen, "Tried too", "change", warns ? RANK_FALSE_CURE : RANK_DROPPED);
        screenful_add(screen, "%s: %s.", advice->proposal->action,
                      advice_status_name(advice->status));
    }
    for (guint i = helpful;
         i < all->len && g_array_index(all, struct advice, i).status == ADVICE_UNCONFIRMED; i++) {
        screenful_begin(screen, "Tried too", "change", RANK_DROPPED);
        screenful_add(screen, "%s: helped with one seed.",
                      g_array_index(all, struct advice, i).proposal->action);
    }
}

void print_explanation_screen(const struct explanation *explanation, const char *database,
                              bool shows_all)
{
    const struct variant *variant = explanation->variant;
    const struct outcome *run = explained_run(explanation);
    g_autoptr(GArray) screen = screenful_new();
    add_sends(screen, explanation);
    add_verdict(screen, run);
    add_requirements(screen, variant, true);
    add_requirements(screen, variant, false);
    add_advice(screen, explanation);
    for (guint i = 0; i < explanation->forecasts->len; i++) {
        screenful_begin(screen, "Forecast", "forecast", RANK_FORECAST);
        screenful_add(screen, "%s",
                      g_array_index(explanation->forecasts, struct forecast, i).message);
    }
    int lines = (shows_all ? G_MAXINT : screen_lines()) - TITLE_AND_ASSUMED_LINES;
    int table_lines = lines - screenful_lines(screen, RANK_FORECAST) - 1;
    bool is_roomy =
        screenful_fit(screen, lines - stage_table_lines(explanation, table_lines)) >= BLANK_LINES;

    print_title("%s: run %" G_GINT64_FORMAT " in %s, seed %" G_GUINT64_FORMAT,
                variant->scenario->spec.name, run->run_id, database, run->seed);
    fputs(is_roomy ? "\n" : "", stdout);
    print_stage_table(explanation, table_lines);
    fputs(is_roomy ? "\n" : "", stdout);
    screenful_print(screen);
    print_assumed(&variant, 1);
}
