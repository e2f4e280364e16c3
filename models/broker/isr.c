/* A leader's followers, and the changes to the ISR that it asks of the controller (R6, R7). */
#include "models/broker/broker_parts.h"

#define NOT_FETCHED ((struct log_point){.offset = -1})

bool isr_is_caught_up(const struct broker *broker, const struct replica *replica,
                      const struct follower *follower)
{
    return follower->end.offset == replica->ends[READER_FOLLOWER].offset ||
           broker->sim->now_ns - follower->caught_up_ns <= broker->spec->replica_lag_time_max_ns;
}

void isr_note_peaks(struct broker *broker)
{
    struct meter *const meters[] = {broker->meter, broker->ledger->observer->cluster};
    for (size_t i = 0; i < G_N_ELEMENTS(meters); i++)
        meter_peak(meters[i], PEAK_UNDER_REPLICATED,
                   meters[i]->counts[UNDER_REPLICATED_PARTITIONS]);
}

/* M4. `sign` is 1 or -1. */
static void count_in(struct broker *broker, const struct replica *replica, int64_t sign)
{
    broker->meter->counts[LEADER_COUNT] += sign;
    if (replica->isr_size < replica->min_isr_size)
        broker_count(broker, UNDER_MIN_ISR_PARTITIONS, sign);
    if (replica->isr_size < replication_factor_of(replica->state))
        broker_count(broker, UNDER_REPLICATED_PARTITIONS, sign);
    isr_note_peaks(broker);
}

static void send_proposal(struct broker *broker, struct replica *replica)
{
    if (replica->is_proposing)
        controller_send_proposal(broker->context->controller,
                                 (struct isr_proposal){replica->state, replica->proposed_isr,
                                                       replica->proposed_brokers});
}

static void set_proposing(struct broker *broker, struct replica *replica, bool is_proposing)
{
    broker->proposal_count += is_proposing - replica->is_proposing;
    replica->is_proposing = is_proposing;
}

static void propose(struct broker *broker, struct replica *replica, replica_set isr)
{
    set_proposing(broker, replica, true);
    replica->proposed_isr = isr;
    replica->proposed_brokers = broker->metadata->brokers;
    send_proposal(broker, replica);
}

void isr_repeat_proposals(struct broker *broker)
{
    if (broker->proposal_count)
        replicas_visit(broker, send_proposal);
}

/* From now on the high watermark waits for it, whatever the controller will say. */
static void admit_if_ready(struct broker *broker, struct replica *replica,
                           struct follower *follower)
{
    if (replica->is_proposing ||
        follower->end.offset <
            greatest(replica->ends[READER_CONSUMER].offset, replica->epoch_start_offset) ||
        !is_fit(broker->metadata, replica->state, follower->broker) ||
        follower->broker_epoch != broker->metadata->brokers[follower->broker].epoch)
        return;
    follower->in_sync = true;
    propose(broker, replica, replica->state->isr | replica_on(replica->state, follower->broker));
}

/* Kafka looks at every partition in every fetch. Here an idle one is looked at when things change.
 */
void isr_reconsider(struct broker *broker, struct replica *replica)
{
    for (struct follower *follower = replica->followers;
         follower < replica->followers + replica->follower_count; follower++)
        if (!follower->in_sync && follower->end.offset == replica->ends[READER_FOLLOWER].offset)
            admit_if_ready(broker, replica, follower);
}

void isr_note_fetch(struct replica *replica, struct follower *follower, struct log_point from,
                    struct handler *handler)
{
    if (from.offset >= follower->leader_end_at_last_fetch)
        follower->caught_up_ns = greatest(follower->caught_up_ns, follower->last_fetch_ns);
    follower->end = from;
    follower->last_fetch_ns = handler->broker->sim->now_ns;
    follower->leader_end_at_last_fetch = replica->ends[READER_FOLLOWER].offset;
    if (!follower->in_sync) {
        if (from.offset == follower->leader_end_at_last_fetch)
            follower->caught_up_ns = follower->last_fetch_ns;
        admit_if_ready(handler->broker, replica, follower);
    }
    replica_commit(replica, handler);
}

/* An outsider that has stopped fetching holds the high watermark up only until it has lagged. */
void isr_drop_laggards(struct broker *broker, struct replica *replica)
{
    if (!replica->leads || replica->is_proposing)
        return;
    replica_set isr = replica->state->isr;
    for (int32_t i = 0; i < replica->follower_count; i++)
        if (!isr_is_caught_up(broker, replica, &replica->followers[i]))
            isr &= ~replica_on(replica->state, replica->followers[i].broker);
    if (isr != replica->state->isr) {
        propose(broker, replica, isr);
    } else if (replica->isr_size <= replica->follower_count) {
        replica_commit(replica, &broker->timer_thread);
        timer_thread_run(broker);
    }
}

static struct follower first_sight(const struct broker *broker, const struct replica *replica,
                                   int32_t other)
{
    bool is_at_start = broker->sim->now_ns == 0,
         is_in_isr = replica->state->isr & replica_on(replica->state, other);
    return (struct follower){
        .broker = other,
        .end = is_at_start ? replica->ends[READER_FOLLOWER] : NOT_FETCHED,
        .caught_up_ns = is_in_isr ? broker->sim->now_ns : -SIM_NEVER,
        .last_fetch_ns = -SIM_NEVER,
    };
}

static void list_followers(struct broker *broker, struct replica *replica)
{
    const struct partition_state *state = replica->state;
    struct follower *followers = SIM_NEW(broker->sim, struct follower, state->replica_count - 1);
    int32_t count = 0;
    for (int32_t i = 0; i < state->replica_count; i++) {
        if (state->replicas[i] == broker->index)
            continue;
        const struct follower *known = replica_follower(replica, state->replicas[i]);
        followers[count++] = known ? *known : first_sight(broker, replica, state->replicas[i]);
    }
    arena_free(replica->followers);
    replica->followers = followers;
    replica->follower_count = count;
    fetch_rebind_followers(replica);
}

static void adopt_isr(struct broker *broker, struct replica *replica)
{
    const struct partition_state *state = replica->state;
    for (int32_t i = 0; i < replica->follower_count; i++)
        replica->followers[i].in_sync =
            state->isr & replica_on(state, replica->followers[i].broker);
    replica->isr_size = count_replicas(state->isr);
    replica->min_isr_size = min_isr_of(broker->metadata, state);
    count_in(broker, replica, 1);
}

void isr_begin_leading(struct broker *broker, struct replica *replica)
{
    replica->leads = true;
    replica->epoch_start_offset = replica->ends[READER_FOLLOWER].offset;
    list_followers(broker, replica);
    adopt_isr(broker, replica);
}

void isr_end_leading(struct broker *broker, struct replica *replica)
{
    count_in(broker, replica, -1);
    set_proposing(broker, replica, false);
    replica->leads = false;
    replica->follower_count = replica->isr_size = 0;
    fetch_rebind_followers(replica);
}

static void report_accepted(struct broker *broker, const struct replica *replica)
{
    int32_t isr_size = count_replicas(replica->proposed_isr);
    bool shrinks = isr_size < replica->isr_size;
    g_autofree char *name =
        g_strdup_printf("%s-%d", topic_of(broker->metadata, replica->partition)->name,
                        broker->metadata->partitions[replica->partition].number);
    broker_count(broker, shrinks ? ISR_SHRINKS : ISR_EXPANDS, 1);
    observer_event(broker->ledger->observer, shrinks ? "isr_shrink" : "isr_expand", name,
                   "%d of %d replicas in sync", isr_size, replica->follower_count + 1);
}

/* Any newer state settles a proposal, since the controller takes one only for the latest. */
void isr_take_state(struct broker *broker, struct replica *replica,
                    const struct partition_state *state)
{
    const struct partition_state *before = replica->state;
    if (replica->is_proposing && state->replicas == before->replicas &&
        state->isr == replica->proposed_isr)
        report_accepted(broker, replica);
    set_proposing(broker, replica, false);
    count_in(broker, replica, -1);
    replica->state = state;
    if (state->replicas != before->replicas || state->replica_count != before->replica_count)
        list_followers(broker, replica);
    adopt_isr(broker, replica);
    isr_reconsider(broker, replica);
}
