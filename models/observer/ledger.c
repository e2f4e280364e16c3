#include "models/observer/ledger_parts.h"

/* The records between a span's ends are sampled: once, and once more for each of this many. */
#define RECORDS_PER_SAMPLE 32
#define MOST_SAMPLES 16

static void open_reading(struct ledger *ledger, int32_t group, int32_t partition)
{
    struct observer *observer = ledger->observer;
    const struct group_spec *spec = &observer->spec->groups[group];
    struct partition_account *account = &ledger->partitions[partition];
    g_autofree char *name =
        g_strconcat(spec->name, "/",
                    observer->results->scopes[SCOPE_PARTITION].entities->pdata[partition], NULL);
    account->readings = arena_resize(&ledger->sim->arena, account->readings,
                                     (size_t)account->reading_count + 1, sizeof(struct reading));
    account->readings[account->reading_count++] = (struct reading){
        .account = account,
        .group = group,
        .dormant = spec->new_group && spec->auto_offset_reset != OFFSET_RESET_EARLIEST,
        .meter = observer_meter(observer, SCOPE_GROUP, group),
        .own_meter = observer_add_entity(observer, SCOPE_GROUP_PARTITION, name),
        .waiting_since_ns = SIM_NEVER,
        .paused_since_ns = SIM_NEVER,
    };
}

static void open_readings(struct ledger *ledger, int32_t group)
{
    const struct spec *spec = ledger->observer->spec;
    observer_add_entity(ledger->observer, SCOPE_GROUP, spec->groups[group].name);
    for (int32_t i = 0; i < spec->groups[group].topic_count; i++) {
        int32_t topic = spec->groups[group].topics[i];
        for (int32_t number = 0; number < spec->topics[topic].most_partitions; number++)
            open_reading(ledger, group, ledger->metadata->topics[topic].partitions[number]);
    }
}

static void open_accounts(struct ledger *ledger, const struct topic_metadata *topic, int32_t count)
{
    struct meter *topic_meter = observer_add_entity(ledger->observer, SCOPE_TOPIC, topic->name);
    for (int32_t number = 0; number < count; number++) {
        g_autofree char *name = g_strdup_printf("%s-%d", topic->name, number);
        ledger->partitions[topic->partitions[number]] = (struct partition_account){
            .meter = observer_add_entity(ledger->observer, SCOPE_PARTITION, name),
            .topic = topic_meter,
        };
    }
    ledger->partition_count += count;
}

struct ledger *ledger_new(struct observer *observer, const struct metadata *metadata)
{
    struct sim *sim = observer->sim;
    const struct spec *spec = observer->spec;
    struct ledger *ledger = SIM_NEW(sim, struct ledger, 1);
    *ledger = (struct ledger){
        .sim = sim,
        .observer = observer,
        .metadata = metadata,
        .partitions = SIM_NEW(sim, struct partition_account, metadata->partition_count),
        .is_at_rest = SIM_NEW(sim, bool, metadata->partition_count),
        .sampling = stream_named(sim->seed, "observer", "latency samples"),
        .sightings = {&sim->arena, sighting_bytes, NULL},
    };
    outages_init(ledger);
    for (int32_t i = 0; i < spec->topic_count; i++)
        open_accounts(ledger, &metadata->topics[i], (int32_t)spec->topics[i].most_partitions);
    for (int32_t i = 0; i < spec->producer_count; i++) {
        const struct producer_spec *producer = &spec->producers[i];
        struct meter *meter = observer_add_entity(observer, SCOPE_PRODUCER, producer->name);
        if (producer->topic_count == 1 && producer->on_failure != ON_FAILURE_DEAD_LETTER)
            meter->sole_topic = observer_meter(observer, SCOPE_TOPIC, producer->topics[0]);
    }
    for (int32_t i = 0; i < spec->group_count; i++) {
        open_readings(ledger, i);
        if (spec->groups[i].topic_count == 1)
            observer_meter(observer, SCOPE_GROUP, i)->sole_topic =
                observer_meter(observer, SCOPE_TOPIC, spec->groups[i].topics[0]);
    }
    return ledger;
}

static void reset_levels(struct meter *meter)
{
    int64_t *counts = meter->counts;
    counts[PENDING_RECORDS] = counts[OFFERED_RECORDS] - counts[PRODUCED_RECORDS] -
                              counts[FAILED_RECORDS] - counts[REFUSED_RECORDS];
    counts[UNREPLICATED_RECORDS] = counts[UNREAD_RECORDS] = counts[UNREAD_AGE_NS] =
        counts[LAG_AGE_NS] = 0;
    meter_peak(meter, PEAK_LAG_RECORDS, counts[LAG_RECORDS]);
}

/* It adds nothing to any level, and nothing in it grows with time alone. */
static bool can_rest(const struct partition_account *account)
{
    int64_t end = account->log ? account->log->end.offset : 0;
    bool can = !account->unsettled_batches && account->stable_offset == end &&
               account->high_watermark == end;
    for (const struct reading *each = account->readings;
         can && each < account->readings + account->reading_count; each++)
        can = each->paused_since_ns == SIM_NEVER &&
              (each->dormant || !end ||
               (each->committed == end && each->position == end &&
                each->waiting_since_ns == SIM_NEVER));
    return can;
}

static void check_resting(void *owner)
{
    const struct ledger *ledger = owner;
    for (int32_t i = 0; i < ledger->partition_count; i++) {
        const struct partition_account *account = &ledger->partitions[i];
        SIM_REQUIRE(ledger->sim, !ledger->is_at_rest[i] || can_rest(account));
        SIM_REQUIRE(ledger->sim, account->meter->counts[HIGH_WATERMARK] == account->high_watermark);
    }
}

static void refresh(void *owner)
{
    struct ledger *ledger = owner;
    static const enum scope scopes[] = {SCOPE_CLUSTER, SCOPE_TOPIC, SCOPE_PRODUCER, SCOPE_GROUP};
    for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++) {
        const GPtrArray *meters = ledger->observer->meters[scopes[i]];
        for (guint entity = 0; entity < meters->len; entity++)
            reset_levels(meters->pdata[entity]);
    }
    const GPtrArray *members = ledger->observer->meters[SCOPE_CONSUMER];
    for (guint i = 0; i < members->len; i++) {
        ((struct meter *)members->pdata[i])->counts[LAG_RECORDS] = 0;
        reset_levels(members->pdata[i]);
    }

    for (int32_t i = 0; i < ledger->partition_count; i++) {
        if (ledger->is_at_rest[i])
            continue;
        refresh_writes(ledger, &ledger->partitions[i]);
        refresh_reads(ledger, &ledger->partitions[i]);
        ledger->is_at_rest[i] = can_rest(&ledger->partitions[i]);
    }
}

void ledger_start(struct ledger *ledger)
{
    observer_add_refresher(ledger->observer, refresh, ledger);
    observer_add_finisher(ledger->observer, check_resting, ledger);
    catching_up_watch(ledger);
}

static void add_latency(struct meter *const meters[2], enum latency kind, int64_t latency_ns,
                        int64_t records)
{
    histogram_add(&meters[0]->latencies[kind]->fresh, latency_ns, records);
    if (!meters[0]->sole_topic)
        histogram_add(&meters[1]->latencies[kind]->fresh, latency_ns, records);
}

/* Given their number, Poisson arrivals between two others are uniform, so a uniform sample that is
 * weighted by that number is unbiased. A midpoint would cut off both tails. */
void sample_latencies(struct ledger *ledger, struct meter *const meters[2], enum latency kind,
                      struct time_span started, int64_t records)
{
    int64_t longest_ns = ledger->sim->now_ns - started.first_ns;
    int64_t span_ns = started.last_ns - started.first_ns;
    add_latency(meters, kind, longest_ns, 1);
    if (records == 1)
        return;
    add_latency(meters, kind, longest_ns - span_ns, 1);
    int64_t inner = records - 2;
    int64_t samples = least((inner + RECORDS_PER_SAMPLE - 1) / RECORDS_PER_SAMPLE, MOST_SAMPLES);
    for (int64_t i = 0, covered = 0; i < samples; i++) {
        int64_t weight = i + 1 == samples ? inner - covered : inner / samples;
        double rank = (double)covered + stream_uniform(&ledger->sampling) * (double)weight;
        add_latency(meters, kind, longest_ns - (int64_t)((double)span_ns * rank / (double)inner),
                    weight);
        covered += weight;
    }
}
