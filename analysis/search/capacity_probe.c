/* The scenario of one probe: steady traffic on a cluster that has long been carrying it. */
#include <math.h>

#include "analysis/format.h"
#include "analysis/search/capacity.h"
#include "scenarios/reader/text/names.h"

/* By then a group has joined, so that it starts with no backlog to work off. */
#define TRAFFIC_START_NS (8 * NS_PER_S)
#define LEAST_WARMUP_NS (2 * TRAFFIC_START_NS)
#define LONGEST_WARMUP_NS (30 * NS_PER_S)
/* A probe measures for long enough that chance moves its rate by half a percent. */
#define ENOUGH_RECORDS 40000
enum { LEAST_MEASURED_S = 30, MOST_MEASURED_S = 900, TICKS = 50 };
/* Where a producer at "max" starts from. */
#define UNSTATED_RECORDS_PER_S 10000
/* Below the reader's limit on what a scenario may offer. */
#define MOST_RECORDS_PER_S 2e7

static bool has_own_rate(const struct spec *spec, const struct producer_spec *producer)
{
    return !producer->is_relay && producer->start_ns < spec->duration_ns;
}

static bool is_scaled(const struct capacity *capacity, const struct producer_spec *producer)
{
    return !capacity->producers ||
           g_strv_contains((const char *const *)capacity->producers, producer->name);
}

/* Bursts stay as they are, so it is their mean. */
static double steady_records_per_s(const struct producer_spec *producer)
{
    struct producer_spec without_bursts = *producer;
    without_bursts.bursts = (struct bursts){0};
    return isinf(producer->records_per_s) ? UNSTATED_RECORDS_PER_S
                                          : peak_records_per_s(&without_bursts);
}

bool capacity_choose_producers(struct capacity *capacity, GError **error)
{
    const struct spec *spec = &capacity->campaign->base->spec;
    for (char **name = capacity->producers; name && *name; name++) {
        struct nearest nearest = {.typed = *name};
        for (int32_t i = 0; i < spec->producer_count; i++)
            if (has_own_rate(spec, &spec->producers[i]))
                nearest_offer(&nearest, spec->producers[i].name);
        if (nearest.name && !g_str_equal(nearest.name, *name))
            return REFUSE(error, "--producer: none with a rate is called \"%s\"; did you mean %s?",
                          *name, nearest.name);
    }
    capacity->is_relative = true;
    for (const struct producer_spec *each = spec->producers;
         each < spec->producers + spec->producer_count; each++) {
        if (has_own_rate(spec, each) && is_scaled(capacity, each)) {
            capacity->records_per_s += steady_records_per_s(each);
            capacity->is_relative &= !isinf(each->records_per_s);
        }
    }
    return capacity->records_per_s > 0 ||
           REFUSE(error, "%s: no producer sends anything to scale; give one a rate",
                  capacity->campaign->path);
}

static void add_rates(const struct capacity *capacity, double factor, int64_t start_ns,
                      GPtrArray *varied, GPtrArray *fixed)
{
    const struct spec *spec = &capacity->campaign->base->spec;
    for (const struct producer_spec *each = spec->producers;
         each < spec->producers + spec->producer_count; each++) {
        bool scales = is_scaled(capacity, each);
        if (!has_own_rate(spec, each) || steady_records_per_s(each) == 0)
            continue;
        if (scales || !isinf(each->records_per_s))
            g_ptr_array_add(scales ? varied : fixed,
                            g_strdup_printf("producers.%s.rate=%.12g", each->name,
                                            scales ? to_digits(factor * steady_records_per_s(each),
                                                               PLAIN_DIGITS + 1)
                                                   : steady_records_per_s(each)));
        g_ptr_array_add(fixed, g_strdup_printf("producers.%s.start=%" G_GINT64_FORMAT "ns",
                                               each->name, start_ns));
        g_ptr_array_add(fixed, g_strdup_printf("producers.%s.stop=never", each->name));
    }
}

/* Returns the warm-up. Times that the user has set, or that a window counts on, are kept. */
static int64_t add_times(const struct scenario *base, double records_per_s, GPtrArray *fixed)
{
    const struct setting_in_effect *duration = scenario_setting(base, "scenario", NULL, "duration");
    bool are_kept = duration && g_str_equal(duration->source, "--set");
    for (int32_t i = 0; i < base->spec.excerpt_count; i++)
        are_kept |= base->spec.excerpts[i].from_ns != AS_SUMMARY;
    if (are_kept)
        return base->spec.warmup_ns;
    int64_t warmup_ns = CLAMP(base->spec.warmup_ns, LEAST_WARMUP_NS, LONGEST_WARMUP_NS);
    int64_t measured_s =
        (int64_t)CLAMP(ENOUGH_RECORDS / records_per_s, LEAST_MEASURED_S, MOST_MEASURED_S);
    g_ptr_array_add(fixed, g_strdup_printf("warmup=%" G_GINT64_FORMAT "ns", warmup_ns));
    g_ptr_array_add(fixed, g_strdup_printf("duration=%" G_GINT64_FORMAT "ns",
                                           warmup_ns + measured_s * NS_PER_S));
    g_ptr_array_add(fixed, g_strdup_printf("tick=%" G_GINT64_FORMAT "s", 1 + measured_s / TICKS));
    return warmup_ns;
}

static void keep_groups_running(const struct scenario *base, GPtrArray *fixed)
{
    for (int32_t i = 0; i < base->spec.group_count; i++) {
        g_ptr_array_add(fixed, g_strdup_printf("consumers.%s.start=0s", base->spec.groups[i].name));
        g_ptr_array_add(fixed,
                        g_strdup_printf("consumers.%s.stop=never", base->spec.groups[i].name));
    }
}

/* `varied` gets the rates that are scaled. */
static struct scenario *read_probe(const struct capacity *capacity, const struct limit *limit,
                                   double factor, GPtrArray *varied, GError **error)
{
    const struct scenario *base = capacity->campaign->base;
    g_autoptr(GPtrArray) fixed = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    int64_t warmup_ns = add_times(base, factor * capacity->records_per_s, fixed);
    add_rates(capacity, factor, least(warmup_ns / 2, TRAFFIC_START_NS), varied, fixed);
    keep_groups_running(base, fixed);
    g_ptr_array_add(fixed, g_strdup("events=()"));
    g_ptr_array_add(fixed, g_strdup("topics.backlog=0"));
    /* Without any, the user would be told that this has no effect. */
    if (capacity->has_burst_credit)
        g_ptr_array_add(fixed, g_strdup("burst_credit=0"));
    double dirty_bytes = capacity->dirty_bytes + capacity->dirty_bytes_per_factor * factor;
    g_ptr_array_add(fixed,
                    g_strdup_printf("brokers.dirty_at_start=%.0f", CLAMP(dirty_bytes, 0, 1e12)));
    for (guint i = 0; i < limit->sets->len; i++)
        g_ptr_array_add(fixed, g_strdup(limit->sets->pdata[i]));
    return campaign_read(capacity->campaign, (char **)varied->pdata, (char **)fixed->pdata, error);
}

/* On the busiest broker, halfway between two of the times that Linux writes old pages back. */
static double lasting_dirty_bytes(const struct spec *spec)
{
    struct traffic traffic = traffic_over(spec, measured_span(spec));
    double bytes_per_s = 0;
    for (int32_t i = 0; i < spec_broker_count(spec); i++)
        bytes_per_s = fmax(bytes_per_s, demand_on(&traffic, DEMAND_DISK_WRITES, i).needed);
    traffic_clear(&traffic);
    return bytes_per_s * ns_to_s(spec->broker_entries->virtual_memory.dirty_expire_ns) / 2;
}

/* The dirty bytes are a straight line in the factor, which two readings give. */
bool capacity_prepare_probes(struct capacity *capacity, double factor, GError **error)
{
    const double factors[] = {factor / 2, factor};
    double dirty_bytes[G_N_ELEMENTS(factors)];
    capacity->has_burst_credit = true;
    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++) {
        g_autoptr(GPtrArray) varied = g_ptr_array_new_null_terminated(0, g_free, TRUE);
        struct scenario *steady =
            read_probe(capacity, limit_under(capacity, CONDITION_WHOLE), factors[i], varied, error);
        if (!steady)
            return false;
        dirty_bytes[i] = lasting_dirty_bytes(&steady->spec);
        if (i == 0)
            capacity->has_burst_credit =
                scenario_setting(steady, "scenario", NULL, "burst_credit")->status ==
                SETTING_APPLIED;
        scenario_free(steady);
    }
    capacity->dirty_bytes_per_factor =
        (dirty_bytes[1] - dirty_bytes[0]) / (factors[1] - factors[0]);
    capacity->dirty_bytes = dirty_bytes[1] - capacity->dirty_bytes_per_factor * factors[1];
    return true;
}

static int by_factor(const void *left, const void *right)
{
    const struct probe *a = left, *b = right;
    return (a->factor > b->factor) - (a->factor < b->factor);
}

bool capacity_add_probe(struct capacity *capacity, struct limit *limit, double factor,
                        GError **error)
{
    if (factor * capacity->records_per_s > MOST_RECORDS_PER_S)
        return true;
    g_autoptr(GPtrArray) varied = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    struct scenario *scenario = read_probe(capacity, limit, factor, varied, error);
    struct point point = {.stage = limit->words, .assignments = (char **)varied->pdata};
    struct probe probe = {
        factor, scenario ? campaign_add(capacity->campaign, scenario, point, error) : NULL};
    if (!probe.variant)
        return false;
    g_array_append_val(limit->probes, probe);
    g_array_sort(limit->probes, by_factor);
    return true;
}
