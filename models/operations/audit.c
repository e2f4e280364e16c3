/* Checks at every tick what no broker can see by itself: that each replica which the controller
 * would trust to lead has all that consumers have been shown. */
#include "models/operations/operations.h"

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
    const struct operations *operations = owner;
    const struct metadata *metadata = controller_metadata(operations->context.controller);
    for (int32_t partition = 0; partition < operations->context.ledger->partition_count;
         partition++)
        audit_partition(operations, state_of(metadata, partition));
}

void audit_start(struct operations *operations)
{
    observer_add_refresher(operations->observer, audit, operations);
}
