#include "models/broker/log_rig.h"

#include <math.h>

/* Of appends alone. A year of far more would overflow the disks' meters. */
#define HOPELESS_LOAD 2

enum {
    /* Logs whose cycles differ by more are simulated apart, unless they have so few in all, in one
       of the slowest's. */
    WIDEST_CYCLE_RATIO = 16,
    AFFORDABLE_CYCLES = 500,
    /* Fewer cycles are measured if the logs would have more than this many in all. */
    ENOUGH_LOG_CYCLES = 2400,
    LEAST_CYCLES = 3,
    MOST_CYCLES = 12,
    /* What is appended, in all, makes this many steps of I/O. */
    LEAST_STEPS = 10000,
    STEPS_PER_LOG_CYCLE = 8,
    /* Cleaners that never rest may copy far more than that. The simulation then ends early. */
    MOST_EVENTS_PER_STEP = 80,
    TIMER_FIRINGS_PER_CYCLE = 64,
};

/* Writes for all of a disk's other logs, as one file. */
struct filler {
    struct file file;
    struct disk_inflow inflow;
    int64_t lump_ns;
};

struct rig {
    struct broker broker;
    struct broker_spec spec;
    struct ledger ledger;
    const struct feeder *slowest;
    int64_t log_count;
    struct filler *fillers;
    double bytes_per_s; /* appended in all */
    int64_t slice_ns, longest_lag_ns;
};

static void fill(void *owner)
{
    struct filler *filler = owner;
    struct disk *disk = filler->file.disk;
    double lump_s = ns_to_s(filler->lump_ns);
    file_append(&filler->file, llround(filler->inflow.bytes_per_s * lump_s));
    disk_dirty_files(disk, filler->inflow.files_per_s * lump_s);
    sim_after(disk->storage->sim, filler->lump_ns, fill, filler);
}

/* Its disks never fill, and start without credit. What it counts goes to a scrap observer. */
static void copy_broker(struct rig *rig, struct sim *sim, const struct inflow *inflow)
{
    const struct broker *real = inflow->broker;
    rig->spec = *real->spec;
    rig->spec.disks.capacity_bytes = rig->spec.virtual_memory.dirty_at_start_bytes = 0;
    rig->spec.host.credit_share = 0;
    rig->ledger.observer = observer_new(sim, real->transport->spec);
    rig->broker = (struct broker){
        .sim = sim,
        .transport = real->transport,
        .ledger = &rig->ledger,
        .process.state = PROCESS_SERVING,
        .meter = observer_add_entity(rig->ledger.observer, SCOPE_BROKER, real->name),
        .spec = &rig->spec,
        .metadata = real->metadata,
        .name = real->name,
        .jitter = real->jitter,
        .replicas = SIM_NEW(sim, struct replica *, real->metadata->partition_count),
    };
    struct storage *storage = &rig->broker.storage;
    cpu_init(&rig->broker.host.cpu, sim, rig->spec.host.cores, real->name);
    rig->broker.host.cpu.slowdown = real->host.cpu.slowdown;
    storage_init(storage, sim, &rig->spec, real->name);
    storage->slowdown = real->storage.slowdown;
    rig->fillers = SIM_NEW(sim, struct filler, rig->spec.disks.count);
    for (int64_t i = 0; i < rig->spec.disks.count; i++)
        rig->fillers[i] = (struct filler){.file = {&storage->disks[i], .dirtied_at_bytes = -1},
                                          .inflow = inflow->disks[i]};
}

static int slower_first(const void *left, const void *right)
{
    double a = (*(struct feeder *const *)left)->cycle_s,
           b = (*(struct feeder *const *)right)->cycle_s;
    return (a < b) - (a > b);
}

/* Takes the slowest logs out of the inflow. The others are written to, but not compacted. */
static void start_slowest(struct rig *rig, struct inflow *inflow)
{
    g_autoptr(GPtrArray) feeders = g_ptr_array_new();
    for (guint i = 0; i < inflow->logs->len; i++) {
        const struct log_inflow *log = &g_array_index(inflow->logs, struct log_inflow, i);
        g_ptr_array_add(feeders, feeder_new(&rig->broker, log, rig->fillers[log->disk].file));
    }
    g_ptr_array_sort(feeders, slower_first);
    rig->slowest = feeders->pdata[0];
    g_array_set_size(inflow->logs, 0);
    double cycles = 0;
    for (guint i = 0; i < feeders->len; i++) {
        const struct feeder *feeder = feeders->pdata[i];
        double ratio = rig->slowest->cycle_s / feeder->cycle_s;
        cycles += ratio;
        if (ratio > WIDEST_CYCLE_RATIO && cycles > AFFORDABLE_CYCLES)
            g_array_append_val(inflow->logs, feeder->inflow);
    }
    rig->log_count = feeders->len - inflow->logs->len;
    for (int64_t i = 0; i < rig->log_count; i++) {
        struct feeder *feeder = feeders->pdata[i];
        double *others_bytes_per_s = &rig->fillers[feeder->inflow.disk].inflow.bytes_per_s;
        *others_bytes_per_s = fmax(*others_bytes_per_s - feeder->inflow.bytes_per_s, 0);
        rig->bytes_per_s += feeder->inflow.bytes_per_s;
        rig->longest_lag_ns = greatest(
            rig->longest_lag_ns,
            topic_of(rig->broker.metadata, feeder->replica.partition)->compaction->min_lag_ns);
        feeder_start(feeder, (double)i / (double)rig->log_count); /* in time, logs drift apart */
    }
    for (int64_t i = 0; i < rig->spec.disks.count; i++)
        rig->bytes_per_s += rig->fillers[i].inflow.bytes_per_s;
}

/* Makes steps of I/O and timers as coarse as so long a simulation can bear. */
static void coarsen(struct rig *rig, int64_t step_bytes)
{
    struct broker_spec *spec = &rig->spec;
    struct virtual_memory_spec *memory = &spec->virtual_memory;
    int64_t *const intervals_ns[] = {&memory->dirty_writeback_ns, &spec->cleaner_backoff_ns,
                                     &spec->retention_check_interval_ns,
                                     &spec->flush_scheduler_interval_ns};
    for (size_t i = 0; i < G_N_ELEMENTS(intervals_ns); i++)
        *intervals_ns[i] = greatest(*intervals_ns[i], rig->slice_ns);
    if (spec->disks.stall_ns && spec->disks.stall_every_ns < rig->slice_ns) {
        spec->disks.stall_ns =
            share_of(rig->slice_ns, spec->disks.stall_ns, spec->disks.stall_every_ns);
        spec->disks.stall_every_ns = rig->slice_ns;
    }
    memory->dirty_background_bytes = greatest(memory->dirty_background_bytes, 2 * step_bytes);
    memory->dirty_limit_bytes = greatest(memory->dirty_limit_bytes, 8 * step_bytes);
    storage_set_step(&rig->broker.storage, step_bytes);
}

static void start_fillers(struct rig *rig)
{
    for (struct filler *each = rig->fillers; each < rig->fillers + rig->spec.disks.count; each++) {
        double step_s = (double)rig->broker.storage.step_bytes / each->inflow.bytes_per_s;
        each->lump_ns = span_ns(fmin(step_s, ns_to_s(rig->slice_ns)));
        sim_after(rig->broker.sim, each->lump_ns, fill, each);
    }
}

static double read_load(const struct rig *rig, const char *metric_name)
{
    return meter_read(rig->broker.meter, metric_find(metric_name), WINDOW_RUN,
                      rig->broker.sim->now_ns);
}

static void run_on(struct rig *rig, double span_s, int64_t most_events)
{
    struct sim *sim = rig->broker.sim;
    int64_t end_ns = sim->now_ns + span_ns(span_s), last_event = sim->events_fired + most_events;
    do {
        sim_at(sim, least(sim->now_ns + rig->slice_ns, end_ns), sim_stop, sim);
        sim_run(sim);
    } while (sim->now_ns < end_ns && sim->events_fired < last_event);
}

/* Until the logs are due, with cleaners that look often enough to notice; and then until it shows
 * whether a lag outlasts the cache. */
static void warm_up(struct rig *rig, int64_t most_events)
{
    const struct feeder *slowest = rig->slowest;
    /* One append opens a segment, and only the one after its end closes it. */
    double gap_s = fmax(ns_to_s(slowest->lump_ns), 1 / slowest->inflow.records_per_s);
    int64_t backoff_ns = rig->spec.cleaner_backoff_ns;
    rig->spec.cleaner_backoff_ns = least(backoff_ns, slowest->lump_ns);
    run_on(rig, 2 * slowest->cycle_s + 4 * gap_s, most_events);
    rig->spec.cleaner_backoff_ns = backoff_ns;
    double cached_s = (double)rig->broker.storage.cache_bytes / rig->bytes_per_s;
    run_on(rig, fmin(ns_to_s(rig->longest_lag_ns), cached_s), most_events);
}

static int64_t cleaning_bytes(const struct disk *disk)
{
    return disk->rewritten_bytes + disk->read_bytes;
}

/* Adds to `disks` what the cleaners asked of each. */
static void run_and_measure(struct rig *rig, struct disk_inflow *disks)
{
    struct broker *broker = &rig->broker;
    int64_t cycles = CLAMP(ENOUGH_LOG_CYCLES / (rig->log_count + 1), LEAST_CYCLES, MOST_CYCLES);
    int64_t steps = LEAST_STEPS + STEPS_PER_LOG_CYCLE * cycles * rig->log_count;
    double cycle_s = fmax(rig->slowest->cycle_s, ns_to_s(rig->spec.cleaner_backoff_ns));
    double measured_s = fmin((double)cycles * cycle_s, LONG_RUN_S);
    rig->slice_ns = span_ns(measured_s / (double)(cycles * TIMER_FIRINGS_PER_CYCLE));
    coarsen(rig, greatest(llround(rig->bytes_per_s * measured_s / (double)steps), IO_STEP_BYTES));
    storage_prefill_cache(&broker->storage, broker->storage.cache_bytes * 2, rig->bytes_per_s);
    broker_watch_disks(broker);
    start_fillers(rig);
    segments_start(broker);
    warm_up(rig, steps * MOST_EVENTS_PER_STEP / 2);

    int64_t from_ns = broker->sim->now_ns;
    const struct disk *now = broker->storage.disks,
                      *then = ARENA_COPY(&broker->sim->arena, now, rig->spec.disks.count);
    meter_restart(broker->meter, WINDOW_RUN, from_ns);
    run_on(rig, measured_s, steps * MOST_EVENTS_PER_STEP);
    for (int64_t i = 0; i < rig->spec.disks.count; i++)
        disks[i].bytes_per_s += (double)(cleaning_bytes(&now[i]) - cleaning_bytes(&then[i])) /
                                ns_to_s(broker->sim->now_ns - from_ns);
}

static double load_of_appends(const struct inflow *inflow)
{
    const struct storage *storage = &inflow->broker->storage;
    int64_t longest_ns = 0;
    for (int64_t i = 0; i < storage->spec->count; i++)
        longest_ns = greatest(longest_ns, disk_baseline_ns(&storage->disks[i],
                                                           llround(inflow->disks[i].bytes_per_s)));
    return ns_to_s(longest_ns);
}

/* Logs go in bands, slowest first. Each band's I/O is part of the next one's background, and the
 * bands' shares of the cleaners' time add up. */
struct lasting_loads log_rig_simulate(struct inflow *inflow)
{
    static const struct metric idle_cleaners = {
        .unit = "ratio", .formula = FORMULA_IDLE, .source = RESOURCE_CLEANER};
    double appends_load = load_of_appends(inflow);
    if (appends_load > HOPELESS_LOAD)
        return (struct lasting_loads){appends_load, NAN};
    struct lasting_loads loads = {0};
    double pool_load = 0;
    while (inflow->logs->len > 0) {
        struct sim *sim = sim_new(inflow->broker->sim->seed);
        struct rig rig = {0};
        copy_broker(&rig, sim, inflow);
        start_slowest(&rig, inflow);
        run_and_measure(&rig, inflow->disks);
        pool_load += 1 - meter_read(rig.broker.meter, &idle_cleaners, WINDOW_RUN, sim->now_ns);
        loads.disk = fmax(loads.disk, read_load(&rig, "disk_demand"));
        loads.cleaner =
            fmax(fmax(loads.cleaner, read_load(&rig, "cleaner_busy")), fmin(pool_load, 1));
        results_free(rig.ledger.observer->results);
        sim_free(sim);
    }
    return loads;
}
