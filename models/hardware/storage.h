/* A broker's disks behind Linux's page cache (S5, S6). Appends only dirty memory; the disks
 * catch up in the background, and writers slow down when they cannot. */
#pragma once

#include "models/hardware/io_queue.h"
#include "sim/timer.h"

/* Write-back and cleaners ask for this much at a time, so that others get their turns. */
#define IO_STEP_BYTES MIB

struct disk {
    struct storage *storage;
    struct io_queue queue;
    /* The pace of throttled writers. Linux pauses each for its own pages, so appends do not wait
     * for compaction's turn. */
    int64_t next_write_ns, next_copy_ns;
    int64_t appended_bytes, written_bytes, read_bytes;
    int64_t rewritten_bytes; /* those of the appended that are compaction's copies */
    int64_t inherited_bytes; /* and those that were dirty at time 0 */
    int64_t stored_bytes;
    int64_t dirty_since_ns;
    int64_t overdue_until_bytes; /* of `appended_bytes`: written back whatever the dirty share */
    int64_t writing_bytes;       /* 0 while no write-back is under way */
    double dirty_files;          /* each costs an operation, however little it holds */
    int64_t dirtied_files;       /* times that one has become dirty */
    int64_t file_count;
    bool has_failed, is_replaced; /* the second until its broker next starts */
    struct stream stalls;
    struct usage usage;
};

/* One replica's log. Write-back takes files whole, in the order in which they became dirty. */
struct file {
    struct disk *disk;
    int64_t dirtied_at_bytes; /* of the disk's `appended_bytes`; negative while clean */
    int64_t unsynced_bytes;
};

enum { CACHE_MARKS = 256 };

struct storage {
    struct sim *sim;
    const struct disk_spec *spec;
    const struct virtual_memory_spec *memory;
    double slowdown;
    struct disk *disks;
    struct io_queue *link; /* NULL unless the disks share one */
    int64_t cache_bytes, dirty_bytes;
    int64_t step_bytes;
    int64_t free_run_bytes; /* the dirty bytes up to which no writer is slowed */
    /* The cache keeps the newest bytes. A mark is the time at which each share of it was filled. */
    int64_t bytes_since_mark, mark_count;
    int64_t marks_ns[CACHE_MARKS];
    int64_t evicted_before_ns, evicted_bytes;
    struct timer expiry;
    struct usage blocked_threads;
};

void storage_init(struct storage *storage, struct sim *sim, const struct broker_spec *spec,
                  const char *broker_name);
/* For a coarser simulation. It also takes up any change in the limits on dirty pages. */
void storage_set_step(struct storage *storage, int64_t bytes);
/* On the working disk with the fewest, whatever their load (S1). */
struct file storage_new_file(struct storage *storage);
/* Leaves the cache as if this much had been written, at this rate, until time 0. */
void storage_prefill_cache(struct storage *storage, int64_t bytes, double bytes_per_s);

/* What a loss of power would take from the file. */
int64_t file_unwritten_bytes(const struct file *file);
/* Empties the cache, dirty pages too. */
void storage_lose_power(struct storage *storage);
/* Writes all that is dirty, and returns how long that takes. */
int64_t storage_sync(struct storage *storage);

/* Each returns how long the calling thread is blocked. */
int64_t file_append(struct file *file, int64_t bytes);
int64_t file_append_copy(struct file *file, int64_t bytes); /* for compaction */
int64_t file_sync(struct file *file);
int64_t disk_read(struct disk *disk, int64_t bytes);
/* With the latency of each IO_STEP_BYTES. */
int64_t disk_read_in_steps(struct disk *disk, int64_t bytes);
/* A sync of some other, tiny file. */
int64_t disk_barrier(struct disk *disk);

/* Adds the operations of that many small files to write-back. */
void disk_dirty_files(struct disk *disk, double count);
/* How long so many bytes take without burst credit. */
int64_t disk_baseline_ns(const struct disk *disk, int64_t bytes);
/* Has write-back take the file next, and returns how long that will be. */
int64_t file_sync_in_background(struct file *file);
/* For random reads of small blocks, so many at a time. It does not queue with the logs' I/O. */
int64_t storage_paging_ns(const struct storage *storage, int64_t bytes, int64_t parallel);

/* Appended to logs since time 0, as leader or follower. */
static inline int64_t disk_logged_bytes(const struct disk *disk)
{
    return disk->appended_bytes - disk->rewritten_bytes - disk->inherited_bytes;
}

static inline bool storage_has_cached(const struct storage *storage, int64_t appended_ns)
{
    return appended_ns >= storage->evicted_before_ns;
}
