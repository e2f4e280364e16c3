/* Turns a draft into a spec: works out the defaults that depend on other settings, resolves names,
 * and checks what no single row can. */
#pragma once

#include "models/protocol/metadata.h"
#include "models/spec/amendments.h"
#include "scenarios/reader/assemble/measurements.h"
#include "scenarios/reader/draft/draft.h"
#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/settings/fields.h"

/* The topics that a name stands for. */
struct topic_range {
    int32_t first, count;
    const struct entry *entry;
};

struct amount {
    double records, bytes;
};

/* What the producers so far write to one topic. */
struct inflow {
    const struct producer_spec *first; /* NULL if none does */
    double first_records_per_s, records_per_s;
    struct amount peak_per_s;
};

struct total {
    int64_t most;
    const char *what, *fix;
    int64_t so_far;
};

struct assembly {
    struct reading *reading;
    struct arena *arena;
    struct draft *draft;
    struct spec *spec;

    const struct cluster_fields *cluster;
    bool has_tls_client, has_burst;
    struct inflow *inflows; /* by topic */
    GHashTable
        *broker_ids; /* to each one's place among all brokers, once events have added theirs */
    GHashTable *topic_ranges; /* by the names of topics, and of their entries */
    GHashTable *assumed;      /* a set: the settings whose defaults were noted as assumptions */
    struct sample_files samples;
    struct total clients, event_repeats;
    int64_t subscriptions; /* so far */
    double records_per_s, bytes_per_s;
};

void assemble_spec(struct draft *draft, struct spec *spec);
/* Adds the draft's, then `extra` (may be NULL), to a scenario that has its spec. */
void assemble_requirements(struct draft *draft, char **extra, struct scenario *scenario);
/* Gives the spec the excerpt that the measure needs. False after a mistake. */
bool read_measure(struct reading *reading, struct scenario *scenario, const char *text,
                  const char *source, struct measure *measure);

void assemble_run(struct assembly *assembly);
void assemble_brokers(struct assembly *assembly);
void assemble_cluster_settings(struct assembly *assembly);
void assemble_topics(struct assembly *assembly);
void assemble_groups(struct assembly *assembly);
void assemble_producers(struct assembly *assembly);
void assemble_past_records(struct assembly *assembly);
void assemble_controllers(struct assembly *assembly);
void assemble_network(struct assembly *assembly);
void assemble_events(struct assembly *assembly);
void check_totals(struct assembly *assembly);
void count_plans(struct assembly *assembly);
void assemble_compression(struct assembly *assembly);
void assemble_compaction(struct assembly *assembly);
void make_rounds_due(struct assembly *assembly);
void fold_rates_into_shapes(struct assembly *assembly);
void assemble_plans(struct assembly *assembly);

/* Binds an entry, and returns its fields. */
void *bind_entry(struct assembly *assembly, struct entry *entry);
/* The mistake is put where the total passes its limit. */
void add_to_total(struct assembly *assembly, struct total *total, const char *source,
                  int64_t count);
/* For messages. */
const char *show_time(struct assembly *assembly, int64_t ns);
/* For a setting that counts only while a feature is on. If it is off, `why_off` overrules the
 * setting. If it is on, a default that no measurement backs is noted as an assumption. */
void depend_on(struct assembly *assembly, struct entry *entry, const char *name, bool is_on,
               const char *why_off);
void overrule_unused_levels(struct entry *entry, const struct codec_fields *fields);
/* Puts a host in the listed zones, or in the first zone. */
void place_host(struct assembly *assembly, struct host_spec *host, const struct value *zones);

/* NO_ZONE unless some entry so far is in it. */
int32_t find_zone(const struct network_spec *network, const char *name);
/* NO_ENTRY if there is none. */
enum { NO_ENTRY = -1 };
int32_t find_entry(const struct draft *draft, enum section_id id, const char *name);

/* The parts of groups and events. */

void settle_group_protocol(struct assembly *assembly, struct entry *entry,
                           struct group_fields *fields);
void settle_application(struct assembly *assembly, struct entry *entry,
                        struct group_fields *fields);
/* Finds the target of an event, or leaves its entry NO_ENTRY. */
void aim_event(struct assembly *assembly, const struct entry *entry, struct event_fields *fields);
void settle_values(struct assembly *assembly, const struct entry *entry,
                   struct event_fields *fields);
/* Once every event is known. */
void settle_growth(struct assembly *assembly);
/* Those within the run. */
GPtrArray *list_events_by_time(const struct spec *spec, enum event_target target,
                               enum event_action action);
const struct entry *entry_of_event(const struct assembly *assembly, const struct event_spec *event);

/* Events on brokers. */

/* Before any event is aimed, since it changes the brokers' places. */
void make_room_for_brokers(struct assembly *assembly, const struct entry *entry);
/* After all that room is made. */
void place_brokers(struct assembly *assembly);
/* `name` may be NULL. */
bool names_every_broker(const struct draft *draft, const char *name);
/* Its place among all brokers, or NO_ENTRY. */
int32_t find_broker(const struct assembly *assembly, int64_t id);
/* A list of brokers' ids. On a mistake, notes it and returns false. */
bool read_replicas(struct assembly *assembly, size_t partition, const struct value *replicas,
                   int32_t *ids);
void read_assignment(struct assembly *assembly, const struct entry *entry,
                     struct topic_spec *topic);
/* Once every event is known. */
void check_broker_scaling(struct assembly *assembly);
void note_failure_assumptions(struct assembly *assembly);

/* Pipelines. */

/* Gives each group that forwards a producer entry of its name, and takes it back from one that no
 * longer does. With `completes`, the entry also takes what it lacks from the group. */
void draft_relays(struct draft *draft, bool completes);
/* The group that a producer entry forwards for, or NO_ENTRY. */
int32_t relayed_group(const struct assembly *assembly, const struct entry *entry);
/* The spec's `producers_upstream_first`. Their topics must be known. */
const int32_t *order_producers(struct assembly *assembly);
/* Before the other parts of a producer, and after them. */
void prepare_relay(struct assembly *assembly, struct entry *entry, struct producer_fields *fields);
void settle_relay(struct assembly *assembly, struct entry *entry, struct producer_fields *fields);

/* The parts of brokers and topics. */

/* Linux and the JVM, once the heap is known. */
void settle_system(struct assembly *assembly, struct entry *entry, struct broker_fields *fields);
/* Once the brokers agree on the cluster's settings. */
void settle_log_defaults(struct assembly *assembly, struct entry *entry);
void settle_compaction(struct assembly *assembly, struct entry *entry, struct topic_fields *fields);
void settle_log(struct assembly *assembly, struct entry *entry, struct topic_fields *fields);

/* Hardware. */

/* Comes last of what adds to a draft, so that all else wins over a preset. */
void draft_presets(struct draft *draft);
void settle_nic_burst(struct assembly *assembly, struct entry *entry, struct host_spec *host);
void settle_disk_bursts(struct assembly *assembly, struct entry *entry, struct disk_spec *disks);
/* Once every machine is known. */
void settle_burst_credit(struct assembly *assembly);

/* TLS. */

void settle_broker_tls(struct entry *entry, struct broker_fields *fields);
void settle_client_tls(struct assembly *assembly, struct entry *entry, struct client_fields *client,
                       struct host_spec *host);
/* Once every client is known. */
void settle_brokers_tls_throughput(struct assembly *assembly);

/* What producers and consumers have in common. */

struct subscription {
    int32_t topic_count;
    int32_t *topics;
    double *shares; /* they sum to 1 */
};

/* NULL after a mistake. */
const struct topic_range *find_topics(struct assembly *assembly, const struct value *name);
/* From an entry's `shares`, and the setting that names its topics. */
struct subscription subscribe(struct assembly *assembly, const struct entry *entry,
                              const char *setting);
/* Completes the client's fields and its host. */
void settle_client(struct assembly *assembly, struct entry *entry, struct client_fields *client,
                   struct host_spec *host);

/* The parts of a producer, once its topics are known. Each needs those before it. */

void settle_keys(struct assembly *assembly, struct entry *entry, struct producer_fields *fields);
/* It sets the size of records. */
void open_sample(struct assembly *assembly, const struct entry *entry,
                 struct producer_fields *fields);
void settle_rate(struct assembly *assembly, const struct entry *entry,
                 struct producer_fields *fields);
void settle_perf_test(struct entry *entry, struct producer_fields *fields);
/* Of the records that it makes itself. */
double perf_test_compression_ratio(const struct producer_spec *producer, enum codec codec);
/* In records per second. */
double rate_of_level(struct assembly *assembly, const char *source,
                     const struct producer_spec *producer, struct rate_level level);
void check_rate_limits(struct assembly *assembly, const char *source,
                       const struct producer_spec *producer);
/* Comes last, on the spec and not the fields, so that `keys` is listed as it was given. */
void follow_librdkafka_partitioner(const struct producer_fields *fields,
                                   struct producer_spec *producer);
/* Comes before the other parts. */
void prepare_librdkafka(struct assembly *assembly, struct entry *entry,
                        struct producer_fields *fields);
void settle_failure_policy(struct assembly *assembly, struct entry *entry,
                           struct producer_fields *fields);
void settle_delivery(struct assembly *assembly, struct entry *entry,
                     struct producer_fields *fields);
void check_own_sizes(struct assembly *assembly, const struct entry *entry,
                     const struct producer_spec *producer);
/* Against the limits of brokers and topics, once its compression is known. */
void warn_of_sizes(struct assembly *assembly, const struct entry *entry,
                   const struct producer_spec *producer);
