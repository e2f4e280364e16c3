#include <math.h>

#include "analysis/findings/backlogs.h"
#include "analysis/findings/blame.h"
#include "analysis/findings/history.h"
#include "analysis/findings/rules.h"

/* Cold reads matter once both are passed: the share of bytes, and of each core's time. */
#define CACHE_MISSES_NOTICEABLE 0.01
#define IO_WAIT_NOTICEABLE 0.005
/* Of the heap. */
#define SWAPPED_NOTICEABLE 0.01
/* Of the time. */
#define COLLECTING_NOTICEABLE 0.05
/* A slow broker takes this long over a request, and this many times as long as the rest. */
#define SLOW_REQUEST_MS 10
#define SLOW_FACTOR 5

struct subject disk_of(const struct subject *broker, int64_t place)
{
    for (size_t i = 0; i < broker->index; i++)
        place += spec_broker_at(broker->evidence->spec, (int32_t)i).entry->disks.count;
    return subject_at(broker->evidence, SCOPE_DISK, (size_t)place);
}

bool some_broker_is_down(const struct evidence *evidence)
{
    struct subject cluster = subject_at(evidence, SCOPE_CLUSTER, 0);
    /* Those still being drained serve without being members, and would hide one in the count. */
    bool is_moving = measured(&cluster, "reassigning_partitions") > 0;
    for (size_t i = 0; is_moving && i < entity_count(evidence, SCOPE_BROKER); i++) {
        struct subject broker = subject_at(evidence, SCOPE_BROKER, i);
        if (measured(&broker, "serving_brokers") == 0 && measured(&broker, "partition_count") > 0)
            return true;
    }
    return measured(&cluster, "serving_brokers") < evidence->end_traffic.placement.member_count;
}

/* 0 for a broker that is not worth a finding. */
typedef double trouble_fn(const struct subject *broker);

/* Its evidence is NULL if no broker has that trouble. */
static struct subject worst_broker(const struct evidence *evidence, trouble_fn *trouble)
{
    struct subject worst = {0};
    for (size_t i = 0; i < entity_count(evidence, SCOPE_BROKER); i++) {
        struct subject broker = subject_at(evidence, SCOPE_BROKER, i);
        if (trouble(&broker) > (worst.evidence ? trouble(&worst) : 0))
            worst = broker;
    }
    return worst;
}

static double cache_misses(const struct subject *broker)
{
    double missed = 1 - measured(broker, "page_cache_hit_ratio");
    bool matters = missed >= CACHE_MISSES_NOTICEABLE &&
                   measured(broker, "disk_read_bytes_per_s") > 0 &&
                   measured(broker, "io_wait") >= IO_WAIT_NOTICEABLE;
    return matters ? missed : 0;
}

static char *describe_harm_to_writers(const struct evidence *evidence)
{
    struct subject cluster = subject_at(evidence, SCOPE_CLUSTER, 0);
    double cold_ms = median_tick(&cluster, "produce_latency_p99_ms", "disk_read_bytes_per_s", true);
    double warm_ms =
        median_tick(&cluster, "produce_latency_p99_ms", "disk_read_bytes_per_s", false);
    if (isnan(cold_ms) || isnan(warm_ms))
        return g_strdup("Other clients of the blocked threads wait too.");
    return g_strdup_printf("Meanwhile a typical tick's produce p99 is %s, against %s.",
                           format_rough_duration(cold_ms / 1000).text,
                           format_rough_duration(warm_ms / 1000).text);
}

static void examine_cold_reads(const struct evidence *evidence)
{
    struct subject broker = worst_broker(evidence, cache_misses);
    if (!broker.evidence)
        return;
    g_autofree char *harm = describe_harm_to_writers(evidence);
    REPORT(&broker, FINDING_COLD_READS,
           "%s of what %s serves has left the page cache: it reads %s/s from disk, with %s "
           "I/O wait. %s",
           format_percent(cache_misses(&broker)).text, broker.name,
           format_rough_bytes(measured(&broker, "disk_read_bytes_per_s")).text,
           format_percent(measured(&broker, "io_wait")).text, harm);
}

/* The wait for followers is not its own. A slow broker finishes few requests, so the run's mean
 * would be that of the time before it slowed. */
static double own_request_ms(const struct subject *broker)
{
    struct span span = measured_span(broker->evidence->spec);
    return fmax(0, mean_within(broker, "produce_total_time_avg_ms", span) -
                       mean_within(broker, "produce_remote_time_avg_ms", span));
}

static void examine_laggard(const struct evidence *evidence)
{
    struct subject broker = worst_broker(evidence, own_request_ms);
    if (!broker.evidence || had_outage(evidence))
        return;
    double others_ms = 0;
    for (size_t i = 0; i < entity_count(evidence, SCOPE_BROKER); i++) {
        struct subject other = subject_at(evidence, SCOPE_BROKER, i);
        others_ms = fmax(others_ms, i == broker.index ? 0 : own_request_ms(&other));
    }
    if (others_ms == 0 || own_request_ms(&broker) < fmax(SLOW_REQUEST_MS, SLOW_FACTOR * others_ms))
        return;
    struct finding *finding =
        REPORT(&broker, FINDING_SLOW_BROKER,
               "%s takes %s over a produce request%s, and no other broker more than %s.",
               broker.name, format_rough_duration(own_request_ms(&broker) / 1000).text,
               evidence->after_faults, format_rough_duration(others_ms / 1000).text);
    if (evidence->some_backlog_grows &&
        cluster_measured(evidence, "unacked_growth_records_per_s") > 0)
        finding_explains(finding, FINDING_PRODUCER_BACKLOG);
    else if (cluster_measured(evidence, "records_failed") +
                     cluster_measured(evidence, "records_refused") >
                 0 &&
             cluster_measured(evidence, "errors_message_too_large") == 0)
        finding_explains(finding, FINDING_RECORDS_FAILED);
}

static double swapped_share(const struct subject *broker)
{
    double share = measured(broker, "swapped_bytes") / (double)broker_of(broker).entry->heap_bytes;
    return share >= SWAPPED_NOTICEABLE ? share : 0;
}

static void examine_swap(const struct evidence *evidence)
{
    struct subject broker = worst_broker(evidence, swapped_share);
    if (!broker.evidence)
        return;
    const struct broker_spec *entry = broker_of(&broker).entry;
    double pause_s = measured(&broker, "gc_pause_avg_ms") / 1000;
    g_autofree char *pauses = pause_s > 0 ? g_strdup_printf("Each collection pauses it for %s.",
                                                            format_rough_duration(pause_s).text)
                                          : g_strdup("Its next collection must wait for the disk.");
    REPORT(&broker, FINDING_SWAPPING, "%s has %s of its heap in swap, at vm.swappiness=%d. %s",
           broker.name, format_rough_bytes(measured(&broker, "swapped_bytes")).text,
           (int)entry->virtual_memory.swappiness, pauses);
}

static double collecting_share(const struct subject *broker)
{
    double share = measured(broker, "gc_pauses_per_s") * measured(broker, "gc_pause_avg_ms") / 1000;
    return share >= COLLECTING_NOTICEABLE ? MIN(share, 1) : 0;
}

static void examine_collections(const struct evidence *evidence)
{
    struct subject broker = worst_broker(evidence, collecting_share);
    if (broker.evidence)
        REPORT(&broker, FINDING_GC_PAUSES,
               "%s is frozen for %s of the time, by collections of %s each. A larger heap makes "
               "them rarer.",
               broker.name, format_percent(collecting_share(&broker)).text,
               format_rough_duration(measured(&broker, "gc_pause_avg_ms") / 1000).text);
}

void examine_brokers(const struct evidence *evidence)
{
    examine_cold_reads(evidence);
    examine_laggard(evidence);
    examine_swap(evidence);
    examine_collections(evidence);
    examine_disk_room(evidence);
}
