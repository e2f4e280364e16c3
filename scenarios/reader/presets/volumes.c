#include "scenarios/reader/presets/volumes.h"

#include <glib.h>
#include <math.h>

#include "scenarios/reader/presets/machines.h"
#include "scenarios/reader/text/names.h"
#include "sim/units.h"

#define SSD_WRITE_MS 2
#define SSD_READ_MS 1.05
#define USUAL_SIZE_GIB 1024.0

static double size_gib(struct volume_order order)
{
    return order.capacity_bytes > 0 ? order.capacity_bytes / (double)GIB : USUAL_SIZE_GIB;
}

/* For a limit that follows from the volume's size. */
static struct preset_value *add_sized(struct preset *preset, struct volume_order order,
                                      const char *setting, double number, const char *unit)
{
    struct preset_value *value =
        preset_add(preset, setting, round(number * 100) / 100, unit, &ec2_guide);
    if (order.capacity_bytes == 0)
        value->assumption = "for 1 TiB, unless disks.capacity is given";
    return value;
}

static void add_ssd_latencies(struct preset *preset)
{
    preset_add(preset, "disks.latency", SSD_WRITE_MS, "ms", &netflix_planning);
    preset_add(preset, "disks.read_latency", SSD_READ_MS, "ms", &netflix_planning)->yields_to =
        "disks.latency";
}

static double provisioned_mib_per_s(struct volume_order order, double included_mib_per_s)
{
    return fmax(order.bytes_per_s / (double)MIB, included_mib_per_s);
}

static void add_gp3(struct preset *preset, struct volume_order order)
{
    const double included_mib_per_s = 125, included_iops = 3000, least_iops_per_mib = 4;
    const double price_per_mib_per_s = 0.04, price_per_iops = 0.005;
    double mib_per_s = provisioned_mib_per_s(order, included_mib_per_s);
    double least_iops = fmax(included_iops, ceil(mib_per_s * least_iops_per_mib));
    preset_add(preset, "disks.throughput", included_mib_per_s, "MiB/s", &ec2_guide);
    preset_add(preset, "disks.iops", least_iops, "", &ec2_guide);
    add_ssd_latencies(preset);
    preset_add(preset, "disks.price_per_gib_month", 0.08, "", &ebs_prices);
    double extra = (mib_per_s - included_mib_per_s) * price_per_mib_per_s +
                   (fmax(order.iops, least_iops) - included_iops) * price_per_iops;
    if (extra > 0)
        preset_add(preset, "disks.price_per_month", round(extra * 100) / 100, "", &ebs_prices);
}

static void add_gp2(struct preset *preset, struct volume_order order)
{
    const double burst_iops = 3000, credit_operations = 5.4e6;
    double iops = floor(CLAMP(3 * size_gib(order), 100, 16000));
    add_sized(preset, order, "disks.throughput", size_gib(order) <= 170 ? 128 : 250, "MiB/s");
    add_sized(preset, order, "disks.iops", iops, "");
    if (iops < burst_iops) {
        add_sized(preset, order, "disks.burst_iops", burst_iops, "")->yields_to = "disks.iops";
        add_sized(preset, order, "disks.burst_time", credit_operations / (burst_iops - iops), "s");
    }
    add_ssd_latencies(preset);
    preset_add(preset, "disks.price_per_gib_month", 0.1, "", &ebs_prices);
}

/* Its limits count every operation as a whole MiB, so its IOPS are its MiB/s. */
static void add_st1(struct preset *preset, struct volume_order order)
{
    const double most_mib_per_s = 500, smallest_gib = 125;
    double tib = fmax(size_gib(order), smallest_gib) / 1024, credit_mib = tib * 1024 * 1024;
    double baseline = fmin(40 * tib, most_mib_per_s), burst = fmin(250 * tib, most_mib_per_s);
    add_sized(preset, order, "disks.throughput", baseline, "MiB/s");
    add_sized(preset, order, "disks.iops", baseline, "")->yields_to = "disks.throughput";
    if (burst - baseline >= 1) {
        add_sized(preset, order, "disks.burst_throughput", burst, "MiB/s")->yields_to =
            "disks.throughput";
        if (order.bytes_per_s == 0)
            add_sized(preset, order, "disks.burst_iops", burst, "")->yields_to = "disks.iops";
        add_sized(preset, order, "disks.burst_time", credit_mib / (burst - baseline), "s");
    }
    preset_add(preset, "disks.operation_size", 1, "MiB", &ec2_guide);
    preset_add(preset, "disks.latency", 10, "ms", NULL)->assumption =
        "no source gives it; this is a spinning disk's seek";
    preset_add(preset, "disks.price_per_gib_month", 0.045, "", &ebs_prices);
}

static void add_msk(struct preset *preset, struct volume_order order)
{
    const double included_mib_per_s = 250, price_per_mib_per_s = 0.08;
    preset_add(preset, "disks.throughput", included_mib_per_s, "MiB/s", &msk_guide);
    int first_latency = preset->count;
    add_ssd_latencies(preset);
    for (int i = first_latency; i < preset->count; i++)
        preset->values[i].assumption = "as on gp2 and gp3";
    preset_add(preset, "disks.price_per_gib_month", 0.1, "", &msk_sizing);
    double mib_per_s = provisioned_mib_per_s(order, included_mib_per_s);
    if (mib_per_s > included_mib_per_s)
        preset_add(preset, "disks.price_per_month",
                   round(mib_per_s * price_per_mib_per_s * 100) / 100, "", &msk_sizing);
}

const struct volume volumes[] = {
    {"gp3", "SSD: 125 MiB/s and 3,000 IOPS, or more at a price", 1000, 16000, add_gp3},
    {"gp2", "SSD: up to 250 MiB/s, and 3 IOPS for each GiB with bursts to 3,000", 0, 0, add_gp2},
    {"st1", "Hard disk: 40 MiB/s for each TiB, with bursts to 250", 0, 0, add_st1},
    {"msk", "MSK's storage: 250 MiB/s, or more at a price", 1000, 0, add_msk},
};
const size_t volume_count = G_N_ELEMENTS(volumes);

const struct volume *volume_find(const char *name)
{
    for (size_t i = 0; i < volume_count; i++)
        if (names_match(volumes[i].name, name))
            return &volumes[i];
    return NULL;
}

const char *nearest_disk_type(const char *typed)
{
    struct nearest nearest = {.typed = typed};
    for (size_t i = 0; i < volume_count; i++)
        nearest_offer(&nearest, volumes[i].name);
    nearest_offer(&nearest, LOCAL_DRIVES);
    return nearest.name;
}
