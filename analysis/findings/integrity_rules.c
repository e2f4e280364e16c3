/* Records that a topic lost, aborted, or holds twice or out of order, and the likely reason. */
#include <string.h>

#include "analysis/findings/blame.h"
#include "analysis/findings/rules.h"
#include "analysis/findings/standing.h"

static bool skips_acks(const struct subject *producer)
{
    return producer_of(producer)->acks == ACKS_NONE;
}

static bool trusts_leader(const struct subject *producer)
{
    return producer_of(producer)->acks == ACKS_LEADER;
}

static bool lacks_idempotence(const struct subject *producer)
{
    return !producer_of(producer)->idempotent;
}

/* From the timeline, since the count leaves out the warm-up and the loss does not. */
static bool had_unclean_election(const GArray *timeline)
{
    for (size_t i = 0; i < timeline->len; i++)
        if (strstr(event_at(timeline, i)->detail, "uncleanly"))
            return true;
    return false;
}

static void explain_by_settings(const struct subject *topic, GString *causes)
{
    const struct topic_spec *spec = &topic->evidence->spec->topics[topic->index];
    if (spec->elects_uncleanly && had_unclean_election(topic->evidence->results->timeline))
        g_string_append(causes,
                        " An unclean election chose a replica that lacked them: "
                        "unclean.leader.election.enable=false waits for one that has them.");
    if (some_writer(topic, skips_acks))
        g_string_append(causes, " With acks=0 a record counts as sent before any broker has it: "
                                "use acks=all.");
    else if (some_writer(topic, trusts_leader) && spec->replication_factor > 1 && !causes->len)
        g_string_append(causes, " With acks=1 a leader answers before its followers have a copy: "
                                "use acks=all with min.insync.replicas=2.");
}

static void explain_by_storage(const struct subject *topic, GString *causes)
{
    const GArray *outline = topic->evidence->outline;
    if (last_of_kind(outline, "power_loss"))
        g_string_append(causes,
                        " A loss of power took what no replica had yet written to disk: "
                        "keep in-sync replicas on separate power, or set flush.messages=1.");
    if (last_of_kind(outline, "replace_disk") || last_of_kind(outline, "fail_disk"))
        g_string_append(causes, " A failed disk held the only copy: raise the replication factor "
                                "and min.insync.replicas.");
}

/* What a machine loses matters only if no other replica could take over. */
static void report_loss(const struct subject *topic, double lost)
{
    struct subject cluster = subject_at(topic->evidence, SCOPE_CLUSTER, 0);
    g_autoptr(GString) causes = g_string_new(NULL);
    explain_by_settings(topic, causes);
    if (causes->len == 0 || measured(&cluster, "offline_partitions_max") > 0)
        explain_by_storage(topic, causes);
    REPORT(topic, FINDING_RECORDS_LOST, "%s lost %s%s, with no error for them.%s", topic->name,
           format_count(lost, "acknowledged record").text, topic->evidence->after_faults,
           causes->str);
}

void examine_integrity(const struct subject *topic)
{
    double lost = measured(topic, "records_lost");
    if (lost > 0)
        report_loss(topic, lost);

    double aborted = measured(topic, "records_aborted");
    if (aborted > 0)
        REPORT(topic, FINDING_RECORDS_ABORTED,
               "%s holds %s of aborted transactions, which only read_uncommitted groups see.",
               topic->name, format_count(aborted, "record").text);

    double duplicated = measured(topic, "records_duplicated");
    if (duplicated > 0)
        REPORT(topic, FINDING_RECORDS_DUPLICATED, "%s holds %s twice. %s", topic->name,
               format_count(duplicated, "record").text,
               some_writer(topic, lacks_idempotence)
                   ? "Without idempotence, a retry appends again what was written but not "
                     "answered: set enable.idempotence=true, with acks=all."
                   : "Idempotence removes the duplicates of retries, but not of the application's "
                     "resends.");

    double reordered = measured(topic, "records_reordered");
    if (reordered > 0)
        REPORT(topic, FINDING_RECORDS_REORDERED,
               "%s holds %s out of order. Retries keep their place with idempotence, or with one "
               "request in flight.",
               topic->name, format_count(reordered, "record").text);
}
