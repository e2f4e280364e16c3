#include "analysis/advice/adviser.h"

/* Each costs a rerun. */
enum { MOST_FOR_FIRST_FINDING = 4, MOST_FOR_OTHERS = 2, MOST_PROPOSALS = 10 };

static remedy_fn *const remedies[FINDING_CODE_COUNT] = {
    [FINDING_QUOTA_EXCEEDED] = raise_quota,
    [FINDING_DISK_SATURATED] = relieve_load,
    [FINDING_NETWORK_SATURATED] = relieve_load,
    [FINDING_CPU_SATURATED] = relieve_load,
    [FINDING_THREADS_SATURATED] = relieve_load,
    [FINDING_HOT_PARTITION] = share_hot_partition,
    [FINDING_SLOW_CONSUMERS] = speed_up_group,
    [FINDING_SLOW_COMMITS] = commit_less,
    [FINDING_SLOW_FOLLOWERS] = speed_up_followers,
    [FINDING_PRODUCER_BACKLOG] = speed_up_producer,
    [FINDING_SIZE_LIMIT] = raise_size_limits,
    [FINDING_RECORDS_LOST] = keep_records,
    [FINDING_DISK_FULL] = make_disk_room,
    [FINDING_PARTITIONS_OFFLINE] = stay_available,
    [FINDING_BELOW_MIN_ISR] = stay_available,
    [FINDING_RECORDS_EXPIRED] = keep_longer,
    [FINDING_RECORDS_FAILED] = wait_longer,
    [FINDING_RECORDS_REFUSED] = wait_longer,
    [FINDING_REBALANCE_LOOP] = stop_rebalancing,
    [FINDING_QUOTA_BLOCKS] = raise_quota,
    [FINDING_REASSIGNMENT_STUCK] = raise_throttle,
    [FINDING_QUOTA_BACKLOG] = raise_quota,
    [FINDING_REBALANCE_UNFINISHED] = shorten_rebalances,
    [FINDING_LAG_GROWING] = fetch_more,
    [FINDING_CATCHING_UP] = speed_up_group,
    [FINDING_GROUP_BEHIND] = shorten_rebalances,
    [FINDING_PRODUCER_BEHIND] = fail_over_sooner,
    [FINDING_DISK_FILLING] = make_disk_room,
    [FINDING_OPEN_TRANSACTION] = end_transactions_sooner,
    [FINDING_THROTTLED] = raise_quota,
    [FINDING_SWAPPING] = stop_swapping,
    [FINDING_GC_PAUSES] = collect_less,
    [FINDING_COLD_READS] = relieve_cold_reads,
    [FINDING_RECORDS_SKIPPED] = skip_nothing,
    [FINDING_REQUEST_TIMEOUT] = wait_longer,
    [FINDING_FETCH_TIMEOUT] = fetch_less,
    [FINDING_RECORDS_DUPLICATED] = be_idempotent,
    [FINDING_RECORDS_REORDERED] = be_idempotent,
    [FINDING_BATCH_SPLITS] = avoid_splits,
    [FINDING_ISR_SHRINKS] = speed_up_followers,
    [FINDING_RATE_UNSUSTAINABLE] = relieve_load,
    [FINDING_PASSING_OVERLOAD] = relieve_load,
    [FINDING_BUFFER_TOO_SMALL] = enlarge_buffer,
    [FINDING_BUFFER_EXHAUSTED] = enlarge_buffer,
    [FINDING_SOCKET_WINDOW] = widen_window,
    [FINDING_HOT_NETWORK_THREAD] = relieve_load,
    [FINDING_LITTLE_HEADROOM] = relieve_load,
    [FINDING_WAS_OFFLINE] = stay_available,
    [FINDING_WAS_BELOW_MIN_ISR] = stay_available,
    [FINDING_PRODUCE_STALL] = fail_over_sooner,
    [FINDING_CONSUME_STALL] = shorten_rebalances,
    [FINDING_RECORDS_REPROCESSED] = repeat_less,
    [FINDING_QUOTA_LIMIT] = raise_quota,
    [FINDING_MAX_RATE] = relieve_busiest,
    [FINDING_SLOW_BROKER] = avoid_slow_broker,
    [FINDING_TINY_BATCHES] = batch_more,
    [FINDING_IN_FLIGHT_LIMIT] = allow_more_in_flight,
    [FINDING_REPLICATION_ROUND] = shorten_replication,
    [FINDING_IDLE_CONSUMERS] = employ_idle_members,
    [FINDING_UNSAFE_DURABILITY] = keep_records,
};

struct scenario *proposal_apply(const struct proposal *proposal, const struct scenario *scenario,
                                GError **error)
{
    return scenario_read_text(scenario->resolved_text, "advice",
                              &(struct scenario_overrides){.sets = (char **)proposal->sets->pdata},
                              error);
}

static void clear_proposal(void *item)
{
    g_ptr_array_unref(((struct proposal *)item)->sets);
}

/* The reader knows which settings a client, a version or the rest of the scenario rules out. */
static bool is_worth_trying(const struct adviser *adviser, guint index)
{
    const struct proposal *all = (struct proposal *)adviser->proposals->data;
    if (all[index].sets->len == 0)
        return false;
    for (guint i = 0; i < index; i++)
        if (g_strv_equal((const char **)all[i].sets->pdata, (const char **)all[index].sets->pdata))
            return false;
    struct scenario *changed = proposal_apply(&all[index], adviser->scenario, NULL);
    if (!changed)
        return false;
    bool differs = !g_str_equal(changed->resolved_text, adviser->scenario->resolved_text);
    scenario_free(changed);
    return differs;
}

/* Of those from `first` on. */
static void keep_the_best(struct adviser *adviser, guint first)
{
    guint most = MIN(first + (first ? MOST_FOR_OTHERS : MOST_FOR_FIRST_FINDING), MOST_PROPOSALS);
    for (guint i = first; i < adviser->proposals->len;)
        if (i < most && is_worth_trying(adviser, i))
            i++;
        else
            g_array_remove_index(adviser->proposals, i);
}

static void treat_findings(struct adviser *adviser, enum severity gravest, enum severity mildest)
{
    const GArray *findings = adviser->evidence->findings;
    for (guint i = 0; i < findings->len; i++) {
        const struct finding *finding = &g_array_index(findings, struct finding, i);
        enum severity severity = finding_severity(finding);
        if (severity < gravest || severity > mildest || !remedies[finding->code])
            continue;
        guint first = adviser->proposals->len;
        adviser->finding = finding;
        adviser->subject = subject_at(adviser->evidence, finding->scope, finding->index);
        adviser->symptom = (struct symptom){0};
        remedies[finding->code](adviser);
        keep_the_best(adviser, first);
    }
}

static void treat_requirement(struct adviser *adviser, const struct requirement *requirement)
{
    guint first = adviser->proposals->len;
    adviser->finding = NULL;
    adviser->symptom =
        (struct symptom){requirement->measure.text, .measure = &requirement->measure};
    shorten_stages(adviser, requirement);
    keep_the_best(adviser, first);
}

GArray *proposals_make(const struct variant *variant, const struct evidence *evidence)
{
    struct adviser adviser = {variant->scenario, evidence,
                              .proposals = g_array_new(FALSE, FALSE, sizeof(struct proposal))};
    g_array_set_clear_func(adviser.proposals, clear_proposal);
    treat_findings(&adviser, SEVERITY_OVERLOAD, SEVERITY_RISK);
    if (variant_first_miss(variant))
        treat_requirement(&adviser, variant_first_miss(variant));
    /* The rest can wait until nothing graver is left to treat. */
    if (adviser.proposals->len == 0)
        treat_findings(&adviser, SEVERITY_DISRUPTION, SEVERITY_LIMIT);
    if (adviser.proposals->len == 0 &&
        outcome_severity(variant->outcomes->pdata[0]) == SEVERITY_NOTE)
        treat_findings(&adviser, SEVERITY_NOTE, SEVERITY_NOTE);
    return adviser.proposals;
}
