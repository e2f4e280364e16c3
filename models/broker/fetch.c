/* Fetch requests and their sessions, for followers and consumers alike (R2, R3, F1-F7).
 * Kafka examines every partition of a session, and the simulated thread pays for that; this code
 * touches only the partitions that have records. */
#include "models/broker/fetch_session.h"
#include "models/protocol/framing.h"

static struct fetch_header *header_of(const struct fetch_session *session)
{
    return &session->channel->request->fetch;
}

static void consider(struct fetch_slot *slot)
{
    if (!slot->queued && has_records(slot)) {
        slot->queued = true;
        fifo_push(&slot->session->candidates, &slot->link);
    }
}

static bool is_servable(const struct fetch_slot *slot)
{
    const struct fetch_session *session = slot->session;
    return has_records(slot) &&
           !(session->may_be_throttled &&
             throttle_holds_back(session->channel->broker, slot->replica, slot->follower,
                                 header_of(session)->omits_throttled));
}

/* F5, F6. */
static bool has_enough(const struct fetch_session *session)
{
    const struct fetch_header *header = header_of(session);
    int64_t bytes = 0;
    for (const struct fetch_slot *slot = fifo_first(&session->candidates);
         slot && bytes < header->min_bytes; slot = fifo_next(&slot->link))
        if (is_servable(slot))
            bytes += least(bytes_between(&slot->from, end_of(slot)), header->partition_max_bytes);
    return bytes >= header->min_bytes;
}

static void note_news(struct fetch_slot *slot)
{
    if (slot->has_news)
        return;
    slot->has_news = true;
    slot->next_with_news = slot->session->with_news;
    slot->session->with_news = slot;
}

/* It has no more records until the client lists it again. */
static void note_urgent_news(struct fetch_slot *slot)
{
    slot->session->listed_count -= slot->listed;
    slot->listed = false;
    slot->session->has_urgent_news = true;
    note_news(slot);
}

static void note_error(struct fetch_slot *slot, enum kafka_error error)
{
    slot->error = error;
    note_urgent_news(slot);
}

void fetch_tell_followers(const struct replica *replica)
{
    for (struct fetch_slot *slot = replica->watchers[READER_FOLLOWER]; slot;
         slot = slot->next_watcher)
        note_news(slot);
}

static void tell_news(struct fetch_session *session)
{
    for (struct fetch_slot *slot = g_steal_pointer(&session->with_news); slot;
         slot = slot->next_with_news) {
        slot->has_news = false;
        if (slot->queued && slot->served)
            continue;
        struct fetch_part *part = mention_slot(session->channel, slot, slot->from);
        part->error = slot->error;
        part->has_diverged = slot->has_diverged;
        part->is_redirect = session->kind != READER_FOLLOWER && !slot->error && !slot->has_diverged;
        part->preferred_broker = slot->preferred_broker;
        if (is_about_leader(slot->error))
            part->hint = roles_hint(session->channel->broker, slot->partition);
    }
    session->has_urgent_news = false;
}

/* What the response holds is settled at once; `handler` then spends the time of reading it. */
static void complete(struct fetch_session *session, struct handler *handler)
{
    struct channel *channel = session->channel;
    struct request *response = channel->request;
    struct fifo passed_over = {0};
    struct fifo served = {0};
    int64_t left_out = 0;
    response->part_count = 0;
    for (struct fetch_slot *slot = NULL; (slot = fifo_pop(&session->candidates));) {
        slot->queued = has_records(slot);
        slot->served = is_servable(slot) && read_slot(channel, slot);
        left_out += slot->queued && !slot->served;
        if (slot->queued)
            fifo_push(slot->served ? &served : &passed_over, &slot->link);
    }
    fifo_append(&passed_over, &served);
    session->candidates = passed_over;
    session->has_left_out = left_out && session->cached;
    tell_news(session);

    struct work work = channel->response_work;
    int64_t listed = session->cached ? response->part_count : session->listed_count;
    response->bytes = FETCH_RESPONSE_BYTES + listed * FETCH_RESPONSE_PARTITION_BYTES + work.bytes;
    response->fetch.session_is_cached = session->cached;

    /* F11: a partition's next batch is found in its log before any limit can leave it out. */
    const struct unit_costs *costs = &channel->broker->spec->host.costs;
    double cpu_ns =
        cost_ns(&costs->read_log, work) + costs->leave_out.partition_ns * (double)left_out;
    if (session->parked)
        cpu_ns += fetch_scan_session(channel);
    channel->broker->meter->counts[PARKED_FETCHES] -= session->parked;
    session->parked = false;
    timer_cancel(&session->max_wait);
    handler_owe_completion(handler, channel, cpu_ns);
}

void fetch_withhold(struct channel *channel)
{
    struct request *response = channel->request;
    int32_t redirects = 0; /* and errors, which Kafka would tell again */
    for (int32_t i = 0; i < response->part_count; i++)
        if (!response->fetch_parts[i].sent_bytes)
            response->fetch_parts[redirects++] = response->fetch_parts[i];
    response->part_count = redirects;
    response->bytes = FETCH_RESPONSE_BYTES;
    channel->cold_bytes = 0;
    channel->response_work = (struct work){0};

    /* The partitions keep their turn. */
    channel->session->has_left_out = false;
    struct fifo withheld = {0};
    struct fifo others = {0};
    for (struct fetch_slot *slot = NULL; (slot = fifo_pop(&channel->session->candidates));)
        fifo_push(slot->served ? &withheld : &others, &slot->link);
    fifo_append(&withheld, &others);
    channel->session->candidates = withheld;
}

static void end_wait(void *owner)
{
    struct fetch_session *session = owner;
    struct broker *broker = session->channel->broker;
    complete(session, &broker->timer_thread);
    timer_thread_run(broker);
}

void fetch_note_records(const struct replica *replica, enum reader_kind kind)
{
    for (struct fetch_slot *slot = replica->watchers[kind]; slot; slot = slot->next_watcher)
        consider(slot);
}

void fetch_wake(const struct replica *replica, enum reader_kind kind, struct handler *handler)
{
    for (struct fetch_slot *slot = replica->watchers[kind]; slot; slot = slot->next_watcher)
        if (slot->session->parked && slot->listed && has_enough(slot->session))
            complete(slot->session, handler);
}

void fetch_wake_consumers(const struct replica *replica, struct handler *handler)
{
    fetch_wake(replica, READER_CONSUMER, handler);
    fetch_wake(replica, READER_COMMITTED, handler);
}

void fetch_turn_away(const struct replica *replica, enum kafka_error error)
{
    for (enum reader_kind kind = 0; kind < READER_KINDS; kind++) {
        for (struct fetch_slot *slot = replica->watchers[kind]; slot; slot = slot->next_watcher) {
            if (!slot->listed)
                continue;
            note_error(slot, error);
            if (slot->session->parked)
                timer_set_after(&slot->session->max_wait, 0);
        }
    }
}

void fetch_rebind_followers(const struct replica *replica)
{
    for (struct fetch_slot *slot = replica->watchers[READER_FOLLOWER]; slot;
         slot = slot->next_watcher) {
        slot->follower = replica_follower(replica, slot->session->follower);
        if (!slot->follower && slot->listed)
            note_error(slot, ERROR_NOT_LEADER_OR_FOLLOWER);
    }
}

void fetch_close_session(struct channel *channel)
{
    struct fetch_session *session = channel->session;
    if (!session || !session->slots)
        return;
    for (int32_t i = 0; i < session->slot_count; i++) {
        const struct fetch_slot *slot = &session->slots[i];
        if (slot->next_watcher)
            slot->next_watcher->previous_watcher = slot->previous_watcher;
        if (slot->previous_watcher)
            *slot->previous_watcher = slot->next_watcher;
    }
    timer_cancel(&session->max_wait);
    channel->broker->cached_sessions -= session->cached;
    arena_free(session->slots);
    session->slots = NULL;
}

/* R3: followers always get a place in the cache, consumers while there is room. */
static void open_session(struct channel *channel)
{
    struct broker *broker = channel->broker;
    const struct fetch_header *header = &channel->request->fetch;
    fetch_close_session(channel);
    if (!channel->session) {
        channel->session = SIM_NEW(broker->sim, struct fetch_session, 1);
        timer_init(&channel->session->max_wait, broker->sim, end_wait, channel->session);
    }
    enum reader_kind kind = header->follower == NO_BROKER ? READER_CONSUMER : READER_FOLLOWER;
    if (header->reads_committed)
        kind = READER_COMMITTED;
    int64_t rivals = kind == READER_FOLLOWER ? 0 : broker->cached_sessions;
    *channel->session = (struct fetch_session){
        .channel = channel,
        .kind = kind,
        .follower = header->follower,
        .cached = !header->is_sessionless && rivals < broker->spec->fetch_session_cache_slots,
        .slot_count = header->new_session_slots,
        .slots = SIM_NEW(broker->sim, struct fetch_slot, header->new_session_slots),
        .max_wait = channel->session->max_wait,
    };
    broker->cached_sessions += channel->session->cached;
}

static void bind_slot(struct fetch_slot *slot, struct replica *replica)
{
    struct fetch_slot **watchers = &replica->watchers[slot->session->kind];
    slot->replica = replica;
    slot->next_watcher = *watchers;
    slot->previous_watcher = watchers;
    if (*watchers)
        (*watchers)->previous_watcher = &slot->next_watcher;
    *watchers = slot;
    slot->follower = replica_follower(replica, slot->session->follower);
}

/* Returns whether the client may read from there. If not, it is told why (C6, C11). */
static bool check_position(struct fetch_session *session, struct fetch_slot *slot,
                           const struct fetch_part *change)
{
    struct broker *broker = session->channel->broker;
    slot->session = session;
    slot->partition = change->partition;
    slot->leader_epoch = change->leader_epoch;
    slot->has_diverged = false;
    slot->error = roles_refusal(broker, change->partition, change->leader_epoch);
    if (!slot->error && !slot->replica)
        bind_slot(slot, broker->replicas[change->partition]);
    if (!slot->error && session->kind == READER_FOLLOWER && !slot->follower)
        slot->error = ERROR_UNKNOWN_LEADER_EPOCH;
    if (!slot->error && change->log && slot->replica->leads) {
        slot->from = record_log_divergence(change->log, slot->replica->log);
        slot->has_diverged = change->point.offset > slot->from.offset;
    }
    if (!slot->error && !slot->has_diverged &&
        change->point.offset > slot->replica->ends[READER_FOLLOWER].offset) {
        slot->error = ERROR_OFFSET_OUT_OF_RANGE;
        slot->from = slot->replica->segments.start;
    }
    if (slot->follower)
        slot->follower->broker_epoch = header_of(session)->follower_epoch;
    if (!slot->error && !slot->has_diverged)
        return true;
    note_urgent_news(slot);
    return false;
}

/* F9: to the in-sync follower in the consumer's rack that is furthest on, if it has the offset. */
static void redirect_if_near(struct fetch_session *session, struct fetch_slot *slot)
{
    const struct broker *broker = session->channel->broker;
    const struct follower *nearest = NULL;
    int32_t zone = header_of(session)->zone;
    if (!broker->transport->spec->followers_serve_consumers || zone == broker->host.zone ||
        slot->from.offset < slot->replica->segments.start.offset)
        return;
    for (int32_t i = 0; i < slot->replica->follower_count; i++) {
        const struct follower *follower = &slot->replica->followers[i];
        if (follower->in_sync && broker->metadata->broker_zones[follower->broker] == zone &&
            follower->end.offset >= (nearest ? nearest->end.offset + 1 : slot->from.offset))
            nearest = follower;
    }
    if (!nearest)
        return;
    slot->preferred_broker = nearest->broker;
    note_urgent_news(slot);
}

static void apply_change(struct fetch_session *session, const struct fetch_part *change,
                         struct handler *handler)
{
    struct fetch_slot *slot = &session->slots[change->slot];
    bool is_routine = slot->listed && change->point.bytes >= 0;
    session->listed_count += !change->forget - slot->listed;
    slot->listed = !change->forget;
    if (change->forget || (!is_routine && !check_position(session, slot, change)))
        return;
    slot->jumped = change->point.bytes < 0;
    slot->from =
        slot->jumped ? record_log_locate(slot->replica->log, change->point.offset) : change->point;
    consider(slot);
    if (slot->follower)
        isr_note_fetch(slot->replica, slot->follower, slot->from, handler);
    else if (header_of(session)->zone != NO_ZONE)
        redirect_if_near(session, slot);
}

/* Returns its CPU time. */
double fetch_scan_session(const struct channel *channel)
{
    struct broker *broker = channel->broker;
    int64_t partitions = channel->session ? channel->session->listed_count : 0;
    runtime_allocate(&broker->runtime, partitions * SCANNED_PARTITION_GARBAGE_BYTES);
    return scan_ns(&broker->spec->host.costs.scan_session, partitions,
                   broker->meter->counts[REPLICA_COUNT]);
}

/* On arrival a fetch counts what it has read, and its first batch is whole above any limit. */
static bool first_batch_is_enough(const struct fetch_session *session)
{
    const struct fetch_slot *slot = fifo_first(&session->candidates);
    while (slot && !is_servable(slot))
        slot = fifo_next(&slot->link);
    struct log_point to;
    return slot && measure_read(slot, 0, true, &to) >= header_of(session)->min_bytes;
}

static void answer_or_park(void *owner)
{
    struct handler *handler = owner;
    struct fetch_session *session = handler->channel->session;
    int64_t max_wait_ns = header_of(session)->max_wait_ns;
    if (!max_wait_ns || session->has_urgent_news || has_enough(session) ||
        first_batch_is_enough(session)) {
        complete(session, handler);
    } else {
        session->parked = true;
        handler->broker->meter->counts[PARKED_FETCHES]++;
        timer_set_after(&session->max_wait, max_wait_ns);
    }
    handler_finish(handler);
}

/* F7: the last response also listed those that it had no room for, if their watermarks moved.
 * That cost them their turn until 3.0 (KAFKA-12330). */
static void demote_left_out(struct fetch_session *session)
{
    struct fifo quiet = {0};
    struct fifo listed = {0};
    for (struct fetch_slot *slot = NULL; (slot = fifo_pop(&session->candidates));) {
        int64_t told_before = slot->told_high_watermark;
        slot->told_high_watermark = slot->replica->ends[READER_CONSUMER].offset;
        bool was_listed = slot->served || slot->told_high_watermark != told_before;
        fifo_push(was_listed ? &listed : &quiet, &slot->link);
    }
    fifo_append(&quiet, &listed);
    session->candidates = quiet;
}

/* A follower's offsets raise high watermarks one partition at a time, so a consumer's parked
 * fetch is completed with the first alone (F6). */
void fetch_handle(void *owner)
{
    struct handler *handler = owner;
    struct channel *channel = handler->channel;
    struct request *request = channel->request;
    struct fetch_header *header = &request->fetch;
    channel->counted_as = header->follower == NO_BROKER ? FETCH_REQUESTS : REPLICA_FETCH_REQUESTS;
    header->max_bytes = least(least(header->max_bytes, handler->broker->spec->fetch_max_bytes),
                              quota_most_fetch_bytes(channel));
    header->min_bytes = least(header->min_bytes, header->max_bytes);
    if (header->new_session_slots)
        open_session(channel);
    if (channel->session->has_left_out &&
        handler->broker->transport->spec->kafka_version < KAFKA_VERSION(3, 0))
        demote_left_out(channel->session);
    channel->session->may_be_throttled =
        header->follower != NO_BROKER && handler->broker->metadata->throttle_bytes_per_s > 0;
    for (int32_t i = 0; i < request->part_count; i++)
        apply_change(channel->session, &request->fetch_parts[i], handler);
    handler_complete_then(handler, answer_or_park);
}
