/* Finds how many brokers there are and their ids, and gives each the settings of a file. */
#include "scenarios/reader/import/settle/settle.h"

#include "scenarios/reader/input_limits.h"

enum { USUAL_BROKERS = 3 };

static struct part *broker_at(const struct survey *survey, guint index)
{
    return survey->parts[SECTION_BROKERS]->pdata[index];
}

static int by_id(const void *left, const void *right)
{
    const struct part *a = *(struct part *const *)left, *b = *(struct part *const *)right;
    return ((uint64_t)a->id > (uint64_t)b->id) -
           ((uint64_t)a->id < (uint64_t)b->id); /* NO_ID last */
}

/* Takes all but what tells one broker from another. */
static void liken(struct survey *survey, struct part *broker, const struct part *model)
{
    bool has_rack = part_fact(broker, "broker.rack");
    part_share(survey, broker, model, false);
    if (!has_rack)
        part_forget(broker, "broker.rack");
}

/* One server.properties whose id the cluster does not have is a pattern, not another broker. */
static struct part *take_pattern(struct survey *survey)
{
    GPtrArray *brokers = survey->parts[SECTION_BROKERS];
    struct part *pattern = NULL;
    bool any_seen = false;
    for (guint i = 0; i < brokers->len; i++) {
        struct part *broker = broker_at(survey, i);
        any_seen |= broker->is_seen;
        if (broker->is_configured && (pattern || broker->is_seen || broker->is_counted))
            return NULL;
        pattern = broker->is_configured ? broker : pattern;
    }
    if (!pattern || !any_seen)
        return NULL;
    g_ptr_array_remove(brokers, pattern);
    return pattern;
}

/* Those that the files give no id take the ids that the cluster named, and then new ones. */
static void match_unnumbered(struct survey *survey)
{
    GPtrArray *brokers = survey->parts[SECTION_BROKERS];
    g_ptr_array_sort(brokers, by_id);
    guint named = 0;
    int64_t next_id = survey->first_broker_id;
    for (guint i = 0; i < brokers->len; i++) {
        struct part *broker = broker_at(survey, i);
        while (broker->id == NO_ID && named < i && broker_at(survey, named)->is_configured)
            named++;
        if (broker->id == NO_ID && named < i) {
            struct part *seen = broker_at(survey, named++);
            part_absorb(survey, seen, broker, false);
            seen->is_configured = broker->is_configured;
            seen->is_counted = broker->is_counted;
            g_ptr_array_remove_index(brokers, i--);
            continue;
        }
        broker->id = broker->id == NO_ID ? next_id : broker->id;
        next_id = broker->id + 1;
    }
}

static int64_t most_replicas(const struct survey *survey)
{
    int64_t most = part_number(survey->common[SECTION_TOPICS], "replication_factor", 0);
    for (guint i = 0; i < survey->parts[SECTION_TOPICS]->len; i++)
        most = MAX(most,
                   part_number(survey->parts[SECTION_TOPICS]->pdata[i], "replication_factor", 0));
    return most;
}

/* Returns the fact that the count rests on. */
static struct fact complete_count(struct survey *survey)
{
    GPtrArray *brokers = survey->parts[SECTION_BROKERS];
    const struct fact *replicas = part_fact(survey->common[SECTION_BROKERS], "count");
    struct fact basis = stated(RANK_ASSUMED, ASSUMED_SOURCE, "count", "");
    int64_t count = MAX(USUAL_BROKERS, most_replicas(survey));
    if (brokers->len > 1 || (brokers->len == 1 &&
                             (broker_at(survey, 0)->is_counted || broker_at(survey, 0)->is_seen))) {
        basis = stated(RANK_FILE, NULL, "count", "");
        count = 0;
    }
    if (replicas && (brokers->len == 0 || !broker_at(survey, 0)->is_counted)) {
        basis = *replicas;
        count = whole_number(replicas->value.text, 0);
        if (count == 0)
            note_mistake(survey->reading, replicas->value.source,
                         "replicas is not a whole number above 0; write one, as in 3");
    }
    for (count = MIN(count, MAX_BROKERS + 1) - brokers->len; count > 0 || brokers->len == 0;
         count--) {
        int64_t id =
            brokers->len ? broker_at(survey, brokers->len - 1)->id + 1 : survey->first_broker_id;
        broker_with_id(survey, id, basis.value.source);
    }
    part_forget(survey->common[SECTION_BROKERS], "count");
    return basis;
}

static bool has_kafkas_settings(const struct part *broker)
{
    for (guint i = 0; i < broker->facts->len; i++)
        if (fact_at(broker, i)->is_kafkas)
            return true;
    return broker->is_configured;
}

/* A broker that no file describes is taken to be like the first that one does. */
static void liken_the_rest(struct survey *survey, const struct part *model)
{
    GPtrArray *brokers = survey->parts[SECTION_BROKERS];
    bool is_pattern = model;
    for (guint i = 0; i < brokers->len && !model; i++)
        model = has_kafkas_settings(broker_at(survey, i)) ? broker_at(survey, i) : NULL;
    for (guint i = 0; i < brokers->len && model; i++) {
        struct part *broker = broker_at(survey, i);
        if (!is_pattern && has_kafkas_settings(broker))
            continue;
        liken(survey, broker, model);
        note_assumption(survey->reading, model->source,
                        "these settings are taken for every broker that has none of its own");
    }
}

static void list_zones(struct survey *survey, struct part *entry)
{
    const struct fact *first = NULL;
    bool differ = false;
    g_autoptr(GPtrArray) racks = g_ptr_array_new();
    for (guint i = 0; i < entry->alike->len; i++) {
        const struct part *broker = entry->alike->pdata[i];
        const char *rack = part_text(broker, "broker.rack");
        first = first || !rack ? first : part_fact(broker, "broker.rack");
        differ |= rack && !g_str_equal(rack, first->value.text);
        g_ptr_array_add(racks, (char *)rack);
    }
    if (first && g_ptr_array_find(racks, NULL, NULL))
        note_assumption(survey->reading, first->value.source,
                        "brokers of unknown rack are put in this one; give them theirs, as in "
                        "--set brokers.zones=a,b,c");
    if (!differ)
        return;
    const struct value rack = first->value;
    part_forget(entry, "zones");
    part_forget(entry, "broker.rack");
    for (guint i = 0; i < racks->len; i++)
        part_list(
            survey, entry,
            stated(RANK_FILE, rack.source, "zones", racks->pdata[i] ? racks->pdata[i] : rack.text));
}

/* Without ids, the scenario would number them from 1. */
static void list_ids(struct survey *survey, struct part *entry, struct fact basis)
{
    GPtrArray *alike = entry->alike;
    double *ids = ARENA_NEW(survey->arena, double, alike->len);
    bool run_from_one = survey->parts[SECTION_BROKERS]->len == 1;
    for (guint i = 0; i < alike->len; i++) {
        const struct part *broker = alike->pdata[i];
        ids[i] = (double)broker->id;
        run_from_one &= broker->id == i + 1;
    }
    basis.value.source = basis.value.source ? basis.value.source : entry->source;
    basis.value.text = whole_text(survey->arena, alike->len);
    if (basis.rank > RANK_ASSUMED && entry->is_seen && !entry->is_counted)
        basis.note = "those that hold replicas";
    if (!run_from_one)
        part_put_first(entry,
                       holding(stated(MAX(basis.rank, RANK_HINTED), entry->source, "ids", ""),
                               number_list(survey->arena, ids, alike->len)));
    part_put_first(entry, basis);
}

void settle_brokers(struct survey *survey)
{
    const struct part *pattern = take_pattern(survey);
    match_unnumbered(survey);
    struct fact basis = complete_count(survey);
    liken_the_rest(survey, pattern);
    share_common(survey, SECTION_BROKERS);
    if (survey_is_over(survey))
        return;
    for (guint i = 0; i < survey->parts[SECTION_BROKERS]->len; i++)
        settle_listeners(survey, broker_at(survey, i));
    fold_alike(survey, SECTION_BROKERS, (const char *const[]){"broker.rack", NULL});
    GPtrArray *entries = survey->parts[SECTION_BROKERS];
    for (guint i = 0; i < entries->len; i++) {
        struct part *entry = entries->pdata[i];
        entry->name = entries->len == 1 ? "broker" : entry->name;
        list_zones(survey, entry);
        list_ids(survey, entry, basis);
    }
    name_entries(survey, SECTION_BROKERS);
}
