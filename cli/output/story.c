#include "cli/output/story.h"

#include <string.h>

#include "analysis/faults.h"
#include "analysis/format.h"
#include "cli/output/table.h"
#include "sim/units.h"

/* Lines that are not essential fill the first two, for clients alone and for the cluster. */
enum { CLIENT_LINES = 5, CLUSTER_LINES = 8, MOST_LINES = 12, WAITS_IN_A_CHAPTER = 2 };
#define ECHO_S 2.0

enum weight {
    WEIGHT_OUTCOME, /* how an operation ended, and the last recovery: never left out */
    WEIGHT_ESSENTIAL,
    WEIGHT_USEFUL,
    WEIGHT_DETAIL,
    WEIGHT_COUNT
};

enum folding { FOLD_NEVER, FOLD_PARTITIONS, FOLD_REPEATS, FOLD_WAITS, FOLD_STEPS };

struct telling {
    const char *kind;
    const char *words; /* with {who} and {detail} */
    enum weight weight;
    enum folding folding;
};

static const struct telling tellings[] = {
    {"crash", "{who} was {detail}", WEIGHT_ESSENTIAL, FOLD_NEVER},
    {"stop", "{who} was {detail}", WEIGHT_ESSENTIAL, FOLD_NEVER},
    {"pause", "{who} was {detail}", WEIGHT_ESSENTIAL, FOLD_NEVER},
    {"isolate", "{who} was {detail}", WEIGHT_ESSENTIAL, FOLD_NEVER},
    {"reconnect", "{who} was {detail}", WEIGHT_ESSENTIAL, FOLD_NEVER},
    {"power_loss", "{who} {detail}", WEIGHT_ESSENTIAL, FOLD_NEVER},
    {"start", "{who} is running", WEIGHT_ESSENTIAL, FOLD_NEVER},
    {"slow", "{who}: {detail}", WEIGHT_ESSENTIAL, FOLD_NEVER},
    {"fail_disk", "{who}: {detail}", WEIGHT_ESSENTIAL, FOLD_NEVER},
    {"replace_disk", "{who}: {detail}", WEIGHT_ESSENTIAL, FOLD_NEVER},
    {"disk_full", "{who} filled and went offline", WEIGHT_ESSENTIAL, FOLD_REPEATS},
    {"credit_spent", "{who} is out of credit: {detail}", WEIGHT_ESSENTIAL, FOLD_REPEATS},
    {"scale", "{who} scaled {detail}", WEIGHT_ESSENTIAL, FOLD_NEVER},
    {"quorum_lost", "controllers: {detail}", WEIGHT_ESSENTIAL, FOLD_NEVER},
    {"writes_resumed", "writes resumed: {detail}", WEIGHT_ESSENTIAL, FOLD_WAITS},
    {"reads_resumed", "reads resumed: {detail}", WEIGHT_ESSENTIAL, FOLD_WAITS},
    {"recovered", "{detail}", WEIGHT_ESSENTIAL, FOLD_NEVER},
    {"rolling_restart", "rolling restart of {who} {detail}", WEIGHT_OUTCOME, FOLD_NEVER},
    {"rolling_restart_unfinished", "rolling restart {detail}", WEIGHT_OUTCOME, FOLD_NEVER},
    {"reassign", "reassignment {detail}", WEIGHT_OUTCOME, FOLD_NEVER},
    {"reassign_unfinished", "reassignment {detail}", WEIGHT_OUTCOME, FOLD_NEVER},
    {"reassign_stuck", "reassignment {detail}", WEIGHT_OUTCOME, FOLD_NEVER},
    {"broker_fenced", "{who} was fenced: {detail}", WEIGHT_USEFUL, FOLD_NEVER},
    {"handover", "{who} {detail}", WEIGHT_USEFUL, FOLD_NEVER},
    {"replicas_offline", "{who} {detail}", WEIGHT_USEFUL, FOLD_NEVER},
    {"broker_exited", "{who} exited: {detail}", WEIGHT_USEFUL, FOLD_REPEATS},
    {"controller_elected", "{who} {detail}", WEIGHT_USEFUL, FOLD_NEVER},
    {"unclean_election", "{who} {detail}", WEIGHT_USEFUL, FOLD_NEVER},
    {"isr_shrink", "followers left the ISR of {who}", WEIGHT_USEFUL, FOLD_PARTITIONS},
    {"request_timeout", "{who} {detail}", WEIGHT_USEFUL, FOLD_REPEATS},
    {"session_expired", "{who} was {detail}", WEIGHT_USEFUL, FOLD_NEVER},
    {"rebalance_unfinished", "{who}'s rebalance {detail}", WEIGHT_USEFUL, FOLD_NEVER},
    {"isr_expand", "followers rejoined the ISR of {who}", WEIGHT_DETAIL, FOLD_PARTITIONS},
    {"broker_ready", "{who} {detail}", WEIGHT_DETAIL, FOLD_REPEATS},
    {"preferred_election", "{who} {detail}", WEIGHT_DETAIL, FOLD_NEVER},
};

/* For a line that names several brokers, or that would not fit. */
static const char *const rewordings[][2] = {
    {"brokers was", "brokers were"},
    {"brokers is", "brokers are"},
    {"brokers lost its", "brokers lost their"},
    {"brokers: its", "brokers: their"},
    {"brokers scaled", "scaled"},
    {": its heartbeats stopped;", ":"},
};

static const struct telling any_other = {NULL, "{who} {kind}: {detail}", WEIGHT_USEFUL, FOLD_NEVER};
static const struct telling broker_steps = {NULL, "{who} went down in turn", WEIGHT_USEFUL,
                                            FOLD_STEPS};

struct line {
    const struct telling *telling;
    const struct timeline_event *event; /* the first, or of waits the longest */
    GHashTable *entities;
    int64_t last_ns;
    guint event_count;
    enum weight weight;
    bool is_shown;
};

static const struct telling *telling_of(const struct timeline_event *event)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tellings); i++)
        if (is_kind(event, tellings[i].kind))
            return &tellings[i];
    return &any_other;
}

/* The number that follows some words of its detail. */
static double seconds_after(const struct timeline_event *event, const char *words)
{
    const char *found = strstr(event->detail, words);
    return found ? g_ascii_strtod(found + strlen(words), NULL) : ns_to_s(event->time_ns);
}

static struct line *line_at(GArray *lines, size_t index)
{
    return &g_array_index(lines, struct line, index);
}

/* The line from `first` on that such an event joins, or NULL. */
static struct line *line_to_join(GArray *lines, size_t first, const struct telling *telling)
{
    int seen = 0, allowed = telling->folding == FOLD_WAITS ? WAITS_IN_A_CHAPTER : 1;
    for (size_t i = first; telling->folding != FOLD_NEVER && i < lines->len; i++)
        if (line_at(lines, i)->telling == telling && ++seen == allowed)
            return line_at(lines, i);
    return NULL;
}

static void add_event(GArray *lines, size_t chapter, const struct telling *telling,
                      const struct timeline_event *event)
{
    struct line *line = line_to_join(lines, chapter, telling);
    if (!line) {
        g_array_set_size(lines, lines->len + 1);
        line = line_at(lines, lines->len - 1);
        *line = (struct line){telling, event, g_hash_table_new(g_str_hash, g_str_equal),
                              .weight = telling->weight};
        if (!is_about_cluster(event) && telling->folding != FOLD_WAITS)
            line->weight = MAX(line->weight, WEIGHT_USEFUL);
    }
    if (telling->folding == FOLD_WAITS &&
        seconds_after(event, "up to ") > seconds_after(line->event, "up to "))
        line->event = event;
    g_hash_table_add(line->entities, event->entity);
    line->last_ns = event->time_ns;
    line->event_count++;
}

static void clear_line(void *line)
{
    g_hash_table_unref(((struct line *)line)->entities);
}

/* A chapter runs from one thing that was done to the cluster to the next, and events fold within
 * it. What clients do in the warm-up is their starting. */
static GArray *fold(const GArray *timeline, int64_t warmup_ns)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct line));
    g_array_set_clear_func(lines, clear_line);
    const struct timeline_event *rollout = NULL,
                                *last_recovery = last_of_kind(timeline, "recovered");
    size_t chapter = 0, rollout_chapter = 0;
    for (size_t i = 0; i < timeline->len; i++) {
        const struct timeline_event *event = event_at(timeline, i);
        const struct telling *telling = telling_of(event);
        if (follow_rollout(&rollout, event)) {
            if (is_fault(event))
                add_event(lines, rollout_chapter, &broker_steps, event);
            continue;
        }
        bool is_routine = rollout && (is_kind(event, "recovered") || is_kind(event, "isr_expand"));
        if (is_routine || (event->time_ns < warmup_ns && chapter == 0 && !is_about_cluster(event)))
            continue;
        add_event(lines, chapter, telling, event);
        if (is_about_cluster(event) && telling->weight <= WEIGHT_ESSENTIAL &&
            telling->folding == FOLD_NEVER && !is_kind(event, "recovered"))
            chapter = lines->len;
        if (event == rollout)
            rollout_chapter = chapter;
        if (event == last_recovery)
            line_at(lines, lines->len - 1)->weight = WEIGHT_OUTCOME;
    }
    return lines;
}

/* Returns how many events are in no line that is shown. */
static guint choose(GArray *lines)
{
    size_t room = CLIENT_LINES, shown = 0;
    for (size_t i = 0; i < lines->len; i++)
        if (is_about_cluster(line_at(lines, i)->event))
            room = CLUSTER_LINES;
    guint left_out = 0;
    for (enum weight weight = 0; weight < WEIGHT_COUNT; weight++) {
        for (size_t i = 0; i < lines->len; i++) {
            struct line *line = line_at(lines, i);
            if (line->weight != weight)
                continue;
            line->is_shown = shown < (weight <= WEIGHT_ESSENTIAL ? MOST_LINES : room);
            shown += line->is_shown;
            left_out += line->is_shown ? 0 : line->event_count;
        }
    }
    return left_out;
}

/* A wait is reported a little after it ends. */
static double time_s(const struct line *line)
{
    return line->telling->folding == FOLD_WAITS ? seconds_after(line->event, "until ")
                                                : ns_to_s(line->event->time_ns);
}

static int by_time(const void *left, const void *right)
{
    /* Times in a detail are rounded, and a wait ends after what ended it. */
    const struct line *a = left, *b = right;
    double a_s = time_s(a) + (a->telling->folding == FOLD_WAITS ? 0.05 : 0);
    double b_s = time_s(b) + (b->telling->folding == FOLD_WAITS ? 0.05 : 0);
    return (a_s > b_s) - (a_s < b_s);
}

/* Reads that resume along with writes tell little more. */
static void play_down_echoes(GArray *lines)
{
    for (size_t i = 0; i < lines->len; i++)
        for (size_t k = 0; is_kind(line_at(lines, i)->event, "reads_resumed") && k < lines->len;
             k++)
            if (is_kind(line_at(lines, k)->event, "writes_resumed") &&
                ABS(time_s(line_at(lines, i)) - time_s(line_at(lines, k))) < ECHO_S)
                line_at(lines, i)->weight = WEIGHT_DETAIL;
}

static char *who(const struct line *line)
{
    enum folding folding = line->telling->folding;
    guint count = g_hash_table_size(line->entities);
    if (count > 1 && (folding == FOLD_PARTITIONS || folding == FOLD_STEPS))
        return g_strdup(format_count(count, folding == FOLD_STEPS ? "broker" : "partition").text);
    return g_strdup(line->event->entity);
}

static char *tell(const struct line *line)
{
    enum folding folding = line->telling->folding;
    g_autofree char *subject = who(line);
    g_autofree char *detail = g_strdup(line->event->detail);
    char *until = folding == FOLD_WAITS ? strstr(detail, ", until") : NULL;
    if (until)
        *until = '\0';
    GString *text = g_string_new(line->telling->words);
    g_string_replace(text, "{kind}", line->event->kind, 1);
    g_string_replace(text, "{detail}", detail, 1);
    g_string_replace(text, "{who}", subject, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(rewordings); i++)
        g_string_replace(text, rewordings[i][0], rewordings[i][1], 1);
    if (line->event_count > 1 && (folding == FOLD_WAITS || folding == FOLD_REPEATS))
        g_string_append_printf(text, " (and %u more)", line->event_count - 1);
    else if (line->last_ns - line->event->time_ns > NS_PER_S)
        g_string_append_printf(text, ", the last at %.1f s", ns_to_s(line->last_ns));
    return g_string_free(text, FALSE);
}

void print_story(const GArray *timeline, int64_t warmup_ns)
{
    g_autoptr(GArray) lines = fold(timeline, warmup_ns);
    g_array_sort(lines, by_time);
    play_down_echoes(lines);
    guint left_out = choose(lines);
    struct table *table = table_with_margin("Timeline", "rl");
    for (size_t i = 0; i < lines->len; i++) {
        const struct line *line = line_at(lines, i);
        if (!line->is_shown)
            continue;
        g_autofree char *time = g_strdup_printf("%.1f s", time_s(line));
        g_autofree char *text = tell(line);
        table_add_row(table, time, text, NULL);
    }
    table_print_and_free(table);
    if (left_out > 0)
        print_paragraph("", "(%u more in the table `events`)", left_out);
}
