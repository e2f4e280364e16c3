/* Limits that may be exceeded on credit. */
#include "scenarios/reader/assemble/assembly.h"

/* Returns whether it bursts. A burst that equals its baseline is none. */
static bool check_burst(struct assembly *assembly, const struct entry *entry, const char *name,
                        double *burst, const char *baseline_name, double baseline)
{
    if (*burst > 0 && (baseline == 0 || *burst < baseline))
        note_mistake(assembly->reading, entry_source(entry, name),
                     "%s is below %s, which is its baseline; raise it, or give a lower %s", name,
                     baseline_name, baseline_name);
    if (*burst == baseline)
        *burst = 0;
    assembly->has_burst |= *burst > 0;
    return *burst > 0;
}

void settle_nic_burst(struct assembly *assembly, struct entry *entry, struct host_spec *host)
{
    bool bursts = check_burst(assembly, entry, "nic_burst", &host->nic_burst_bytes_per_s, "nic",
                              host->nic_bytes_per_s);
    depend_on(assembly, entry, "nic_burst_time", bursts, "there is no nic_burst");
    host->credit_share = assembly->spec->credit_share;
}

static void settle_io_burst(struct assembly *assembly, struct entry *entry, const char *group,
                            struct io_burst *burst, double bytes_per_s, double iops)
{
#define NAMED(setting) arena_printf(assembly->arena, "%s." setting, group)
    bool bursts = check_burst(assembly, entry, NAMED("burst_throughput"), &burst->bytes_per_s,
                              NAMED("throughput"), bytes_per_s);
    bursts |= check_burst(assembly, entry, NAMED("burst_iops"), &burst->iops, NAMED("iops"), iops);
    depend_on(assembly, entry, NAMED("burst_time"), bursts,
              "there is no burst_throughput or burst_iops");
#undef NAMED
}

void settle_disk_bursts(struct assembly *assembly, struct entry *entry, struct disk_spec *disks)
{
    settle_io_burst(assembly, entry, "disks", &disks->burst, disks->bytes_per_s, disks->iops);
    settle_io_burst(assembly, entry, "storage_link", &disks->link.burst, disks->link.bytes_per_s,
                    disks->link.iops);
}

void settle_burst_credit(struct assembly *assembly)
{
    depend_on(assembly, draft_entry(assembly->draft, SECTION_SCENARIO, 0), "burst_credit",
              assembly->has_burst, "no machine or disk can burst");
}
