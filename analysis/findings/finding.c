#include "analysis/findings/finding.h"

const struct severity_words severities[SEVERITY_COUNT] = {
    [SEVERITY_OVERLOAD] = {"overload", "overloaded"},
    [SEVERITY_FAILURE] = {"failure", "failing"},
    [SEVERITY_BACKLOG] = {"backlog", "behind"},
    [SEVERITY_RISK] = {"risk", "at risk"},
    [SEVERITY_DISRUPTION] = {"disruption", "recovered"},
    [SEVERITY_LIMIT] = {"limit", "at its limit"},
    [SEVERITY_NOTE] = {"note", "healthy"},
};

const struct finding_kind finding_kinds[FINDING_CODE_COUNT] = {
    [FINDING_QUOTA_EXCEEDED] =
        {"quota_exceeded", SEVERITY_OVERLOAD,
         "A client needs more than its quota allows, or is throttled while its backlog grows"},
    [FINDING_DISK_SATURATED] =
        {"disk_saturated", SEVERITY_OVERLOAD,
         "A disk is asked for more than it can do, even if the page cache still hides it"},
    [FINDING_NETWORK_SATURATED] = {"network_saturated", SEVERITY_OVERLOAD,
                                   "A network interface or link is offered more than it carries, "
                                   "or is full while a backlog grows"},
    [FINDING_CPU_SATURATED] = {"cpu_saturated", SEVERITY_OVERLOAD,
                               "A broker's cores are full while a backlog grows"},
    [FINDING_THREADS_SATURATED] =
        {"threads_saturated", SEVERITY_OVERLOAD,
         "A thread or pool of a broker or producer is full while a backlog grows"},
    [FINDING_HOT_PARTITION] =
        {"hot_partition", SEVERITY_OVERLOAD,
         "One partition, well above its share, brings more than one consumer can process"},
    [FINDING_SLOW_CONSUMERS] = {"slow_consumers", SEVERITY_OVERLOAD,
                                "Records arrive faster than a group's members process them"},
    [FINDING_SLOW_COMMITS] =
        {"slow_commits", SEVERITY_OVERLOAD,
         "A group's commits queue for its coordinator, so its committed offsets fall behind"},
    [FINDING_SLOW_FOLLOWERS] = {"slow_followers", SEVERITY_OVERLOAD,
                                "Records above the high watermark keep piling up"},
    [FINDING_PRODUCER_BACKLOG] = {"producer_backlog", SEVERITY_OVERLOAD,
                                  "Records that are not yet acknowledged keep piling up"},
    [FINDING_SIZE_LIMIT] =
        {"size_limit", SEVERITY_FAILURE,
         "Records, batches or requests are larger than a limit on their way; says which"},
    [FINDING_RECORDS_LOST] =
        {"records_lost", SEVERITY_FAILURE,
         "Acknowledged records are absent from the log; says the likely cause"},
    [FINDING_DISK_FULL] = {"disk_full", SEVERITY_FAILURE, "A disk filled and went offline"},
    [FINDING_NO_CONTROLLER] = {"no_controller", SEVERITY_FAILURE,
                               "No controller is active at the end"},
    [FINDING_PARTITIONS_OFFLINE] =
        {"partitions_offline", SEVERITY_FAILURE,
         "Partitions have no leader at the end, or no broker is serving"},
    [FINDING_BELOW_MIN_ISR] = {"below_min_isr", SEVERITY_FAILURE,
                               "Partitions are below min.insync.replicas at the end"},
    [FINDING_RECORDS_EXPIRED] = {"records_expired", SEVERITY_FAILURE,
                                 "Retention deleted records that a group had not read"},
    [FINDING_RECORDS_FAILED] = {"records_failed", SEVERITY_FAILURE,
                                "Records were accepted by send, then given up"},
    [FINDING_RECORDS_REFUSED] =
        {"records_refused", SEVERITY_FAILURE,
         "Records were turned down by send, or were unsent when their producer exited"},
    [FINDING_REBALANCE_LOOP] = {"rebalance_loop", SEVERITY_FAILURE,
                                "A group rebalances more often than the scenario's events explain, "
                                "or its members keep outlasting max.poll.interval.ms"},
    [FINDING_NOT_COMMITTING] = {"not_committing", SEVERITY_FAILURE,
                                "A group read records and committed none"},
    [FINDING_QUOTA_BLOCKS] = {"quota_blocks", SEVERITY_FAILURE,
                              "A quota withholds every fetch of a group"},
    [FINDING_REASSIGNMENT_STUCK] = {"reassignment_stuck", SEVERITY_BACKLOG,
                                    "A reassignment never finishes at its pace"},
    [FINDING_REASSIGNMENT_UNFINISHED] =
        {"reassignment_unfinished", SEVERITY_BACKLOG,
         "A reassignment is under way at the end; says how long is left"},
    [FINDING_ROLLING_RESTART_UNFINISHED] = {"rolling_restart_unfinished", SEVERITY_BACKLOG,
                                            "A rolling restart of brokers is under way at the end"},
    [FINDING_QUOTA_BACKLOG] = {"quota_backlog", SEVERITY_BACKLOG,
                               "A throttled client ends behind, though its backlog is not growing"},
    [FINDING_NO_CONSUMERS] = {"no_consumers", SEVERITY_BACKLOG,
                              "A group ends with unread records and no live member"},
    [FINDING_FIRST_JOIN] =
        {"first_join", SEVERITY_BACKLOG,
         "The run ended during a group's first join, or too soon after it to judge"},
    [FINDING_REBALANCE_UNFINISHED] =
        {"rebalance_unfinished", SEVERITY_BACKLOG,
         "A group ends behind, in a rebalance; says for whom it waits"},
    [FINDING_LAG_GROWING] = {"lag_growing", SEVERITY_BACKLOG,
                             "Unread records keep piling up, although no member is fully busy"},
    [FINDING_CATCHING_UP] = {"catching_up", SEVERITY_BACKLOG,
                             "A group is working off a backlog; says how long is left"},
    [FINDING_GROUP_BEHIND] =
        {"group_behind", SEVERITY_BACKLOG,
         "A group ends with records that have waited far longer than is usual for it"},
    [FINDING_PRODUCER_BEHIND] =
        {"producer_behind", SEVERITY_BACKLOG,
         "A producer ends with far more pending records than its latency explains"},
    [FINDING_UNDER_REPLICATED] = {"under_replicated", SEVERITY_RISK,
                                  "Partitions lack an in-sync replica at the end"},
    [FINDING_BROKER_DOWN] = {"broker_down", SEVERITY_RISK,
                             "A broker is down at the end, though the controller lists no "
                             "partition as short of replicas"},
    [FINDING_UNCLEAN_ELECTIONS] = {"unclean_elections", SEVERITY_RISK,
                                   "A replica that may have lacked records became leader"},
    [FINDING_AUTOSCALER_UNSETTLED] = {"autoscaler_unsettled", SEVERITY_RISK,
                                      "An autoscaler keeps adding back the members that it "
                                      "removed, though traffic has not risen"},
    [FINDING_ON_BURST_CREDIT] =
        {"on_burst_credit", SEVERITY_RISK,
         "An interface, storage link or disk runs above its baseline; says how long credit lasts"},
    [FINDING_EXPIRY_AHEAD] =
        {"expiry_ahead", SEVERITY_RISK,
         "When the unread records of a group that falls behind will reach retention"},
    [FINDING_DISK_FILLING] = {"disk_filling", SEVERITY_RISK,
                              "Retention lets the logs outgrow a disk within a year; says when"},
    [FINDING_OPEN_TRANSACTION] = {"open_transaction", SEVERITY_RISK,
                                  "A transaction kept a read_committed group waiting for seconds"},
    [FINDING_THROTTLED] = {"throttled", SEVERITY_RISK,
                           "A quota delays a client that still keeps up"},
    [FINDING_SWAPPING] = {"swapping", SEVERITY_RISK, "At least 1% of a broker's heap is in swap"},
    [FINDING_GC_PAUSES] = {"gc_pauses", SEVERITY_RISK,
                           "Collections freeze a broker for at least 5% of the time"},
    [FINDING_COLD_READS] = {"cold_reads", SEVERITY_RISK,
                            "Reads miss the page cache, and a broker's threads wait for its disks"},
    [FINDING_RECORDS_SKIPPED] =
        {"records_skipped", SEVERITY_RISK,
         "An offset reset or a commit passed over records that were never processed"},
    [FINDING_REQUEST_TIMEOUT] =
        {"request_timeout", SEVERITY_RISK,
         "Requests outlasted request.timeout.ms, which closed their connections"},
    [FINDING_FETCH_TIMEOUT] =
        {"fetch_timeout", SEVERITY_RISK,
         "Fetch responses were too large to be read within request.timeout.ms, and were dropped"},
    [FINDING_RECORDS_ABORTED] = {"records_aborted", SEVERITY_RISK,
                                 "Records were written in transactions that were then aborted"},
    [FINDING_RECORDS_DUPLICATED] = {"records_duplicated", SEVERITY_RISK,
                                    "Records are in the log twice"},
    [FINDING_RECORDS_REORDERED] = {"records_reordered", SEVERITY_RISK,
                                   "Records are in the log out of their producer's order"},
    [FINDING_BATCH_SPLITS] = {"batch_splits", SEVERITY_RISK,
                              "Batches were too large for a topic, and were split"},
    [FINDING_ISR_SHRINKS] = {"isr_shrinks", SEVERITY_RISK,
                             "Followers fell out of the ISR, and no fault explains it"},
    [FINDING_RATE_UNSUSTAINABLE] =
        {"rate_unsustainable", SEVERITY_RISK,
         "A producer at rate max went faster than the disks or an interface can keep up"},
    [FINDING_PASSING_OVERLOAD] =
        {"passing_overload", SEVERITY_RISK,
         "A disk was asked for more than it can do, but no longer is at the end"},
    [FINDING_BUFFER_TOO_SMALL] = {"buffer_too_small", SEVERITY_RISK,
                                  "Sends wait because buffer.memory has room for too few batches"},
    [FINDING_BUFFER_EXHAUSTED] = {"buffer_exhausted", SEVERITY_RISK,
                                  "Sends waited for buffer.memory for over 1% of the time"},
    [FINDING_SOCKET_WINDOW] =
        {"socket_window", SEVERITY_RISK,
         "Connections need nearly all that their socket buffers carry in a round trip, or more"},
    [FINDING_HOT_NETWORK_THREAD] =
        {"hot_network_thread", SEVERITY_RISK,
         "One network thread of a broker is nearly full, while its pool is half idle"},
    [FINDING_LITTLE_HEADROOM] = {"little_headroom", SEVERITY_RISK,
                                 "A resource is at least 85% busy"},
    [FINDING_WAS_OFFLINE] = {"was_offline", SEVERITY_DISRUPTION,
                             "Partitions had no leader for a time"},
    [FINDING_WAS_BELOW_MIN_ISR] = {"was_below_min_isr", SEVERITY_DISRUPTION,
                                   "Partitions were below min.insync.replicas for a time"},
    [FINDING_ROLLING_RESTART_FINISHED] =
        {"rolling_restart_finished", SEVERITY_DISRUPTION,
         "A rolling restart of brokers finished; says in what time"},
    [FINDING_RECOVERED] = {"recovered", SEVERITY_DISRUPTION,
                           "Every replica is in sync again after a fault; says in what time"},
    [FINDING_PRODUCE_STALL] = {"produce_stall", SEVERITY_DISRUPTION,
                               "Writes stopped or waited for seconds, but no backlog is left"},
    [FINDING_CONSUME_STALL] =
        {"consume_stall", SEVERITY_DISRUPTION,
         "Reads of a partition stopped for seconds, but no unusual backlog is left"},
    [FINDING_TIMEOUT_BY_FAULT] = {"timeout_by_fault", SEVERITY_DISRUPTION,
                                  "Requests outlasted request.timeout.ms during a fault"},
    [FINDING_BLOCKED_BY_FAULT] = {"blocked_by_fault", SEVERITY_DISRUPTION,
                                  "Sends waited for buffer.memory, but only after a fault"},
    [FINDING_CONTROLLER_OUTAGE] = {"controller_outage", SEVERITY_DISRUPTION,
                                   "No controller was active for a time"},
    [FINDING_RECORDS_RESENT] =
        {"records_resent", SEVERITY_DISRUPTION,
         "The application sent records again that the producer had given up"},
    [FINDING_RECORDS_REPROCESSED] = {"records_reprocessed", SEVERITY_DISRUPTION,
                                     "Records were handed to a group again"},
    [FINDING_QUOTA_LIMIT] = {"quota_limit", SEVERITY_LIMIT,
                             "A quota sets the pace of a producer at rate max"},
    [FINDING_MAX_RATE] = {"max_rate", SEVERITY_LIMIT,
                          "The rate that a producer at rate max reached, and what was busiest"},
    [FINDING_SLOW_BROKER] = {"slow_broker", SEVERITY_NOTE,
                             "One broker takes far longer over a produce request than the others"},
    [FINDING_TINY_BATCHES] =
        {"tiny_batches", SEVERITY_NOTE,
         "batch.size or linger.ms keeps batches so small that requests are many"},
    [FINDING_IN_FLIGHT_LIMIT] =
        {"in_flight_limit", SEVERITY_NOTE,
         "A producer has all the requests in flight that it may, while brokers wait for more"},
    [FINDING_REPLICATION_ROUND] =
        {"replication_round", SEVERITY_NOTE,
         "With acks=all, the wait for followers sets a producer's pace, or is over 10 ms"},
    [FINDING_REASSIGNMENT_FINISHED] = {"reassignment_finished", SEVERITY_NOTE,
                                       "A reassignment finished; says in what time"},
    [FINDING_STORAGE_LINK_LIMIT] =
        {"storage_link_limit", SEVERITY_NOTE,
         "A broker's storage link is at least 85% busy, and busier than its disks"},
    [FINDING_EMPTY_BROKERS] = {"empty_brokers", SEVERITY_NOTE,
                               "New brokers hold no partition, because none was reassigned"},
    [FINDING_LEADERS_NOT_RETURNED] = {"leaders_not_returned", SEVERITY_NOTE,
                                      "A broker is back in sync, but leads no partition yet"},
    [FINDING_REBALANCES] = {"rebalances", SEVERITY_NOTE, "A group rebalanced after the warm-up"},
    [FINDING_IDLE_CONSUMERS] = {"idle_consumers", SEVERITY_NOTE, "Members hold no partition"},
    [FINDING_UNEVEN_PARTITIONS] = {"uneven_partitions", SEVERITY_NOTE,
                                   "Keys give one partition over twice its share of a topic"},
    [FINDING_UNSAFE_DURABILITY] = {"unsafe_durability", SEVERITY_NOTE,
                                   "The settings let one failure lose acknowledged records"},
};

enum finding_code finding_code_find(const char *code)
{
    enum finding_code found = 0;
    while (found < FINDING_CODE_COUNT && !g_str_equal(finding_kinds[found].code, code))
        found++;
    return found;
}

void finding_restore_severity(struct finding *finding, const char *severity_name)
{
    for (enum finding_code code = 0; code < FINDING_CODE_COUNT; code++)
        if (g_str_equal(severities[finding_kinds[code].severity].name, severity_name))
            finding->ranks_as = code;
}

static void clear_finding(void *item)
{
    struct finding *finding = item;
    g_free(finding->entity);
    g_free(finding->message);
}

GArray *findings_new(void)
{
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(struct finding));
    g_array_set_clear_func(findings, clear_finding);
    return findings;
}

struct finding *findings_add(GArray *findings, enum finding_code code, const char *entity,
                             const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct finding finding = {code, code, g_strdup(entity),
                              .message = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(findings, finding);
    return &g_array_index(findings, struct finding, findings->len - 1);
}

struct finding *findings_find(const GArray *findings, enum finding_code code)
{
    for (guint i = 0; i < findings->len; i++)
        if (g_array_index(findings, struct finding, i).code == code)
            return &g_array_index(findings, struct finding, i);
    return NULL;
}

/* Neither a full disk nor a full network is a symptom of the other, so their loads decide. */
static int place_of(const struct finding *finding)
{
    return finding->ranks_as == FINDING_NETWORK_SATURATED ? FINDING_DISK_SATURATED
                                                          : (int)finding->ranks_as;
}

static int graver_first(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    if (place_of(a) != place_of(b))
        return place_of(a) - place_of(b);
    bool a_is_cause = a->code != a->ranks_as, b_is_cause = b->code != b->ranks_as;
    if (a_is_cause || b_is_cause)
        return a_is_cause == b_is_cause ? (int)a->code - (int)b->code : b_is_cause - a_is_cause;
    return (a->load < b->load) - (a->load > b->load);
}

void findings_rank(GArray *findings)
{
    g_array_sort(findings, graver_first);
}
