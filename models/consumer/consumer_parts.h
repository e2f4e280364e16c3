/* The insides of a consumer process, shared by its files. process.c starts and ends it, and
 * poll_loop.c drives the rest. A record's way: fetcher.c, buffer.c, processing.c, offsets.c. */
#pragma once

#include "models/consumer/fleet.h"
#include "models/hardware/costs.h"

#define NO_GENERATION (-1)

/* What a partition with no position waits for. */
enum lookup { LOOKUP_NONE, LOOKUP_COMMITTED, LOOKUP_RESET, LOOKUP_REWIND };

/* One assigned partition. */
struct cursor {
    struct cursor *next_changed;
    struct source *source;
    struct reading *reading;
    int32_t partition, slot;
    const struct partition_state *state; /* the newest that it has heard of */
    int64_t position;                    /* the next offset to hand over; NO_OFFSET until known */
    struct log_point fetched_to;         /* where the next fetch starts */
    const struct record_log *log;        /* that it has last read, or NULL */
    int64_t start_offset, end_offset;    /* of its log, as last heard */
    int64_t stale_fetch;   /* the last of its source's that does not start from `fetched_to` */
    int64_t commit_offset; /* while a commit is being made */
    int64_t last_commit_offset;
    enum lookup lookup;
    bool buffered, changed, is_outgoing;
};

/* One response's records of one partition. */
struct chunk {
    struct fifo_link link;
    struct cursor *cursor;
    int64_t end_offset;
    double kept_share;      /* of its offsets, when they were fetched */
    int64_t offsets, bytes; /* that are left; counted in librdkafka only */
    struct last_leg leg;    /* in a traced run */
};

/* A broker that serves some of the assigned partitions. One more has those with no leader. */
struct source {
    struct fifo_link link; /* among the candidates, while `is_candidate` */
    struct consumer *consumer;
    int32_t broker;
    struct connection *connection; /* NULL until it is needed */
    int64_t failures;
    GArray *cursors; /* by slot */
    int32_t positioned_count, buffered_count;
    struct cursor *changed; /* since the last fetch of its session */
    int64_t fetch_number;
    bool is_candidate, in_flight, is_answered, has_session, session_is_cached;
    struct source *next_readable;
    bool is_readable;
    int64_t bytes_read_early; /* of the response that is on its way */
    struct request *parsing;  /* in librdkafka */
    struct timer backoff;
};

struct fetcher {
    struct source **by_broker;            /* NULL until first used */
    struct fifo candidates;               /* sources that may have become fetchable */
    struct source *readable;              /* those with part of a response in their socket */
    struct timer look;                    /* the heartbeat thread's next, at those sockets */
    struct fifo responses;                /* arrived, and not yet read by poll */
    struct fifo buffer;                   /* chunks (C7) */
    int64_t queued_offsets, queued_bytes; /* L6 */
    bool is_paused;
    double owed_cpu_ns;
};

enum membership_state {
    MEMBER_FINDING_COORDINATOR,
    MEMBER_UNJOINED,
    MEMBER_JOINING, /* from JoinGroup to SyncGroup's response, or to the first heartbeat's */
    MEMBER_STABLE,
};

struct membership {
    enum membership_state state;
    struct connection *coordinator; /* NULL while it is unknown */
    struct fifo unsent;             /* requests that wait for room on that connection */
    int32_t unanswered;
    uint64_t member_id;
    int32_t generation;
    GArray *target;                           /* the partitions that it was last given */
    bool has_new_target;                      /* that it has not yet taken up */
    int32_t assignment_number, target_number; /* the consumer protocol: what it has, and is given */
    int64_t rebalance_start_ns;               /* SIM_NEVER outside one */
    /* The classic protocol. */
    const char *rejoin_reason; /* NULL unless it must */
    struct request *reply;     /* to JoinGroup or SyncGroup, for the next poll */
    int64_t join_number;
    int32_t target_generation;
    int32_t assigned_count; /* the partitions that it knew of as leader; else 0 */
    bool committed_before_rejoin;
    /* The heartbeat thread. */
    bool heartbeats, heartbeat_is_overdue;
    int64_t next_heartbeat_ns, answered_ns;
    int64_t phased_heartbeat_ns; /* the consumer protocol: none of its first is later */
    int64_t poll_deadline_ns;    /* SIM_NEVER while inside poll */
    struct timer heartbeat_thread;
};

struct discovery {
    struct connection *connection;
    bool is_asking, is_wanted;
    int32_t suspect; /* a broker not to ask */
    int64_t stale_answers, answered_ns;
    struct timer refresh;
};

/* Records of one partition, from the return of poll until they are processed. */
struct task {
    struct fifo_link link;
    struct consumer *consumer;
    struct reading *reading;
    int32_t partition;
    struct stretch stretch;
    int64_t records;
    struct time_span work; /* SIM_NEVER until it is begun */
    struct task *next_frozen;
    bool is_done;
};

enum transaction_step {
    TRANSACTION_OPEN,
    TRANSACTION_ADDING,
    TRANSACTION_STORING,
    TRANSACTION_ENDING
};

struct application {
    struct fifo fresh;         /* tasks that poll has just returned */
    struct fifo tasks;         /* the others, from the oldest that is not done */
    struct task *next_waiting; /* the first of those that no worker has */
    struct task *frozen;       /* that ended during a pause */
    int64_t busy_workers, queued_records;
    double forward_credit; /* the part of a record that is still to be forwarded */
    enum transaction_step transaction_step;
    bool owes_commit, has_uncommitted;
};

enum loop_state {
    LOOP_STARTING,
    LOOP_WAITING, /* inside poll */
    LOOP_WORKING, /* parsing, processing or in a callback */
    LOOP_BLOCKED, /* waiting for a commit, its workers or its producer */
    LOOP_EXITED,
};

enum release_step { RELEASE_NONE, RELEASE_DRAINING, RELEASE_COMMITTED, RELEASE_CALLED_BACK };

/* Lives as long as the run, for the sake of its timers and connections. */
struct consumer {
    struct sim *sim;
    struct transport *transport;
    struct ledger *ledger;
    struct seat *seat;
    struct consumer_fleet *fleet;
    const struct group_spec *spec;
    const struct metadata *metadata;
    struct client_socket socket;
    struct discovery discovery;
    struct thread thread;
    enum loop_state state;
    enum release_step release_step;
    bool paused, closing, must_rewind;
    bool was_running; /* before its group's start, which is not new */
    int64_t processing_until_ns;
    int64_t poll_start_ns, last_poll_start_ns; /* the first is SIM_NEVER outside poll */
    struct fifo held_responses;                /* that arrived during a pause */
    const struct request *awaited_commit;
    int64_t commit_deadline_ns; /* of that once it has lacked a coordinator, else 0 */
    int64_t next_auto_commit_ns;
    struct timer commit_timer, lookup_retry;
    GArray *cursors; /* sorted by partition */
    struct membership membership;
    struct fetcher fetcher;
    struct application application;
};

static inline struct cursor *cursor_at(const GArray *cursors, guint index)
{
    return g_array_index(cursors, struct cursor *, index);
}

static inline int32_t consumer_rack(const struct consumer *consumer)
{
    if (consumer->spec->rack == RACK_NONE)
        return NO_ZONE;
    return consumer->spec->rack == RACK_STATED ? consumer->spec->stated_zone
                                               : consumer->seat->host.zone;
}

/* C10: librdkafka and the Java client of the consumer protocol have threads for their sockets. */
static inline bool polls_its_sockets(const struct group_spec *spec)
{
    return !spec->is_librdkafka && spec->protocol != GROUP_CONSUMER;
}

/* These count towards the member and its group. */
static inline void consumer_count(const struct consumer *consumer, enum counter counter,
                                  int64_t amount)
{
    consumer->seat->meter->counts[counter] += amount;
    consumer->fleet->meter->counts[counter] += amount;
}

static inline void consumer_peak(const struct consumer *consumer, enum peak peak, int64_t value)
{
    meter_peak(consumer->seat->meter, peak, value);
    meter_peak(consumer->fleet->meter, peak, value);
}

/* process.c */
struct consumer *consumer_start(struct seat *seat);
void consumer_pause(struct consumer *consumer);
void consumer_resume(struct consumer *consumer);
/* Ends any pause, finishes the records in hand, then closes cleanly. */
void consumer_stop(struct consumer *consumer);
/* Ends the process at once. */
void consumer_exit(struct consumer *consumer);

/* poll_loop.c */
void loop_set_state(struct consumer *consumer, enum loop_state state);
/* Has a loop that is waiting or blocked look again. */
void loop_wake(void *owner);
/* Starts the loop, or goes on with it after a step. */
void loop_proceed(void *owner);
void loop_note_commit_due(void *owner);
/* The loop gives up the partitions that are marked as outgoing before it next polls. */
void loop_release(struct consumer *consumer);

/* processing.c */
void processing_take(struct consumer *consumer, const struct cursor *cursor, struct stretch stretch,
                     int64_t records);
/* Sets about the fresh tasks, and returns how long they keep the poll loop. */
int64_t processing_begin(struct consumer *consumer, int64_t overhead_ns);
/* The poll loop has done its part. */
void processing_finish(struct consumer *consumer);
void processing_resume(struct consumer *consumer);
void processing_abandon(struct consumer *consumer);
/* Pauses all partitions while the workers' queue is full. */
void processing_regulate(struct consumer *consumer);

/* forwarding.c */
void forwarding_send(struct consumer *consumer, const struct task *task, struct time_span ready);
/* Returns whether the loop may go on. If `flushes`, that needs all output settled and any
 * transaction ended. */
bool forwarding_settle(struct consumer *consumer, bool flushes);
void forwarding_note_offsets(struct consumer *consumer, bool are_stored);

/* discovery.c */
void discovery_start(struct consumer *consumer);
/* Something says that the metadata is out of date. `suspect` may be NO_BROKER. */
void discovery_want(struct consumer *consumer, int32_t suspect);
void discovery_take_response(struct consumer *consumer, const struct request *response);
/* P15: doubles with each failure, up to a second. */
int64_t discovery_backoff_ns(struct consumer *consumer, int64_t first_ns, int64_t failures);

/* membership.c */
void membership_take_coordinator(struct consumer *consumer, int32_t broker);
void membership_lose_coordinator(struct consumer *consumer);
/* Some way into an interval, the same for each use of that name and timer. */
int64_t membership_phase_ns(const struct consumer *consumer, int64_t interval_ns, const char *owner,
                            const char *timer);
void membership_start(struct consumer *consumer);
/* A request with this member's identity, for its coordinator. */
struct request *membership_request(const struct consumer *consumer, enum api api);
void membership_send(struct consumer *consumer, struct request *request);
/* The coordinator has answered a request. */
void membership_note_answer(struct consumer *consumer);
/* Advances any rebalance. */
void membership_poll(struct consumer *consumer);
/* The application has control, and max.poll.interval.ms is running. */
void membership_note_poll_returned(struct consumer *consumer);
void membership_plan_heartbeat(struct consumer *consumer, int64_t interval_ns);
void membership_run_heartbeat_thread(void *owner);
void membership_send_heartbeat(struct consumer *consumer);
/* For a timer that all members start as a rebalance ends. */
int64_t membership_first_interval_ns(const struct consumer *consumer, int64_t interval_ns,
                                     const char *timer);
void membership_take_target(struct consumer *consumer, const struct request *response);
/* Returns whether the member now has its target. If not, the loop must first release partitions. */
bool membership_reach_target(struct consumer *consumer);
void membership_lose(struct consumer *consumer, bool keeps_id);
void membership_leave(struct consumer *consumer);
void membership_take_response(struct consumer *consumer, struct request *response);

/* classic_protocol.c */
void classic_poll(struct consumer *consumer);
/* It keeps the reply. */
void classic_take_reply(struct consumer *consumer, struct request *reply);
void classic_take_error(struct consumer *consumer, const struct request *response);
void classic_note_metadata(struct consumer *consumer);

/* consumer_protocol.c */
void epochs_poll(struct consumer *consumer);
void epochs_take_response(struct consumer *consumer, const struct request *response);

/* assignment.c */
/* NULL unless the partition is assigned. */
struct cursor *assignment_find(const struct consumer *consumer, int32_t partition);
/* Marks as outgoing those that are not in `kept`, which may be NULL. Returns whether there are any.
 */
bool assignment_mark_outgoing(struct consumer *consumer, const GArray *kept);
void assignment_drop_outgoing(struct consumer *consumer);
void assignment_extend(struct consumer *consumer, const GArray *partitions);

/* offsets.c */
void offsets_look_up(void *owner);
/* Asks the leaders where to start, for the partitions that wait for a reset or rewind. */
void offsets_list(struct consumer *consumer, enum lookup lookup);
/* Goes back to the committed offsets. */
void offsets_restore(struct consumer *consumer);
void offsets_rewind(struct consumer *consumer);
/* Returns whether it sent a commit. If `awaited`, the poll loop rests until the answer. */
bool offsets_commit(struct consumer *consumer, bool awaited);
/* A commit that is awaited is made again when there is a coordinator, or given up in the end. */
void offsets_hold_commit(struct consumer *consumer);
void offsets_resume_commit(struct consumer *consumer);
void offsets_retry_lookups(struct consumer *consumer);
void offsets_note_commit_answer(struct consumer *consumer, const struct request *response);
void offsets_take_response(struct consumer *consumer, const struct request *response);

/* sources.c */
struct connection *source_connection(struct source *source);
/* It rests, and then starts a new session. */
void source_back_off(struct source *source, int64_t first_ns);
void source_lose_connection(struct source *source);
void source_reconsider(struct source *source);
void cursor_note_changed(struct cursor *cursor);
/* To a broker, or with NO_BROKER to none. */
void cursor_move(struct consumer *consumer, struct cursor *cursor, int32_t broker);
void cursor_move_to_leader(struct consumer *consumer, struct cursor *cursor);
/* Moves it, and returns true, if the state is newer than what it knew. */
bool cursor_follow(struct consumer *consumer, struct cursor *cursor,
                   const struct partition_state *state);
/* To NO_OFFSET too. What it has buffered is the caller's to discard. */
void cursor_seek(struct cursor *cursor, int64_t offset);
void sources_close(struct consumer *consumer);

/* fetcher.c */
void fetcher_send_fetches(struct consumer *consumer);
void fetcher_end_backoff(void *owner);
void fetcher_take_response(struct consumer *consumer, struct request *response);
void fetcher_note_part(void *owner, struct connection *connection);
/* Empties the sockets of unfinished responses. Returns whether there were any. */
bool fetcher_read_parts(struct consumer *consumer);
void fetcher_look_at_sockets(void *owner);
/* Buffers the responses that arrived by then. Returns whether there were any. */
bool fetcher_read_responses(struct consumer *consumer, int64_t arrived_by_ns);

/* buffer.c */
void buffer_add(struct consumer *consumer, struct cursor *cursor, const struct fetch_part *part);
/* Drops the chunks of the partitions that have no position. */
void buffer_discard(struct consumer *consumer);
/* C9, L6. */
void buffer_pause(struct consumer *consumer, bool pauses);
/* Hands one poll's records to the application, and returns how many. */
int64_t buffer_hand_over(struct consumer *consumer);
