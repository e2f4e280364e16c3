/* What logs hold at time 0: a topic's `history` and `backlog`. */
#include "scenarios/reader/assemble/assembly.h"

#include <math.h>

#include "scenarios/reader/offered.h"

static const struct amount most = {(double)MAX_PAST_TRILLION_RECORDS * 1e12,
                                   (double)MAX_PAST_TERABYTES * 1e12};

/* Returns NULL, or what is wrong: "cause; fix". */
static const char *fill_topic(struct topic_spec *topic, struct records_or_bytes backlog,
                              const struct inflow *inflow, struct amount *total)
{
    if (!inflow->first)
        return "needs a producer to give its records their shape; add one that writes to it";
    if (topic->history_ns > 0 && isinf(inflow->peak_per_s.records))
        return "cannot follow from a producer at rate max; give it a rate, or use a backlog";
    double payload_bytes = mean_payload_bytes(inflow->first);
    if (backlog.bytes > 0 && payload_bytes == 0)
        return "cannot be made up of empty records; give a number of records";

    double records =
        backlog.bytes > 0 ? ceil((double)backlog.bytes / payload_bytes) : (double)backlog.records;
    topic->backlog_records = (int64_t)fmin(records, most.records);
    total->records += records;
    total->bytes += records * payload_bytes;
    if (topic->history_ns > 0) {
        total->records += inflow->peak_per_s.records * ns_to_s(topic->history_ns);
        total->bytes += inflow->peak_per_s.bytes * ns_to_s(topic->history_ns);
    }
    return NULL;
}

static const char *name_to_blame(const struct entry *entry)
{
    const struct topic_fields *fields = entry->fields;
    return fields->spec.history_ns > 0 ? "history" : "backlog";
}

static void fill_entry(struct assembly *assembly, const struct entry *entry,
                       const struct inflow *inflows, struct amount *total)
{
    const struct topic_fields *fields = entry->fields;
    if (fields->spec.history_ns == 0 && fields->backlog.records == 0 && fields->backlog.bytes == 0)
        return;
    const struct topic_range *range = g_hash_table_lookup(assembly->topic_ranges, entry->name);
    const char *name = name_to_blame(entry);
    for (int32_t i = range->first; i < range->first + range->count; i++) {
        struct topic_spec *topic = &assembly->spec->topics[i];
        const char *problem = fill_topic(topic, fields->backlog, &inflows[i], total);
        if (problem) {
            note_mistake(assembly->reading, entry_source(entry, name), "the %s of %s %s", name,
                         topic->name, problem);
            return;
        }
        double age_s = (double)topic->backlog_records / inflows[i].first_records_per_s;
        if (i == range->first && age_s > ns_to_s(topic->log.retention_ns))
            note_warning(assembly->reading, entry_source(entry, "backlog"),
                         "the backlog of %s took longer to write than its retention of %s, so its "
                         "oldest records expire; use less, or raise retention.ms",
                         topic->name, show_time(assembly, topic->log.retention_ns));
    }
}

/* Long enough for most keys to have been seen, and short enough to be kept segment by segment. */
static int64_t history_for_a_round_ns(const struct topic_spec *topic, struct amount per_s)
{
    enum { ROUNDS = 64, LONGEST_S = 30 * 24 * 3600 };
    double round_s =
        segment_fill_s(topic, per_s.bytes) + topic->compaction.key_count / per_s.records;
    double history_s = ROUNDS * round_s + ns_to_s(topic->compaction.min_lag_ns);
    return ns_from_double(fmin(history_s, LONGEST_S) * (double)NS_PER_S);
}

void make_rounds_due(struct assembly *assembly)
{
    if (!assembly->spec->compaction_starts_due)
        return;
    const struct inflow *inflows = assembly->inflows;
    bool is_any_due = false;
    for (int32_t i = 0; i < assembly->spec->topic_count; i++) {
        struct topic_spec *topic = &assembly->spec->topics[i];
        if (!topic->compaction.keys || !isnormal(inflows[i].peak_per_s.records))
            continue;
        is_any_due = true;
        topic->history_ns =
            MAX(topic->history_ns, history_for_a_round_ns(topic, inflows[i].peak_per_s));
    }
    if (!is_any_due)
        entry_overrule(draft_entry(assembly->draft, SECTION_SCENARIO, 0), "compaction_due",
                       "no compacted topic is written to at a stated rate");
}

void assemble_past_records(struct assembly *assembly)
{
    const struct inflow *inflows = assembly->inflows;
    struct amount total = {0};
    for (int32_t i = 0; i < draft_count(assembly->draft, SECTION_TOPICS); i++) {
        const struct entry *entry = draft_entry(assembly->draft, SECTION_TOPICS, i);
        fill_entry(assembly, entry, inflows, &total);
        if (total.records > most.records || total.bytes > most.bytes) {
            note_mistake(assembly->reading, entry_source(entry, name_to_blame(entry)),
                         "over the limit of %d trillion records or %d TB of history and backlog "
                         "in all; use less",
                         MAX_PAST_TRILLION_RECORDS, MAX_PAST_TERABYTES);
            return;
        }
    }
}
