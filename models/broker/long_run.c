/* Takes from a run what its brokers were given to write, and reports what would come of it. */
#include "models/broker/long_run.h"

#include <math.h>

#include "models/broker/log_rig.h"

/* The time goes with their number. Brokers that get fewer compacted bytes are left out past it. */
enum { MOST_REPLICAS_SIMULATED = 2000 };

struct long_runs {
    struct observer *observer;
    struct broker **brokers;
    int32_t count;
    struct disk **disks_at_warmup; /* copies, by broker */
};

static void note_disks(void *owner)
{
    struct long_runs *all = owner;
    struct sim *sim = all->observer->sim;
    all->disks_at_warmup = SIM_NEW(sim, struct disk *, all->count);
    for (int32_t i = 0; i < all->count; i++) {
        const struct storage *storage = &all->brokers[i]->storage;
        all->disks_at_warmup[i] = ARENA_COPY(&sim->arena, storage->disks, storage->spec->count);
    }
}

static bool lives_to_be_compacted(const struct topic_spec *topic)
{
    return topic->compaction.min_lag_ns < least(topic->log.retention_ns, span_ns(LONG_RUN_S));
}

static struct inflow measure_inflow(const struct long_runs *all, const struct broker *broker)
{
    struct arena *arena = &broker->sim->arena;
    int64_t from_ns = all->observer->spec->warmup_ns;
    double span_s = ns_to_s(broker->sim->now_ns - from_ns);
    struct inflow inflow = {broker, arena_array(arena, sizeof(struct log_inflow)),
                            .disks =
                                ARENA_NEW(arena, struct disk_inflow, broker->spec->disks.count)};
    for (int64_t i = 0; i < broker->spec->disks.count; i++) {
        const struct disk *now = &broker->storage.disks[i],
                          *then = &all->disks_at_warmup[broker->index][i];
        inflow.disks[i] = (struct disk_inflow){
            (double)(disk_logged_bytes(now) - disk_logged_bytes(then)) / span_s,
            (double)(now->dirtied_files - then->dirtied_files) / span_s};
    }
    for (guint i = 0; i < broker->compacted->len; i++) {
        const struct replica *replica = g_array_index(broker->compacted, struct replica *, i);
        struct log_point from = record_log_since(replica->log, from_ns), to = replica->log->end;
        if (!replica->file.disk || replica->file.disk->has_failed || to.offset == from.offset ||
            !lives_to_be_compacted(topic_of(broker->metadata, replica->partition)->spec))
            continue;
        struct log_inflow log = {replica, replica->file.disk - broker->storage.disks,
                                 (double)(to.offset - from.offset) / span_s,
                                 (double)(to.bytes - from.bytes) / span_s,
                                 (double)(to.batches - from.batches) / span_s};
        g_array_append_val(inflow.logs, log);
        inflow.compacted_bytes_per_s += log.bytes_per_s;
    }
    return inflow;
}

static int more_compacted_first(const void *left, const void *right)
{
    double a = ((const struct inflow *)left)->compacted_bytes_per_s,
           b = ((const struct inflow *)right)->compacted_bytes_per_s;
    return (a < b) - (a > b);
}

static void report(struct observer *observer, struct meter *meter, enum counter counter,
                   double load)
{
    meter->counts[counter] = isnan(load) ? AMOUNT_UNKNOWN : llround(load * 1e6);
    observer->cluster->counts[counter] =
        greatest(observer->cluster->counts[counter], meter->counts[counter]);
}

static void set_unknown(struct meter *meter)
{
    meter->counts[LASTING_DISK_PPM] = meter->counts[LASTING_CLEANER_PPM] = AMOUNT_UNKNOWN;
}

static void simulate_busiest(void *owner)
{
    const struct long_runs *all = owner;
    g_autoptr(GArray) inflows = g_array_new(FALSE, FALSE, sizeof(struct inflow));
    set_unknown(all->observer->cluster);
    for (int32_t i = 0; i < all->count; i++) {
        const struct broker *broker = all->brokers[i];
        set_unknown(broker->meter);
        if (!broker->compacted || !broker_is_running(broker))
            continue;
        struct inflow inflow = measure_inflow(all, broker);
        g_array_append_vals(inflows, &inflow, inflow.logs->len > 0);
    }
    g_array_sort(inflows, more_compacted_first);
    for (guint i = 0, replicas = 0; i < inflows->len && replicas < MOST_REPLICAS_SIMULATED; i++) {
        struct inflow *inflow = &g_array_index(inflows, struct inflow, i);
        replicas += inflow->logs->len;
        struct lasting_loads loads = log_rig_simulate(inflow);
        report(all->observer, inflow->broker->meter, LASTING_DISK_PPM, loads.disk);
        report(all->observer, inflow->broker->meter, LASTING_CLEANER_PPM, loads.cleaner);
    }
}

void long_runs_watch(struct observer *observer, struct broker **brokers, int32_t count)
{
    struct long_runs *all = SIM_NEW(observer->sim, struct long_runs, 1);
    *all = (struct long_runs){observer, brokers, count, NULL};
    if (spec_compacts(observer->spec))
        sim_at(observer->sim, observer->spec->warmup_ns, note_disks, all);
    observer_add_finisher(observer, simulate_busiest, all);
}
