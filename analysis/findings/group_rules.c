#include "analysis/findings/backlogs.h"
#include "analysis/findings/rules.h"

static bool had_time_to_commit(const struct subject *group)
{
    const struct spec *spec = group->evidence->spec;
    const struct group_spec *own = group_of(group);
    int64_t active_ns = MIN(spec->duration_ns, own->stop_ns) - MAX(spec->warmup_ns, own->start_ns);
    return ns_to_s(active_ns) >
           first_join_s(group) + commit_interval_s(group) + longest_ordinary_wait_s(group);
}

static void examine_offsets(const struct subject *group)
{
    double lag = measured(group, "lag_end_records");
    if (measured(group, "commits_per_s") == 0 && measured(group, "consumed_records_per_s") > 0 &&
        lag > 0 && had_time_to_commit(group))
        REPORT(group, FINDING_NOT_COMMITTING, "%s reads but commits nothing: its lag ends at %s.",
               group->name, format_rough_count(lag, "record").text);

    double expired = measured(group, "records_expired_unread");
    if (expired > 0)
        REPORT(group, FINDING_RECORDS_EXPIRED, "Retention deleted %s that %s had not read.",
               format_count(expired, "record").text, group->name);

    double skipped = measured(group, "records_skipped");
    if (skipped > 0)
        REPORT(group, FINDING_RECORDS_SKIPPED,
               "%s never processed %s: auto.offset.reset passed over them, or they were committed "
               "before a crash cut their processing short.",
               group->name, format_count(skipped, "record").text);

    double reprocessed = measured(group, "records_reprocessed");
    if (reprocessed > 0)
        REPORT(group, FINDING_RECORDS_REPROCESSED, "%s was handed %s again.", group->name,
               format_count(reprocessed, "record").text);
}

static void examine_isolation(const struct subject *group)
{
    double longest_s = 0;
    const char *held = NULL;
    for (int32_t i = 0; group_of(group)->reads_committed && i < group_of(group)->topic_count; i++) {
        struct subject topic = topic_read_by(group, i);
        double stall_s = measured(&topic, "transaction_stall_max_ms") / 1000;
        if (stall_s > longest_s) {
            longest_s = stall_s;
            held = topic.name;
        }
    }
    if (longest_s > NOTICEABLE_WAIT_S)
        REPORT(group, FINDING_OPEN_TRANSACTION,
               "%s reads only what is committed, and an open transaction held %s back for %s. More "
               "members cannot help.",
               group->name, held, format_rough_duration(longest_s).text);
}

void examine_group(const struct subject *group)
{
    examine_pace(group, examine_membership(group));
    examine_window(group);
    examine_fetch_timeouts(group);
    examine_quota(group);
    examine_autoscaler(group);
    examine_offsets(group);
    examine_isolation(group);
}
