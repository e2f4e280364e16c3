#include "models/observer/bill.h"

#include <math.h>

#include "models/spec/amendments.h"

/* A twelfth of a year, as providers reckon. */
#define HOURS_PER_MONTH 730.0

/* Nothing needs no price. NAN stands for an unknown cost, and so carries into every sum. */
static double cost_of(double amount, double price)
{
    if (amount == 0)
        return 0;
    return price == PRICE_UNKNOWN ? NAN : amount * price;
}

/* `first` is the place of the entry's first broker among all. */
static double brokers_at_end(const struct spec *spec, const struct broker_spec *brokers,
                             int32_t first)
{
    int64_t count = brokers->initial_count, scaled_ns = NOT_YET;
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        if (event->target != TARGET_BROKER || event->action != ACTION_SCALE ||
            event->entry != first || !event_is_in_force(event, spec->duration_ns))
            continue;
        int64_t play_ns = event_last_play_ns(event, spec->duration_ns);
        if (play_ns >= scaled_ns) {
            scaled_ns = play_ns;
            count = event->count;
        }
    }
    return (double)count;
}

static double disk_cost(const struct disk_spec *disks)
{
    if (disks->capacity_bytes == 0 && disks->price_per_gib_month != 0)
        return NAN;
    return cost_of((double)disks->capacity_bytes / (double)GIB, disks->price_per_gib_month) +
           disks->price_per_month;
}

/* Clients often run on machines that are paid for anyway, so one without a price is free. */
static double clients_per_hour(const struct observer *observer)
{
    const struct spec *spec = observer->spec;
    double per_hour = 0;
    for (int32_t i = 0; i < spec->producer_count; i++)
        if (!spec->producers[i].is_relay)
            per_hour +=
                (double)spec->producers[i].count * fmax(spec->producers[i].host.price_per_hour, 0);
    for (int32_t i = 0; i < spec->group_count; i++)
        per_hour += (double)observer_meter(observer, SCOPE_GROUP, i)->counts[LIVE_CONSUMERS] *
                    fmax(spec->groups[i].host.price_per_hour, 0);
    return per_hour;
}

static double gib_per_month(const struct observer *observer, enum counter bytes)
{
    const struct meter *cluster = observer->cluster;
    double span_s = ns_to_s(observer->sim->now_ns - cluster->start_ns[WINDOW_RUN]);
    double carried = (double)(cluster->counts[bytes] - cluster->counts_at_start[WINDOW_RUN][bytes]);
    return carried / (double)GIB / span_s * 3600 * HOURS_PER_MONTH;
}

static double transfer_cost(const struct observer *observer)
{
    const struct network_spec *network = &observer->spec->network;
    double replicated_gib = gib_per_month(observer, BROKERS_BYTES);
    return cost_of(gib_per_month(observer, CROSSING_BYTES) - replicated_gib,
                   network->cross_zone_price_per_gib) +
           cost_of(replicated_gib, network->replication_price_per_gib);
}

static int64_t as_amount(double dollars)
{
    return isnan(dollars) ? AMOUNT_UNKNOWN : llround(fmin(dollars * 1e6, (double)SIM_NEVER));
}

static void add_up(void *owner)
{
    const struct observer *observer = owner;
    const struct spec *spec = observer->spec;
    double machines = clients_per_hour(observer) * HOURS_PER_MONTH, storage = 0;
    for (int32_t i = 0, first = 0; i < spec->broker_entry_count; i++) {
        const struct broker_spec *brokers = &spec->broker_entries[i];
        double count = brokers_at_end(spec, brokers, first);
        machines += cost_of(count * HOURS_PER_MONTH, brokers->host.price_per_hour);
        if (count > 0)
            storage += count * (double)brokers->disks.count * disk_cost(&brokers->disks);
        first += (int32_t)brokers->count;
    }
    double transfer = transfer_cost(observer);
    int64_t *counts = observer->cluster->counts;
    counts[MACHINE_MICRODOLLARS] = as_amount(machines);
    counts[STORAGE_MICRODOLLARS] = as_amount(storage);
    counts[TRANSFER_MICRODOLLARS] = as_amount(transfer);
    counts[TOTAL_MICRODOLLARS] = as_amount(machines + storage + transfer);
}

const char *bill_missing_price(const struct spec *spec)
{
    for (int32_t i = 0; i < spec->broker_entry_count; i++) {
        const struct broker_spec *brokers = &spec->broker_entries[i];
        if (brokers->host.price_per_hour == PRICE_UNKNOWN)
            return "a machine or a price_per_hour";
        if (isnan(disk_cost(&brokers->disks)))
            return "a disks.capacity, and a disks.type or a disks.price_per_gib_month";
    }
    return NULL;
}

void bill_watch(struct observer *observer)
{
    observer_add_finisher(observer, add_up, observer);
}
