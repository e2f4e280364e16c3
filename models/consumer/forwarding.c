/* An application that writes what it has processed to another topic, perhaps in transactions that
 * hold its offsets too (T1). */
#include "models/consumer/consumer_parts.h"
#include "models/producer/relay.h"

void forwarding_send(struct consumer *consumer, const struct task *task, struct time_span ready)
{
    double *credit = &consumer->application.forward_credit;
    *credit += (double)task->records * consumer->spec->application.forward_ratio;
    int64_t records = (int64_t)*credit;
    if (!records)
        return;
    *credit -= (double)records;
    struct time_span origin = record_log_wanted(task->stretch.log, task->stretch.range);
    if (records == 1)
        origin.first_ns = origin.last_ns = origin.first_ns + (origin.last_ns - origin.first_ns) / 2;
    ready.first_ns += (ready.last_ns - ready.first_ns) / least(records, task->records);
    relay_offer(consumer->seat->relay, records, ready, origin);
}

void forwarding_note_offsets(struct consumer *consumer, bool are_stored)
{
    consumer->application.transaction_step = TRANSACTION_ENDING;
    if (!relay_has_failed(consumer->seat->relay))
        relay_end_transaction(consumer->seat->relay, are_stored);
}

/* Returns whether it has ended. Each step waits for the one before. */
static bool commit_transaction(struct consumer *consumer)
{
    struct application *application = &consumer->application;
    struct producer *relay = consumer->seat->relay;
    if (application->transaction_step == TRANSACTION_OPEN && !application->has_uncommitted)
        return true;
    if (application->queued_records || relay_count_unsent(relay) ||
        !relay_transaction_is_ready(relay))
        return false;
    switch (application->transaction_step) {
    case TRANSACTION_OPEN:
        application->transaction_step = TRANSACTION_ADDING;
        relay_add_offsets(relay,
                          coordinator_partition(consumer->metadata, consumer->spec->group_id));
        break;
    case TRANSACTION_ADDING:
        application->transaction_step = TRANSACTION_STORING;
        if (!offsets_commit(consumer, true))
            forwarding_note_offsets(consumer, false);
        break;
    case TRANSACTION_STORING:
        break;
    case TRANSACTION_ENDING:
        application->transaction_step = TRANSACTION_OPEN;
        application->has_uncommitted = false;
        return true;
    }
    return false;
}

/* Output was lost, so the application commits nothing, and reads its input again. */
static void start_over(struct consumer *consumer)
{
    struct application *application = &consumer->application;
    relay_clear_failure(consumer->seat->relay);
    application->transaction_step = TRANSACTION_OPEN;
    application->owes_commit = application->has_uncommitted = false;
    offsets_restore(consumer);
}

bool forwarding_settle(struct consumer *consumer, bool flushes)
{
    struct producer *relay = consumer->seat->relay;
    if (relay_has_failed(relay)) {
        if (consumer->application.queued_records || relay_count_unsent(relay))
            return false;
        start_over(consumer);
    }
    if (!flushes)
        return consumer->spec->application.workers || !relay_count_unsent(relay);
    return consumer->spec->commit == COMMIT_TRANSACTION ? commit_transaction(consumer)
                                                        : relay_flush(relay);
}
