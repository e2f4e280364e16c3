/* Settings that keep a producer's batches too small, or too few. */
#include <math.h>

#include "analysis/findings/backlogs.h"
#include "analysis/findings/connections.h"
#include "analysis/findings/rules.h"
#include "scenarios/reader/offered.h"

/* A quarter of Kafka's default batch.size. */
#define TINY_BATCH_BYTES 4096
/* A linger that users commonly give, and by how much it must grow batches to be missed. */
#define USUAL_LINGER_S 0.02
#define WORTHWHILE_GROWTH 4
/* From which requests are worth a note. */
#define MANY_REQUESTS_PER_S 1000

/* The gravest finding on what requests cost, cores and threads, or FINDING_CODE_COUNT. */
static enum finding_code symptom_of_requests(const struct evidence *evidence)
{
    enum finding_code symptom = FINDING_CODE_COUNT;
    for (guint i = 0; i < evidence->findings->len; i++) {
        const struct finding *finding = &g_array_index(evidence->findings, struct finding, i);
        if (finding->resource && !is_lasting(finding->resource) &&
            finding->resource->arithmetic == DEMAND_NONE && finding->scope != SCOPE_CLUSTER)
            symptom = MIN(symptom, finding->ranks_as);
    }
    return symptom;
}

static void examine_batch_size(const struct subject *producer)
{
    const struct producer_spec *spec = producer_of(producer);
    double batch_bytes = measured(producer, "batch_size_avg_bytes");
    double record_bytes = mean_payload_bytes(spec);
    double requests_per_s = measured(producer, "produce_requests_per_s");
    if (!(batch_bytes < TINY_BATCH_BYTES) || spec->sync_send || requests_per_s == 0)
        return;
    bool is_capped = spec->batch_size_bytes <= TINY_BATCH_BYTES &&
                     batch_bytes + 2 * record_bytes >= (double)spec->batch_size_bytes;
    bool is_hasty =
        spec->linger_ns <= NS_PER_MS &&
        requests_per_s / connection_count(producer) * USUAL_LINGER_S >= WORTHWHILE_GROWTH;
    if (!is_capped && !is_hasty)
        return;
    enum finding_code symptom = FINDING_CODE_COUNT;
    if (2 * requests_per_s >= cluster_measured(producer->evidence, "produce_requests_per_s"))
        symptom = symptom_of_requests(producer->evidence);
    if (is_capped)
        symptom = MIN(symptom, symptom_of_pace(producer));
    if (symptom == FINDING_CODE_COUNT && requests_per_s < MANY_REQUESTS_PER_S)
        return;
    finding_explains(REPORT(producer, FINDING_TINY_BATCHES,
                            "%s sends batches of only %s, in %s, because %s is %s.", producer->name,
                            format_rough_bytes(batch_bytes).text,
                            format_rough_rate(requests_per_s, "request").text,
                            is_capped ? "batch.size" : "linger.ms",
                            format_number(is_capped ? (double)spec->batch_size_bytes
                                                    : (double)spec->linger_ns / NS_PER_MS)
                                .text),
                     symptom);
}

/* P2: each partition needs a batch that fills while another is in flight. */
static void examine_buffer_size(const struct subject *producer)
{
    const struct producer_spec *spec = producer_of(producer);
    double batch_bytes = fmax((double)spec->batch_size_bytes, mean_payload_bytes(spec));
    double room = floor((double)spec->buffer_memory_bytes / batch_bytes);
    if (spec->is_librdkafka || measured(producer, "buffer_wait_ratio") <= BUFFER_WAIT_NOTICEABLE ||
        room >= 2 * written_partitions(producer) || had_outage(producer->evidence))
        return;
    enum finding_code symptom = symptom_of_pace(producer);
    if (symptom == FINDING_CODE_COUNT &&
        is_driven_flat_out(producer, measured_span(producer->evidence->spec)))
        return;
    struct finding *finding =
        REPORT(producer, FINDING_BUFFER_TOO_SMALL,
               "The buffer.memory of %s has room for %s, and it writes to %s. Each reserves %s, "
               "however little it holds.",
               producer->name, format_count(room, "batch").text,
               format_count(written_partitions(producer), "partition").text,
               format_bytes(batch_bytes).text);
    if (symptom != FINDING_CODE_COUNT)
        finding->ranks_as = symptom;
    else if (measured(producer, "records_refused") > 0)
        finding_explains(finding, FINDING_RECORDS_REFUSED);
}

void examine_batching(const struct subject *producer)
{
    examine_batch_size(producer);
    examine_buffer_size(producer);
}
