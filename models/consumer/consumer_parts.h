/* The insides of a consumer process, shared by its files. poll_loop.c drives membership.c,
 * offsets.c and fetcher.c; fleet.c starts and ends processes. */
#pragma once

#include "models/consumer/consumer.h"
#include "models/hardware/costs.h"

/* A member's name and machine, which outlast its processes. */
struct seat {
    struct consumer_fleet *fleet;
    const char *name;
    struct meter *meter;
    struct host host;
    struct stream stream, processing;
    struct usage poll_loop_usage;
    struct consumer *process; /* NULL while none is alive */
    bool restart_on_exit;
};

/* One assigned partition. */
struct cursor {
    struct fifo_link link; /* in the buffer, while `buffered` */
    struct cursor *next_changed;
    struct source *source;
    int32_t partition, slot;
    int64_t position;             /* the next offset to hand over; NO_OFFSET until known */
    struct log_point fetched_to;  /* where the next fetch starts */
    const struct record_log *log; /* that its buffered records are of */
    double kept_share;            /* of those, when they were fetched */
    bool buffered, changed;
};

/* A broker that leads some of the assigned partitions. */
struct source {
    struct fifo_link link; /* among the candidates, while `is_candidate` */
    struct connection *connection;
    struct cursor **cursors; /* by slot */
    int32_t cursor_count, positioned_count, buffered_count;
    struct cursor *changed; /* since the last fetch */
    bool is_candidate, in_flight, has_session, session_is_cached;
};

struct fetcher {
    struct source **by_broker; /* NULL until first used */
    struct source **sources;   /* those of the current assignment */
    int32_t source_count;
    struct cursor *cursors; /* sorted by partition */
    int32_t cursor_count;
    int64_t assignment_number; /* tags requests, since an answer can outlive its assignment */
    struct fifo candidates;    /* sources that may have become fetchable */
    struct fifo responses;     /* arrived, and not yet read by poll */
    struct fifo buffer;        /* cursors (C7) */
    double owed_cpu_ns;
};

enum membership_state {
    MEMBER_FINDING_COORDINATOR,
    MEMBER_UNJOINED,
    MEMBER_JOINING, /* from JoinGroup to SyncGroup's response */
    MEMBER_STABLE,
};

struct membership {
    enum membership_state state;
    struct connection *coordinator;
    struct fifo unsent; /* requests that wait for room on that connection */
    int32_t unanswered;
    uint64_t member_id;
    int32_t generation;
    bool must_rejoin;
    bool committed_before_rejoin;
    bool heartbeats; /* from JoinGroup's response until it next joins or leaves */
    bool heartbeat_is_overdue;
    int64_t next_heartbeat_ns;
    int64_t poll_deadline_ns; /* SIM_NEVER while inside poll */
    struct timer heartbeat_thread;
};

enum loop_state {
    LOOP_WAITING, /* inside poll */
    LOOP_WORKING, /* parsing, processing or in commitSync */
    LOOP_EXITED,
};

/* Lives as long as the run, for the sake of its timers and connections. */
struct consumer {
    struct sim *sim;
    struct transport *transport;
    struct ledger *ledger;
    struct seat *seat;
    const struct group_spec *spec;
    int32_t group;
    const struct metadata *metadata;
    struct client_socket socket;
    struct connection *bootstrap;

    struct thread thread;
    enum loop_state state;
    bool paused, closing, committed_on_close;
    int64_t processing_until_ns;
    struct fifo held_responses; /* that arrived during a pause */
    const struct request *awaited_commit;
    int64_t next_auto_commit_ns;
    struct timer poll_wake;

    struct membership membership;
    struct fetcher fetcher;
};

/* fleet.c */
void seat_note_exit(struct seat *seat);

/* poll_loop.c */
struct consumer *consumer_start(struct seat *seat, struct transport *transport,
                                struct ledger *ledger, int32_t group);
void consumer_pause(struct consumer *consumer);
void consumer_resume(struct consumer *consumer);
/* Ends any pause, finishes the records in hand, then closes cleanly. */
void consumer_stop(struct consumer *consumer);
/* Ends the process at once. */
void consumer_exit(struct consumer *consumer);

/* membership.c */
void membership_start(struct consumer *consumer);
/* A request with this member's identity, for its coordinator. */
struct request *membership_request(const struct consumer *consumer, enum api api);
void membership_send(struct consumer *consumer, struct request *request);
/* The coordinator has answered a request. */
void membership_note_answer(struct consumer *consumer);
/* Advances any rebalance. Returns whether the member is free to consume. */
bool membership_poll(struct consumer *consumer);
/* The application has its records, and max.poll.interval.ms is running. */
void membership_note_poll_returned(struct consumer *consumer);
void membership_run_heartbeat_thread(void *owner);
void membership_leave(struct consumer *consumer);
void membership_take_response(struct consumer *consumer, struct request *response);

/* offsets.c */
void offsets_look_up(struct consumer *consumer);
/* Applies auto.offset.reset to the source's partitions that have no position (O6). */
void offsets_reset(struct consumer *consumer, const struct source *source);
/* Returns whether it sent a commit. If `awaited`, the poll loop rests until the answer. */
bool offsets_commit(struct consumer *consumer, bool awaited);
void offsets_take_response(struct consumer *consumer, const struct request *response);

/* fetcher.c */
void fetcher_init(struct consumer *consumer);
void fetcher_assign(struct consumer *consumer, const struct request *assignment);
void fetcher_unassign(struct consumer *consumer);
struct cursor *fetcher_cursor(const struct fetcher *fetcher, int32_t partition);
void fetcher_seek(struct fetcher *fetcher, struct cursor *cursor, int64_t offset);
void fetcher_send_fetches(struct consumer *consumer);
/* Buffers the responses that arrived by then. */
void fetcher_read_responses(struct consumer *consumer, int64_t arrived_by_ns);
/* Hands up to max.poll.records to the application, and returns how many. */
int64_t fetcher_hand_over(struct consumer *consumer);
void fetcher_close(struct consumer *consumer);
