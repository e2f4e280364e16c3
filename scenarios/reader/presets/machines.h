/* The machines that `machine` can name. */
#pragma once

#include <stddef.h>

#include "scenarios/reader/presets/preset.h"

struct provider {
    const char *name;
    const struct source *specifications, *prices;
    bool is_aws, is_managed;
};

struct family {
    const struct provider *provider;
    double cpu_speed;
    const struct source *cpu_speed_source; /* NULL if it is assumed */
};

/* One model of local drive. */
struct drive {
    double size_gb, write_mb_per_s, write_iops;
    const struct source *rate_source;
    const char *measured_on; /* the machine that its rate is from */
};

struct baseline_and_burst {
    double baseline, burst; /* 0 if unknown; the second also if it does not burst */
};

struct machine {
    const char *name;
    const struct family *family;
    double cores, memory_gib;
    struct baseline_and_burst nic_gbit_per_s, link_mb_per_s, link_iops;
    double price_per_hour; /* 0 if unknown */
    double drive_count;
    const struct drive *drive;
};

extern const struct machine machines[];
extern const size_t machine_count;

/* In any letter case. NULL if there is none. */
const struct machine *machine_find(const char *name);
const char *nearest_machine(const char *typed);

/* Each adds a part of what the machine brings: to any entry, to brokers alone, to brokers that
 * keep their logs on its local drives or on volumes, and to the network. */
void machine_add_host(struct preset *preset, const struct machine *machine);
void machine_add_broker(struct preset *preset, const struct machine *machine);
void machine_add_drives(struct preset *preset, const struct machine *machine);
void machine_add_storage_link(struct preset *preset, const struct machine *machine);
void machine_add_network(struct preset *preset, const struct machine *machine);

/* The `disks.type` of a machine's own drives. */
#define LOCAL_DRIVES "local"
