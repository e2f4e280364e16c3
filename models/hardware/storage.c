#include "models/hardware/storage.h"

#include <glib.h>

/* Linux's defaults for vm.dirty_background_ratio, dirty_ratio, dirty_expire_centisecs and
 * dirty_writeback_centisecs. */
#define BACKGROUND_SHARE 0.10
#define LIMIT_SHARE 0.20
#define EXPIRY_NS (30 * NS_PER_S)
#define EXPIRY_CHECK_NS (5 * NS_PER_S)

/* Write-back queues this much at a time, so that reads get their turns. */
#define WRITE_BACK_BYTES MIB
/* Block devices count a larger transfer as several operations. */
#define OPERATION_BYTES (256 * KIB)
/* However far past the limit, writers crawl on: Linux pauses them for a bounded time. */
#define SLOWEST_PACE 0.01

static int64_t service_ns(const struct storage *storage, int64_t bytes, double operations)
{
    const struct disk_spec *spec = storage->spec;
    double seconds = (double)bytes / spec->bytes_per_s;
    if (spec->iops > 0)
        seconds = fmax(seconds, operations / spec->iops);
    return ns_from_double(seconds * storage->slowdown * (double)NS_PER_S);
}

/* For bytes that will be written back along with their neighbours. */
static int64_t streaming_ns(const struct storage *storage, int64_t bytes)
{
    return service_ns(storage, bytes, (double)bytes / (double)OPERATION_BYTES);
}

/* Returns the time that the transfer occupies the disk. */
static int64_t queue_transfer(struct disk *disk, int64_t bytes)
{
    double operations = ceil((double)bytes / (double)OPERATION_BYTES);
    int64_t busy_ns = service_ns(disk->storage, bytes, operations);
    disk->free_ns = greatest(disk->free_ns, disk->storage->sim->now_ns) + busy_ns;
    usage_add(&disk->usage, busy_ns);
    return busy_ns;
}

static double dirty_share(const struct storage *storage)
{
    return (double)storage->dirty_bytes / (double)storage->cache_bytes;
}

static void finish_write_back(void *owner);

static void start_write_back(struct disk *disk)
{
    int64_t dirty_bytes = disk->appended_bytes - disk->written_bytes;
    bool due = dirty_share(disk->storage) > BACKGROUND_SHARE ||
               disk->written_bytes < disk->overdue_until_bytes;
    if (disk->writing_bytes || !dirty_bytes || !due)
        return;
    disk->writing_bytes = least(dirty_bytes, WRITE_BACK_BYTES);
    queue_transfer(disk, disk->writing_bytes);
    sim_at(disk->storage->sim, disk->free_ns, finish_write_back, disk);
}

static void finish_write_back(void *owner)
{
    struct disk *disk = owner;
    disk->written_bytes += disk->writing_bytes;
    disk->storage->dirty_bytes -= disk->writing_bytes;
    disk->writing_bytes = 0;
    start_write_back(disk);
}

/* A file that has been dirty for too long is written back whole, its young pages too. */
static void expire_dirty_pages(void *owner)
{
    struct storage *storage = owner;
    for (int64_t i = 0; i < storage->spec->count; i++) {
        struct disk *disk = &storage->disks[i];
        if (storage->sim->now_ns - disk->dirty_since_ns < EXPIRY_NS)
            continue;
        disk->overdue_until_bytes = disk->appended_bytes;
        disk->dirty_since_ns = SIM_NEVER;
        start_write_back(disk);
    }
    timer_set_after(&storage->expiry, EXPIRY_CHECK_NS);
}

void storage_init(struct storage *storage, struct sim *sim, const struct disk_spec *spec,
                  int64_t cache_bytes)
{
    *storage = (struct storage){
        .sim = sim,
        .spec = spec,
        .slowdown = 1,
        .disks = SIM_NEW(sim, struct disk, spec->count),
        .cache_bytes = greatest(cache_bytes, CACHE_MARKS),
    };
    for (int64_t i = 0; i < spec->count; i++)
        storage->disks[i] = (struct disk){.storage = storage, .dirty_since_ns = SIM_NEVER};
    timer_init(&storage->expiry, sim, expire_dirty_pages, storage);
    timer_set_after(&storage->expiry, EXPIRY_CHECK_NS);
}

struct disk *storage_pick_disk(struct storage *storage)
{
    struct disk *emptiest = storage->disks;
    for (int64_t i = 1; i < storage->spec->count; i++)
        if (storage->disks[i].replica_count < emptiest->replica_count)
            emptiest = &storage->disks[i];
    emptiest->replica_count++;
    return emptiest;
}

static void fill_cache(struct storage *storage, int64_t bytes)
{
    int64_t bytes_per_mark = storage->cache_bytes / CACHE_MARKS;
    storage->bytes_since_mark += bytes;
    for (; storage->bytes_since_mark >= bytes_per_mark;
         storage->bytes_since_mark -= bytes_per_mark) {
        int64_t *mark_ns = &storage->marks_ns[storage->mark_count++ % CACHE_MARKS];
        storage->evicted_before_ns = *mark_ns;
        *mark_ns = storage->sim->now_ns;
    }
}

/* Linux's balance_dirty_pages(): past halfway to the limit, writers are held to a multiple of the
 * disk's rate that falls along a cubic from 2, through 1, to 0 at the limit. */
static int64_t throttle_ns(struct disk *disk, int64_t service_time_ns)
{
    const double free_run = (BACKGROUND_SHARE + LIMIT_SHARE) / 2;
    const double set_point = (free_run + LIMIT_SHARE) / 2;
    double share = dirty_share(disk->storage);
    if (share <= free_run)
        return 0;
    double distance = (set_point - share) / (LIMIT_SHARE - set_point);
    double pace = fmax(1 + distance * distance * distance, SLOWEST_PACE);
    int64_t now_ns = disk->storage->sim->now_ns;
    int64_t turn_ns = greatest(disk->next_write_ns, now_ns);
    disk->next_write_ns = turn_ns + ns_from_double((double)service_time_ns / pace);
    return turn_ns - now_ns;
}

int64_t disk_append(struct disk *disk, int64_t bytes)
{
    struct storage *storage = disk->storage;
    int64_t service_time_ns = streaming_ns(storage, bytes);
    usage_add(&disk->demand, service_time_ns);
    disk->appended_bytes += bytes;
    disk->dirty_since_ns = least(disk->dirty_since_ns, storage->sim->now_ns);
    storage->dirty_bytes += bytes;
    fill_cache(storage, bytes);
    start_write_back(disk);
    return throttle_ns(disk, service_time_ns);
}

/* The latency overlaps other transfers, so it delays the reader without occupying the disk. */
int64_t disk_read(struct disk *disk, int64_t bytes)
{
    struct storage *storage = disk->storage;
    usage_add(&disk->demand, queue_transfer(disk, bytes));
    disk->read_bytes += bytes;
    fill_cache(storage, bytes);
    return disk->free_ns + (int64_t)((double)storage->spec->latency_ns * storage->slowdown) -
           storage->sim->now_ns;
}
