#include "models/hardware/storage.h"

/* A sync must wait for the writes that the device has queued: Linux's 128 requests of 256 KiB. */
#define DEVICE_QUEUE_BYTES (32 * MIB)
/* Linux reads eight pages of swap at a time. */
#define SWAP_CLUSTER_BYTES (32 * KIB)
/* However far past the limit, writers crawl on: Linux pauses them for a bounded time. */
#define SLOWEST_PACE 0.01

static int64_t slowed_ns(const struct storage *storage, int64_t ns)
{
    return ns_from_double((double)ns * storage->slowdown);
}

static struct io_work work_of(const struct disk *disk, int64_t bytes, double operations)
{
    double slowdown = disk->storage->slowdown;
    return (struct io_work){(double)bytes * slowdown, operations * slowdown};
}

static double operations_in(const struct disk *disk, int64_t bytes)
{
    return (double)bytes / (double)disk->storage->spec->operation_bytes;
}

static int64_t service_ns(const struct disk *disk, struct io_work work)
{
    const struct io_queue *link = disk->storage->link;
    return greatest(io_queue_time_ns(&disk->queue, work), link ? io_queue_time_ns(link, work) : 0);
}

static int64_t transfer_ns(const struct disk *disk, int64_t bytes)
{
    return service_ns(disk, work_of(disk, bytes, operations_in(disk, bytes)));
}

static void add_demand(struct disk *disk, struct io_work work)
{
    io_queue_add_demand(&disk->queue, work);
    if (disk->storage->link)
        io_queue_add_demand(disk->storage->link, work);
}

static int64_t next_free_ns(const struct disk *disk)
{
    return greatest(disk->queue.free_ns, disk->storage->sim->now_ns);
}

/* The link is booked at once, so that one disk's long queue does not hold up the others. */
static void occupy(struct disk *disk, struct io_work work)
{
    const struct storage *storage = disk->storage;
    int64_t start_ns = next_free_ns(disk);
    int64_t done_ns = io_queue_book(&disk->queue, start_ns, work);
    if (storage->link)
        done_ns = greatest(done_ns, io_queue_book(storage->link, storage->sim->now_ns, work));
    disk->queue.free_ns = done_ns;
    usage_add(&disk->usage, done_ns - start_ns);
}

static void queue_write(struct disk *disk, int64_t bytes, double files)
{
    disk->dirty_files = fmax(disk->dirty_files - files, 0);
    occupy(disk, work_of(disk, bytes, operations_in(disk, bytes) + files));
}

/* A latency overlaps other transfers, so it delays the caller without occupying the disk. */
static int64_t block_until_done(struct disk *disk, int64_t latency_ns, int64_t extra_ns)
{
    struct storage *storage = disk->storage;
    int64_t wait_ns =
        next_free_ns(disk) - storage->sim->now_ns + slowed_ns(storage, latency_ns) + extra_ns;
    usage_add(&storage->blocked_threads, wait_ns);
    return wait_ns;
}

static int64_t unwritten_bytes(const struct disk *disk)
{
    return disk->appended_bytes - disk->written_bytes - disk->writing_bytes;
}

static int64_t due_bytes(const struct disk *disk)
{
    const struct storage *storage = disk->storage;
    return least(unwritten_bytes(disk),
                 greatest(storage->dirty_bytes - storage->memory->dirty_background_bytes,
                          disk->overdue_until_bytes - disk->written_bytes));
}

static void note_written(struct disk *disk, int64_t bytes)
{
    disk->written_bytes += bytes;
    disk->storage->dirty_bytes -= bytes;
}

static void finish_write_back(void *owner);

G_GNUC_NO_INLINE static void write_back_a_part(struct disk *disk)
{
    int64_t dirty_bytes = unwritten_bytes(disk);
    bool is_over_threshold =
        disk->storage->dirty_bytes > disk->storage->memory->dirty_background_bytes;
    disk->writing_bytes =
        least(is_over_threshold ? dirty_bytes : due_bytes(disk), disk->storage->step_bytes);
    queue_write(disk, disk->writing_bytes,
                disk->dirty_files * (double)disk->writing_bytes / (double)dirty_bytes);
    sim_at(disk->storage->sim, disk->queue.free_ns, finish_write_back, disk);
}

static inline void start_write_back(struct disk *disk)
{
    if (!disk->writing_bytes && due_bytes(disk) > 0)
        write_back_a_part(disk);
}

static void finish_write_back(void *owner)
{
    struct disk *disk = owner;
    note_written(disk, disk->writing_bytes);
    disk->writing_bytes = 0;
    start_write_back(disk);
}

/* A file that has been dirty for too long is written back whole, its young pages too. */
static void expire_dirty_pages(void *owner)
{
    struct storage *storage = owner;
    for (int64_t i = 0; i < storage->spec->count; i++) {
        struct disk *disk = &storage->disks[i];
        if (storage->sim->now_ns - disk->dirty_since_ns < storage->memory->dirty_expire_ns)
            continue;
        disk->overdue_until_bytes = disk->appended_bytes;
        disk->dirty_since_ns = SIM_NEVER;
        start_write_back(disk);
    }
    timer_set_after(&storage->expiry, storage->memory->dirty_writeback_ns);
}

static void stall(void *owner);

static void plan_stall(struct disk *disk)
{
    const struct storage *storage = disk->storage;
    double gap_ns = (double)storage->spec->stall_every_ns * stream_exponential(&disk->stalls);
    sim_after(storage->sim, ns_from_double(gap_ns), stall, disk);
}

static void stall(void *owner)
{
    struct disk *disk = owner;
    int64_t stall_ns = disk->storage->spec->stall_ns;
    disk->queue.free_ns = least(next_free_ns(disk) + stall_ns, SIM_NEVER);
    usage_add(&disk->usage, stall_ns);
    usage_add(&disk->queue.byte_demand, stall_ns);
    plan_stall(disk);
}

static struct io_queue *link_new(struct sim *sim, const struct broker_spec *broker)
{
    const struct storage_link_spec *spec = &broker->disks.link;
    if (spec->bytes_per_s == 0 && spec->iops == 0)
        return NULL;
    struct io_queue *link = SIM_NEW(sim, struct io_queue, 1);
    *link = io_queue_new(spec->bytes_per_s, spec->iops, &spec->burst, broker->host.credit_share);
    return link;
}

/* They are older than anything that the run appends, and so are written first. */
static void inherit_dirty_pages(struct disk *disk)
{
    struct storage *storage = disk->storage;
    const struct virtual_memory_spec *memory = storage->memory;
    disk->appended_bytes = disk->inherited_bytes =
        least(memory->dirty_at_start_bytes, memory->dirty_background_bytes) / storage->spec->count;
    storage->dirty_bytes += disk->inherited_bytes;
    if (disk->inherited_bytes)
        disk->dirty_since_ns = -memory->dirty_expire_ns / 2;
}

void storage_set_step(struct storage *storage, int64_t bytes)
{
    const struct virtual_memory_spec *memory = storage->memory;
    storage->step_bytes = bytes;
    storage->free_run_bytes = (memory->dirty_background_bytes + memory->dirty_limit_bytes) / 2;
}

void storage_init(struct storage *storage, struct sim *sim, const struct broker_spec *spec,
                  const char *broker_name)
{
    *storage = (struct storage){
        .sim = sim,
        .spec = &spec->disks,
        .memory = &spec->virtual_memory,
        .slowdown = 1,
        .disks = SIM_NEW(sim, struct disk, spec->disks.count),
        .link = link_new(sim, spec),
        .cache_bytes = greatest(spec->host.memory_bytes - spec->heap_bytes, CACHE_MARKS),
        .evicted_before_ns = -SIM_NEVER,
    };
    storage_set_step(storage, IO_STEP_BYTES);
    for (int i = 0; i < CACHE_MARKS; i++)
        storage->marks_ns[i] = -SIM_NEVER;
    uint64_t key = stream_key(sim->seed, broker_name, "disk stalls");
    for (int64_t i = 0; i < spec->disks.count; i++) {
        storage->disks[i] = (struct disk){
            .storage = storage,
            .queue = io_queue_new(spec->disks.bytes_per_s, spec->disks.iops, &spec->disks.burst,
                                  spec->host.credit_share),
            .dirty_since_ns = SIM_NEVER,
            .stalls = stream_at(key, (uint64_t)i),
        };
        inherit_dirty_pages(&storage->disks[i]);
        if (spec->disks.stall_ns)
            plan_stall(&storage->disks[i]);
    }
    timer_init(&storage->expiry, sim, expire_dirty_pages, storage);
    timer_set_after(&storage->expiry, storage->memory->dirty_writeback_ns);
}

struct file storage_new_file(struct storage *storage)
{
    struct disk *emptiest = storage->disks;
    for (int64_t i = 1; i < storage->spec->count; i++)
        if (!storage->disks[i].has_failed &&
            (emptiest->has_failed || storage->disks[i].file_count < emptiest->file_count))
            emptiest = &storage->disks[i];
    emptiest->file_count++;
    return (struct file){.disk = emptiest, .dirtied_at_bytes = -1};
}

static void add_mark(struct storage *storage, int64_t time_ns)
{
    int64_t *mark_ns = &storage->marks_ns[storage->mark_count++ % CACHE_MARKS];
    storage->evicted_before_ns = *mark_ns;
    *mark_ns = time_ns;
}

void storage_prefill_cache(struct storage *storage, int64_t bytes, double bytes_per_s)
{
    int64_t bytes_per_mark = storage->cache_bytes / CACHE_MARKS;
    for (int64_t newer = least(bytes / bytes_per_mark - 1, CACHE_MARKS); newer >= 0; newer--)
        add_mark(storage, -ns_from_double((double)(newer * bytes_per_mark) / bytes_per_s *
                                          (double)NS_PER_S));
}

static void fill_cache(struct storage *storage, int64_t bytes)
{
    int64_t bytes_per_mark = storage->cache_bytes / CACHE_MARKS;
    storage->bytes_since_mark += least(bytes, 2 * storage->cache_bytes); /* more changes nothing */
    for (; storage->bytes_since_mark >= bytes_per_mark;
         storage->bytes_since_mark -= bytes_per_mark) {
        add_mark(storage, storage->sim->now_ns);
        if (storage->mark_count > CACHE_MARKS)
            storage->evicted_bytes += bytes_per_mark;
    }
}

/* Linux's balance_dirty_pages(): past halfway to the limit, writers are held to a multiple of the
 * disk's rate that falls along a cubic from 2, through 1, to 0 at the limit. */
G_GNUC_NO_INLINE static int64_t throttle_ns(struct disk *disk, struct io_work work,
                                            int64_t *next_write_ns)
{
    struct storage *storage = disk->storage;
    int64_t limit_bytes = storage->memory->dirty_limit_bytes,
            free_run_bytes = storage->free_run_bytes;
    double half_band_bytes = (double)(limit_bytes - free_run_bytes) / 2;
    double distance = 1 - (double)(storage->dirty_bytes - free_run_bytes) / half_band_bytes;
    double pace = fmax(1 + distance * distance * distance, SLOWEST_PACE);
    int64_t now_ns = storage->sim->now_ns;
    int64_t turn_ns = greatest(*next_write_ns, now_ns);
    int64_t paced_ns = turn_ns + ns_from_double((double)service_ns(disk, work) / pace);
    /* Linux looks again after each short pause, so the slow pace ends when the excess is gone. */
    int64_t excess_bytes = greatest((int64_t)(-distance * half_band_bytes), 0);
    int64_t drained_ns = greatest(turn_ns, now_ns + transfer_ns(disk, excess_bytes));
    *next_write_ns = least(least(paced_ns, drained_ns + service_ns(disk, work)), SIM_NEVER);
    usage_add(&storage->blocked_threads, turn_ns - now_ns);
    return turn_ns - now_ns;
}

static bool is_clean(const struct file *file)
{
    return file->dirtied_at_bytes < file->disk->written_bytes;
}

static inline int64_t append(struct file *file, int64_t bytes, int64_t *next_write_ns)
{
    struct disk *disk = file->disk;
    struct storage *storage = disk->storage;
    double operations = operations_in(disk, bytes);
    if (is_clean(file)) {
        *file = (struct file){disk, disk->appended_bytes, 0};
        disk->dirty_files++;
        disk->dirtied_files++;
        operations++;
    }
    file->unsynced_bytes += bytes;
    disk->appended_bytes += bytes;
    disk->stored_bytes += bytes;
    disk->dirty_since_ns = least(disk->dirty_since_ns, storage->sim->now_ns);
    storage->dirty_bytes += bytes;
    fill_cache(storage, bytes);
    start_write_back(disk);
    struct io_work work = work_of(disk, bytes, operations);
    add_demand(disk, work);
    return storage->dirty_bytes > storage->free_run_bytes ? throttle_ns(disk, work, next_write_ns)
                                                          : 0;
}

int64_t file_append(struct file *file, int64_t bytes)
{
    return append(file, bytes, &file->disk->next_write_ns);
}

int64_t file_append_copy(struct file *file, int64_t bytes)
{
    file->disk->rewritten_bytes += bytes;
    return append(file, bytes, &file->disk->next_copy_ns);
}

void disk_dirty_files(struct disk *disk, double count)
{
    disk->dirty_files += count;
    add_demand(disk, work_of(disk, 0, count));
}

int64_t file_unwritten_bytes(const struct file *file)
{
    return is_clean(file) ? 0 : least(file->unsynced_bytes, unwritten_bytes(file->disk));
}

static int64_t take_unsynced_bytes(struct file *file)
{
    int64_t bytes = file_unwritten_bytes(file);
    file->dirtied_at_bytes = -1;
    return bytes;
}

void storage_lose_power(struct storage *storage)
{
    for (struct disk *disk = storage->disks; disk < storage->disks + storage->spec->count; disk++) {
        note_written(disk, unwritten_bytes(disk));
        disk->dirty_files = 0;
    }
    for (int i = 0; i <= CACHE_MARKS; i++)
        add_mark(storage, storage->sim->now_ns);
    storage->mark_count = 0;
}

int64_t storage_sync(struct storage *storage)
{
    int64_t longest_ns = 0;
    for (struct disk *disk = storage->disks; disk < storage->disks + storage->spec->count; disk++) {
        queue_write(disk, unwritten_bytes(disk), disk->dirty_files);
        note_written(disk, unwritten_bytes(disk));
        longest_ns = greatest(longest_ns, block_until_done(disk, storage->spec->latency_ns, 0));
    }
    return longest_ns;
}

int64_t disk_barrier(struct disk *disk)
{
    int64_t queued_bytes = disk->writing_bytes ? least(due_bytes(disk), DEVICE_QUEUE_BYTES) : 0;
    return block_until_done(disk, disk->storage->spec->latency_ns,
                            transfer_ns(disk, greatest(queued_bytes, 0)));
}

int64_t file_sync(struct file *file)
{
    int64_t bytes = take_unsynced_bytes(file);
    if (bytes)
        queue_write(file->disk, bytes, 1);
    note_written(file->disk, bytes);
    return disk_barrier(file->disk);
}

int64_t file_sync_in_background(struct file *file)
{
    struct disk *disk = file->disk;
    int64_t from_bytes =
        greatest(disk->overdue_until_bytes, disk->written_bytes + disk->writing_bytes);
    disk->overdue_until_bytes = least(from_bytes + take_unsynced_bytes(file), disk->appended_bytes);
    start_write_back(disk);
    return transfer_ns(disk, disk->overdue_until_bytes - disk->written_bytes) +
           slowed_ns(disk->storage, disk->storage->spec->latency_ns);
}

int64_t disk_read(struct disk *disk, int64_t bytes)
{
    struct io_work work = work_of(disk, bytes, ceil(operations_in(disk, bytes)));
    add_demand(disk, work);
    occupy(disk, work);
    disk->read_bytes += bytes;
    fill_cache(disk->storage, bytes);
    return block_until_done(disk, disk->storage->spec->read_latency_ns, 0);
}

int64_t disk_read_in_steps(struct disk *disk, int64_t bytes)
{
    int64_t further_steps = (bytes - 1) / IO_STEP_BYTES;
    return disk_read(disk, bytes) +
           slowed_ns(disk->storage, further_steps * disk->storage->spec->read_latency_ns);
}

int64_t disk_baseline_ns(const struct disk *disk, int64_t bytes)
{
    struct io_work work = work_of(disk, bytes, operations_in(disk, bytes));
    const struct io_queue *link = disk->storage->link;
    return greatest(io_queue_baseline_ns(&disk->queue, work),
                    link ? io_queue_baseline_ns(link, work) : 0);
}

int64_t storage_paging_ns(const struct storage *storage, int64_t bytes, int64_t parallel)
{
    double reads = (double)bytes / (double)SWAP_CLUSTER_BYTES;
    int64_t waiting_ns = ns_from_double(reads / (double)parallel *
                                        (double)slowed_ns(storage, storage->spec->read_latency_ns));
    return greatest(waiting_ns, service_ns(storage->disks, work_of(storage->disks, bytes, reads)));
}
