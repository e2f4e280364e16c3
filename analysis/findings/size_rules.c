/* Limits on size that do not fit the records, or each other (W4, P7). */
#include <math.h>

#include "analysis/findings/backlogs.h"
#include "analysis/findings/rules.h"
#include "analysis/findings/sizes.h"
#include "models/protocol/records.h"

/* Passed once in a million draws: standard deviations of a normal, and means of an exponential. */
#define RARE_DEVIATIONS 4.75
#define RARE_MEANS 13.8

double largest_record_bytes(const struct producer_spec *producer)
{
    const struct distribution *size = &producer->record_bytes;
    const double values[] = {
        [DISTRIBUTION_CONSTANT] = size->centre,
        [DISTRIBUTION_UNIFORM] = size->centre + size->spread,
        [DISTRIBUTION_EXPONENTIAL] = RARE_MEANS * size->centre,
        [DISTRIBUTION_NORMAL] = size->centre + RARE_DEVIATIONS * size->spread,
        [DISTRIBUTION_LOGNORMAL] = size->centre * exp(RARE_DEVIATIONS * size->spread),
    };
    return (double)lone_record_bound_bytes(
        record_body_bytes(producer->key_bytes, (int64_t)fmin(values[size->kind], INT32_MAX)));
}

static void examine_own_limit(const struct subject *producer)
{
    const struct producer_spec *spec = producer_of(producer);
    int64_t limit_bytes = least(spec->max_request_size_bytes, spec->buffer_memory_bytes);
    if (measured(producer, "records_refused") == 0 ||
        largest_record_bytes(spec) <= (double)limit_bytes)
        return;
    const char *name = spec->is_librdkafka ? "message.max.bytes" : "max.request.size";
    REPORT(producer, FINDING_SIZE_LIMIT,
           "Records of %s reach %s, and send refuses those above its %s of %s.", producer->name,
           format_bytes(largest_record_bytes(spec)).text,
           limit_bytes == spec->max_request_size_bytes ? name : "buffer.memory",
           format_bytes((double)limit_bytes).text);
}

struct subject strictest_topic(const struct subject *producer)
{
    const struct producer_spec *spec = producer_of(producer);
    const struct topic_spec *topics = producer->evidence->spec->topics;
    const struct topic_spec *strictest = &topics[spec->topics[0]];
    for (int32_t i = 1; i < spec->topic_count; i++)
        if (topics[spec->topics[i]].max_message_bytes < strictest->max_message_bytes)
            strictest = &topics[spec->topics[i]];
    return subject_at(producer->evidence, SCOPE_TOPIC, (size_t)(strictest - topics));
}

/* Splits that work are a finding of their own, and a milder one. */
static void examine_topic_limit(const struct subject *producer)
{
    const struct producer_spec *spec = producer_of(producer);
    const struct topic_spec *topic =
        &producer->evidence->spec->topics[strictest_topic(producer).index];
    double record_bytes = fmin(largest_record_bytes(spec), (double)spec->max_request_size_bytes);
    bool is_record = record_bytes > (double)topic->max_message_bytes;
    bool is_held_back =
        backlog_growth_per_s(producer) > 0 && measured(producer, "batch_splits_per_s") > 0;
    bool has_failed = spec->acks == ACKS_NONE
                          ? cluster_measured(producer->evidence, "records_lost") > 0
                          : measured(producer, "records_failed") > 0;
    if (cluster_measured(producer->evidence, "errors_message_too_large") == 0 ||
        !(is_record || spec->batch_size_bytes > topic->max_message_bytes) ||
        !(has_failed || is_held_back))
        return;
    struct finding *finding =
        REPORT(producer, FINDING_SIZE_LIMIT,
               "%s of %s reach %s, and leaders refuse those above the max.message.bytes of %s, %s.",
               is_record ? "Records" : "Batches", producer->name,
               format_bytes(is_record ? record_bytes : (double)spec->batch_size_bytes).text,
               topic->name, format_bytes((double)topic->max_message_bytes).text);
    if (is_held_back)
        finding_explains(finding, FINDING_CPU_SATURATED);
}

static void examine_request_limit(const struct subject *producer)
{
    int64_t limit_bytes = producer->evidence->spec->least_request_max_bytes;
    if (measured(producer, "errors_network_exception") == 0 || had_outage(producer->evidence) ||
        producer_of(producer)->max_request_size_bytes <= limit_bytes)
        return;
    struct finding *finding = REPORT(
        producer, FINDING_SIZE_LIMIT,
        "Requests of %s may reach %s, and brokers hang up on those above their "
        "socket.request.max.bytes of %s.",
        producer->name, format_bytes((double)producer_of(producer)->max_request_size_bytes).text,
        format_bytes((double)limit_bytes).text);
    if (backlog_growth_per_s(producer) > 0)
        finding_explains(finding, FINDING_PRODUCER_BACKLOG);
    else if (measured(producer, "records_failed") == 0)
        finding->ranks_as = FINDING_BATCH_SPLITS; /* retries got through */
}

void examine_sizes(const struct subject *producer)
{
    examine_own_limit(producer);
    examine_topic_limit(producer);
    examine_request_limit(producer);
}
