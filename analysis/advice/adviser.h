/* What the files of remedies share. A remedy that does not apply proposes nothing. */
#pragma once

#include "analysis/advice/proposals.h"
#include "analysis/findings/subject.h"

/* That a remedy aims for. */
#define TARGET_LOAD 0.6
/* A caveat. */
#define NOT_PRICED "hardware that is not priced here"

struct adviser {
    const struct scenario *scenario;
    const struct evidence *evidence;
    const struct finding *finding; /* NULL for a missed requirement */
    struct subject subject;        /* that its rule examined */
    struct symptom symptom;        /* of what is proposed from now on */
    GArray *proposals;
};

/* Begins a proposal, to which the next two add "KEY=VALUE": for the subject's entry, or with the
 * cluster for all brokers; and as it stands. */
void propose(struct adviser *adviser, const char *action, const char *caveat);
G_GNUC_PRINTF(3, 4)
void change(struct adviser *adviser, const struct subject *subject, const char *format, ...);
G_GNUC_PRINTF(2, 3) void change_key(struct adviser *adviser, const char *format, ...);

/* The symptom is whatever backlog or limit there is, and this metric if there is none. */
void watch_pace(struct adviser *adviser, const char *metric_name);
void watch_metric(struct adviser *adviser, const char *metric_name);

/* Up to two significant digits, and whole; up to a power of two. */
int64_t round_up(double value);
int64_t power_of_two_above(double value);
/* As a scenario takes it, rounded up: "250MB/s", or "80kB/s". */
struct formatted as_byte_rate(double bytes_per_s);
/* By how much a resource under this load must grow. At least 1.5. */
double growth_needed(const struct adviser *adviser, double load);
/* The entity of that scope with the highest value of a metric. Its evidence is NULL if none. */
struct subject foremost(const struct evidence *evidence, enum scope scope, const char *metric_name);

static inline struct subject whole_cluster(const struct adviser *adviser)
{
    return subject_at(adviser->evidence, SCOPE_CLUSTER, 0);
}

static inline struct subject topic_written_by(const struct subject *producer)
{
    return subject_at(producer->evidence, SCOPE_TOPIC, (size_t)producer_of(producer)->topics[0]);
}

static inline const struct topic_spec *topic_of(const struct subject *topic)
{
    return &topic->evidence->spec->topics[topic->index];
}

/* Each is for one or more kinds of finding, and may be used by others. */
typedef void remedy_fn(struct adviser *adviser);

#define KIND(constant, code, severity, remedy, meaning) remedy_fn remedy;
#include "analysis/findings/kinds.inc"
#undef KIND

/* These only serve other remedies. */
remedy_fn compress, lighten_appends, mend_slow_brokers;
void relieve_resource(struct adviser *adviser, const struct load *load);
void send_fewer_requests(struct adviser *adviser, const struct subject *producer);

/* For a missed requirement. */
void shorten_stages(struct adviser *adviser, const struct requirement *requirement);
