/* Follows every record from the wish to send it to each group that reads it, as ranges of offsets.
 * Records of internal topics are left out. */
#pragma once

#include "models/observer/observer.h"
#include "models/protocol/metadata.h"
#include "models/protocol/record_log.h"
#include "sim/timer.h"

/* Which of one producer's records a partition's log has seen. All zero at first. */
struct order_witness {
    int64_t next_order;
    struct order_gap *gaps;
    int64_t end_offset; /* of the last */
    int32_t cuts_seen;  /* of its partition's */
};

/* Offsets that a consumer has read, on some branch of a log. */
struct stretch {
    const struct record_log *log;
    struct offset_range range;
    double kept_share; /* by compaction, when they were fetched */
};

/* A member that holds a partition. */
struct owner {
    struct meter *meter; /* NULL for none */
    int32_t number, generation;
};

/* One group's progress through one partition. */
struct reading {
    struct partition_account *account;
    int32_t group;
    bool dormant; /* a new group is owed nothing until it has looked where to start */
    struct meter *meter, *own_meter; /* the group's, and this reading's */
    int64_t committed, position;
    int64_t furthest;      /* the end of all that was delivered or skipped */
    int64_t expired_ahead; /* counted as expired, though its consumer may yet have them buffered */
    int64_t waiting_since_ns; /* SIM_NEVER while it has nothing to read */
    /* Offsets that are processed, skipped or expired: all below the first, and these ranges. */
    int64_t settled_until;
    GArray *settled_beyond;
    GArray *abandoned; /* what was handed to a process that then died. Both may be NULL. */
    double unread_sum, unread_moment; /* over recent probes, for the pace of catching up */
    struct owner owner;
    int64_t paused_since_ns; /* SIM_NEVER unless it is between owners */
};

struct partition_account {
    struct meter *meter, *topic;
    int32_t leader, leader_epoch; /* the latest to have taken the lead */
    const struct record_log *log; /* the branch that goes on */
    struct receipts *receipts;    /* a list, with one for each branch that has any */
    int64_t lost_records;         /* among those */
    struct fifo unwitnessed;      /* batches above the high watermark */
    int32_t cuts;                 /* of records below it */
    int64_t lowest_cut_offset;
    struct log_point start;
    int64_t high_watermark, stable_offset;
    int64_t unstable_since_ns; /* while those two differ */
    int64_t risen_ns;          /* when the high watermark last rose */

    int64_t unsettled_batches, unsettled_since_ns;
    int32_t outage_rounds[2]; /* the last that each outage counted it in */
    int32_t reading_count;
    struct reading *readings;
};

/* Stalls that followed a fault, and ended at about the same time. */
struct outage {
    struct ledger *ledger;
    const char *kind;
    int32_t round, partitions; /* each report ends a round */
    int64_t longest_ns, ended_ns;
    struct timer quiet;
};

struct ledger {
    struct sim *sim;
    struct observer *observer;
    struct tracer *tracer; /* NULL unless the run is traced */
    const struct metadata *metadata;
    int32_t partition_count;
    struct partition_account *partitions;
    bool *is_at_rest; /* by partition: nothing is under way there, and its meters are up to date */
    struct stream sampling;
    struct pool sightings;
    int64_t first_fault_ns, last_fault_ns;
    struct outage outages[2]; /* of writes and of reads */
};

struct acknowledged {
    int32_t partition;
    int64_t records, payload_bytes;
    struct time_span wanted, called;
};

/* Adds the topics, partitions, producers and groups to the observer. */
struct ledger *ledger_new(struct observer *observer, const struct metadata *metadata);
/* Call when the producers have added their refreshers. */
void ledger_start(struct ledger *ledger);

/* Writing. `producer` is the entry's meter. */
void ledger_offered(struct ledger *ledger, struct meter *producer, int32_t topic, int64_t records,
                    int64_t payload_bytes);
void ledger_refused(struct ledger *ledger, struct meter *producer, int32_t topic, int64_t records);
void ledger_batch_opened(struct ledger *ledger, int32_t partition);
void ledger_batch_failed(struct ledger *ledger, struct meter *producer, int32_t partition,
                         int64_t records);
void ledger_batch_acked(struct ledger *ledger, struct meter *producer,
                        const struct acknowledged *batch);
/* These offsets hold what a producer takes to be written, or markers. */
void ledger_placed(struct ledger *ledger, int32_t partition, const struct record_log *log,
                   struct offset_range range);
/* No leader appended a batch whose producer, with acks=0, takes it to be written. */
void ledger_dropped(struct ledger *ledger, const struct record_batch *batch);
void ledger_admitted(struct ledger *ledger, const struct record_batch *batch,
                     int64_t received_bytes);
void ledger_appended(struct ledger *ledger, const struct record_batch *batch,
                     const struct record_log *log);

void ledger_aborted(struct ledger *ledger, int32_t partition, const struct record_log *log,
                    struct offset_range range);
/* Leading. A leader that a later one has replaced may still report. */
void ledger_led(struct ledger *ledger, const struct partition_state *state,
                const struct record_log *log, struct log_point start);
void ledger_log_start(struct ledger *ledger, const struct partition_state *state,
                      struct log_point start);
void ledger_compacted(struct ledger *ledger, int32_t partition);
/* Stalls from about now on are told in the timeline. */
void ledger_note_fault(struct ledger *ledger);

/* Reading. */

void ledger_fetched(struct ledger *ledger, int32_t partition, int64_t bytes);
void ledger_high_watermark(struct ledger *ledger, int32_t partition, const struct record_log *log);
/* Follows each rise of the high watermark. */
void ledger_stable_offset(struct ledger *ledger, int32_t partition, const struct record_log *log,
                          int64_t offset);
struct reading *ledger_reading(const struct ledger *ledger, int32_t group, int32_t partition);
/* The group's consumer has dropped these aborted records. */
void ledger_passed_over(struct ledger *ledger, struct reading *reading,
                        const struct meter *consumer, struct stretch stretch);
/* Returns how many records the range has. */
int64_t ledger_delivered(struct ledger *ledger, struct reading *reading, struct meter *consumer,
                         struct stretch stretch);
void ledger_position_reset(struct ledger *ledger, struct reading *reading,
                           const struct meter *consumer, int64_t offset);
void ledger_committed(struct ledger *ledger, struct reading *reading, const struct record_log *log,
                      int64_t offset);

/* Each delivered range is later one or the other. */
void ledger_processed(struct ledger *ledger, struct reading *reading, struct stretch stretch);
void ledger_abandoned(struct ledger *ledger, struct reading *reading, struct stretch stretch);

/* Owning. It is a broken invariant for a partition to have two owners in one generation. */
void ledger_assigned(struct ledger *ledger, struct reading *reading, struct owner owner);
void ledger_positioned(struct ledger *ledger, struct reading *reading, const struct meter *consumer,
                       int64_t offset);
/* The member has stopped reading it, to give it up. */
void ledger_halted(struct ledger *ledger, struct reading *reading, const struct meter *consumer);
void ledger_unassigned(struct ledger *ledger, struct reading *reading,
                       const struct meter *consumer);
