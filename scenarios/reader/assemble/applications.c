/* The code around a consumer: how it processes, forwards and commits. */
#include "scenarios/reader/assemble/assembly.h"

#define WORKER_QUEUE_RECORDS 1000

static bool has_transactional_relay(const struct assembly *assembly, const struct entry *entry)
{
    const struct entry *relay = draft_find(assembly->draft, SECTION_PRODUCERS, entry->name);
    const struct given *id = relay && relayed_group(assembly, relay) != NO_ENTRY
                                 ? entry_given(relay, "transactional.id")
                                 : NULL;
    return id && !value_is_unset(&id->value);
}

static void settle_transactions(struct assembly *assembly, struct entry *entry,
                                struct group_spec *group)
{
    bool is_transactional = has_transactional_relay(assembly, entry);
    if (is_transactional && !entry_has(entry, "commit"))
        group->commit = COMMIT_TRANSACTION;
    const char *problem = NULL;
    if (is_transactional)
        problem = "a group that forwards with a transactional.id commits in its transactions; "
                  "remove commit";
    else if (group->application.forwards)
        problem = "the group's producer has an empty transactional.id; remove that, or fill it in";
    else
        problem = "a transaction needs records to forward; add forward_to = \"TOPIC\";";
    if (is_transactional != (group->commit == COMMIT_TRANSACTION))
        note_mistake(assembly->reading, entry_source(entry, "commit"), "%s", problem);
    if (!is_transactional)
        return;
    group->commit_point = COMMIT_AFTER_PROCESSING;
    entry_overrule(entry, "commit_after", "a transaction holds the offsets of what it forwards");
    entry_overrule(entry, "commit_on_revoke", "a transaction always ends before partitions go");
}

static void settle_commit(struct assembly *assembly, struct entry *entry,
                          struct group_fields *fields)
{
    struct group_spec *group = &fields->spec;
    if (!entry_has(entry, "commit"))
        group->commit = fields->auto_commit ? COMMIT_AUTO : COMMIT_SYNC;
    bool stores_at_once =
        group->commit == COMMIT_AUTO && (!group->is_librdkafka || fields->stores_offsets);
    if (!entry_has(entry, "commit_after"))
        group->commit_point = stores_at_once ? COMMIT_AFTER_POLL : COMMIT_AFTER_PROCESSING;
    else
        entry_overrule(entry, "enable.auto.offset.store", "commit_after is given, and wins");
    if (!entry_has(entry, "commit_on_revoke"))
        group->commits_on_revoke = group->application.workers || group->is_librdkafka;
    settle_transactions(assembly, entry, group);
    group->commits_only_polled &= group->commit == COMMIT_ASYNC;
    depend_on(assembly, entry, "commit_only_polled", group->commit == COMMIT_ASYNC,
              "commit is not async");
    bool auto_commit = group->commit == COMMIT_AUTO;
    if (entry_has(entry, "enable.auto.commit") && fields->auto_commit != auto_commit) {
        note_warning(assembly->reading, entry_source(entry, "enable.auto.commit"),
                     "enable.auto.commit disagrees with commit, which wins; remove one of them");
        entry_overrule(entry, "enable.auto.commit", "commit is given, and wins");
    }
    fields->auto_commit = auto_commit;
    if (auto_commit)
        return;
    entry_overrule(entry, "auto.commit.interval.ms", "the group does not commit automatically");
    entry_overrule(entry, "enable.auto.offset.store", "the group does not commit automatically");
}

static void check_poll_time(struct assembly *assembly, const struct entry *entry,
                            const struct group_spec *group)
{
    const struct application_spec *application = &group->application;
    if (application->workers)
        return;
    int64_t records = group->is_librdkafka ? 1 : group->max_poll_records;
    int64_t poll_ns =
        ns_from_double(distribution_mean(&application->processing_ns) * (double)records +
                       (double)application->poll_ns);
    if (poll_ns > group->max_poll_interval_ns)
        note_warning(assembly->reading, entry_source(entry, "processing_time"),
                     "a full poll of %s takes %s, more than max.poll.interval.ms, so the member "
                     "leaves the group; %s, or raise the interval",
                     entry->name, show_time(assembly, poll_ns),
                     records > 1 ? "lower max.poll.records" : "use workers");
    else if (application->slow_every_records && application->slow_ns > group->max_poll_interval_ns)
        note_warning(assembly->reading, entry_source(entry, "slow_record_time"),
                     "a slow record outlasts max.poll.interval.ms, so %s never gets past it; raise "
                     "the interval, or use workers",
                     entry->name);
}

void settle_application(struct assembly *assembly, struct entry *entry, struct group_fields *fields)
{
    struct application_spec *application = &fields->spec.application;
    application->forwards = fields->forward_to != NULL;
    if (!entry_has(entry, "worker_queue"))
        application->worker_queue_records = MAX(WORKER_QUEUE_RECORDS, 2 * application->workers);
    depend_on(assembly, entry, "worker_queue", application->workers > 0, "there are no workers");
    depend_on(assembly, entry, "forward_ratio", application->forwards, "there is no forward_to");
    if ((application->slow_every_records && !entry_given(entry, "slow_record_time")) ||
        (application->slow_ns && !entry_given(entry, "slow_record_every")))
        note_mistake(
            assembly->reading, entry_blame(entry, "slow_record_every", "slow_record_time"),
            "slow records need both slow_record_every and slow_record_time; add the other");
    settle_commit(assembly, entry, fields);
    check_poll_time(assembly, entry, &fields->spec);
}
