/* Finds duplicated and reordered records, as they pass the high watermark of the log that goes on.
 */
#include "models/observer/ledger_parts.h"

struct order_gap {
    struct order_gap *next;
    int64_t from, to;
};

/* One append. */
struct sighting {
    struct fifo_link link;
    const struct record_log *log;
    int64_t end_offset;
    struct order_witness *witness;
    int64_t order, records;
};

const size_t sighting_bytes = sizeof(struct sighting);

static void add_gap(struct ledger *ledger, struct order_witness *witness, int64_t from, int64_t to)
{
    if (from == to)
        return;
    struct order_gap *gap = SIM_NEW(ledger->sim, struct order_gap, 1);
    *gap = (struct order_gap){witness->gaps, from, to};
    witness->gaps = gap;
}

/* Returns whether the log had skipped these records. */
static bool fill_gap(struct ledger *ledger, struct order_witness *witness, int64_t from, int64_t to)
{
    for (struct order_gap **link = &witness->gaps; *link; link = &(*link)->next) {
        struct order_gap gap = **link;
        if (gap.from <= from && to <= gap.to) {
            arena_free(*link);
            *link = gap.next;
            add_gap(ledger, witness, gap.from, from);
            add_gap(ledger, witness, to, gap.to);
            return true;
        }
    }
    return false;
}

static void check_order(struct ledger *ledger, const struct partition_account *account,
                        const struct sighting *sighting)
{
    struct order_witness *witness = sighting->witness;
    int64_t end_order = sighting->order + sighting->records;
    if (witness->cuts_seen != account->cuts && witness->end_offset > account->lowest_cut_offset)
        witness->next_order =
            least(witness->next_order, sighting->order); /* what it saw may be gone */
    witness->cuts_seen = account->cuts;
    witness->end_offset = sighting->end_offset;
    if (sighting->order >= witness->next_order) {
        add_gap(ledger, witness, witness->next_order, sighting->order);
        witness->next_order = end_order;
        return;
    }
    bool late = fill_gap(ledger, witness, sighting->order, end_order);
    observer_count(ledger->observer, account->topic, late ? REORDERED_RECORDS : DUPLICATED_RECORDS,
                   sighting->records);
}

void ledger_appended(struct ledger *ledger, const struct record_batch *batch,
                     const struct record_log *log)
{
    stir(ledger, &ledger->partitions[batch->partition]);
    if (batch->partition >= ledger->partition_count || batch->marker)
        return;
    struct sighting *sighting = pool_take(&ledger->sightings);
    *sighting =
        (struct sighting){{0}, log, log->end.offset, batch->witness, batch->order, batch->records};
    fifo_push(&ledger->partitions[batch->partition].unwitnessed, &sighting->link);
}

void witness_committed(struct ledger *ledger, struct partition_account *account)
{
    for (struct sighting *sighting = NULL; (sighting = fifo_first(&account->unwitnessed));) {
        bool survives = sighting->end_offset <= surviving_offset(account, sighting->log);
        if (survives && sighting->end_offset > account->high_watermark)
            return;
        if (survives)
            check_order(ledger, account, sighting);
        pool_give(&ledger->sightings, fifo_pop(&account->unwitnessed));
    }
}
