/* Which brokers and zones are taken down. */
#include <math.h>

#include "analysis/search/capacity.h"

/* Each costs at least one run. Of more, those that lead the most traffic are tried. */
enum { MOST_OUTAGES = 12 };

struct limit *capacity_add_case(struct capacity *capacity, enum condition condition, char *words)
{
    struct limit *limit = g_new0(struct limit, 1);
    limit->condition = condition;
    limit->words = words;
    limit->sets = g_ptr_array_new_with_free_func(g_free);
    limit->highest_factor = INFINITY;
    limit->probes = g_array_new(FALSE, FALSE, sizeof(struct probe));
    g_ptr_array_add(capacity->cases[condition], limit);
    return limit;
}

/* A broker or a zone. */
struct part {
    int32_t place, broker_count;
    double led_bytes_per_s;
};

static int busier_first(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    return (a->led_bytes_per_s < b->led_bytes_per_s) - (a->led_bytes_per_s > b->led_bytes_per_s);
}

/* Those that have a broker at the start, the busiest first. */
static GArray *list_parts(const struct capacity *capacity, enum condition condition)
{
    const struct spec *spec = &capacity->campaign->base->spec;
    const struct outcome *whole = probe_outcome(&limit_under(capacity, CONDITION_WHOLE)->held);
    bool are_zones = condition == CONDITION_ZONE_DOWN;
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    for (int32_t place = 0;
         place < (are_zones ? spec->network.zone_count : spec_broker_count(spec)); place++) {
        struct part part = {.place = place};
        for (int32_t i = 0; i < spec_broker_count(spec); i++) {
            if (spec_broker_at(spec, i).is_initial &&
                (are_zones ? spec_broker_at(spec, i).zone : i) == place) {
                part.broker_count++;
                part.led_bytes_per_s += whole->led_bytes_per_s[i];
            }
        }
        if (part.broker_count > 0)
            g_array_append_val(parts, part);
    }
    g_array_sort(parts, busier_first);
    return parts;
}

void capacity_add_outages(struct capacity *capacity)
{
    const struct spec *spec = &capacity->campaign->base->spec;
    g_autoptr(GArray) brokers = list_parts(capacity, CONDITION_BROKER_DOWN);
    g_autoptr(GArray) zones = list_parts(capacity, CONDITION_ZONE_DOWN);
    bool brokers_are_zones = zones->len == brokers->len;
    for (guint i = 0; brokers->len > 1 && i < MIN(brokers->len, MOST_OUTAGES); i++) {
        int32_t id = spec_broker_at(spec, g_array_index(brokers, struct part, i).place).id;
        char *words =
            g_strdup_printf("broker-%d%s down", id, brokers_are_zones ? " and so its zone" : "");
        g_ptr_array_add(capacity_add_case(capacity, CONDITION_BROKER_DOWN, words)->sets,
                        g_strdup_printf("events={ at = 0s; action = stop; broker = %d; }", id));
    }
    for (guint i = 0; zones->len > 1 && !brokers_are_zones && i < MIN(zones->len, MOST_OUTAGES);
         i++) {
        const char *name = spec->network.zone_names[g_array_index(zones, struct part, i).place];
        char *words = g_strdup_printf("zone %s down", name);
        g_ptr_array_add(capacity_add_case(capacity, CONDITION_ZONE_DOWN, words)->sets,
                        g_strdup_printf("events={ at = 0s; action = stop; zone = \"%s\"; }", name));
    }
    capacity->untried_cases[CONDITION_BROKER_DOWN] = brokers->len - MIN(brokers->len, MOST_OUTAGES);
    capacity->untried_cases[CONDITION_ZONE_DOWN] = zones->len - MIN(zones->len, MOST_OUTAGES);
}

void capacity_add_compacting(struct capacity *capacity)
{
    const struct probe *held = &limit_under(capacity, CONDITION_WHOLE)->held;
    if (!(outcome_value(probe_outcome(held), "lasting_cleaner_busy") > 0))
        return;
    struct limit *limit =
        capacity_add_case(capacity, CONDITION_COMPACTING, g_strdup("compaction under way"));
    limit->highest_factor = held->factor;
    g_ptr_array_add(limit->sets, g_strdup("compaction_due=true"));
}
