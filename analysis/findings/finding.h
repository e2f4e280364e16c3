/* What a run showed, in words. Every kind of finding is one row of finding_kinds[]. */
#pragma once

#include <glib.h>

#include "models/observer/metrics.h"

/* The gravest first. A run's verdict is that of its gravest finding. */
enum severity {
    SEVERITY_OVERLOAD,
    SEVERITY_FAILURE,
    SEVERITY_BACKLOG,
    SEVERITY_RISK,
    SEVERITY_DISRUPTION,
    SEVERITY_LIMIT,
    SEVERITY_NOTE,
    SEVERITY_COUNT
};

struct severity_words {
    const char *name, *verdict;
};

extern const struct severity_words severities[SEVERITY_COUNT];

/* In order of rank: by severity, and causes before their symptoms. */
enum finding_code {
    FINDING_QUOTA_EXCEEDED,
    FINDING_DISK_SATURATED,
    FINDING_NETWORK_SATURATED,
    FINDING_CPU_SATURATED,
    FINDING_THREADS_SATURATED,
    FINDING_HOT_PARTITION,
    FINDING_SLOW_CONSUMERS,
    FINDING_SLOW_COMMITS,
    FINDING_SLOW_FOLLOWERS,
    FINDING_PRODUCER_BACKLOG,
    FINDING_SIZE_LIMIT,
    FINDING_RECORDS_LOST,
    FINDING_DISK_FULL,
    FINDING_NO_CONTROLLER,
    FINDING_PARTITIONS_OFFLINE,
    FINDING_BELOW_MIN_ISR,
    FINDING_RECORDS_EXPIRED,
    FINDING_RECORDS_FAILED,
    FINDING_RECORDS_REFUSED,
    FINDING_REBALANCE_LOOP,
    FINDING_NOT_COMMITTING,
    FINDING_QUOTA_BLOCKS,
    FINDING_REASSIGNMENT_STUCK,
    FINDING_REASSIGNMENT_UNFINISHED,
    FINDING_ROLLING_RESTART_UNFINISHED,
    FINDING_QUOTA_BACKLOG,
    FINDING_NO_CONSUMERS,
    FINDING_FIRST_JOIN,
    FINDING_REBALANCE_UNFINISHED,
    FINDING_LAG_GROWING,
    FINDING_CATCHING_UP,
    FINDING_GROUP_BEHIND,
    FINDING_PRODUCER_BEHIND,
    FINDING_UNDER_REPLICATED,
    FINDING_BROKER_DOWN,
    FINDING_UNCLEAN_ELECTIONS,
    FINDING_AUTOSCALER_UNSETTLED,
    FINDING_ON_BURST_CREDIT,
    FINDING_EXPIRY_AHEAD,
    FINDING_DISK_FILLING,
    FINDING_OPEN_TRANSACTION,
    FINDING_THROTTLED,
    FINDING_SWAPPING,
    FINDING_GC_PAUSES,
    FINDING_COLD_READS,
    FINDING_RECORDS_SKIPPED,
    FINDING_REQUEST_TIMEOUT,
    FINDING_FETCH_TIMEOUT,
    FINDING_RECORDS_ABORTED,
    FINDING_RECORDS_DUPLICATED,
    FINDING_RECORDS_REORDERED,
    FINDING_BATCH_SPLITS,
    FINDING_ISR_SHRINKS,
    FINDING_RATE_UNSUSTAINABLE,
    FINDING_PASSING_OVERLOAD,
    FINDING_BUFFER_TOO_SMALL,
    FINDING_BUFFER_EXHAUSTED,
    FINDING_SOCKET_WINDOW,
    FINDING_HOT_NETWORK_THREAD,
    FINDING_LITTLE_HEADROOM,
    FINDING_WAS_OFFLINE,
    FINDING_WAS_BELOW_MIN_ISR,
    FINDING_ROLLING_RESTART_FINISHED,
    FINDING_RECOVERED,
    FINDING_PRODUCE_STALL,
    FINDING_CONSUME_STALL,
    FINDING_TIMEOUT_BY_FAULT,
    FINDING_BLOCKED_BY_FAULT,
    FINDING_CONTROLLER_OUTAGE,
    FINDING_RECORDS_RESENT,
    FINDING_RECORDS_REPROCESSED,
    FINDING_QUOTA_LIMIT,
    FINDING_MAX_RATE,
    FINDING_SLOW_BROKER,
    FINDING_TINY_BATCHES,
    FINDING_IN_FLIGHT_LIMIT,
    FINDING_REPLICATION_ROUND,
    FINDING_REASSIGNMENT_FINISHED,
    FINDING_STORAGE_LINK_LIMIT,
    FINDING_EMPTY_BROKERS,
    FINDING_LEADERS_NOT_RETURNED,
    FINDING_REBALANCES,
    FINDING_IDLE_CONSUMERS,
    FINDING_UNEVEN_PARTITIONS,
    FINDING_UNSAFE_DURABILITY,
    FINDING_CODE_COUNT
};

struct finding_kind {
    const char *code;
    enum severity severity;
    const char *meaning;
};

extern const struct finding_kind finding_kinds[FINDING_CODE_COUNT];

struct finding {
    enum finding_code code;
    enum finding_code ranks_as; /* its own code, or that of the symptom which it explains */
    char *entity, *message;

    /* What the rule examined. A finding that was read back from a database lacks these. */
    enum scope scope;
    size_t index;
    const struct resource_kind *resource; /* NULL unless it is about a load */
    double load;
};

/* The cause takes that symptom's severity and comes just before it, unless it ranks higher. */
static inline void finding_explains(struct finding *cause, enum finding_code symptom)
{
    cause->ranks_as = MIN(cause->ranks_as, symptom);
}

static inline enum severity finding_severity(const struct finding *finding)
{
    return finding_kinds[finding->ranks_as].severity;
}

/* FINDING_CODE_COUNT if there is none. */
enum finding_code finding_code_find(const char *code);

/* For a stored finding, whose severity may be that of a symptom. */
void finding_restore_severity(struct finding *finding, const char *severity_name);

/* An array of struct finding. */
GArray *findings_new(void);
/* The result is valid until the next is added. */
G_GNUC_PRINTF(4, 5)
struct finding *findings_add(GArray *findings, enum finding_code code, const char *entity,
                             const char *format, ...);
/* The first with that code, or NULL. */
struct finding *findings_find(const GArray *findings, enum finding_code code);
void findings_rank(GArray *findings);
