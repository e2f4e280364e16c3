/* Each busy topic is a flow of its own, and the other topics are one more. Few files say which
 * producer writes where, so the flows are dealt over the producers that name no topic. */
#include "scenarios/reader/import/settle/settle.h"

#include <math.h>

#include "scenarios/reader/measured/dashboard_column.h"

struct flow {
    GPtrArray *topics;    /* entries */
    GPtrArray *producers; /* that share it equally */
    double weight;
};

static struct flow *flow_new(struct survey *survey, GPtrArray *flows)
{
    struct flow *flow = ARENA_NEW(survey->arena, struct flow, 1);
    *flow = (struct flow){arena_pointers(survey->arena), arena_pointers(survey->arena), 0};
    g_ptr_array_add(flows, flow);
    return flow;
}

/* Those that a file gives it; or NULL. */
static const struct value *named_topics(const struct part *producer)
{
    const struct fact *topics = part_fact(producer, "topics");
    return topics && topics->rank > RANK_ASSUMED ? &topics->value : NULL;
}

/* An array of the producers that name each topic. */
static GHashTable *writers_by_topic(struct survey *survey)
{
    GHashTable *writers = arena_table(survey->arena);
    for (guint i = 0; i < survey->parts[SECTION_PRODUCERS]->len; i++) {
        struct part *producer = survey->parts[SECTION_PRODUCERS]->pdata[i];
        const struct value *topics = named_topics(producer);
        for (size_t k = 0; topics && k < topics->count; k++) {
            const char *name = topics->items[k].text;
            if (!g_hash_table_contains(writers, name))
                g_hash_table_insert(writers, (char *)name, arena_pointers(survey->arena));
            g_ptr_array_add(g_hash_table_lookup(writers, name), producer);
        }
    }
    return writers;
}

/* A topic that a producer names is a flow too. Returns the weight of all. */
static double find_flows(struct survey *survey, GPtrArray *flows)
{
    GHashTable *writers = writers_by_topic(survey);
    struct flow *rest = NULL;
    double weight = 0;
    for (guint i = 0; i < survey->parts[SECTION_TOPICS]->len; i++) {
        struct part *topic = survey->parts[SECTION_TOPICS]->pdata[i];
        GPtrArray *own = g_hash_table_lookup(writers, topic->name);
        struct flow *flow = topic->is_busy || own ? flow_new(survey, flows) : NULL;
        if (own)
            flow->producers = own;
        if (!flow && topic->weight == 0)
            continue;
        if (!flow)
            flow = rest = rest ? rest : flow_new(survey, flows);
        g_ptr_array_add(flow->topics, topic);
        flow->weight += topic->weight;
        weight += topic->weight;
    }
    return weight;
}

static struct part *copy_of(struct survey *survey, const struct part *producer)
{
    struct part *copy = part_for(survey, SECTION_PRODUCERS, NULL, producer->source);
    copy->name = producer->name;
    part_absorb(survey, copy, producer, true);
    return copy;
}

static bool is_measured(const struct survey *survey)
{
    return survey->has_topic_rates || survey->columns;
}

static void deal_producers(struct survey *survey, const GPtrArray *flows)
{
    g_autoptr(GPtrArray) idle = g_ptr_array_new(), open = g_ptr_array_new();
    for (guint i = 0; i < survey->parts[SECTION_PRODUCERS]->len; i++)
        if (!named_topics(survey->parts[SECTION_PRODUCERS]->pdata[i]))
            g_ptr_array_add(idle, survey->parts[SECTION_PRODUCERS]->pdata[i]);
    for (guint i = 0; i < flows->len; i++)
        if (((struct flow *)flows->pdata[i])->producers->len == 0)
            g_ptr_array_add(open, flows->pdata[i]);
    if (open->len == 0)
        g_ptr_array_add(open, flows->pdata[0]);
    else if (idle->len == 0 && is_measured(survey))
        g_ptr_array_add(idle, copy_of(survey, survey->common[SECTION_PRODUCERS]));
    if (idle->len > 1 && (open->len > 1 || is_measured(survey)))
        note_assumption(survey->reading, "producers",
                        "no file says which of them writes what, so the traffic is dealt over "
                        "them; check their topics and rates");
    for (guint i = 0; idle->len > 0 && i < MAX(idle->len, open->len); i++) {
        struct flow *flow = open->pdata[i % open->len];
        struct part *producer = idle->pdata[i % idle->len];
        g_ptr_array_add(flow->producers, i < idle->len ? producer : copy_of(survey, producer));
    }
}

static bool compacts(const char *policy, bool otherwise)
{
    return policy ? matches("compact", policy) : otherwise;
}

/* A compacted topic takes no record without one. */
static void assume_keys(struct survey *survey, struct part *producer)
{
    static const struct value members[] = {{.name = "distribution", .text = "zipf"},
                                           {.name = "count", .text = "100000"},
                                           {.name = "skew", .text = "0"}};
    part_add(
        survey, producer,
        holding(stated(RANK_ASSUMED, ASSUMED_SOURCE, "keys", ""),
                value_of_items(survey->arena, VALUE_GROUP, NULL, members, G_N_ELEMENTS(members))));
}

static void add_topics(struct survey *survey, struct part *producer, const struct flow *flow)
{
    const struct part *first = flow->topics->pdata[0];
    double *shares = ARENA_NEW(survey->arena, double, flow->topics->len);
    bool is_even = true;
    for (guint i = 0; i < flow->topics->len; i++) {
        const struct part *topic = flow->topics->pdata[i];
        shares[i] = fmax(rounded(topic->weight / flow->weight), 1e-9);
        is_even &= topic->weight == first->weight;
        if (survey->parts[SECTION_TOPICS]->len > 1)
            part_list(survey, producer,
                      stated(RANK_ASSUMED, ASSUMED_SOURCE, "topics", topic->name));
        if (compacts(part_text(topic, "cleanup.policy"), survey->brokers_compact))
            assume_keys(survey, producer);
    }
    struct fact weights = stated(RANK_ASSUMED, ASSUMED_SOURCE, "shares", "");
    weights.note = first->sizes ? "by their sizes on disk" : "by their partitions";
    if (survey->has_topic_rates)
        weights.note = "by their mean rates";
    if (!is_even)
        part_add(survey, producer,
                 holding(weights, number_list(survey->arena, shares, flow->topics->len)));
    if (first->is_busy && is_skewed(first))
        add_skew(survey, producer, first);
}

static GArray *columns_of(struct survey *survey, const struct flow *flow)
{
    GArray *columns = arena_array(survey->arena, sizeof(struct column));
    for (guint i = 0; i < flow->topics->len; i++) {
        const GPtrArray *alike = ((const struct part *)flow->topics->pdata[i])->alike;
        for (guint j = 0; j < alike->len; j++) {
            const GArray *own = ((const struct part *)alike->pdata[j])->columns;
            if (own)
                g_array_append_vals(columns, own->data, own->len);
        }
    }
    return columns;
}

/* `whole` is the cluster's rate, which serves unless topics have their own. */
static void settle_flow(struct survey *survey, const struct flow *flow,
                        const struct measured_rate *whole, double share, bool is_alone)
{
    const struct part *first = flow->topics->pdata[0];
    if (flow->producers->len == 0)
        return;
    struct part *traffic = part_new(survey, SECTION_PRODUCERS, NULL, ASSUMED_SOURCE);
    add_topics(survey, traffic, flow);
    const struct measured_rate rate =
        survey->has_topic_rates ? measure_rate(survey, columns_of(survey, flow)) : *whole;
    add_measured_rate(survey, traffic, &rate,
                      (survey->has_topic_rates ? 1 : share) / flow->producers->len);
    for (guint i = 0; i < flow->producers->len && !survey_is_over(survey); i++) {
        struct part *producer = flow->producers->pdata[i];
        if (!is_alone && !named_topics(producer))
            producer->name = arena_printf(survey->arena, "%s.%s", producer->name,
                                          flow->topics->len > 1 ? "others" : first->name);
        part_share(survey, producer, traffic, true);
        if (part_fact(traffic, "record_size"))
            allow_for_measured_size(survey, producer,
                                    part_fact(traffic, "record_size")->value.source);
        part_assume(survey, producer, "count", "1");
        part_assume(
            survey, producer, "rate",
            whole_text(survey->arena,
                       llround(ceil(USUAL_RECORDS_PER_S *
                                    (named_topics(producer) || is_measured(survey) ? 1 : share)))));
        part_assume(survey, producer, "record_size", whole_text(survey->arena, USUAL_RECORD_BYTES));
        part_assume(survey, producer, "keys", "none");
    }
}

void settle_traffic(struct survey *survey)
{
    g_autoptr(GPtrArray) flows = g_ptr_array_new();
    double weight = find_flows(survey, flows);
    if (flows->len == 0 || !isfinite(weight) || weight <= 0) {
        note_mistake(survey->reading, "topics",
                     "their rates or sizes are beyond belief; check the files");
        return;
    }
    deal_producers(survey, flows);
    survey->brokers_compact =
        compacts(part_text(survey->parts[SECTION_BROKERS]->pdata[0], "log.cleanup.policy"), false);
    const struct measured_rate whole = survey->columns && !survey->has_topic_rates
                                           ? measure_rate(survey, survey->columns)
                                           : (struct measured_rate){0};
    for (guint i = 0; i < flows->len && !survey_is_over(survey); i++) {
        const struct flow *flow = flows->pdata[i];
        settle_flow(survey, flow, &whole, flow->weight / weight, flows->len == 1);
    }
    name_entries(survey, SECTION_PRODUCERS);
}
