/* One broker's logs, page cache, disks and cleaners, with no clients or network. Records come in
 * large lumps, so that days take milliseconds. */
#pragma once

#include "models/broker/log_feeder.h"

struct disk_inflow {
    double bytes_per_s; /* to all its logs */
    double files_per_s; /* that become dirty */
};

struct inflow {
    const struct broker *broker; /* which is copied */
    GArray *logs;                /* struct log_inflow: the compacted ones */
    double compacted_bytes_per_s;
    struct disk_inflow *disks;
};

/* Of the busiest disk or storage link against its baseline, and of the busiest cleaner. The latter
 * is NAN if appends alone are far too much. */
struct lasting_loads {
    double disk, cleaner;
};

/* It uses the inflow up. */
struct lasting_loads log_rig_simulate(struct inflow *inflow);
