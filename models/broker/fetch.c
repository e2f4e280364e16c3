/* Fetch requests and their sessions, for followers and consumers alike (R2, R3, F1-F7).
 * Kafka examines every partition of a session, and the simulated thread pays for that; this code
 * touches only the partitions that have records. */
#include "models/broker/broker_parts.h"
#include "models/protocol/framing.h"

#define PAGE_BYTES (4 * KIB)

struct fetch_slot {
    struct fifo_link link; /* while `queued` */
    struct fetch_session *session;
    struct fetch_slot *next_watcher, **previous_watcher;
    struct replica *replica;
    struct follower *follower;
    struct log_point from;
    bool listed, queued;
    bool served; /* in the latest response */
    bool jumped; /* to an offset that no read has led up to */
};

struct fetch_session {
    struct channel *channel;
    enum reader_kind kind;
    bool cached, parked;
    int32_t slot_count, listed_count;
    struct fetch_slot *slots;
    struct fifo candidates; /* slots that may have records, the least recently served first */
    struct timer max_wait;
};

static struct fetch_header *header_of(const struct fetch_session *session)
{
    return &session->channel->request->fetch;
}

static const struct log_point *end_of(const struct fetch_slot *slot)
{
    return &slot->replica->ends[slot->session->kind];
}

static bool has_records(const struct fetch_slot *slot)
{
    return slot->listed && slot->from.offset < end_of(slot)->offset;
}

/* At least 1, since merging old batches can shift the bytes of a point that was noted earlier. */
static int64_t bytes_between(const struct log_point *from, const struct log_point *to)
{
    return greatest(to->bytes - from->bytes, 1);
}

static void consider(struct fetch_slot *slot)
{
    if (!slot->queued && has_records(slot)) {
        slot->queued = true;
        fifo_push(&slot->session->candidates, &slot->link);
    }
}

/* F5, F6. */
static bool has_enough(const struct fetch_session *session)
{
    const struct fetch_header *header = header_of(session);
    int64_t bytes = 0;
    for (const struct fetch_slot *slot = fifo_first(&session->candidates);
         slot && bytes < header->min_bytes; slot = fifo_next(&slot->link))
        if (has_records(slot))
            bytes += least(bytes_between(&slot->from, end_of(slot)), header->partition_max_bytes);
    return bytes >= header->min_bytes;
}

/* A read stops where the compacted part does, as it stops at the end of a segment. */
static int64_t measure_compacted_read(const struct fetch_slot *slot, int64_t limit_bytes,
                                      struct log_point *to)
{
    const struct record_log *log = slot->replica->log;
    const struct thinning *thinning = &log->thinning;
    double span_bytes = fmin((double)limit_bytes / thinning->kept_share, (double)log->end.bytes);
    *to = record_log_cut(log, slot->from.bytes + (int64_t)span_bytes);
    if (to->offset <= slot->from.offset)
        *to = record_log_batch_end(log, slot->from.offset);
    if (to->offset >= thinning->until.offset)
        *to = thinning->until;
    return greatest(thinned_bytes(thinning, slot->from.bytes, to->bytes), 1);
}

/* Followers are taken to copy the log as it was written. */
static bool reads_compacted(const struct fetch_slot *slot)
{
    return slot->from.offset < slot->replica->log->thinning.until.offset && !slot->follower;
}

/* F3, F4: returns the bytes to send, and sets where the whole batches among them end. */
static int64_t measure_read(const struct fetch_slot *slot, int64_t limit_bytes, bool is_first,
                            struct log_point *to)
{
    if (reads_compacted(slot))
        return measure_compacted_read(slot, limit_bytes, to);
    const struct log_point *end = end_of(slot);
    *to = *end;
    if (bytes_between(&slot->from, end) <= limit_bytes)
        return bytes_between(&slot->from, end);
    *to = record_log_cut(slot->replica->log, slot->from.bytes + limit_bytes);
    bool fits_a_batch = to->offset > slot->from.offset;
    if (!fits_a_batch)
        *to = record_log_batch_end(slot->replica->log, slot->from.offset);
    if (to->offset >= end->offset)
        *to = *end;
    if (fits_a_batch)
        return limit_bytes;
    return is_first ? bytes_between(&slot->from, to) : 0;
}

static bool is_cold(const struct storage *storage, const struct fetch_slot *slot)
{
    if (reads_compacted(slot))
        return !storage_has_cached(storage, slot->replica->segments.cleaned_ns);
    return !storage_has_cached(storage, slot->from.appended_ns) &&
           !storage_has_cached(
               storage, record_log_batch_end(slot->replica->log, slot->from.offset).appended_ns);
}

static void describe_records(struct fetch_part *part, const struct record_log *log, int64_t batches)
{
    int64_t plain_bytes = part->whole_bytes;
    if (log->decompress_ns > 0) {
        double share = (double)part->whole_bytes / (double)log->end.bytes;
        plain_bytes += (int64_t)(share * (double)log->bytes_saved);
        part->decompress_ns = share * log->decompress_ns;
    }
    part->record_bytes = greatest(plain_bytes - batches * BATCH_HEADER_BYTES, 0);
}

static struct fetch_part *add_part(struct channel *channel, const struct fetch_slot *slot,
                                   struct log_point point)
{
    struct fetch_part *part =
        request_add_part(&channel->broker->transport->requests, channel->request, sizeof *part);
    *part = (struct fetch_part){
        .partition = slot->replica->partition,
        .slot = (int32_t)(slot - slot->session->slots),
        .point = point,
        .log = slot->replica->log,
        .high_watermark = slot->replica->ends[READER_CONSUMER].offset,
    };
    return part;
}

/* Returns whether the slot had a part in the response. */
static bool read_slot(struct channel *channel, struct fetch_slot *slot)
{
    struct request *response = channel->request;
    struct work *work = &channel->response_work;
    int64_t limit_bytes = least(response->fetch.partition_max_bytes,
                                greatest(response->fetch.max_bytes - work->bytes, 0));
    bool is_first = response->part_count == 0;
    if (slot->from.offset < slot->replica->segments.start.offset) {
        add_part(channel, slot, slot->replica->segments.start)->out_of_range = true;
        return true;
    }
    struct log_point to;
    int64_t sent_bytes =
        limit_bytes || is_first ? measure_read(slot, limit_bytes, is_first, &to) : 0;
    if (!sent_bytes)
        return false;
    struct fetch_part *part = add_part(channel, slot, to);
    part->sent_bytes = sent_bytes;
    bool is_compacted = reads_compacted(slot);
    part->kept_share = is_compacted ? slot->replica->log->thinning.kept_share : 1;
    part->whole_bytes = is_compacted ? sent_bytes : bytes_between(&slot->from, &to);
    part->cold = is_cold(&channel->broker->storage, slot);
    describe_records(part, slot->replica->log, is_compacted ? 1 : to.batches - slot->from.batches);
    channel->cold_parts += part->cold;
    /* B7: finding the batch stalls the handler, unless read-ahead from the last fetch covers it. */
    if (part->cold && slot->jumped)
        channel->lookup_stall_ns += disk_read(slot->replica->file.disk, PAGE_BYTES);
    slot->jumped = false;
    work->partitions++;
    work->bytes += sent_bytes;
    return true;
}

/* What the response holds is settled at once; `handler` then spends the time of reading it. */
static void complete(struct fetch_session *session, struct handler *handler)
{
    struct channel *channel = session->channel;
    struct request *response = channel->request;
    struct fifo passed_over = {0};
    struct fifo served = {0};
    response->part_count = 0;
    for (struct fetch_slot *slot = NULL; (slot = fifo_pop(&session->candidates));) {
        slot->queued = has_records(slot);
        slot->served = slot->queued && read_slot(channel, slot);
        if (slot->queued)
            fifo_push(slot->served ? &served : &passed_over, &slot->link);
    }
    fifo_append(&passed_over, &served);
    session->candidates = passed_over;

    struct work work = channel->response_work;
    int64_t listed = session->cached ? work.partitions : session->listed_count;
    response->bytes = FETCH_RESPONSE_BYTES + listed * FETCH_RESPONSE_PARTITION_BYTES + work.bytes;
    response->fetch.session_is_cached = session->cached;

    double cpu_ns = cost_ns(&unit_costs.read_log, work);
    if (session->parked)
        cpu_ns += fetch_scan_cpu_ns(channel);
    channel->broker->meter->counts[PARKED_FETCHES] -= session->parked;
    session->parked = false;
    timer_cancel(&session->max_wait);
    handler_owe_completion(handler, channel, cpu_ns);
}

void fetch_withhold(struct channel *channel)
{
    channel->request->part_count = channel->cold_parts = 0;
    channel->request->bytes = FETCH_RESPONSE_BYTES;
    channel->response_work = (struct work){0};

    /* The partitions keep their turn. */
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
        .cached = rivals < broker->spec->fetch_session_cache_slots,
        .slot_count = header->new_session_slots,
        .slots = SIM_NEW(broker->sim, struct fetch_slot, header->new_session_slots),
        .max_wait = channel->session->max_wait,
    };
    broker->cached_sessions += channel->session->cached;
}

static void bind_slot(struct fetch_session *session, struct fetch_slot *slot, int32_t partition)
{
    struct replica *replica = session->channel->broker->replicas[partition];
    struct fetch_slot **watchers = &replica->watchers[session->kind];
    *slot = (struct fetch_slot){.session = session,
                                .next_watcher = *watchers,
                                .previous_watcher = watchers,
                                .replica = replica};
    if (*watchers)
        (*watchers)->previous_watcher = &slot->next_watcher;
    *watchers = slot;
    for (int32_t i = 0; i < replica->follower_count; i++)
        if (replica->followers[i].broker == header_of(session)->follower)
            slot->follower = &replica->followers[i];
}

static void apply_change(struct fetch_session *session, const struct fetch_part *change,
                         struct handler *handler)
{
    struct fetch_slot *slot = &session->slots[change->slot];
    if (!slot->replica)
        bind_slot(session, slot, change->partition);
    session->listed_count += !change->forget - slot->listed;
    slot->listed = !change->forget;
    if (change->forget)
        return;
    slot->jumped = change->point.bytes < 0;
    slot->from =
        slot->jumped ? record_log_locate(slot->replica->log, change->point.offset) : change->point;
    consider(slot);
    if (slot->follower)
        replica_note_follower_fetch(slot->replica, slot->follower, slot->from, handler);
}

double fetch_scan_cpu_ns(const struct channel *channel)
{
    int32_t partitions = channel->session ? channel->session->listed_count : 0;
    return cost_ns(&unit_costs.scan_session, (struct work){.partitions = partitions});
}

/* On arrival a fetch counts what it has read, and its first batch is whole above any limit. */
static bool first_batch_is_enough(const struct fetch_session *session)
{
    const struct fetch_slot *slot = fifo_first(&session->candidates);
    while (slot && !has_records(slot))
        slot = fifo_next(&slot->link);
    struct log_point to;
    return slot && measure_read(slot, 0, true, &to) >= header_of(session)->min_bytes;
}

static void answer_or_park(void *owner)
{
    struct handler *handler = owner;
    struct fetch_session *session = handler->channel->session;
    int64_t max_wait_ns = header_of(session)->max_wait_ns;
    if (!max_wait_ns || has_enough(session) || first_batch_is_enough(session)) {
        complete(session, handler);
    } else {
        session->parked = true;
        handler->broker->meter->counts[PARKED_FETCHES]++;
        timer_set_after(&session->max_wait, max_wait_ns);
    }
    handler_finish(handler);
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
    for (int32_t i = 0; i < request->part_count; i++)
        apply_change(channel->session, &request->fetch_parts[i], handler);
    handler_complete_then(handler, answer_or_park);
}
