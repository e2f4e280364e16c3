/* Checks now and then what no broker can see by itself: that each replica which the controller
 * would trust to lead has all that consumers have been shown. */
#include "models/operations/operations.h"

/* The others have their turn the next time. */
#define MOST_PARTITIONS_AT_ONCE 1000

static void audit_partition(const struct operations *operations,
                            const struct partition_state *state)
{
    const struct partition_account *account =
        &operations->context.ledger->partitions[state->partition];
    if (!account->log || !account->high_watermark || state->unclean_epoch > account->leader_epoch)
        return;
    for (int32_t place = 0; place < state->replica_count; place++) {
        struct replica_view view =
            broker_view_replica(operations->brokers[state->replicas[place]], state->partition);
        if (!((state->isr | state->eligible) >> place & 1) || !view.log || view.has_lost_records)
            continue;
        SIM_REQUIRE(operations->sim,
                    least(view.end.offset, record_log_divergence(view.log, account->log).offset) >=
                        account->high_watermark);
    }
}

static void audit(void *owner)
{
    struct operations *operations = owner;
    const struct metadata *metadata = controller_metadata(operations->context.controller);
    int32_t count = operations->context.ledger->partition_count;
    for (int32_t i = 0; i < MIN(count, MOST_PARTITIONS_AT_ONCE); i++)
        audit_partition(operations, state_of(metadata, (int32_t)(operations->audits++ % count)));
}

void audit_start(struct operations *operations)
{
    observer_add_refresher(operations->observer, audit, operations);
}
