#include "analysis/calibration/hardware.h"

#include <math.h>

#include "analysis/format.h"
#include "scenarios/reader/settings/sections.h"

enum {
    NETWORK = 1 << SECTION_NETWORK,
    BROKERS = 1 << SECTION_BROKERS,
    PRODUCERS = 1 << SECTION_PRODUCERS,
    CONSUMERS = 1 << SECTION_CONSUMERS,
};

static bool produces(const struct spec *spec)
{
    return spec->producers->start_ns < spec->duration_ns;
}

static bool has_zones(const struct spec *spec)
{
    return spec->network.zone_count > 1;
}

static bool encrypts(const struct spec *spec)
{
    return spec->broker_entries->host.tls || spec->broker_entries->inter_broker_tls ||
           spec->producers->host.tls;
}

#define CPU_SPEED(key, section) \
    key ".cpu_speed", "cpu_speed", DIMENSION_NONE, section, 0.01, 100, .doubt = 2
#define ROUND_TRIP(name) "network." name, name, DIMENSION_TIME, NETWORK, 1e3, 10e9, .doubt = 4
#define NIC(key, section, of)                                                              \
    key ".nic", "nic", DIMENSION_BYTE_RATE, section, 1e5, 1e12, .doubt = 4, .scope = (of), \
        .fullness = {"nic_in_busy", "nic_out_busy"}, .companions = {"nic_burst"},          \
        .shown_by = "a run that fills it"

const struct hardware_number hardware_numbers[NUMBER_COUNT] = {
    [NUMBER_BROKER_CPU] = {CPU_SPEED("brokers", BROKERS),
                           .shown_by = "an unthrottled run with tiny batches"},
    [NUMBER_PRODUCER_CPU] = {CPU_SPEED("producers", PRODUCERS), .is_used = produces,
                             .shown_by = "an unthrottled run of small records in large batches"},
    [NUMBER_CONSUMER_CPU] = {CPU_SPEED("consumers", CONSUMERS),
                             .shown_by = "a consumer's run on small records"},
    [NUMBER_RTT] = {ROUND_TRIP("rtt"), .shown_by = "a run with one request in flight"},
    [NUMBER_CROSS_ZONE_RTT] = {ROUND_TRIP("cross_zone_rtt"), .is_used = has_zones,
                               .shown_by = "slow runs with acks=1 and acks=all"},
    [NUMBER_DISK_THROUGHPUT] = {"brokers.disks.throughput", "disks.throughput", DIMENSION_BYTE_RATE,
                                BROKERS, 1e5, 1e12, .doubt = 4, .scope = SCOPE_BROKER,
                                .fullness = {"disk_demand"},
                                .companions = {"disks.burst_throughput", "storage_link.throughput",
                                               "storage_link.burst_throughput"},
                                .shown_by = "a run that outlasts the page cache"},
    [NUMBER_DISK_LATENCY] = {"brokers.disks.latency", "disks.latency", DIMENSION_TIME, BROKERS, 0,
                             10e9, .offset = 1e4, .doubt = 4, .companions = {"disks.read_latency"},
                             .shown_by = "a topic with flush.messages=1"},
    [NUMBER_BROKER_NIC] = {NIC("brokers", BROKERS, SCOPE_BROKER)},
    [NUMBER_PRODUCER_NIC] = {NIC("producers", PRODUCERS, SCOPE_PRODUCER), .is_used = produces},
    [NUMBER_CONSUMER_NIC] = {NIC("consumers", CONSUMERS, SCOPE_GROUP)},
    [NUMBER_TLS] = {"brokers.tls_throughput", "tls_throughput", DIMENSION_BYTE_RATE, BROKERS, 1e6,
                    1e12, .doubt = 2, .is_used = encrypts,
                    .shown_by = "an unthrottled run of large records"},
    [NUMBER_GC_PAUSE] = {"brokers.gc_pause", "gc_pause", DIMENSION_TIME, BROKERS, 0, 5e9,
                         .offset = 10e6, .doubt = 3, .shown_by = "the brokers' GC log"},
    [NUMBER_COLD_START] = {"perf-test's cold_start", "cold_start", DIMENSION_TIME,
                           PRODUCERS | CONSUMERS, 0.1e9, 300e9, .doubt = 2},
};

/* The section of a setting that has this name and a value for the number, or NULL. */
static const struct section *read_named(const struct setting_in_effect *setting, enum number_id id,
                                        const char *name, double *value)
{
    const struct hardware_number *number = &hardware_numbers[id];
    if (setting->status != SETTING_APPLIED || !g_str_equal(setting->name, name) ||
        quantity_parse(setting->value, number->dimension, value) ||
        (*value == 0 && number->offset == 0) ||
        (name != number->setting && g_str_equal(setting->source, "default")))
        return NULL;
    for (enum section_id i = 0; i < SECTION_COUNT; i++) {
        const struct section *section = &sections[i];
        if (number->sections >> i & 1 && g_str_equal(setting->scope, section->scope) &&
            (section->form != FORM_SINGLE || g_str_equal(setting->entity, section->noun)))
            return section;
    }
    return NULL;
}

static bool read_number(const struct setting_in_effect *setting, enum number_id id, double *value)
{
    return read_named(setting, id, hardware_numbers[id].setting, value);
}

double number_in(const struct scenario *scenario, enum number_id id)
{
    double value = NAN;
    for (guint i = 0; i < scenario->settings->len; i++)
        if (read_number(setting_at(scenario, i), id, &value))
            return value;
    return NAN;
}

bool number_is_used(const struct scenario *scenario, enum number_id id)
{
    const struct hardware_number *number = &hardware_numbers[id];
    return !isnan(number_in(scenario, id)) &&
           (!number->is_used || number->is_used(&scenario->spec));
}

bool number_is_given(const struct scenario *scenario, enum number_id id)
{
    double value = NAN;
    for (guint i = 0; i < scenario->settings->len; i++)
        if (read_number(setting_at(scenario, i), id, &value) &&
            g_str_equal(setting_at(scenario, i)->source, "--set"))
            return true;
    return false;
}

double number_shifted(enum number_id id, double value, double shift)
{
    const struct hardware_number *number = &hardware_numbers[id];
    if (shift == 0)
        return value;
    value = (value + number->offset) * exp(shift) - number->offset;
    return to_digits(CLAMP(value, number->least, number->most), PLAIN_DIGITS);
}

char *number_text(enum number_id id, double value)
{
    struct arena arena = {0};
    char *text = g_strdup(quantity_show(&arena, value, hardware_numbers[id].dimension));
    arena_clear(&arena);
    return text;
}

static void add_sets_of(const struct scenario *scenario, const struct section *section,
                        enum number_id id, const char *name, double shift, GPtrArray *sets)
{
    guint first = sets->len;
    g_autofree char *shared = NULL;
    bool all_agree = true;
    for (guint i = 0; i < scenario->settings->len; i++) {
        const struct setting_in_effect *setting = setting_at(scenario, i);
        double value = NAN;
        if (read_named(setting, id, name, &value) != section) {
            all_agree &= section->form == FORM_SINGLE || !g_str_equal(setting->name, name) ||
                         !g_str_equal(setting->scope, section->scope);
            continue;
        }
        g_autofree char *text = number_text(id, number_shifted(id, value, shift));
        shared = shared ? shared : g_strdup(text);
        all_agree &= g_str_equal(text, shared);
        g_ptr_array_add(sets,
                        g_strdup_printf("%s.%s.%s=%s", section->key, setting->entity, name, text));
    }
    if (shared && all_agree) {
        g_ptr_array_set_size(sets, (gint)first);
        g_ptr_array_add(sets, g_strdup_printf("%s.%s=%s", section->key, name, shared));
    }
}

void number_add_sets(const struct scenario *scenario, enum number_id id, double shift,
                     GPtrArray *sets)
{
    const struct hardware_number *number = &hardware_numbers[id];
    for (enum section_id i = 0; i < SECTION_COUNT; i++) {
        add_sets_of(scenario, &sections[i], id, number->setting, shift, sets);
        for (size_t j = 0; j < G_N_ELEMENTS(number->companions) && number->companions[j]; j++)
            add_sets_of(scenario, &sections[i], id, number->companions[j], shift, sets);
    }
}
