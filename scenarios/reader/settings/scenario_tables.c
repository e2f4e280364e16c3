/* The settings of the run and its network. */
#include "scenarios/reader/settings/tables.h"

#define SCENARIO(field) offsetof(struct spec, field)
#define NETWORK(field) offsetof(struct network_spec, field)
#define LINK(field) offsetof(struct link_spec, field)

const struct word never_word[] = {{.text = "never", .value = SIM_NEVER}, {0}};
const struct word unlimited_word[] = {{.text = "unlimited", .value = 0}, {0}};

static const struct setting scenario_rows[] = {
    {.name = "name",
     .type = &text_type,
     .offset = SCENARIO(name),
     .derived = "the file's name",
     .help = "Names the run in results."},
    {.name = "description",
     .type = &text_type,
     .offset = SCENARIO(description),
     .help = "A note that is stored with the run."},
    {.name = "seed",
     .type = &seed_type,
     .offset = SCENARIO(seed),
     .fallback = "1",
     .help = "Picks the random numbers."},
    {.name = "kafka_version",
     .type = &version_type,
     .offset = SCENARIO(kafka_version),
     .derived = "the newest",
     .help = "Picks Kafka's defaults and behaviour."},
    {.name = "duration",
     .type = &time_type,
     .offset = SCENARIO(duration_ns),
     .fallback = "60s",
     .min = "1ms",
     .max = LONGEST_RUN,
     .help = "Simulated time, with the warm-up."},
    {.name = "warmup",
     .type = &time_type,
     .offset = SCENARIO(warmup_ns),
     .derived = "10s, or half of a run under 20s",
     .max = LONGEST_RUN,
     .help = "Left out of the rates and latencies in the summary."},
    {.name = "tick",
     .type = &time_type,
     .offset = SCENARIO(tick_ns),
     .derived = "1s, or a thousandth of a longer run",
     .min = "1ms",
     .max = LONGEST_RUN,
     .help = "The time between rows of results. It changes no result."},
    {.name = "require",
     .type = &list_type,
     .help = "Bounds on metrics, such as \"produce_latency_p99_ms < 50\"."},
};
const struct setting_table scenario_table = SCENARIO_TABLE(scenario_rows);

static const struct word window_words[] = {
    {.text = "auto", .value = WINDOW_FROM_SOCKET_BUFFERS},
    {.text = "unlimited", .value = WINDOW_UNLIMITED},
    {0},
};

static const struct setting network_rows[] = {
    {.name = "rtt",
     .type = &time_type,
     .offset = NETWORK(rtt_ns),
     .fallback = "0.2ms",
     .min = "1us",
     .max = "10s",
     .help = "The round trip within a zone."},
    {.name = "cross_zone_rtt",
     .type = &time_type,
     .offset = NETWORK(cross_zone_rtt_ns),
     .fallback = "1ms",
     .min = "1us",
     .max = "10s",
     .help = "The round trip between zones that have no link."},
    {.name = "window",
     .type = &size_type,
     .offset = NETWORK(window_bytes),
     .fallback = "auto",
     .min = "1KiB",
     .max = "1TiB",
     .words = window_words,
     .help = "Bytes in flight on a connection. With auto, the socket buffers decide."},
};
const struct setting_table network_table = SCENARIO_TABLE(network_rows);

static const struct setting link_rows[] = {
    {.name = "between", .type = &list_type, .help = "The two zones that it joins."},
    {.name = "rtt",
     .type = &time_type,
     .offset = LINK(rtt_ns),
     .derived = "the network's",
     .min = "1us",
     .max = "10s",
     .help = "Its round trip."},
    {.name = "bandwidth",
     .type = &byte_rate_type,
     .offset = LINK(bytes_per_s),
     .fallback = "unlimited",
     .min = "1kB/s",
     .max = "100TB/s",
     .words = unlimited_word,
     .help = "In each direction, shared by all that cross it."},
    {.name = "window",
     .type = &size_type,
     .offset = LINK(window_bytes),
     .derived = "the network's",
     .min = "1KiB",
     .max = "1TiB",
     .words = window_words,
     .help = "Bytes in flight on a connection that crosses it."},
};
const struct setting_table link_table = SCENARIO_TABLE(link_rows);
