/* One broker's logs, page cache, disks and cleaners, with no clients or network. Records come in
 * large lumps, so that days take milliseconds. */
#pragma once

#include "models/broker/broker_parts.h"

/* A log that never stops growing is first due at this age, and none is measured for longer. */
#define LONGEST_RIG_NS (NS_PER_S * 365 * 24 * 3600)

struct log_inflow {
    const struct replica *replica;
    double records_per_s, bytes_per_s, batches_per_s;
};

struct disk_inflow {
    double bytes_per_s; /* to all its logs */
    double files_per_s; /* that become dirty */
};

struct inflow {
    const struct broker *broker; /* which is copied */
    GArray *logs;                /* struct log_inflow: the compacted ones, of which there is one */
    double compacted_bytes_per_s;
    struct disk_inflow *disks;
};

/* Of the busiest disk or storage link against its baseline, and of the busiest cleaner. */
struct lasting_loads {
    double disk, cleaner;
};

struct lasting_loads log_rig_simulate(const struct inflow *inflow);
