/* A group as its coordinator sees it. Shared by the coordinator's files. */
#pragma once

#include "models/coordinator/tenure.h"

enum group_state { GROUP_EMPTY, GROUP_PREPARING, GROUP_COMPLETING, GROUP_STABLE };

/* Lives as long as the run, for its timer's sake. */
struct member {
    struct group *group;
    uint64_t id;
    const char *instance_id, *client_name;
    int64_t session_timeout_ns, rebalance_timeout_ns;
    int32_t zone;
    struct timer session;
    bool admitted;      /* not while it only has an id (G3) */
    GArray *partitions; /* int32_t, as are the other lists */
    /* The classic protocol. */
    struct request *join, *sync; /* waiting for their responses */
    bool synced;
    GArray *claims;
    int32_t claim_generation;
    /* The consumer protocol (K3). */
    GArray *target, *revoking; /* the second are no longer among `partitions` */
    int32_t epoch, assignment_number, told_number;
    bool has_left; /* a static member, for now (K9) */
    struct timer revocation;
};

/* A partition, as one group has it. */
struct holding {
    int64_t committed_plus_one;    /* so that 0 means none */
    const struct record_log *log;  /* that it is an offset in, or NULL */
    int32_t pending_commits;       /* of open transactions */
    const char *last_owner;        /* a member's name */
    struct member *owner, *target; /* the consumer protocol */
};

/* A rebalance, for the observer. The names are those of members. */
struct story {
    bool is_under_way;
    int64_t start_ns;
    const char *cause, *trigger, *slowest;
    int32_t moved_partitions;
};

struct group {
    struct coordinator *coordinator; /* that has it, or last had */
    const struct group_spec *spec;
    int32_t index;
    enum group_state state;
    int32_t generation; /* or the group epoch */
    struct stream member_ids;

    GPtrArray *members;      /* admitted ones, the longest-standing first */
    GHashTable *by_id;       /* all */
    GHashTable *by_instance; /* static ones */
    struct member *leader;
    guint joined_count;

    struct timer barrier;          /* of joins, then of syncs */
    int64_t initial_delay_left_ns; /* negative unless an empty group is gathering members (G4) */
    bool newcomer_in_window;
    int32_t assigned_count; /* of partitions; with the consumer protocol, in the targets */
    /* The consumer protocol (K2). */
    int32_t assignment_epoch, misplaced_count;
    int64_t next_assignment_ns;
    int64_t last_release_ns, longest_wait_ns;
    struct story story;
    struct holding *holdings; /* by partition */
    int32_t log_partition;
    struct fifo lingering_writes;
    struct timer linger;
};

/* membership.c */
void membership_init(struct group *group);
struct member *membership_find(struct group *group, struct request *request);
/* With the id that the request has. */
struct member *membership_add(struct group *group, const struct request *request);
void membership_admit(struct member *member);
/* NULL unless the request is from a static member whose instance id is in the group. */
struct member *membership_find_instance(const struct group *group, const struct request *request);
/* Gives the member the request's id and timeouts. */
void membership_rebind(struct member *member, const struct request *request);
void membership_renew_session(struct member *member);
void membership_remove(struct member *member, const char *reason);

/* While it is not, no member is removed for being late. */
bool membership_is_watched(const struct group *group);

/* joins.c */
void joins_fail_waiting(struct member *member, enum kafka_error error);
void joins_handle(struct group *group, struct request *request);
void joins_note_removed(struct member *member, const char *reason);

/* epochs.c */
void epochs_handle_heartbeat(struct group *group, struct request *request);
void epochs_note_removed(struct member *member, const char *reason);

/* offsets.c */
void offsets_handle_fetch(struct group *group, struct request *request);
void offsets_handle_commit(struct member *member, struct request *request);

/* story.c. `trigger` completes a sentence that starts with the cause's name. */
void story_init(struct group *group);
void story_begin(struct group *group, const char *cause, const char *trigger);
void story_note_owner(const struct member *member, int32_t partition);
void story_end(struct group *group);

/* rebalance.c */
void rebalance_init(struct group *group);

void rebalance_start(struct member *cause, const char *trigger);
/* A new coordinator has it. */
void rebalance_resume(struct group *group);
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
    /* If the write fails, its request is answered with the error, or without one this is called. */
    void (*replicated)(const struct group_write *write);
    enum kafka_error error;
    struct fifo batched; /* the writes behind this one in the same batch */
};

void group_log_init(struct group *group);
void group_log_fail_lingering(struct group *group);
void group_log_write(struct group_write write);
/* Writes one member and its assignment. */
void group_log_write_member(const struct member *member, struct request *request,
                            void (*replicated)(const struct group_write *write));
/* Writes them all. */
void group_log_write_state(struct group *group, struct request *request,
                           void (*replicated)(const struct group_write *write));

/* coordinator.c */
/* Those that the group reads, as its coordinator now knows them. */
int32_t group_count_partitions(const struct group *group);
/* Makes them the request's parts. */
void group_list_partitions(const struct group *group, struct request *request,
                           const GArray *partitions);
/* With no parts. */
void group_answer(struct group *group, struct request *request, enum kafka_error error);

static inline struct member *member_at(const struct group *group, guint index)
{
    return group->members->pdata[index];
}

static inline int32_t partition_at(const GArray *partitions, guint index)
{
    return g_array_index(partitions, int32_t, index);
}
