/* What a broker's files call in each other. A request's way through them:
 * socket_server.c, handler.c, then produce.c or fetch.c, which act on replica.c. lifecycle.c
 * starts and ends its process, and roles.c follows the controller. */
#pragma once

#include "models/broker/broker_state.h"

/* broker.c */
void broker_watch_disks(struct broker *broker);

/* lifecycle.c. Each `_clear` function below forgets what the process had in its memory. */
void lifecycle_init(struct broker *broker);
void lifecycle_act(struct broker *broker, enum event_action action);
/* A clean shutdown, and then a start. */
void lifecycle_restart(struct broker *broker);
void lifecycle_note_metadata(struct broker *broker);

/* heartbeats.c */
void heartbeats_init(struct broker *broker);
void heartbeats_start(struct broker *broker, int64_t after_ns);
void heartbeats_clear(struct broker *broker);

/* roles.c */
void roles_init(struct broker *broker);
/* Leads, follows, makes and deletes replicas as the broker's metadata says. */
void roles_take_all(struct broker *broker);
void roles_resign(struct broker *broker, struct replica *replica, enum kafka_error error);
void roles_clear(struct broker *broker);
/* Why the broker cannot act for a client that knows this leader epoch; NO_EPOCH asks for the
 * leader. */
enum kafka_error roles_refusal(const struct broker *broker, int32_t partition,
                               int32_t leader_epoch);
/* P17: NULL unless it knows of a leader, and can say so. */
const struct partition_state *roles_hint(const struct broker *broker, int32_t partition);

/* disks.c */
void disks_fail(struct broker *broker, struct disk *disk, const char *kind);
void disks_replace(struct broker *broker, struct disk *disk);
void disks_note_full(struct broker *broker);
void disks_lose_power(struct broker *broker);
/* Returns how long a starting process takes to open its logs (S7). */
int64_t disks_load_logs(struct broker *broker);
bool disks_have_all_failed(const struct broker *broker);

/* socket_server.c */
void socket_server_start(struct broker *broker);
void socket_server_clear(struct broker *broker);
/* Hands the channel's request, now a response of `request->bytes`, to its network thread. */
void socket_server_respond(struct channel *channel);
/* The request queue has room again. */
void socket_server_unblock(struct broker *broker);

/* handler.c */
void handlers_start(struct broker *broker);
void handlers_clear(struct broker *broker);
void handlers_submit(struct channel *channel);
void handler_owe_completion(struct handler *handler, struct channel *channel, double cpu_ns);
/* Answers the requests that the handler has satisfied, then calls `next`. */
void handler_complete_then(struct handler *handler, event_fn *next);
/* Answers them, and goes on to the next request. */
void handler_finish(void *handler);
/* Sets the timer thread to the completions that it is owed. */
void timer_thread_run(struct broker *broker);

/* control.c: every request but Produce and Fetch. */
void control_start(struct broker *broker);
void control_handle(void *handler);
void control_finish_own_write(struct channel *channel);

/* produce.c. Here and below, `owner` is the handler. */
void produce_handle(void *owner);
void produce_release_replicated(struct replica *replica, struct handler *handler);

void produce_fail_parked(struct replica *replica, enum kafka_error error, struct handler *handler);
void produce_expire(void *owner); /* whose owner is the channel */
/* Its process ends with the channel's request unanswered. */
void produce_abandon(const struct channel *channel);

/* admission.c */
void admission_copy_producers(struct broker *broker, const struct record_log *log,
                              struct record_log *branch);
struct producer_state *admission_state_of(struct broker *broker, struct record_log *log,
                                          int32_t producer_id);
/* Beyond that of the append itself. */
double admission_cpu_ns(const struct replica *replica, const struct record_batch *batch);
/* Returns whether to append the batch, which it may re-encode. If not, the part has its answer. */
bool admission_accepts(struct broker *broker, struct replica *replica, struct produce_part *part);

/* couriers.c */
void couriers_start(struct broker *broker);
void couriers_clear(struct broker *broker);
/* Submits the channel again once its request has a verdict. */
void couriers_verify(void *owner);
void couriers_send_markers(void *owner, struct record_batch marker, const GArray *partitions,
                           event_fn *replicated, void *replicated_owner);

/* stable_offset.c */
extern const size_t log_transaction_bytes;
void stable_offset_copy_transactions(struct broker *broker, const struct record_log *log,
                                     struct record_log *branch);
/* Whether the batch's transaction has already written here. */
bool stable_offset_knows(const struct replica *replica, const struct record_batch *batch);
/* Call before appending a transaction's batch or marker. */
void stable_offset_note_append(struct broker *broker, struct replica *replica,
                               const struct record_batch *batch);
/* Call when the high watermark has risen. */
struct log_point stable_offset_below(const struct record_log *log, struct log_point high_watermark);
void stable_offset_raise(struct broker *broker, struct replica *replica);

/* fetch.c */
double fetch_scan_session(const struct channel *channel);
void fetch_handle(void *owner);
/* Makes new records known to the sessions that read them. */
void fetch_note_records(const struct replica *replica, enum reader_kind kind);
/* Has `handler` complete the parked fetches that those records satisfy. */
void fetch_wake(const struct replica *replica, enum reader_kind kind, struct handler *handler);
void fetch_wake_consumers(const struct replica *replica, struct handler *handler);
/* Followers will hear of a new high watermark in their next responses, but are not woken (F10). */
void fetch_tell_followers(const struct replica *replica);
/* Tells the replica's readers, once all that has changed at this instant is known. */
void fetch_turn_away(const struct replica *replica, enum kafka_error error);
/* The leader's list of followers has been made anew. */
void fetch_rebind_followers(const struct replica *replica);
void fetch_close_session(struct channel *channel);
/* Empties the response of a client that is over its quota. */
void fetch_withhold(struct channel *channel);

/* fetch_read.c */
void fetch_count_response(const struct channel *channel);

/* quota.c */
struct quota *quota_for(struct broker *broker, const struct client_socket *socket);
/* So that no response can be too large ever to be sent (F2). */
int64_t quota_most_fetch_bytes(const struct channel *channel);
/* Charges the channel's request, whose response is ready, and throttles it if need be. */
void quota_apply(struct channel *channel);

/* throttle.c */
bool throttle_holds_back(struct broker *broker, const struct replica *replica,
                         const struct follower *follower, bool follower_is_over);
void throttle_note_sent(struct broker *broker, const struct request *response);
void throttle_note_fetched(struct broker *broker, const struct replica *replica, int64_t bytes);
bool throttle_binds_follower(const struct broker *broker, const struct replica *replica);
bool throttle_is_over_as_follower(struct broker *broker);

/* cleaner_work.c */
struct round_work {
    double listing_ns, copying_ns; /* of CPU */
};

/* Of a round whose dirty part lies between those points, and which leaves `result`. */
struct round_work work_of_round(const struct broker *broker, const struct replica *replica,
                                struct log_point from, struct log_point to,
                                const struct thinning *result);

/* survivors.c */
/* How much of a dirty range one round has room to list. */
struct log_point listable_end(const struct broker *broker, const struct replica *replica,
                              struct log_point from, struct log_point to);
/* What a round that begins now leaves. */
struct thinning find_survivors(struct broker *broker, struct replica *replica,
                               struct log_point until);
void set_delete_horizon(struct broker *broker, struct replica *replica, struct log_point until,
                        int64_t round_began_ns);

/* segments.c */
void segments_start(struct broker *broker);
/* A longer history is kept as fewer, larger segments, but for the active one. */
void segments_preload(struct broker *broker, struct replica *replica, int64_t most_segments);
/* The last closed segment to end by an offset and a time, or else the log's start. */
struct log_point segments_closed_by(const struct segments *segments, int64_t offset,
                                    int64_t time_ns);
/* Moves the replica's end, and returns how long the disk holds the thread up. */
int64_t segments_append(struct broker *broker, struct replica *replica, struct log_point end,
                        int64_t bytes);
int64_t segments_bytes(const struct segments *segments, struct log_point from, struct log_point to);
/* What the last round of compaction left. */
int64_t segments_clean_bytes(const struct segments *segments);
/* Swaps in a copy that is compacted up to a point, of which `written_bytes` are on the disk. */
void segments_replace(struct broker *broker, struct replica *replica, struct log_point clean_end,
                      struct thinning thinning, int64_t written_bytes);
void segments_preload_thinning(struct broker *broker, struct replica *replica,
                               struct thinning thinning);
/* Before a follower appends: what it copies has the gaps that its leader's log has. */
void segments_follow_thinning(struct broker *broker, struct replica *replica);
void segments_lead(struct broker *broker, struct replica *replica);
/* For a follower whose leader has deleted what it needs next, and to empty a replica. */
void segments_restart_at(struct broker *broker, struct replica *replica, struct log_point start);

void segments_truncate(struct broker *broker, struct replica *replica, struct log_point end);

/* cleaner.c */
void cleaners_clear(struct broker *broker);
void cleaners_resume(struct broker *broker);
bool cleaners_take(const struct broker *broker, const struct replica *replica);
void cleaners_enlist(struct broker *broker, struct replica *replica);
/* It starts as if it had just been compacted, or with its next round due. */
void cleaners_compact_history(struct broker *broker, struct replica *replica);

/* replica.c */
void replicas_visit(struct broker *broker, void (*visit)(struct broker *, struct replica *));
/* Gives a leader a log that ends where it does, and that no other leader appends to. */
void replica_claim_log(struct broker *broker, struct replica *replica);
/* Each returns how long the disk holds the thread up. */
int64_t replica_append_as_leader(struct broker *broker, struct replica *replica,
                                 const struct record_batch *batch);
int64_t replica_append_as_follower(struct broker *broker, struct replica *replica,
                                   const struct fetch_part *part);
/* Completes, through `handler`, whatever a higher high watermark satisfies. */
void replica_commit(struct replica *replica, struct handler *handler);

/* NULL unless the leader has that follower. */
static inline struct follower *replica_follower(const struct replica *replica, int32_t broker)
{
    for (int32_t i = 0; i < replica->follower_count; i++)
        if (replica->followers[i].broker == broker)
            return &replica->followers[i];
    return NULL;
}

/* isr.c */
void isr_begin_leading(struct broker *broker, struct replica *replica);
void isr_take_state(struct broker *broker, struct replica *replica,
                    const struct partition_state *state);
void isr_end_leading(struct broker *broker, struct replica *replica);
bool isr_is_caught_up(const struct broker *broker, const struct replica *replica,
                      const struct follower *follower);
void isr_note_fetch(struct replica *replica, struct follower *follower, struct log_point from,
                    struct handler *handler);
/* For replicas_visit(). */
void isr_drop_laggards(struct broker *broker, struct replica *replica);
void isr_reconsider(struct broker *broker, struct replica *replica);
/* Sends again the proposals that have had no answer. */
void isr_repeat_proposals(struct broker *broker);
void isr_note_peaks(struct broker *broker);

/* replica_fetcher.c */
void replica_fetchers_follow(struct broker *broker, struct replica *replica);
void replica_fetchers_drop(struct replica *replica);
/* Sets the idle ones going. */
void replica_fetchers_start(struct broker *broker);
void replica_fetchers_clear(struct broker *broker);
int64_t replica_fetchers_max_lag(const struct broker *broker);

/* tracing.c. These are for a traced run only. */
void tracing_stamp_request(const struct channel *channel);
void tracing_note_append(const struct channel *channel, const struct produce_part *part);
