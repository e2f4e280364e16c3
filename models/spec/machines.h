/* Networks, machines and their disks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "models/hardware/costs.h"

/* For a socket buffer, as in Kafka: the operating system tunes it. */
#define SOCKET_BUFFER_AUTOTUNED (-1)
/* For `window_bytes`. */
#define WINDOW_FROM_SOCKET_BUFFERS 0
#define WINDOW_UNLIMITED (INT64_C(1) << 60)

/* Prices are in US dollars, or this. */
#define PRICE_UNKNOWN (-1)

struct link_spec {
    int32_t zones[2];
    int64_t rtt_ns;
    double bytes_per_s; /* in each direction; 0 for no limit */
    int64_t window_bytes;
};

struct network_spec {
    int32_t zone_count; /* at least 1 */
    const char **zone_names;
    int64_t rtt_ns, cross_zone_rtt_ns;
    int64_t window_bytes;
    double cross_zone_price_per_gib, replication_price_per_gib; /* of clients; of brokers */
    int32_t link_count;
    struct link_spec *links; /* complete: what a link left out is copied from above */
};

/* The machines of one entry. */
struct host_spec {
    const char *machine; /* its preset, as a label; may be NULL */
    int32_t zone_count;  /* at least 1; instance i sits in zones[i % zone_count] */
    int32_t *zones;
    int64_t cores;
    int64_t memory_bytes;
    double nic_bytes_per_s;       /* its baseline */
    double nic_burst_bytes_per_s; /* above that; 0 for no burst */
    int64_t nic_burst_ns;         /* for which full credit keeps up that rate */
    double flow_bytes_per_s;      /* of one connection; 0 for no limit */
    int64_t mtu_bytes;
    double credit_share; /* of each of its buckets, at time 0 */
    double price_per_hour;
    int64_t rmem_max_bytes, wmem_max_bytes;         /* net.core.rmem_max, wmem_max */
    int64_t tcp_rmem_max_bytes, tcp_wmem_max_bytes; /* last of net.ipv4.tcp_rmem, tcp_wmem */
    bool tls;                /* a client's connections use it if either end says so */
    double tls_bytes_per_s;  /* what one core can encrypt or decrypt */
    double cpu_speed;        /* of a core; 1 for the reference core of the unit costs */
    int64_t cold_start_ns;   /* until a client's new JVM is at full speed; 0 if it starts so */
    struct unit_costs costs; /* on those cores. Only a run's own copy of the spec has them. */
};

struct io_burst {
    double bytes_per_s, iops; /* each above its baseline, or 0 for no burst */
    int64_t lasts_ns;         /* on full credit, at those rates */
};

/* What all of a machine's disks share. */
struct storage_link_spec {
    double bytes_per_s, iops; /* baselines; 0 for no limit */
    struct io_burst burst;
};

struct disk_spec {
    const char *type; /* its preset, as a label; may be NULL */
    int64_t count;
    double bytes_per_s;
    double iops; /* 0 for no limit */
    struct io_burst burst;
    struct storage_link_spec link;
    int64_t operation_bytes;             /* a larger transfer counts as several operations */
    int64_t latency_ns, read_latency_ns; /* the first is of a sync */
    double price_per_gib_month, price_per_month; /* of each; the second is never unknown */
    int64_t capacity_bytes;                      /* of each; 0 if not stated */
    int64_t stall_ns;                            /* 0 for none */
    int64_t stall_every_ns; /* the mean time between a disk's stalls; above `stall_ns` */
};

/* Linux's vm.* settings. */
struct virtual_memory_spec {
    /* Of the page cache, from vm.dirty_*_ratio or _bytes; 0 <= background < limit. */
    int64_t dirty_background_bytes, dirty_limit_bytes;
    int64_t dirty_at_start_bytes;
    int64_t dirty_expire_ns;
    int64_t dirty_writeback_ns; /* above 0; SIM_NEVER if it is off */
    int64_t swappiness;         /* 0 to 200 */
    int64_t swap_bytes;         /* 0 without swap */
    double swap_touch_share;    /* of the swapped heap that each collection needs back */
};

/* For `gc_pause_ns`: the pause and the young generation follow from the broker's load. */
#define GC_PAUSE_AS_G1 (-1)

enum governor { GOVERNOR_PERFORMANCE, GOVERNOR_ONDEMAND, GOVERNOR_POWERSAVE };

/* What makes a broker's cores slower than their unit costs. */
struct runtime_spec {
    int64_t context_switch_ns;
    enum governor governor;
    double lowest_speed;          /* of a core, as a share of its highest; above 0 */
    int64_t governor_interval_ns; /* at least a millisecond */
    int64_t gc_pause_ns;          /* of a young collection; may be 0, or GC_PAUSE_AS_G1 */
    double young_share;           /* of the heap: what is allocated between collections; above 0 */
    int64_t jit_warmup_ns;        /* 0 for a warm JVM */
    double jit_slowdown;          /* at time 0; at least 1 */
};
