/* A group as its coordinator sees it. Shared by the coordinator's files. */
#pragma once

#include "models/coordinator/coordinator.h"

struct coordinator {
    struct sim *sim;
    struct coordinator_host host;
    struct ledger *ledger;
    struct group **groups; /* by the scenario's index; NULL until first heard of */
    struct pool writes;
};

enum group_state { GROUP_EMPTY, GROUP_PREPARING, GROUP_COMPLETING, GROUP_STABLE };

/* Lives as long as the run, for its timer's sake. */
struct member {
    struct group *group;
    uint64_t id;
    const char *instance_id, *client_name;
    int64_t session_timeout_ns, rebalance_timeout_ns;
    struct timer session;
    struct request *join, *sync; /* waiting for their responses */
    bool admitted;               /* not while it only has an id (G3) */
    bool synced;
    GArray *partitions; /* int32_t */
};

struct group {
    struct coordinator *coordinator;
    const struct group_spec *spec;
    int32_t index;
    enum group_state state;
    int32_t generation;
    struct stream member_ids;

    GPtrArray *members;      /* admitted ones, the longest-standing first */
    GHashTable *by_id;       /* all */
    GHashTable *by_instance; /* static ones */
    struct member *leader;
    guint joined_count;

    struct timer barrier;          /* of joins, then of syncs */
    int64_t initial_delay_left_ns; /* negative unless an empty group is gathering members (G4) */
    bool newcomer_in_window;
    int64_t rebalance_start_ns;
    const char *trigger_member, *trigger;

    int64_t *committed_plus_one; /* by partition, so that 0 means none */
    int32_t log_partition;
    struct fifo lingering_writes;
    struct timer linger;
};

/* membership.c */
void membership_init(struct group *group);
struct member *membership_find(struct group *group, struct request *request);
void membership_renew_session(struct member *member);
void membership_remove(struct member *member, const char *reason);
void membership_handle_join(struct group *group, struct request *request);

/* rebalance.c */
void rebalance_init(struct group *group);
/* `trigger` completes a sentence that starts with the member's name. */
void rebalance_start(struct member *cause, const char *trigger);
void rebalance_try_to_end_joins(struct group *group);
void rebalance_answer_join(struct member *member, bool must_assign);
void rebalance_handle_sync(struct member *member, struct request *request);

/* group_log.c */
struct group_write {
    struct fifo_link link;
    struct group *group;
    struct request *request; /* or NULL */
    int32_t generation;
    int64_t records, bytes;
    void (*replicated)(const struct group_write *write);
    struct fifo batched; /* the writes behind this one in the same batch */
};

void group_log_init(struct group *group);
void group_log_write(struct group_write write);
/* Writes the members and their assignments. */
void group_log_write_state(struct group *group, struct request *request,
                           void (*replicated)(const struct group_write *write));

/* coordinator.c: answers with no parts. */
void group_answer(struct group *group, struct request *request, enum kafka_error error);
