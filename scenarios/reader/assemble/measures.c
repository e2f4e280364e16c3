/* Reads "[SCOPE.][ENTITY.]METRIC[FROM:TO]". */
#include <inttypes.h>
#include <string.h>

#include "scenarios/reader/assemble/assembly.h"

struct entity_search {
    struct arena *arena;
    const struct spec *spec;
    struct nearest nearest;
    int64_t number; /* that the name ends with, or -1 */
    bool is_exact;  /* no other name is of use, so most can be passed over */
    size_t offered;
};

static bool is_worth_offering(const struct entity_search *search, const char *start)
{
    return !search->is_exact || g_str_has_prefix(search->nearest.typed, start);
}

static void offer(struct entity_search *search, const char *name)
{
    if (is_worth_offering(search, name))
        nearest_offer(&search->nearest, name);
    search->offered++;
}

/* Of all that are called PREFIX-NUMBER, only one can be the nearest. */
static void offer_numbered(struct entity_search *search, const char *prefix, int64_t first,
                           int64_t count)
{
    if (count > 0 && is_worth_offering(search, prefix))
        offer(search, arena_printf(search->arena, "%s-%" PRId64, prefix,
                                   CLAMP(search->number, first, first + count - 1)));
}

static void offer_brokers(struct entity_search *search, enum scope scope)
{
    for (int32_t i = 0; i < search->spec->broker_entry_count; i++) {
        const struct broker_spec *entry = &search->spec->broker_entries[i];
        for (int64_t instance = 0; instance < entry->count; instance++) {
            const char *name = arena_printf(search->arena, "broker-%d", entry->ids[instance]);
            if (scope == SCOPE_BROKER)
                offer(search, name);
            else
                offer_numbered(search, arena_printf(search->arena, "%s/disk", name), 1,
                               entry->disks.count);
        }
    }
}

static void offer_group(struct entity_search *search, enum scope scope,
                        const struct group_spec *group)
{
    if (!is_worth_offering(search, group->name))
        return;
    if (scope == SCOPE_GROUP)
        offer(search, group->name);
    if (scope == SCOPE_CONSUMER)
        offer_numbered(search, group->name, 1, group->most_members);
    for (int32_t i = 0; scope == SCOPE_GROUP_PARTITION && i < group->topic_count; i++) {
        const struct topic_spec *topic = &search->spec->topics[group->topics[i]];
        offer_numbered(search, arena_printf(search->arena, "%s/%s", group->name, topic->name), 0,
                       topic->most_partitions);
    }
}

static void offer_entities(struct entity_search *search, enum scope scope)
{
    const struct spec *spec = search->spec;
    if (scope == SCOPE_CLUSTER)
        offer(search, "cluster");
    if ((scope == SCOPE_BROKER || scope == SCOPE_DISK) && is_worth_offering(search, "broker-"))
        offer_brokers(search, scope);
    for (int32_t i = 0; scope == SCOPE_TOPIC && i < spec->topic_count; i++)
        offer(search, spec->topics[i].name);
    for (int32_t i = 0; scope == SCOPE_PARTITION && i < spec->topic_count; i++)
        offer_numbered(search, spec->topics[i].name, 0, spec->topics[i].most_partitions);
    for (int32_t i = 0; scope == SCOPE_PRODUCER && i < spec->producer_count; i++)
        offer(search, spec->producers[i].name);
    for (int32_t i = 0; i < spec->group_count; i++)
        offer_group(search, scope, &spec->groups[i]);
}

static struct entity_search search_for(struct arena *arena, const struct spec *spec,
                                       const char *typed)
{
    const char *dash = strrchr(typed, '-');
    return (struct entity_search){
        arena, spec, {.typed = typed}, .number = dash ? g_ascii_strtoll(dash + 1, NULL, 10) : -1};
}

static bool has_entity(const struct spec *spec, enum scope scope, const char *name)
{
    struct arena scratch = {0};
    struct entity_search search = search_for(&scratch, spec, name);
    search.is_exact = true;
    offer_entities(&search, scope);
    bool has = search.nearest.name && g_str_equal(search.nearest.name, name);
    arena_clear(&scratch);
    return has;
}

static void refuse_entity(struct reading *reading, const struct spec *spec, const char *typed,
                          const char *source, const struct metric *metric)
{
    struct entity_search search = search_for(reading->arena, spec, typed);
    if (!may_suggest(reading, 0)) {
        note_mistake(reading, source, "nothing called \"%s\" has %s; check its spelling", typed,
                     metric->name);
        return;
    }
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (metric_has_scope(metric, scope))
            offer_entities(&search, scope);
    reading->names_offered += search.offered;
    if (search.nearest.name)
        note_mistake(reading, source, "nothing called \"%s\" has %s; did you mean %s.%s?", typed,
                     metric->name, search.nearest.name, metric->name);
    else
        note_mistake(reading, source, "nothing in this scenario has %s; choose another metric",
                     metric->name);
}

static const char *nearest_metric(const char *name)
{
    struct nearest nearest = {.typed = name};
    for (size_t i = 0; i < metric_count; i++)
        nearest_offer(&nearest, metrics[i].name);
    return nearest.name;
}

/* NULL after a mistake. */
static const struct metric *find_metric(struct reading *reading, const char *name,
                                        const char *source)
{
    const char *nearest = nearest_metric(name);
    if (names_match(nearest, name))
        return metric_find(nearest);
    note_mistake(reading, source, "there is no metric \"%s\"; did you mean %s?", name, nearest);
    return NULL;
}

/* The name says its scope only if that is needed to tell two entities apart. */
static bool find_entity(struct reading *reading, const struct spec *spec, const char *typed,
                        const char *source, const struct metric *metric,
                        struct excerpt_spec *excerpt)
{
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        if (!metric_has_scope(metric, scope))
            continue;
        const char *name =
            has_entity(spec, scope, typed) ? typed : name_after(typed, scope_names[scope]);
        if (!name || (name != typed && !has_entity(spec, scope, name)))
            continue;
        if (excerpt->entity) {
            note_mistake(reading, source, "\"%s\" is both a %s and a %s; write %s.%s or %s.%s",
                         typed, scope_names[excerpt->scope], scope_names[scope],
                         scope_names[excerpt->scope], typed, scope_names[scope], typed);
            return false;
        }
        *excerpt = (struct excerpt_spec){(int32_t)scope, name, AS_SUMMARY, AS_SUMMARY};
    }
    if (!excerpt->entity)
        refuse_entity(reading, spec, typed, source, metric);
    return excerpt->entity != NULL;
}

/* Leaves the time alone if the text is empty. Returns NULL, or what is wrong. */
static const char *read_time(char *text, int64_t *time_ns)
{
    double ns = (double)*time_ns;
    const char *problem = *g_strstrip(text) ? quantity_parse(text, DIMENSION_TIME, &ns) : NULL;
    *time_ns = ns_from_double(ns + 0.5);
    return problem;
}

static bool read_window(struct reading *reading, const struct spec *spec, const char *text,
                        const char *source, const struct metric *metric,
                        struct excerpt_spec *excerpt)
{
    g_auto(GStrv) ends = g_strsplit(text, ":", 3);
    excerpt->from_ns = spec->warmup_ns;
    excerpt->to_ns = spec->duration_ns;
    const char *problem = g_strv_length(ends) != 2 ? "is not two times; write them as in [60s:2m]"
                                                   : read_time(ends[0], &excerpt->from_ns);
    problem = problem ? problem : read_time(ends[1], &excerpt->to_ns);
    if (!problem && !metric_is_per_tick(metric))
        problem = "does not apply to a metric of the whole run; remove it";
    if (!problem && (excerpt->from_ns < 0 || excerpt->from_ns >= excerpt->to_ns ||
                     excerpt->to_ns > spec->duration_ns))
        problem =
            "is no stretch of the run; put the earlier time first, and both within its duration";
    if (problem)
        note_mistake(reading, source, "the window [%s] %s", text, problem);
    return !problem;
}

static const char *write_measure(struct arena *arena, const char *entity,
                                 const struct metric *metric, const struct excerpt_spec *excerpt)
{
    GString *text = g_string_new(NULL);
    if (excerpt->scope != SCOPE_CLUSTER)
        g_string_printf(text, "%s.", entity);
    g_string_append(text, metric->name);
    if (excerpt->from_ns != AS_SUMMARY)
        g_string_append_printf(text, "[%s:%s]",
                               quantity_show(arena, (double)excerpt->from_ns, DIMENSION_TIME),
                               quantity_show(arena, (double)excerpt->to_ns, DIMENSION_TIME));
    return keep_text(arena, g_string_free(text, FALSE));
}

static void enlist(struct arena *arena, struct scenario *scenario, struct measure *measure,
                   struct excerpt_spec excerpt)
{
    struct spec *spec = &scenario->spec;
    for (measure->excerpt = 0; measure->excerpt < spec->excerpt_count; measure->excerpt++)
        if (g_str_equal(g_array_index(scenario->measures, struct measure, measure->excerpt).text,
                        measure->text))
            return;
    spec->excerpts =
        arena_resize(arena, spec->excerpts, (size_t)++spec->excerpt_count, sizeof excerpt);
    spec->excerpts[measure->excerpt] = excerpt;
    g_array_append_val(scenario->measures, *measure);
}

bool read_measure(struct reading *reading, struct scenario *scenario, const char *text,
                  const char *source, struct measure *measure)
{
    g_autofree char *name = g_strstrip(g_strdup(text));
    char *window = g_str_has_suffix(name, "]") ? strchr(name, '[') : NULL;
    if (window) {
        *strrchr(window, ']') = '\0';
        *window++ = '\0';
        g_strchomp(name);
    }
    /* A metric may be typed with dots, as a setting may with underscores. */
    char *dot = names_match(nearest_metric(name), name) ? NULL : strrchr(name, '.');
    if (dot)
        *dot = '\0';
    const char *entity = arena_text(reading->arena, dot ? name : "cluster");
    const struct metric *metric = find_metric(reading, dot ? dot + 1 : name, source);
    struct excerpt_spec excerpt = {0};
    if (!metric || !find_entity(reading, &scenario->spec, entity, source, metric, &excerpt) ||
        (window && !read_window(reading, &scenario->spec, window, source, metric, &excerpt)))
        return false;
    *measure = (struct measure){write_measure(reading->arena, entity, metric, &excerpt), metric,
                                NO_EXCERPT};
    if (window || excerpt.scope != SCOPE_CLUSTER)
        enlist(reading->arena, scenario, measure, excerpt);
    return true;
}
