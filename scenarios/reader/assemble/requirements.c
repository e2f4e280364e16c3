#include "scenarios/reader/assemble/assembly.h"

static const struct word comparators[] = {
    {.text = "<", .value = BELOW},      {.text = "<=", .value = AT_MOST},
    {.text = "==", .value = EQUAL},     {.text = "=", .value = EQUAL},
    {.text = "!=", .value = NOT_EQUAL}, {.text = ">=", .value = AT_LEAST},
    {.text = ">", .value = ABOVE},      {0},
};

/* NULL after a mistake. */
static const struct metric *find_metric(struct reading *reading, const char *name,
                                        const char *source)
{
    struct nearest nearest = {.typed = name};
    for (size_t i = 0; i < metric_count; i++)
        if (metric_has_scope(&metrics[i], SCOPE_CLUSTER))
            nearest_offer(&nearest, metrics[i].name);
    if (names_match(nearest.name, name))
        return metric_find(nearest.name);
    note_mistake(reading, source, "the cluster has no metric \"%s\"; did you mean %s?", name,
                 nearest.name);
    return NULL;
}

static void add_requirement(struct reading *reading, const struct value *value,
                            GArray *requirements)
{
    enum { NAME = 1, COMPARATOR, BOUND, PARTS = 5 };
    static const struct setting comparator_row = {.name = "comparison", .words = comparators};
    struct requirement requirement = {.text = value->text};
    g_auto(GStrv) parts =
        g_regex_split_simple("^([\\w.-]+)\\s*([<>=!]+)\\s*([^<>=!\\s].*)$", value->text, 0, 0);
    if (g_strv_length(parts) != PARTS ||
        quantity_parse(parts[BOUND], DIMENSION_NONE, &requirement.bound)) {
        note_mistake(
            reading, value->source,
            "\"%s\" is not a requirement; write a metric, a comparison and a number in the "
            "metric's own unit, as in \"produce_latency_p99_ms < 50\"",
            value->text);
        return;
    }
    const struct value comparator = {.source = value->source, .text = parts[COMPARATOR]};
    requirement.metric = find_metric(reading, parts[NAME], value->source);
    if (choice_type.parse(reading, &comparator_row, &comparator, &requirement.comparator))
        g_array_append_val(requirements, requirement);
}

void assemble_requirements(struct draft *draft, char **extra, GArray *requirements)
{
    struct reading *reading = draft->reading;
    struct value listed = entry_list(reading, draft_entry(draft, SECTION_SCENARIO, 0), "require");
    for (size_t i = 0; i < listed.count; i++)
        add_requirement(reading, &listed.items[i], requirements);
    for (char **text = extra; text && *text; text++) {
        const struct value value = {.source = "--require",
                                    .text = clean_text(reading->arena, *text)};
        add_requirement(reading, &value, requirements);
    }
}
