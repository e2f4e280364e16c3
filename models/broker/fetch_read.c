/* What a fetch reads from one log, and what that costs the disk (F3, F4, B7). */
#include "models/broker/fetch_session.h"

#define PAGE_BYTES (4 * KIB)

/* A read stops where its band does, as it stops at the end of a segment. */
static int64_t measure_compacted_read(const struct fetch_slot *slot, int64_t limit_bytes,
                                      struct log_point *to)
{
    const struct record_log *log = slot->replica->log;
    const struct thinning *thinning = &slot->replica->segments.thinning;
    const struct band *band = thinning_band_at(thinning, slot->from.offset);
    double span_bytes = fmin((double)limit_bytes / band->byte_share, (double)log->end.bytes);
    *to = record_log_cut(log, slot->from.bytes + (int64_t)span_bytes);
    if (to->offset <= slot->from.offset)
        *to = record_log_batch_end(log, slot->from.offset);
    if (to->offset >= band->until.offset)
        *to = band->until;
    if (to->offset >= end_of(slot)->offset)
        *to = *end_of(slot);
    return greatest(thinned_bytes(thinning, slot->from.bytes, to->bytes), 1);
}

static bool reads_compacted(const struct fetch_slot *slot)
{
    return slot->from.offset < slot->replica->segments.thinning.until.offset;
}

int64_t measure_read(const struct fetch_slot *slot, int64_t limit_bytes, bool is_first,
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

struct fetch_part *mention_slot(struct channel *channel, const struct fetch_slot *slot,
                                struct log_point point)
{
    struct fetch_part *part =
        request_add_part(&channel->broker->transport->requests, channel->request, sizeof *part);
    *part = (struct fetch_part){
        .partition = slot->partition,
        .slot = (int32_t)(slot - slot->session->slots),
        .leader_epoch = slot->leader_epoch,
        .point = point,
    };
    const struct replica *replica = slot->replica;
    if (replica) {
        part->log = replica->log;
        part->start_offset = replica->segments.start.offset;
        part->high_watermark = replica->ends[READER_CONSUMER].offset;
        part->stable_offset = replica->ends[READER_COMMITTED].offset;
    }
    return part;
}

bool read_slot(struct channel *channel, struct fetch_slot *slot)
{
    struct request *response = channel->request;
    struct work *work = &channel->response_work;
    int64_t limit_bytes = least(response->fetch.partition_max_bytes,
                                greatest(response->fetch.max_bytes - work->bytes, 0));
    bool is_first = response->part_count == 0;
    if (slot->from.offset < slot->replica->segments.start.offset) {
        mention_slot(channel, slot, slot->replica->segments.start)->error =
            ERROR_OFFSET_OUT_OF_RANGE;
        return true;
    }
    struct log_point to;
    int64_t sent_bytes =
        limit_bytes || is_first ? measure_read(slot, limit_bytes, is_first, &to) : 0;
    if (!sent_bytes)
        return false;
    struct fetch_part *part = mention_slot(channel, slot, to);
    part->sent_bytes = sent_bytes;
    bool is_compacted = reads_compacted(slot);
    part->kept_share =
        is_compacted
            ? thinning_band_at(&slot->replica->segments.thinning, slot->from.offset)->kept_share
            : 1;
    part->whole_bytes = is_compacted ? sent_bytes : bytes_between(&slot->from, &to);
    part->cold = is_cold(&channel->broker->storage, slot);
    describe_records(part, slot->replica->log, is_compacted ? 1 : to.batches - slot->from.batches);
    channel->cold_bytes += part->cold ? sent_bytes : 0;
    /* B7: finding the batch stalls the handler, unless read-ahead from the last fetch covers it. */
    if (part->cold && slot->jumped)
        channel->lookup_stall_ns += disk_read(slot->replica->file.disk, PAGE_BYTES);
    slot->jumped = false;
    work->partitions++;
    work->bytes += sent_bytes;
    return true;
}

void fetch_count_response(const struct channel *channel)
{
    struct broker *broker = channel->broker;
    const struct request *response = channel->request;
    bool to_consumer = response->fetch.follower == NO_BROKER;
    for (int32_t i = 0; i < response->part_count; i++) {
        const struct fetch_part *part = &response->fetch_parts[i];
        if (part->error)
            broker_count_error(broker, part->error);
        else if (to_consumer)
            ledger_fetched(broker->ledger, part->partition, part->sent_bytes);
    }
    if (channel->session->may_be_throttled)
        throttle_note_sent(broker, response);
    broker_count(broker, to_consumer ? BYTES_OUT : REPLICATION_BYTES_OUT,
                 channel->response_work.bytes);
    broker_count(broker, LOG_READ_BYTES, channel->response_work.bytes);
    broker_count(broker, CACHED_READ_BYTES, channel->response_work.bytes - channel->cold_bytes);
}
