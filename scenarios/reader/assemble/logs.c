/* How a topic's log rolls, is flushed and is deleted. */
#include "scenarios/reader/assemble/assembly.h"

#define LOG(field) offsetof(struct log_spec, field)

static const struct {
    const char *name;
    size_t offset;
} inherited[] = {
    {"segment.bytes", LOG(segment_bytes)},
    {"segment.ms", LOG(segment_ns)},
    {"segment.jitter.ms", LOG(segment_jitter_ns)},
    {"retention.bytes", LOG(retention_bytes)},
    {"retention.ms", LOG(retention_ns)},
    {"file.delete.delay.ms", LOG(file_delete_delay_ns)},
    {"flush.messages", LOG(flush_messages)},
    {"flush.ms", LOG(flush_ns)},
};

static int64_t time_or(int64_t ns, int64_t otherwise_ns)
{
    return ns == TIME_UNSET ? otherwise_ns : ns;
}

static int64_t shortest_flush_interval_ns(const struct spec *spec)
{
    int64_t shortest_ns = SIM_NEVER;
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        shortest_ns = MIN(shortest_ns, spec->broker_entries[i].flush_scheduler_interval_ns);
    return shortest_ns;
}

/* What brokers and topics check alike, under their own names. */

static void check_segment_bytes(struct assembly *assembly, const struct entry *entry,
                                const char *name, int64_t segment_bytes, int64_t refused_since)
{
    if (entry_has(entry, name) && segment_bytes < MIB && entry->kafka_version >= refused_since)
        note_mistake(assembly->reading, entry_source(entry, name),
                     "Kafka %s and later refuse a %s below 1MiB; raise it",
                     show_version(assembly->arena, refused_since), name);
}

static void check_flush_time(struct assembly *assembly, struct entry *entry, const char *name,
                             int64_t flush_ns)
{
    if (!entry_has(entry, name) || time_or(flush_ns, SIM_NEVER) == SIM_NEVER ||
        shortest_flush_interval_ns(assembly->spec) != SIM_NEVER)
        return;
    entry_overrule(entry, name, "log.flush.scheduler.interval.ms is not set");
    note_warning(assembly->reading, entry_source(entry, name),
                 "%s has no effect, as Kafka's flush scheduler is off by default; give the brokers "
                 "a log.flush.scheduler.interval.ms",
                 name);
}

/* Brokers */

static void overrule_coarser_units(struct assembly *assembly, struct entry *entry,
                                   const struct log_defaults *defaults)
{
    depend_on(assembly, entry, "log.roll.hours", defaults->spec.segment_ns == TIME_UNSET,
              "log.roll.ms is given, and wins");
    depend_on(assembly, entry, "log.roll.jitter.hours",
              defaults->spec.segment_jitter_ns == TIME_UNSET,
              "log.roll.jitter.ms is given, and wins");
    depend_on(assembly, entry, "log.retention.hours", defaults->retention_minutes_ns == TIME_UNSET,
              "log.retention.minutes is given, and wins");
    if (defaults->spec.retention_ns != TIME_UNSET) {
        entry_overrule(entry, "log.retention.minutes", "log.retention.ms is given, and wins");
        entry_overrule(entry, "log.retention.hours", "log.retention.ms is given, and wins");
    }
}

void settle_log_defaults(struct assembly *assembly, struct entry *entry)
{
    const struct log_defaults *defaults = &((struct broker_fields *)entry->fields)->cluster.log;
    overrule_coarser_units(assembly, entry, defaults);
    check_segment_bytes(assembly, entry, "log.segment.bytes", defaults->spec.segment_bytes,
                        KAFKA_VERSION(4, 0));
    check_flush_time(assembly, entry, "log.flush.interval.ms", defaults->spec.flush_ns);
}

/* Topics */

static struct log_spec default_log(const struct assembly *assembly)
{
    const struct log_defaults *defaults = &assembly->cluster->log;
    struct log_spec log = defaults->spec;
    log.segment_ns = time_or(log.segment_ns, defaults->roll_hours_ns);
    log.segment_jitter_ns = time_or(log.segment_jitter_ns, defaults->roll_jitter_hours_ns);
    log.retention_ns = time_or(
        log.retention_ns, time_or(defaults->retention_minutes_ns, defaults->retention_hours_ns));
    log.flush_ns = time_or(log.flush_ns, shortest_flush_interval_ns(assembly->spec));
    return log;
}

static void inherit_log(const struct assembly *assembly, const struct entry *entry,
                        struct topic_fields *fields)
{
    const struct log_spec defaults = default_log(assembly);
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++)
        if (!entry_has(entry, inherited[i].name))
            G_STRUCT_MEMBER(int64_t, &fields->spec.log, inherited[i].offset) =
                G_STRUCT_MEMBER(int64_t, &defaults, inherited[i].offset);
    if (!entry_has(entry, "cleanup.policy"))
        fields->cleanup = assembly->cluster->log.cleanup;
}

static void keep_everything(struct entry *entry, struct log_spec *log)
{
    log->retention_ns = log->retention_bytes = SIM_NEVER;
    entry_overrule(entry, "retention.ms", "cleanup.policy lacks delete");
    entry_overrule(entry, "retention.bytes", "cleanup.policy lacks delete");
}

void settle_log(struct assembly *assembly, struct entry *entry, struct topic_fields *fields)
{
    struct log_spec *log = &fields->spec.log;
    inherit_log(assembly, entry, fields);
    log->segment_jitter_ns = MIN(log->segment_jitter_ns, log->segment_ns);
    /* A batch that fits no segment is refused as well. */
    fields->spec.max_message_bytes = MIN(fields->spec.max_message_bytes, log->segment_bytes);
    if (!fields->cleanup.deletes)
        keep_everything(entry, log);
    check_segment_bytes(assembly, entry, "segment.bytes", log->segment_bytes, KAFKA_VERSION(4, 1));
    check_flush_time(assembly, entry, "flush.ms", log->flush_ns);
    settle_compaction(assembly, entry, fields);
}
