/* The busiest topics, and those that clients name, keep an entry. The others share a few. */
#include "scenarios/reader/import/settle/settle.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/quantity.h"

enum { USUAL_PARTITIONS = 12, USUAL_REPLICAS = 3, MOST_ASSIGNED_PARTITIONS = 200 };

static int by_falling_weight(const void *left, const void *right)
{
    const struct part *a = *(struct part *const *)left, *b = *(struct part *const *)right;
    return (a->weight < b->weight) - (a->weight > b->weight);
}

/* Among many topics of unknown traffic, none stands out. */
static void single_out(struct survey *survey)
{
    g_autoptr(GPtrArray) topics = g_ptr_array_copy(survey->parts[SECTION_TOPICS], NULL, NULL);
    g_ptr_array_sort(topics, by_falling_weight);
    for (guint i = 0; i < topics->len; i++) {
        struct part *topic = topics->pdata[i];
        topic->is_busy =
            i < MOST_SINGLED_OUT && topic->weight > 0 && (topic->columns || is_skewed(topic));
        topic->is_singled_out |= topic->is_busy || topics->len <= MOST_SINGLED_OUT;
    }
}

/* A topic that Kafka creates by itself follows the brokers, and so does one of Strimzi's. */
static void assume_shape(struct survey *survey, struct part *topic, int64_t brokers)
{
    const struct part *broker = survey->parts[SECTION_BROKERS]->pdata[0];
    if (topic->is_configured)
        return;
    if (!part_fact(broker, "num.partitions"))
        part_assume(survey, topic, "partitions", whole_text(survey->arena, USUAL_PARTITIONS));
    else if (!part_fact(topic, "partitions"))
        note_assumption(survey->reading, part_fact(broker, "num.partitions")->value.source,
                        "topics that no file describes are assumed to have this many partitions");
    if (!part_fact(broker, "default.replication.factor"))
        part_assume(survey, topic, "replication_factor",
                    whole_text(survey->arena, MIN(brokers, USUAL_REPLICAS)));
}

static void assign_replicas(struct survey *survey, struct part *topic)
{
    size_t partitions = (size_t)part_number(topic, "partitions", 0);
    size_t width = (size_t)part_number(topic, "replication_factor", 0);
    if (!topic->replicas)
        return;
    if (!topic->is_singled_out || partitions > MOST_ASSIGNED_PARTITIONS ||
        topic->replicas->len != partitions * width) {
        note_assumption(survey->reading, "topics",
                        "those without an assignment have their replicas placed afresh, evenly");
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < topic->replicas->len; i++) {
        if (i > 0 && i % width == 0)
            g_string_append(text, ", ");
        else if (i > 0)
            g_string_append_c(text, ':');
        append_digits(text, (uint64_t)g_array_index(topic->replicas, int32_t, i));
    }
    const char *source = part_fact(topic, "partitions")->value.source;
    /* It can hold no secret, and cleaning would count it among the rows that were read. */
    part_add_cleaned(
        survey, topic,
        stated(RANK_DESCRIBED, source, "assignment", arena_text(survey->arena, text->str)));
}

/* An entry with a count makes NAME-1 and so on, which no real topic may be called. */
static void name_fold(struct survey *survey, struct part *entry, guint *last_number)
{
    entry->remark = arena_printf(survey->arena, "%s, and %u more that are set up alike",
                                 entry->name, entry->alike->len - 1);
    for (guint i = 1; i < entry->alike->len; i++)
        entry->weight += ((const struct part *)entry->alike->pdata[i])->weight;
    do
        entry->name = arena_printf(survey->arena, "alike.%u", ++*last_number);
    while (g_hash_table_contains(survey->by_key[SECTION_TOPICS], entry->name));
    part_put_first(entry, stated(RANK_FILE, entry->source, "count",
                                 whole_text(survey->arena, entry->alike->len)));
}

void settle_topics(struct survey *survey)
{
    if (survey->parts[SECTION_TOPICS]->len == 0)
        topic_named(survey, "topic", ASSUMED_SOURCE);
    share_common(survey, SECTION_TOPICS);
    if (survey_is_over(survey))
        return;
    int64_t brokers = 0;
    for (guint i = 0; i < survey->parts[SECTION_BROKERS]->len; i++)
        brokers += ((const struct part *)survey->parts[SECTION_BROKERS]->pdata[i])->alike->len;
    for (guint i = 0; i < survey->parts[SECTION_TOPICS]->len; i++)
        assume_shape(survey, survey->parts[SECTION_TOPICS]->pdata[i], brokers);
    weigh_topics(survey);
    single_out(survey);
    fold_alike(survey, SECTION_TOPICS, (const char *const[]){NULL});
    for (guint i = 0, last_number = 0; i < survey->parts[SECTION_TOPICS]->len; i++) {
        struct part *entry = survey->parts[SECTION_TOPICS]->pdata[i];
        if (!within_limit(
                survey->reading, entry->source, i + 1, MAX_ENTRIES,
                "topics that a client names, or that are set up differently; import fewer"))
            return;
        assign_replicas(survey, entry);
        if (entry->alike->len > 1)
            name_fold(survey, entry, &last_number);
    }
}
