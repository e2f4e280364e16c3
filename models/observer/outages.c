/* Tells the timeline for how long clients felt a fault. */
#include "models/observer/ledger_parts.h"

#define QUIET_NS NS_PER_S

void ledger_note_fault(struct ledger *ledger)
{
    ledger->last_fault_ns = ledger->sim->now_ns;
    ledger->first_fault_ns = least(ledger->first_fault_ns, ledger->last_fault_ns);
}

bool outage_explains(const struct ledger *ledger, int64_t since_ns)
{
    return ledger->last_fault_ns >= since_ns - QUIET_NS;
}

static void report(void *owner)
{
    struct outage *outage = owner;
    observer_event(outage->ledger->observer, outage->kind, "clients",
                   "%d partition%s had waited up to %.1f s, until %.1f s", outage->partitions,
                   outage->partitions == 1 ? "" : "s", ns_to_s(outage->longest_ns),
                   ns_to_s(outage->ended_ns));
    outage->round++;
    outage->partitions = 0;
    outage->longest_ns = 0;
}

void outage_note_stall(struct outage *outage, struct partition_account *account, int64_t since_ns)
{
    const struct ledger *ledger = outage->ledger;
    int64_t waited_ns = ledger->sim->now_ns - greatest(since_ns, ledger->first_fault_ns);
    if (!outage_explains(ledger, since_ns) || waited_ns <= NOTICEABLE_STALL_NS)
        return;
    int32_t *round = &account->outage_rounds[outage - ledger->outages];
    outage->partitions += *round != outage->round;
    *round = outage->round;
    outage->ended_ns = ledger->sim->now_ns;
    outage->longest_ns = greatest(outage->longest_ns, waited_ns);
    timer_set_after(&outage->quiet, QUIET_NS);
}

void outages_init(struct ledger *ledger)
{
    ledger->first_fault_ns = SIM_NEVER;
    ledger->last_fault_ns = -SIM_NEVER;
    for (size_t i = 0; i < G_N_ELEMENTS(ledger->outages); i++) {
        ledger->outages[i] =
            (struct outage){.ledger = ledger,
                            .round = 1,
                            .kind = i == OUTAGE_OF_WRITES ? "writes_resumed" : "reads_resumed"};
        timer_init(&ledger->outages[i].quiet, ledger->sim, report, &ledger->outages[i]);
    }
}
