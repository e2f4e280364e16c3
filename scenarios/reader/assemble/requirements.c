#include "scenarios/reader/assemble/assembly.h"

#include "scenarios/reader/text/patterns.h"

static const struct word comparators[] = {
    {.text = "<", .value = BELOW},      {.text = "<=", .value = AT_MOST},
    {.text = "==", .value = EQUAL},     {.text = "=", .value = EQUAL},
    {.text = "!=", .value = NOT_EQUAL}, {.text = ">=", .value = AT_LEAST},
    {.text = ">", .value = ABOVE},      {0},
};

static bool read_number(char *text, double *number)
{
    return !*g_strstrip(text) || !quantity_parse(text, DIMENSION_NONE, number);
}

/* A number, or "baseline" with any factor before or after it, and any amount added. */
static bool read_bound(char *text, struct requirement *requirement)
{
    enum { BEFORE = 1, AFTER, SIGN, AMOUNT, PARTS };
    g_autofree char *closed = g_strconcat(text, ";", NULL);
    g_auto(GStrv) parts = regex_split(
        "(?i)^(?:([^*]+)\\*\\s*)?baseline\\s*(?:\\*([^+-]+))?(?:([+-])(.+))?(;)$", closed);
    if (g_strv_length(parts) < PARTS)
        return !quantity_parse(text, DIMENSION_NONE, &requirement->bound);
    double before = 1, after = 1;
    bool ok = read_number(parts[BEFORE], &before) && read_number(parts[AFTER], &after) &&
              read_number(parts[AMOUNT], &requirement->bound);
    requirement->is_relative = true;
    requirement->baseline_factor = before * after;
    requirement->bound *= *parts[SIGN] == '-' ? -1 : 1;
    return ok;
}

static void add_requirement(struct reading *reading, const struct value *value,
                            struct scenario *scenario)
{
    enum { NAME = 1, COMPARATOR, BOUND, PARTS = 5 };
    static const struct setting comparator_row = {.name = "comparison", .words = comparators};
    const struct spec *spec = &scenario->spec;
    int32_t names = spec->topic_count + spec->producer_count + spec->group_count;
    if (reading->mistakes->len > 0 && !may_suggest(reading, (size_t)names))
        return; /* it would search them all, only to add a message */
    struct requirement requirement = {.text = value->text};
    g_auto(GStrv) parts = regex_split("^([^<>=!]+)([<>=!]+)\\s*([^<>=!\\s].*)$", value->text);
    if (g_strv_length(parts) != PARTS || !read_bound(parts[BOUND], &requirement)) {
        note_mistake(
            reading, value->source,
            "\"%s\" is not a requirement; write a metric, a comparison and a number in the "
            "metric's own unit, as in \"produce_latency_p99_ms < 50\" or \"... < 1.1 * baseline\"",
            value->text);
        return;
    }
    const struct value comparator = {.source = value->source, .text = parts[COMPARATOR]};
    read_measure(reading, scenario, parts[NAME], value->source, &requirement.measure);
    if (choice_type.parse(reading, &comparator_row, &comparator, &requirement.comparator))
        g_array_append_val(scenario->requirements, requirement);
}

void assemble_requirements(struct draft *draft, char **extra, struct scenario *scenario)
{
    struct reading *reading = draft->reading;
    struct value listed = entry_list(reading, draft_entry(draft, SECTION_SCENARIO, 0), "require");
    if (listed.count > MAX_REQUIREMENTS) /* check_run() has refused it */
        return;
    for (size_t i = 0; i < listed.count; i++)
        add_requirement(reading, &listed.items[i], scenario);
    for (char **text = extra; text && *text; text++) {
        const struct value value = {.source = "--require",
                                    .text = clean_text(reading->arena, *text)};
        add_requirement(reading, &value, scenario);
    }
}
