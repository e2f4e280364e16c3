/* What the files of rules share. Results list their entities in the order of the spec. */
#pragma once

#include "analysis/findings/finding.h"
#include "analysis/format.h"
#include "analysis/loads.h"
#include "models/spec.h"

/* Loads from which a resource has little headroom, and from which it explains a backlog. */
#define LOAD_HIGH 0.85
#define LOAD_SATURATED 0.95
/* A wait beyond what the settings ask for is worth a finding from this length. */
#define NOTICEABLE_WAIT_S 2.0

struct evidence {
    const struct spec *spec;
    const struct results *results;
    const GArray *loads;
    GArray *findings;
    struct busiest_partition *busiest_partitions; /* one for each topic */
    bool has_max_rate; /* some producer is meant to saturate whatever it can */
};

struct busiest_partition {
    const char *name;
    double records_per_s;
    bool stands_out; /* keys give it well over its share */
};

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

static inline double measured(const struct subject *subject, const char *metric_name)
{
    return results_summary(subject->evidence->results, subject->scope, subject->index, metric_name);
}

#define REPORT(subject, code, ...) \
    findings_add((subject)->evidence->findings, code, (subject)->name, __VA_ARGS__)

static inline const struct producer_spec *producer_of(const struct subject *producer)
{
    return &producer->evidence->spec->producers[producer->index];
}

static inline const struct group_spec *group_of(const struct subject *group)
{
    return &group->evidence->spec->groups[group->index];
}

/* Free the result with g_free(). */
struct busiest_partition *find_busiest_partitions(const struct evidence *evidence);

void examine_topic(const struct subject *topic);
void examine_producer(const struct subject *producer);
void examine_group(const struct subject *group);
void examine_brokers(const struct evidence *evidence);
