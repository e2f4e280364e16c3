#include "analysis/findings/backlogs.h"
#include "analysis/findings/blame.h"
#include "analysis/findings/rules.h"
#include "analysis/statistics.h"

/* Times its even share, above which a partition stands out. */
#define UNEVEN_FACTOR 2

static bool writes_to(const struct subject *topic, int32_t producer)
{
    return share_through(topic, producer) > 0;
}

/* Without keys, a partition is ahead only for as long as a producer sticks to it. */
bool has_uneven_keys(const struct subject *topic)
{
    const struct spec *spec = topic->evidence->spec;
    for (int32_t i = 0; i < spec->producer_count; i++) {
        const struct producer_spec *producer = &spec->producers[i];
        if (producer->keys.kind != KEYS_NONE && producer->keys.kind != KEYS_UNIFORM &&
            !producer->partitioner_ignore_keys && writes_to(topic, i))
            return true;
    }
    return false;
}

static double longest_linger_s(const struct subject *topic)
{
    const struct spec *spec = topic->evidence->spec;
    int64_t linger_ns = 0;
    for (int32_t i = 0; i < spec->producer_count; i++)
        if (writes_to(topic, i))
            linger_ns = MAX(linger_ns, spec->producers[i].linger_ns);
    return ns_to_s(linger_ns);
}

static struct busiest_partition busiest_of(const struct subject *topic, size_t first_partition)
{
    const struct spec *spec = topic->evidence->spec;
    size_t count = (size_t)spec->topics[topic->index].most_partitions;
    struct busiest_partition busiest = {0};
    for (size_t i = 0; i < count; i++) {
        struct subject partition =
            subject_at(topic->evidence, SCOPE_PARTITION, first_partition + i);
        double records_per_s = measured(&partition, "produced_records_per_s");
        if (records_per_s > busiest.records_per_s)
            busiest = (struct busiest_partition){partition.name, records_per_s, false};
    }
    double measured_s = ns_to_s(spec->duration_ns - spec->warmup_ns);
    double even_records = measured(topic, "produced_records_per_s") * measured_s / (double)count;
    busiest.stands_out =
        busiest.records_per_s * measured_s > most_by_chance(UNEVEN_FACTOR * even_records) &&
        has_uneven_keys(topic);
    return busiest;
}

struct busiest_partition *find_busiest_partitions(const struct evidence *evidence)
{
    size_t topic_count = (size_t)evidence->spec->topic_count;
    struct busiest_partition *busiest = g_new(struct busiest_partition, topic_count);
    size_t first_partition = 0;
    for (size_t i = 0; i < topic_count; i++) {
        struct subject topic = subject_at(evidence, SCOPE_TOPIC, i);
        busiest[i] = busiest_of(&topic, first_partition);
        first_partition += (size_t)evidence->spec->topics[i].most_partitions;
    }
    return busiest;
}

static void examine_spread(const struct subject *topic)
{
    const struct busiest_partition *busiest = &topic->evidence->busiest_partitions[topic->index];
    if (!busiest->stands_out)
        return;
    double partitions = (double)topic->evidence->spec->topics[topic->index].most_partitions;
    findings_add(
        topic->evidence->findings, FINDING_UNEVEN_PARTITIONS, busiest->name,
        "%s carries %s of its topic's records; an even share is %s.", busiest->name,
        format_percent(busiest->records_per_s / measured(topic, "produced_records_per_s")).text,
        format_percent(1 / partitions).text);
}

bool some_writer(const struct subject *topic, bool (*is_such)(const struct subject *))
{
    const struct evidence *evidence = topic->evidence;
    for (size_t i = 0; i < (size_t)evidence->spec->producer_count; i++) {
        struct subject producer = subject_at(evidence, SCOPE_PRODUCER, i);
        if (writes_to(topic, (int32_t)i) && is_such(&producer))
            return true;
    }
    return false;
}

/* Then its backlog went without being sent. */
static bool gave_up(const struct subject *producer)
{
    return measured(producer, "records_failed") + measured(producer, "records_refused") > 0;
}

/* What the clients of a broker that went silent were waiting for, or "". */
static const char *explain_stall(const struct evidence *evidence, double stall_s)
{
    struct subject cluster = subject_at(evidence, SCOPE_CLUSTER, 0);
    const GArray *outline = evidence->outline;
    if (measured(&cluster, "below_min_isr_s") > 0 || measured(&cluster, "no_controller_s") > 0)
        return "";
    if (last_of_kind(outline, "broker_fenced") &&
        stall_s < ns_to_s(evidence->spec->controller.session_timeout_ns) + NOTICEABLE_WAIT_S)
        return " A silent broker is replaced only after broker.session.timeout.ms.";
    if (last_of_kind(outline, "slow") && measured(&cluster, "isr_shrinks") > 0)
        return " With acks=all, writes wait for a slow follower until replica.lag.time.max.ms puts "
               "it out of the ISR.";
    return "";
}

static void examine_stall(const struct subject *topic)
{
    if (is_driven_flat_out(topic, measured_span(topic->evidence->spec)) ||
        some_writer(topic, ends_behind))
        return;
    const char *outcome = some_writer(topic, gave_up) ? "" : ", then caught up";
    double ordinary_s = NOTICEABLE_WAIT_S + longest_linger_s(topic);
    double stall_s = measured(topic, "produce_stall_max_ms") / 1000;
    double longest_s = measured(topic, "produce_latency_max_ms") / 1000;
    /* Behind a slow broker, writes trickle on while their queue grows. */
    bool trickled =
        has_kind(topic->evidence->outline, "slow") && longest_s > 2 * stall_s + ordinary_s;
    if (stall_s > ordinary_s && !trickled)
        REPORT(
            topic, FINDING_PRODUCE_STALL, "Writes to a partition of %s stalled for %s%s%s.%s",
            topic->name, format_rough_duration(stall_s).text,
            after_faults_if(topic->evidence, has_kind(topic->evidence->outline, "writes_resumed")),
            outcome, explain_stall(topic->evidence, stall_s));
    else if (trickled ||
             longest_s > ordinary_s + 2 * measured(topic, "produce_latency_p50_ms") / 1000)
        REPORT(topic, FINDING_PRODUCE_STALL, "Writes to %s fell up to %s behind%s.%s", topic->name,
               format_rough_duration(longest_s).text, outcome,
               explain_stall(topic->evidence, longest_s));
}

void examine_topic(const struct subject *topic)
{
    double growth = backlog_growth_per_s(topic);
    if (growth > 0)
        REPORT(topic, FINDING_SLOW_FOLLOWERS,
               "Followers of %s fall behind by %s%s. %s are not yet replicated, so no "
               "consumer can see them.",
               topic->name, format_rough_rate(growth, "record").text,
               after_faults_if(topic->evidence, ends_slowed(topic->evidence)),
               format_rough_count(measured(topic, "unreplicated_end_records"), "record").text);

    examine_integrity(topic);
    examine_stall(topic);
    examine_spread(topic);
}
