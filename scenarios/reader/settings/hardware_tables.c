/* What presets fill in beyond cores, memory and plain rates: bursts, shared links and prices. */
#include "scenarios/reader/settings/tables.h"

#define HOST(field) offsetof(struct host_spec, field)
#define DISKS(field) offsetof(struct disk_spec, field)

const struct word unknown_price_word[] = {{.text = "unknown", .value = PRICE_UNKNOWN}, {0}};
static const struct word none_word[] = {{.text = "none", .value = 0}, {0}};

#define RATE_OR(word, words_of_it)                                                 \
    .type = &byte_rate_type, .fallback = (word), .min = "1kB/s", .max = "100TB/s", \
    .words = (words_of_it)
#define IOPS_OR(word, words_of_it)                                             \
    .type = &number_type, .fallback = (word), .min = "1", .max = "1000000000", \
    .words = (words_of_it)
#define BURST_TIME \
    .type = &time_type, .fallback = "30m", .is_assumed = true, .min = "1ms", .max = LONGEST_RUN

static const struct setting machine_rows[] = {
    {.name = "machine",
     .type = &text_type,
     .offset = HOST(machine),
     .help = "A [preset](hardware.md), such as m5.2xlarge. Other settings win over it."},
    {.name = "nic_burst",
     RATE_OR("none", none_word),
     .offset = HOST(nic_burst_bytes_per_s),
     .help = "Network speed while there is credit. nic is then the baseline."},
    {.name = "nic_burst_time",
     BURST_TIME,
     .offset = HOST(nic_burst_ns),
     .help = "How long full credit keeps up nic_burst."},
    {.name = "nic_flow",
     RATE_OR("unlimited", unlimited_word),
     .offset = HOST(flow_bytes_per_s),
     .help = "The most that one connection carries, in each direction."},
    {.name = "mtu",
     .type = &bytes_type,
     .offset = HOST(mtu_bytes),
     .fallback = "1500",
     .min = "576",
     .max = "65536",
     .help = "The size of a packet. Larger ones leave more of nic for payload."},
    {.name = "price_per_hour",
     .type = &number_type,
     .offset = HOST(price_per_hour),
     .fallback = "unknown",
     .max = "10000",
     .words = unknown_price_word,
     .help = "Of one instance, in US dollars."},
};
const struct setting_table machine_table = SCENARIO_TABLE(machine_rows);

static const struct setting volume_rows[] = {
    {.name = "disks.type",
     .type = &text_type,
     .offset = DISKS(type),
     .help = "A [preset](hardware.md): gp3, gp2, st1, msk, or local for the machine's own drives."},
    {.name = "disks.read_latency",
     .type = &time_type,
     .offset = DISKS(read_latency_ns),
     .derived = "disks.latency",
     .max = "10s",
     .help = "Of one read."},
    {.name = "disks.operation_size",
     .type = &size_type,
     .offset = DISKS(operation_bytes),
     .fallback = "256KiB",
     .min = "4KiB",
     .max = "1GiB",
     .help = "A larger transfer counts as several operations."},
    {.name = "disks.burst_throughput",
     RATE_OR("none", none_word),
     .offset = DISKS(burst.bytes_per_s),
     .help = "Of each disk, while it has credit."},
    {.name = "disks.burst_iops",
     IOPS_OR("none", none_word),
     .offset = DISKS(burst.iops),
     .help = "Of each disk, while it has credit."},
    {.name = "disks.burst_time",
     BURST_TIME,
     .offset = DISKS(burst.lasts_ns),
     .help = "How long a disk's full credit keeps up its burst."},
    {.name = "disks.price_per_gib_month",
     .type = &number_type,
     .offset = DISKS(price_per_gib_month),
     .fallback = "unknown",
     .max = "100",
     .words = unknown_price_word,
     .help = "Of disks.capacity, in US dollars."},
    {.name = "disks.price_per_month",
     .type = &number_type,
     .offset = DISKS(price_per_month),
     .fallback = "0",
     .max = "1000000",
     .help = "Of each disk besides, as for provisioned throughput and IOPS."},
    {.name = "storage_link.throughput",
     RATE_OR("unlimited", unlimited_word),
     .offset = DISKS(link.bytes_per_s),
     .help = "Of all of a broker's disks together."},
    {.name = "storage_link.iops",
     IOPS_OR("unlimited", unlimited_word),
     .offset = DISKS(link.iops),
     .help = "Of all of a broker's disks together."},
    {.name = "storage_link.burst_throughput",
     RATE_OR("none", none_word),
     .offset = DISKS(link.burst.bytes_per_s),
     .help = "Of that link, while it has credit."},
    {.name = "storage_link.burst_iops",
     IOPS_OR("none", none_word),
     .offset = DISKS(link.burst.iops),
     .help = "Of that link, while it has credit."},
    {.name = "storage_link.burst_time",
     BURST_TIME,
     .offset = DISKS(link.burst.lasts_ns),
     .help = "How long the link's full credit keeps up its burst."},
};
const struct setting_table volume_table = SCENARIO_TABLE(volume_rows);
