#include "analysis/advice/adviser.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/findings/backlogs.h"

#define LEAST_GROWTH 1.5
/* Where hardly anything got through, the shortfall no longer says what is needed. */
#define MOST_SHORTFALL 16

void propose(struct adviser *adviser, const char *action, const char *caveat)
{
    struct proposal proposal = {adviser->finding, action, caveat,
                                g_ptr_array_new_null_terminated(1, g_free, TRUE), adviser->symptom};
    g_array_append_val(adviser->proposals, proposal);
}

static void add_set(struct adviser *adviser, char *set)
{
    GArray *proposals = adviser->proposals;
    g_ptr_array_add(g_array_index(proposals, struct proposal, proposals->len - 1).sets, set);
}

void change_key(struct adviser *adviser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_set(adviser, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

/* An entry with a `count` makes the topics NAME-1, NAME-2 and so on. */
static char *topic_entry(const struct scenario *scenario, const char *topic)
{
    if (scenario_setting(scenario, "topic", topic, NULL))
        return g_strdup(topic);
    const char *dash = strrchr(topic, '-');
    return dash ? g_strndup(topic, (size_t)(dash - topic)) : g_strdup(topic);
}

/* The only entry of a section needs no name. */
static char *owner_of(const struct adviser *adviser, const struct subject *subject)
{
    const struct spec *spec = adviser->evidence->spec;
    if (subject->scope == SCOPE_PRODUCER)
        return g_strjoin(".", "producers", spec->producer_count > 1 ? subject->name : NULL, NULL);
    if (subject->scope == SCOPE_GROUP)
        return g_strjoin(".", "consumers", spec->group_count > 1 ? subject->name : NULL, NULL);
    if (subject->scope == SCOPE_TOPIC) {
        g_autofree char *entry = topic_entry(adviser->scenario, subject->name);
        return g_strjoin(".", "topics", spec->topic_count > 1 ? entry : NULL, NULL);
    }
    bool is_one = subject->scope == SCOPE_BROKER && spec->broker_entry_count > 1;
    return g_strjoin(".", "brokers", is_one ? broker_of(subject).entry->name : NULL, NULL);
}

void change(struct adviser *adviser, const struct subject *subject, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *set = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *owner = owner_of(adviser, subject);
    add_set(adviser, g_strconcat(owner, ".", set, NULL));
}

void watch_metric(struct adviser *adviser, const char *metric_name)
{
    if (adviser->finding)
        adviser->symptom = symptom_of_metric(metric_name);
}

void watch_pace(struct adviser *adviser, const char *metric_name)
{
    if (!adviser->finding)
        return;
    const struct evidence *evidence = adviser->evidence;
    const GArray *findings = evidence->findings;
    bool is_reader = adviser->subject.scope == SCOPE_GROUP;
    bool writes_lag = findings_find(findings, FINDING_PRODUCER_BACKLOG) ||
                      findings_find(findings, FINDING_PRODUCER_BEHIND) ||
                      findings_find(findings, FINDING_SLOW_FOLLOWERS) ||
                      findings_find(findings, FINDING_RECORDS_FAILED) ||
                      findings_find(findings, FINDING_RECORDS_REFUSED);
    struct subject reader =
        is_reader ? adviser->subject : foremost(evidence, SCOPE_GROUP, "unread_age_end_ms");
    bool reads_lag = reader.evidence && (backlog_growth_per_s(&reader) > 0 || ends_behind(&reader));
    reads_lag |= is_reader && finding_severity(adviser->finding) <= SEVERITY_BACKLOG;
    if (writes_lag && !is_reader)
        adviser->symptom = unwritten_records;
    else if (!is_reader && findings_find(findings, FINDING_MAX_RATE))
        watch_metric(adviser, "produced_records_per_s");
    else if (reads_lag && (is_reader || adviser->subject.scope == SCOPE_BROKER))
        adviser->symptom = unread_records;
    else
        watch_metric(adviser, metric_name);
}

int64_t round_up(double value)
{
    double step = pow(10, fmax(floor(log10(value)) - 1, 0));
    return (int64_t)fmin(ceil(value / step) * step, (double)SIM_NEVER);
}

int64_t power_of_two_above(double value)
{
    return (int64_t)fmin(exp2(ceil(log2(fmax(value, 1)))), (double)SIM_NEVER);
}

struct formatted as_byte_rate(double bytes_per_s)
{
    struct formatted rate;
    bool is_large = bytes_per_s >= 1e7;
    g_snprintf(rate.text, sizeof rate.text, "%" PRId64 "%s",
               round_up(bytes_per_s / (is_large ? 1e6 : 1e3)), is_large ? "MB/s" : "kB/s");
    return rate;
}

/* A full resource shows no more than 100%, but what got through shows how much more was wanted. */
double growth_needed(const struct adviser *adviser, double load)
{
    double shortfall = cluster_measured(adviser->evidence, "offered_records_per_s") /
                       cluster_measured(adviser->evidence, "produced_records_per_s");
    shortfall = fmin(fmax(shortfall, 1), MOST_SHORTFALL);
    return fmax(fmax(load, fmin(load, 1) * shortfall) / TARGET_LOAD, LEAST_GROWTH);
}

struct subject foremost(const struct evidence *evidence, enum scope scope, const char *metric_name)
{
    struct subject best = {0};
    for (size_t i = 0; i < entity_count(evidence, scope); i++) {
        struct subject subject = subject_at(evidence, scope, i);
        if (!best.evidence || measured(&subject, metric_name) > measured(&best, metric_name))
            best = subject;
    }
    return best;
}
