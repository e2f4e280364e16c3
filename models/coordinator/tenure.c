#include "models/coordinator/group.h"
#include "models/hardware/costs.h"

/* Compaction leaves little but the active segment to replay. */
#define MOST_REPLAYED_BYTES (100 * MIB)

struct coordination *coordination_new(struct ledger *ledger, const struct metadata *metadata)
{
    struct sim *sim = ledger->sim;
    struct coordination *shared = SIM_NEW(sim, struct coordination, 1);
    *shared = (struct coordination){
        .ledger = ledger,
        .tenures = SIM_NEW(sim, struct tenure, metadata->partition_count - ledger->partition_count),
        .groups = SIM_NEW(sim, struct group *, ledger->observer->spec->group_count),
        .group_writes = {&sim->arena, sizeof(struct group_write), NULL},
        .transaction_steps = {&sim->arena, transaction_step_bytes, NULL},
    };
    return shared;
}

struct coordinator *coordinator_new(struct coordinator_host host, struct coordination *coordination)
{
    struct ledger *ledger = coordination->ledger;
    struct coordinator *coordinator = SIM_NEW(ledger->sim, struct coordinator, 1);
    *coordinator = (struct coordinator){ledger->sim, host, ledger, coordination};
    return coordinator;
}

static struct tenure *tenure_of(const struct coordinator *coordinator, int32_t partition)
{
    return &coordinator->shared->tenures[partition - coordinator->ledger->partition_count];
}

enum kafka_error tenure_refusal(const struct coordinator *coordinator, int32_t partition)
{
    const struct tenure *tenure = tenure_of(coordinator, partition);
    if (tenure->coordinator != coordinator)
        return ERROR_NOT_COORDINATOR;
    return coordinator->sim->now_ns < tenure->loaded_ns ? ERROR_COORDINATOR_LOAD_IN_PROGRESS
                                                        : ERROR_NONE;
}

static void change_hands(struct coordination *shared, int32_t partition,
                         struct coordinator *coordinator)
{
    groups_change_hands(shared, partition, coordinator);
    transactions_change_hands(shared, partition, coordinator);
}

void coordinator_unload(struct coordinator *coordinator, int32_t partition)
{
    struct tenure *tenure = tenure_of(coordinator, partition);
    if (tenure->coordinator != coordinator)
        return;
    tenure->coordinator = NULL;
    change_hands(coordinator->shared, partition, NULL);
}

/* One that is frozen or cut off has not yet let go, but could write nothing any more. */
void coordinator_load(struct coordinator *coordinator, const struct partition_state *state,
                      const struct record_log *log)
{
    struct tenure *tenure = tenure_of(coordinator, state->partition);
    if (state->leader_epoch < tenure->leader_epoch)
        return;
    if (tenure->coordinator)
        coordinator_unload(tenure->coordinator, state->partition);
    struct work work = {
        .records = log->end.offset -
                   record_log_cut(log, greatest(log->end.bytes - MOST_REPLAYED_BYTES, 0)).offset};
    int64_t load_ns =
        work.records ? (int64_t)cost_ns(&coordinator->host.spec->host.costs.load_state, work) : 0;
    *tenure = (struct tenure){coordinator, state->leader_epoch, coordinator->sim->now_ns + load_ns};
    change_hands(coordinator->shared, state->partition, coordinator);
}
