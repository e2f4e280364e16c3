/* The ledger from `send` to the log. */
#include "models/observer/ledger_parts.h"

static void count(struct ledger *ledger, struct meter *producer, struct meter *topic,
                  enum counter counter, int64_t amount)
{
    topic->counts[counter] += amount;
    observer_count(ledger->observer, producer, (int)counter, amount);
}

void ledger_offered(struct ledger *ledger, struct meter *producer, int32_t topic, int64_t records,
                    int64_t payload_bytes)
{
    struct meter *topic_meter = observer_meter(ledger->observer, SCOPE_TOPIC, topic);
    count(ledger, producer, topic_meter, OFFERED_RECORDS, records);
    count(ledger, producer, topic_meter, OFFERED_BYTES, payload_bytes);
}

void ledger_refused(struct ledger *ledger, struct meter *producer, int32_t topic, int64_t records)
{
    struct meter *topic_meter = observer_meter(ledger->observer, SCOPE_TOPIC, topic);
    count(ledger, producer, topic_meter, REFUSED_RECORDS, records);
}

void ledger_batch_opened(struct ledger *ledger, int32_t partition)
{
    struct partition_account *account = &ledger->partitions[partition];
    stir(ledger, account);
    if (account->unsettled_batches++ == 0)
        account->unsettled_since_ns = ledger->sim->now_ns;
}

static void note_stall(struct ledger *ledger, const struct partition_account *account)
{
    int64_t waited_ns = stall_ns(ledger, account->unsettled_since_ns, ledger->sim->now_ns);
    meter_peak(account->topic, PEAK_PRODUCE_STALL_NS, waited_ns);
    meter_peak(ledger->observer->cluster, PEAK_PRODUCE_STALL_NS, waited_ns);
}

void ledger_batch_failed(struct ledger *ledger, struct meter *producer, int32_t partition,
                         int64_t records)
{
    struct partition_account *account = &ledger->partitions[partition];
    count(ledger, producer, account->topic, FAILED_RECORDS, records);
    note_stall(ledger, account);
    account->unsettled_batches--;
}

void ledger_batch_acked(struct ledger *ledger, struct meter *producer,
                        const struct acknowledged *batch)
{
    struct partition_account *account = &ledger->partitions[batch->partition];
    struct meter *const counted[] = {
        producer, account->topic, account->meter, ledger->observer->cluster,
        observer_meter(ledger->observer, SCOPE_BROKER, account->leader)};
    for (size_t i = 0; i < G_N_ELEMENTS(counted); i++) {
        counted[i]->counts[PRODUCED_RECORDS] += batch->records;
        counted[i]->counts[PRODUCED_BYTES] += batch->payload_bytes;
    }
    sample_latencies(ledger, counted, LATENCY_PRODUCE, batch->wanted, batch->records);
    sample_latencies(ledger, counted, LATENCY_SEND, batch->called, batch->records);

    note_stall(ledger, account);
    if (ledger->sim->now_ns - account->unsettled_since_ns > NOTICEABLE_STALL_NS)
        outage_note_stall(&ledger->outages[OUTAGE_OF_WRITES], account, account->unsettled_since_ns);
    account->unsettled_batches--;
    account->unsettled_since_ns = ledger->sim->now_ns;
}

void ledger_dropped(struct ledger *ledger, const struct record_batch *batch)
{
    observer_count(ledger->observer, ledger->partitions[batch->partition].topic, LOST_RECORDS,
                   batch->records);
}

void ledger_admitted(struct ledger *ledger, const struct record_batch *batch,
                     int64_t received_bytes)
{
    if (batch->partition >= ledger->partition_count)
        return;
    int64_t *counts = ledger->partitions[batch->partition].topic->counts;
    counts[APPENDED_RECORDS] += batch->records;
    counts[APPENDED_BYTES] += received_bytes;
}

void ledger_aborted(struct ledger *ledger, int32_t partition, const struct record_log *log,
                    struct offset_range range)
{
    const struct partition_account *account = &ledger->partitions[partition];
    if (partition < ledger->partition_count && log == account->log)
        observer_count(ledger->observer, account->topic, ABORTED_RECORDS, range.to - range.from);
}

void ledger_compacted(struct ledger *ledger, int32_t partition)
{
    stir(ledger, &ledger->partitions[partition]);
}

void refresh_writes(struct ledger *ledger, struct partition_account *account)
{
    if (account->unsettled_batches)
        note_stall(ledger, account);
    if (!account->log || (!account->log->end.offset && !account->leader_epoch))
        return;
    const struct log_point *end = &account->log->end;
    int64_t *counts = account->meter->counts;
    counts[LOG_END_OFFSET] = end->offset;
    counts[LOG_START_OFFSET] = account->start.offset;
    int64_t log_bytes = thinned_bytes(&account->log->thinning, account->start.bytes, end->bytes);
    account->topic->counts[LOG_BYTES] += log_bytes - counts[LOG_BYTES];
    counts[LOG_BYTES] = log_bytes;
    counts[HIGH_WATERMARK] = account->high_watermark;
    counts[STABLE_OFFSET] = account->stable_offset;
    counts[UNREPLICATED_RECORDS] = end->offset - account->high_watermark;
    observer_count(ledger->observer, account->topic, UNREPLICATED_RECORDS,
                   counts[UNREPLICATED_RECORDS]);

    if (account->leader_epoch)
        count_lost(ledger, account);
}
