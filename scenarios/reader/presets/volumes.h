/* The network volumes that `disks.type` can name. All are AWS's. */
#pragma once

#include <stddef.h>

#include "scenarios/reader/presets/preset.h"

/* What a scenario states of each volume; 0 where it does not. */
struct volume_order {
    double capacity_bytes, bytes_per_s, iops;
};

struct volume {
    const char *name, *summary;
    /* The most that one can be ordered with; 0 if its size decides. */
    double most_mib_per_s, most_iops;
    void (*add)(struct preset *preset, struct volume_order order);
};

enum { LARGEST_VOLUME_TIB = 16 };

extern const struct volume volumes[];
extern const size_t volume_count;

/* In any letter case. NULL if there is none. */
const struct volume *volume_find(const char *name);
/* A volume, or the local drives. */
const char *nearest_disk_type(const char *typed);
