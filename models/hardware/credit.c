#include "models/hardware/credit.h"

/* Under a load near the baseline, an empty bucket keeps gaining a little and losing it again. */
#define RESERVE_SHARE 0.01

struct credit credit_new(double baseline_per_s, double burst_per_s, int64_t burst_ns, double share)
{
    if (baseline_per_s == 0 || burst_per_s <= baseline_per_s)
        return (struct credit){.speedup = 1};
    double speedup = burst_per_s / baseline_per_s;
    int64_t full_ns = ns_from_double((speedup - 1) * (double)burst_ns);
    return (struct credit){
        .speedup = speedup,
        .full_ns = full_ns,
        .repaid_ns = ns_from_double((1 - share) * (double)full_ns),
        .has_reserve = share > 0,
    };
}

int64_t credit_serve(struct credit *credit, int64_t start_ns, int64_t baseline_ns)
{
    if (!credit_can_burst(credit))
        return least(start_ns + baseline_ns, SIM_NEVER);
    int64_t left_ns = credit->full_ns - greatest(credit->repaid_ns - start_ns, 0);
    credit->has_reserve |= (double)left_ns > RESERVE_SHARE * (double)credit->full_ns;
    credit->repaid_ns = least(greatest(credit->repaid_ns, start_ns) + baseline_ns, 2 * SIM_NEVER);

    int64_t bursting_ns = start_ns + ns_from_double((double)baseline_ns / credit->speedup);
    int64_t earned_ns = credit->repaid_ns - credit->full_ns;
    credit->is_spent = earned_ns > bursting_ns;
    if (credit->is_spent && credit->has_reserve) {
        credit->has_reserve = false;
        if (credit->on_spent)
            credit->on_spent(credit->owner);
    }
    return least(greatest(bursting_ns, earned_ns), SIM_NEVER);
}
