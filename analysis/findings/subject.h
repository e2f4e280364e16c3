/* What the files of rules share. Results list their entities in the order of the spec. */
#pragma once

#include "analysis/findings/finding.h"
#include "analysis/findings/loads.h"
#include "analysis/format.h"
#include "models/spec.h"

/* A wait beyond what the settings ask for is worth a finding from this length. */
#define NOTICEABLE_WAIT_S 2.0
/* Of the time, that send waits for memory. */
#define BUFFER_WAIT_NOTICEABLE 0.01

struct evidence {
    const struct spec *spec;
    const struct results *results;
    const GArray *loads;
    GArray *findings;
    struct busiest_partition *busiest_partitions; /* one for each topic */
    struct traffic mean_traffic, end_traffic;     /* after the warm-up; as it stands at the end */
    GArray *outline;                              /* of the timeline; see timeline_outline() */
    GPtrArray *faults;                            /* struct timeline_event */
    char *after_faults; /* " after the crash of broker-2 at 30 s", or "" */
    bool outage_reaches_end, some_backlog_grows;
};

struct busiest_partition {
    const char *name;
    double records_per_s;
    bool stands_out; /* keys give it well over its share */
};

/* `spec` is as it stands at the end. */
struct evidence evidence_gather(const struct spec *spec, const struct results *results,
                                const GArray *loads, GArray *findings);
void evidence_clear(struct evidence *evidence);

/* One entity under examination. */
struct subject {
    const struct evidence *evidence;
    enum scope scope;
    size_t index;
    const char *name;
};

static inline struct subject subject_at(const struct evidence *evidence, enum scope scope,
                                        size_t index)
{
    return (struct subject){evidence, scope, index,
                            evidence->results->scopes[scope].entities->pdata[index]};
}

static inline size_t entity_count(const struct evidence *evidence, enum scope scope)
{
    return evidence->results->scopes[scope].entities->len;
}

static inline double measured(const struct subject *subject, const char *metric_name)
{
    return results_summary(subject->evidence->results, subject->scope, subject->index, metric_name);
}

static inline struct finding *finding_about(const struct subject *subject, struct finding *finding)
{
    finding->scope = subject->scope;
    finding->index = subject->index;
    return finding;
}

/* Gives the finding, which is valid until the next. */
#define REPORT(subject, code, ...) \
    finding_about(subject,         \
                  findings_add((subject)->evidence->findings, code, (subject)->name, __VA_ARGS__))

static inline double cluster_measured(const struct evidence *evidence, const char *metric_name)
{
    return results_summary(evidence->results, SCOPE_CLUSTER, 0, metric_name);
}

static inline const struct producer_spec *producer_of(const struct subject *producer)
{
    return &producer->evidence->spec->producers[producer->index];
}

static inline const struct group_spec *group_of(const struct subject *group)
{
    return &group->evidence->spec->groups[group->index];
}

static inline struct subject group_behind_relay(const struct subject *relay)
{
    return subject_at(relay->evidence, SCOPE_GROUP, (size_t)producer_of(relay)->source_group);
}

static inline struct subject topic_read_by(const struct subject *group, int32_t place)
{
    return subject_at(group->evidence, SCOPE_TOPIC, (size_t)group_of(group)->topics[place]);
}

static inline double processing_s(const struct subject *group)
{
    return member_s_per_record(group_of(group));
}

static inline double commit_interval_s(const struct subject *group)
{
    const struct group_spec *spec = group_of(group);
    return spec->commit == COMMIT_AUTO || spec->commit == COMMIT_TRANSACTION
               ? ns_to_s(spec->auto_commit_interval_ns)
               : 0;
}

static inline struct broker_place broker_of(const struct subject *broker)
{
    return spec_broker_at(broker->evidence->spec, (int32_t)broker->index);
}

struct subject disk_of(const struct subject *broker, int64_t place);
/* Whether one of the producers that write to a topic is such. */
bool some_writer(const struct subject *topic, bool (*is_such)(const struct subject *));
/* Whether a broker that no event has drained, or is yet to add, is not serving at the end. */
bool some_broker_is_down(const struct evidence *evidence);
/* Whether keys may give some of a topic's partitions more than others. */
bool has_uneven_keys(const struct subject *topic);
/* The time for which the first join held records back, unless the warm-up covered it. */
double first_join_s(const struct subject *group);
/* Whether the run ends during the first join, or just after it. */
bool ends_in_first_join(const struct subject *group);
/* Whether a quota delayed a producer or a group enough to matter. */
bool is_throttled(const struct subject *client);
/* Consumers do not hold a producer back. NULL if nothing else did any work. */
const struct load *busiest_on_write_path(const struct evidence *evidence);
/* The symptom that shows a producer to be held back, or FINDING_CODE_COUNT if it keeps up. */
enum finding_code symptom_of_pace(const struct subject *producer);
/* Whether something worse than a slowdown happened to brokers. */
bool had_outage(const struct evidence *evidence);
/* The most records that fit between two polls; 0 if records take varying times, or none fits. */
double records_that_fit_a_poll(const struct subject *group);
/* Free the result with g_free(). */
struct busiest_partition *find_busiest_partitions(const struct evidence *evidence);
