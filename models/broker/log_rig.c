#include "models/broker/log_rig.h"

#include <math.h>

#define YEAR_S ns_to_s(LONGEST_RIG_NS)
/* The slowest logs need not be waited for, if together they get no more of the bytes than this. */
#define NEGLIGIBLE_SHARE 0.01
/* A disk that is asked for this many times what it can do would, in a year, overflow its meter. */
#define HOPELESS_LOAD 50

enum {
    HISTORY_SEGMENTS = 16,
    /* Fewer cycles are measured if the logs would have more than this many in all. */
    ENOUGH_LOG_CYCLES = 2400,
    LEAST_CYCLES = 3,
    MOST_CYCLES = 12,
    LUMPS_PER_CYCLE = 32,
    /* What is appended, in all, makes this many steps of I/O. */
    LEAST_STEPS = 10000,
    STEPS_PER_LOG_CYCLE = 8,
    /* A few logs may have far more rounds than the rest. The simulation then ends early. */
    MOST_EVENTS_PER_STEP = 40,
    TIMER_FIRINGS_PER_CYCLE = 64,
};

/* Appends to a compacted log. */
struct feeder {
    struct broker *broker;
    struct replica replica;
    struct record_log log;
    struct log_inflow inflow;
    double cycle_s; /* about from one round to the next */
    int64_t lump_ns, lumps;
    struct log_point history_end;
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
    GPtrArray *feeders;
    struct filler *fillers;
    int64_t slice_ns, longest_lag_ns;
};

static int64_t ns_from_s(double s)
{
    return greatest(ns_from_double(s * (double)NS_PER_S), 1);
}

static const struct topic_spec *topic_fed(const struct broker *broker,
                                          const struct replica *replica)
{
    return topic_of(broker->metadata, replica->partition)->spec;
}

/* Its records are dated back by min.compaction.lag.ms, which spares the wait for that to pass. */
static struct log_contents contents_of(const struct feeder *feeder, double span_s, int64_t lumps)
{
    const struct log_inflow *inflow = &feeder->inflow;
    int64_t last_ns = feeder->broker->sim->now_ns -
                      topic_fed(feeder->broker, &feeder->replica)->compaction.min_lag_ns;
    struct log_point from = feeder->log.end, first = feeder->history_end;
    struct log_contents contents = {
        .records =
            first.offset + (int64_t)(inflow->records_per_s * span_s * (double)lumps) - from.offset,
        .bytes = first.bytes + (int64_t)(inflow->bytes_per_s * span_s) * lumps - from.bytes,
        .written = {last_ns - ns_from_s(span_s), last_ns},
    };
    const struct record_log *real = inflow->replica->log;
    double share = (double)contents.bytes / (double)real->end.bytes;
    contents.plain_bytes = contents.bytes + (int64_t)(share * (double)real->bytes_saved);
    contents.decompress_ns = share * real->decompress_ns;
    contents.batches =
        (int64_t)ceil((double)contents.records * inflow->batches_per_s / inflow->records_per_s);
    contents.batches = least(contents.batches, contents.records);
    return contents;
}

static void feed(void *owner)
{
    struct feeder *feeder = owner;
    struct record_log *log = &feeder->log;
    struct log_contents lump = contents_of(feeder, ns_to_s(feeder->lump_ns), ++feeder->lumps);
    if (lump.records > 0) {
        record_log_append_many(log, feeder->broker->sim, &lump);
        log->high_watermark = log->end;
        segments_append(feeder->broker, &feeder->replica, log->end, lump.bytes);
    }
    sim_after(feeder->broker->sim, feeder->lump_ns, feed, feeder);
}

static void preload(struct feeder *feeder)
{
    const struct topic_spec *topic = topic_fed(feeder->broker, &feeder->replica);
    const struct log_spec *spec = &topic->log;
    double clean_s = YEAR_S * (1 - topic->compaction.min_dirty_ratio);
    double retained_s = fmin(ns_to_s(spec->retention_ns),
                             (double)spec->retention_bytes / feeder->inflow.bytes_per_s);
    double span_s = fmax(fmin(clean_s, retained_s), 2 / feeder->inflow.records_per_s);
    struct log_contents history = contents_of(feeder, span_s, 1);
    record_log_init(&feeder->log, feeder->broker->sim);
    record_log_preload(&feeder->log, &history, &(struct log_contents){0});
    feeder->history_end = feeder->log.end;
    segments_preload(feeder->broker, &feeder->replica, HISTORY_SEGMENTS);
}

/* A segment is a whole number of lumps, unless a round takes very many. */
static void pace(struct feeder *feeder)
{
    const struct topic_spec *topic = topic_fed(feeder->broker, &feeder->replica);
    const struct segments *segments = &feeder->replica.segments;
    double bytes_per_s = feeder->inflow.bytes_per_s;
    double due_bytes = dirty_bytes_due(&topic->compaction, (double)segments_clean_bytes(segments));
    double due_s =
        fmin(fmin(due_bytes / bytes_per_s, YEAR_S), ns_to_s(topic->compaction.max_lag_ns));
    double segment_s =
        fmin((double)topic->log.segment_bytes / bytes_per_s, ns_to_s(topic->log.segment_ns));
    feeder->cycle_s = fmin(segment_s * (1 + floor(due_s / segment_s)), YEAR_S);
    /* A cleaner that has rested finds several short cycles' worth. */
    double lump_s = fmin((feeder->cycle_s + ns_to_s(feeder->broker->spec->cleaner_backoff_ns)) /
                             LUMPS_PER_CYCLE,
                         feeder->cycle_s / 4);
    lump_s = lump_s < segment_s ? segment_s / ceil(segment_s / lump_s) : lump_s;
    feeder->lump_ns = ns_from_s(fmax(lump_s, 1 / bytes_per_s));
}

static void add_feeder(struct rig *rig, const struct inflow *all, const struct log_inflow *inflow)
{
    struct broker *broker = &rig->broker;
    const struct topic_spec *topic = topic_fed(broker, inflow->replica);
    struct filler *filler = &rig->fillers[inflow->replica->file.disk - all->broker->storage.disks];
    filler->inflow.bytes_per_s = fmax(filler->inflow.bytes_per_s - inflow->bytes_per_s, 0);
    struct feeder *feeder = SIM_NEW(broker->sim, struct feeder, 1);
    *feeder = (struct feeder){
        .broker = broker,
        .replica = {.partition = inflow->replica->partition,
                    .file = filler->file,
                    .segments = {.spec = &topic->log, .roll_ns = SIM_NEVER},
                    .log = &feeder->log},
        .inflow = *inflow,
    };
    rig->longest_lag_ns = greatest(rig->longest_lag_ns, topic->compaction.min_lag_ns);
    broker->replicas[feeder->replica.partition] = &feeder->replica;
    cleaners_enlist(broker, &feeder->replica);
    preload(feeder);
    pace(feeder);
    /* In time, logs drift out of step. */
    double phase = (double)rig->feeders->len / (double)all->logs->len;
    sim_after(broker->sim, feeder->lump_ns + ns_from_s(phase * feeder->cycle_s), feed, feeder);
    g_ptr_array_add(rig->feeders, feeder);
}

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

static const struct feeder *slowest_that_matters(GPtrArray *feeders, double bytes_per_s)
{
    g_ptr_array_sort(feeders, slower_first);
    const struct feeder *feeder = NULL;
    double passed_bytes_per_s = 0;
    for (guint i = 0; i < feeders->len && passed_bytes_per_s <= NEGLIGIBLE_SHARE * bytes_per_s;
         i++) {
        feeder = feeders->pdata[i];
        passed_bytes_per_s += feeder->inflow.bytes_per_s;
    }
    return feeder;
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
        each->lump_ns = ns_from_s(fmin(step_s, ns_to_s(rig->slice_ns)));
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
    int64_t end_ns = sim->now_ns + ns_from_s(span_s), last_event = sim->events_fired + most_events;
    meter_restart(rig->broker.meter, WINDOW_RUN, sim->now_ns);
    do {
        sim_at(sim, least(sim->now_ns + rig->slice_ns, end_ns), sim_stop, sim);
        sim_run(sim);
    } while (sim->now_ns < end_ns && sim->events_fired < last_event &&
             read_load(rig, "disk_demand") < HOPELESS_LOAD);
}

/* Until the logs are due, with cleaners that look often enough to notice; and then until it shows
 * whether a lag outlasts the cache. */
static void warm_up(struct rig *rig, const struct feeder *slowest, double bytes_per_s,
                    int64_t most_events)
{
    /* One append opens a segment, and only the one after its end closes it. */
    double gap_s = fmax(ns_to_s(slowest->lump_ns), 1 / slowest->inflow.records_per_s);
    int64_t backoff_ns = rig->spec.cleaner_backoff_ns;
    rig->spec.cleaner_backoff_ns = least(backoff_ns, slowest->lump_ns);
    run_on(rig, 2 * slowest->cycle_s + 4 * gap_s, most_events);
    rig->spec.cleaner_backoff_ns = backoff_ns;
    double cached_s = (double)rig->broker.storage.cache_bytes / bytes_per_s;
    run_on(rig, fmin(ns_to_s(rig->longest_lag_ns), cached_s), most_events);
}

static struct lasting_loads run_and_measure(struct rig *rig, double bytes_per_s)
{
    struct broker *broker = &rig->broker;
    int64_t logs = rig->feeders->len;
    int64_t cycles = CLAMP(ENOUGH_LOG_CYCLES / (logs + 1), LEAST_CYCLES, MOST_CYCLES);
    int64_t steps = LEAST_STEPS + STEPS_PER_LOG_CYCLE * cycles * logs;
    const struct feeder *slowest = slowest_that_matters(rig->feeders, bytes_per_s);
    double measured_s = fmin(
        (double)cycles * fmax(slowest->cycle_s, ns_to_s(rig->spec.cleaner_backoff_ns)), YEAR_S);
    rig->slice_ns = ns_from_s(measured_s / (double)(cycles * TIMER_FIRINGS_PER_CYCLE));
    coarsen(rig, greatest(llround(bytes_per_s * measured_s / (double)steps), IO_STEP_BYTES));
    storage_prefill_cache(&broker->storage, broker->storage.cache_bytes * 2, bytes_per_s);
    broker_watch_disks(broker);
    start_fillers(rig);
    segments_start(broker);
    warm_up(rig, slowest, bytes_per_s, steps * MOST_EVENTS_PER_STEP / 2);
    run_on(rig, measured_s, steps * MOST_EVENTS_PER_STEP);
    return (struct lasting_loads){read_load(rig, "disk_demand"), read_load(rig, "cleaner_busy")};
}

struct lasting_loads log_rig_simulate(const struct inflow *inflow)
{
    struct sim *sim = sim_new(inflow->broker->sim->seed);
    g_autoptr(GPtrArray) feeders = g_ptr_array_new();
    struct rig rig = {.feeders = feeders};
    copy_broker(&rig, sim, inflow);
    for (guint i = 0; i < inflow->logs->len; i++)
        add_feeder(&rig, inflow, &g_array_index(inflow->logs, struct log_inflow, i));
    double bytes_per_s = 0;
    for (int64_t i = 0; i < rig.spec.disks.count; i++)
        bytes_per_s += inflow->disks[i].bytes_per_s;
    struct lasting_loads loads =
        run_and_measure(&rig, fmax(bytes_per_s, inflow->compacted_bytes_per_s));
    results_free(rig.ledger.observer->results);
    sim_free(sim);
    return loads;
}
