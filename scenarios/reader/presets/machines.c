#include "scenarios/reader/presets/machines.h"

#include "scenarios/reader/text/names.h"

/* Trials gave 7, 13 and 26 minutes on 2, 4 and 8 vCPUs. AWS says only "5 to 60, by size". */
#define NIC_BURST_MINUTES_PER_CORE 3.25
#define LINK_BURST_MINUTES 30
#define EC2_FLOW_GBIT_PER_S 5
#define EC2_RTT_MS 0.126
#define EC2_MTU_BYTES 9001
#define AWS_CROSS_ZONE_PRICE_PER_GIB 0.02
#define DRIVE_READ_MS 0.125
#define DRIVE_SYNC_MS 0.111
#define DRIVE_BURST_MB_PER_S 632
#define DRIVE_BURST_MS 50
#define WHOLE_DRIVE_GB 7500

const struct machine *machine_find(const char *name)
{
    for (size_t i = 0; i < machine_count; i++)
        if (names_match(machines[i].name, name))
            return &machines[i];
    return NULL;
}

const char *nearest_machine(const char *typed)
{
    struct nearest nearest = {.typed = typed};
    for (size_t i = 0; i < machine_count; i++)
        nearest_offer(&nearest, machines[i].name);
    return nearest.name;
}

static void add_nic(struct preset *preset, const struct machine *machine)
{
    const struct provider *provider = machine->family->provider;
    const struct source *source = provider->specifications;
    struct preset_value *nic =
        preset_add(preset, "nic", machine->nic_gbit_per_s.baseline, "Gbit/s", source);
    if (!provider->is_aws) {
        nic->assumption = "only an upper limit is published";
        return;
    }
    if (machine->nic_gbit_per_s.burst > 0) {
        preset_add(preset, "nic_burst", machine->nic_gbit_per_s.burst, "Gbit/s", source)
            ->yields_to = "nic";
        preset_add(preset, "nic_burst_time", machine->cores * NIC_BURST_MINUTES_PER_CORE, "m",
                   &ec2_burst_trial)
            ->assumption = "AWS says only 5 to 60 minutes; this is scaled from trials, by vCPUs";
    }
    preset_add(preset, "nic_flow", EC2_FLOW_GBIT_PER_S, "Gbit/s", source);
    preset_add(preset, "mtu", EC2_MTU_BYTES, "", source);
}

void machine_add_host(struct preset *preset, const struct machine *machine)
{
    const struct family *family = machine->family;
    preset_add(preset, "cores", machine->cores, "", family->provider->specifications);
    preset_add(preset, "cpu_speed", family->cpu_speed, "", family->cpu_speed_source)->assumption =
        family->cpu_speed_source ? NULL : "Kafka was not measured on this processor";
    add_nic(preset, machine);
    if (machine->price_per_hour > 0)
        preset_add(preset, "price_per_hour", machine->price_per_hour, "", family->provider->prices);
}

void machine_add_broker(struct preset *preset, const struct machine *machine)
{
    const struct provider *provider = machine->family->provider;
    preset_add(preset, "memory", machine->memory_gib, "GiB", provider->specifications);
    if (provider->is_managed)
        preset_add_text(preset, "disks.type", "msk", &msk_guide);
    else if (machine->drive)
        preset_add_text(preset, "disks.type", LOCAL_DRIVES, provider->specifications);
}

/* A smaller drive is a share of a whole one. Only its average rate is held down. */
static void add_drive_burst(struct preset *preset, const struct drive *drive)
{
    if (drive->size_gb >= WHOLE_DRIVE_GB)
        return;
    preset_add(preset, "disks.burst_throughput", DRIVE_BURST_MB_PER_S, "MB/s", &published_fit)
        ->yields_to = "disks.throughput";
    preset_add(preset, "disks.burst_time", DRIVE_BURST_MS, "ms", NULL)->assumption =
        "measurements show only that it covers a sync of some megabytes";
}

void machine_add_drives(struct preset *preset, const struct machine *machine)
{
    const struct provider *provider = machine->family->provider;
    const struct drive *drive = machine->drive;
    preset_add(preset, "disks.count", machine->drive_count, "", provider->specifications);
    preset_add(preset, "disks.capacity", drive->size_gb, "GB", provider->specifications);
    struct preset_value *rate =
        preset_add(preset, "disks.throughput", drive->write_mb_per_s, "MB/s", drive->rate_source);
    if (!names_match(drive->measured_on, machine->name))
        rate->assumption = arena_printf(preset->arena, "scaled by size from the drives of an %s",
                                        drive->measured_on);
    add_drive_burst(preset, drive);
    preset_add(preset, "disks.iops", drive->write_iops, "", provider->specifications);
    preset_add(preset, "disks.latency", DRIVE_SYNC_MS, "ms", &published_fit);
    preset_add(preset, "disks.read_latency", DRIVE_READ_MS, "ms", &netflix_planning)->yields_to =
        "disks.latency";
    preset_add(preset, "disks.price_per_gib_month", 0, "", provider->prices);
}

void machine_add_storage_link(struct preset *preset, const struct machine *machine)
{
    const struct provider *provider = machine->family->provider;
    const struct source *source = provider->specifications;
    if (machine->link_mb_per_s.baseline == 0)
        return;
    preset_add(preset, "storage_link.throughput", machine->link_mb_per_s.baseline, "MB/s",
               provider->is_managed ? &msk_sizing : source);
    int first_of_instance = preset->count;
    preset_add(preset, "storage_link.iops", machine->link_iops.baseline, "", source);
    if (machine->link_mb_per_s.burst > 0) {
        preset_add(preset, "storage_link.burst_throughput", machine->link_mb_per_s.burst, "MB/s",
                   source)
            ->yields_to = "storage_link.throughput";
        preset_add(preset, "storage_link.burst_iops", machine->link_iops.burst, "", source)
            ->yields_to = "storage_link.iops";
        preset_add(preset, "storage_link.burst_time", LINK_BURST_MINUTES, "m", source);
    }
    for (int i = first_of_instance; provider->is_managed && i < preset->count; i++)
        preset->values[i].assumption = "as on the EC2 instance of the same name";
}

void machine_add_network(struct preset *preset, const struct machine *machine)
{
    const struct provider *provider = machine->family->provider;
    if (provider->is_aws) {
        preset_add(preset, "network.rtt", EC2_RTT_MS, "ms", &published_fit);
        preset_add(preset, "network.cross_zone_price_per_gib", AWS_CROSS_ZONE_PRICE_PER_GIB, "",
                   &msk_sizing);
    }
    if (provider->is_managed)
        preset_add(preset, "network.replication_price_per_gib", 0, "", &msk_sizing);
}
