/* A broker's disks behind Linux's page cache (S5, S6). Appends only dirty memory; the disks
 * catch up in the background, and writers slow down when they cannot. */
#pragma once

#include "models/spec.h"
#include "sim/timer.h"
#include "sim/usage.h"

struct disk {
    struct storage *storage;
    int64_t free_ns;       /* when it will have served its queue */
    int64_t next_write_ns; /* the pace of throttled writers */
    int64_t appended_bytes, written_bytes, read_bytes;
    int64_t dirty_since_ns;
    int64_t overdue_until_bytes; /* of `appended_bytes`: written back whatever the dirty share */
    int64_t writing_bytes;       /* 0 while no write-back is under way */
    int64_t replica_count;
    struct usage usage, demand;
};

enum { CACHE_MARKS = 256 };

struct storage {
    struct sim *sim;
    const struct disk_spec *spec;
    double slowdown;
    struct disk *disks;
    int64_t cache_bytes, dirty_bytes;
    /* The cache keeps the newest bytes. A mark is the time at which each share of it was filled. */
    int64_t bytes_since_mark, mark_count;
    int64_t marks_ns[CACHE_MARKS];
    int64_t evicted_before_ns;
    struct timer expiry;
};

void storage_init(struct storage *storage, struct sim *sim, const struct disk_spec *spec,
                  int64_t cache_bytes);
/* For a new replica: the one with the fewest, whatever their load (S1). */
struct disk *storage_pick_disk(struct storage *storage);

/* Each returns how long the calling thread is blocked. */
int64_t disk_append(struct disk *disk, int64_t bytes);
int64_t disk_read(struct disk *disk, int64_t bytes);

static inline bool storage_has_cached(const struct storage *storage, int64_t appended_ns)
{
    return appended_ns >= storage->evicted_before_ns;
}
