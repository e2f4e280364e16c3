/* How a consumer learns where its leaders and its coordinator are (C11, G1, G14, M1). */
#include "models/consumer/consumer_parts.h"
#include "models/protocol/backoff.h"

/* The default of retry.backoff.max.ms and of reconnect.backoff.max.ms. */
#define LONGEST_BACKOFF_NS NS_PER_S
/* After so many vain tries it also asks brokers that its metadata does not list. */
#define TRIES_BEFORE_UNLISTED 3

int64_t discovery_backoff_ns(struct consumer *consumer, int64_t first_ns, int64_t failures)
{
    return backoff_ns(&consumer->seat->stream, first_ns, greatest(first_ns, LONGEST_BACKOFF_NS),
                      greatest(failures, 1));
}

static int64_t interval_ns(const struct group_spec *spec)
{
    return greatest(spec->metadata_max_age_ns, spec->retry_backoff_ns);
}

static void connect_somewhere(struct consumer *consumer)
{
    struct discovery *own = &consumer->discovery;
    struct transport *transport = consumer->transport;
    int32_t broker = stream_below(&consumer->seat->stream, transport->broker_count);
    if (own->stale_answers <= TRIES_BEFORE_UNLISTED || own->stale_answers % 2)
        broker = listed_broker(consumer->metadata ? consumer->metadata : transport->first_metadata,
                               broker, own->suspect);
    connection_close(own->connection);
    own->connection = connection_open(transport, broker, &consumer->socket, consumer);
}

static void ask(struct consumer *consumer)
{
    struct discovery *own = &consumer->discovery;
    bool lacks_coordinator = consumer->metadata && !consumer->membership.coordinator;
    struct request *request = request_new(&consumer->transport->requests,
                                          lacks_coordinator ? API_FIND_COORDINATOR : API_METADATA);
    if (consumer->metadata && !lacks_coordinator)
        request->described_partitions = count_partitions(consumer->metadata, consumer->spec->topics,
                                                         consumer->spec->topic_count);
    if (!own->connection || own->connection->closed || own->connection->broker == own->suspect)
        connect_somewhere(consumer);
    own->is_asking = true;
    connection_send_control(own->connection, request);
}

/* F9: the choice of a follower lasts until the periodic refresh. */
static void refresh(void *owner)
{
    struct consumer *consumer = owner;
    struct discovery *own = &consumer->discovery;
    if (consumer->state == LOOP_EXITED)
        return;
    if (consumer->paused) {
        timer_set_after(&own->refresh, LONGEST_BACKOFF_NS);
        return;
    }
    for (guint i = 0; !own->is_wanted && i < consumer->cursors->len; i++)
        cursor_move_to_leader(consumer, cursor_at(consumer->cursors, i));
    ask(consumer);
}

void discovery_want(struct consumer *consumer, int32_t suspect)
{
    struct discovery *own = &consumer->discovery;
    if (suspect != NO_BROKER)
        own->suspect = suspect;
    if (own->is_asking && own->connection->broker == suspect) {
        connection_close(own->connection);
        own->is_asking = own->is_wanted = false;
    }
    if (own->is_wanted || own->is_asking)
        return;
    own->is_wanted = true;
    timer_set(
        &own->refresh,
        greatest(consumer->sim->now_ns,
                 own->answered_ns + discovery_backoff_ns(consumer, consumer->spec->retry_backoff_ns,
                                                         own->stale_answers)));
}

static void take_metadata(struct consumer *consumer, const struct metadata *metadata)
{
    bool any_moved = false;
    consumer->metadata = metadata;
    for (guint i = 0; i < consumer->cursors->len; i++) {
        struct cursor *cursor = cursor_at(consumer->cursors, i);
        any_moved |= cursor_follow(consumer, cursor, state_of(metadata, cursor->partition));
    }
    if (any_moved)
        timer_set_after(&consumer->lookup_retry, 0);
    classic_note_metadata(consumer);
}

static void plan_refresh(struct consumer *consumer)
{
    int64_t wait_ns = interval_ns(consumer->spec);
    if (consumer->membership.state == MEMBER_FINDING_COORDINATOR && consumer->was_running &&
        wait_ns < SIM_NEVER)
        wait_ns = membership_phase_ns(consumer, wait_ns, consumer->seat->name, "metadata phase");
    timer_set_after(&consumer->discovery.refresh, wait_ns);
}

void discovery_take_response(struct consumer *consumer, const struct request *response)
{
    struct discovery *own = &consumer->discovery;
    if (!own->is_asking)
        return;
    bool is_first = !consumer->metadata;
    bool is_news =
        !response->error && (is_first || response->metadata->version > consumer->metadata->version);
    own->stale_answers = is_news ? 0 : own->stale_answers + (own->is_wanted || response->error);
    own->is_asking = own->is_wanted = false;
    own->answered_ns = consumer->sim->now_ns;
    own->suspect = response->error ? response->connection->broker : NO_BROKER;
    if (is_news)
        take_metadata(consumer, response->metadata);
    if (is_news && is_first) {
        ask(consumer);
        return;
    }
    plan_refresh(consumer);
    if (!response->error && !consumer->membership.coordinator)
        membership_take_coordinator(
            consumer,
            leader_of(consumer->metadata,
                      coordinator_partition(consumer->metadata, consumer->spec->group_id)));
    const struct source *nowhere = consumer->fetcher.by_broker[consumer->transport->broker_count];
    if (response->error || !consumer->membership.coordinator || (nowhere && nowhere->cursors->len))
        discovery_want(consumer, NO_BROKER);
    offsets_resume_commit(consumer);
}

void discovery_start(struct consumer *consumer)
{
    consumer->discovery.suspect = NO_BROKER;
    timer_init(&consumer->discovery.refresh, consumer->sim, refresh, consumer);
    ask(consumer);
}
