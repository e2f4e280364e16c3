/* What a producer does when a send goes wrong: timeouts, retries and the application's policy. */
#include "scenarios/reader/assemble/assembly.h"

/* Idempotence that was asked for must be possible. That which is only the default gives way,
 * except that from 4.0 on it does not give way to too many requests in flight. */
static void check_idempotence(struct assembly *assembly, const struct entry *entry,
                              struct producer_fields *fields)
{
    struct producer_spec *producer = &fields->spec;
    bool is_explicit = entry_has(entry, "enable.idempotence");
    if (producer->transactional_id && is_explicit && !producer->idempotent)
        note_mistake(assembly->reading, entry_source(entry, "transactional.id"),
                     "Kafka refuses a transactional.id without idempotence; set "
                     "enable.idempotence to true");
    bool is_asked_for = is_explicit ? producer->idempotent : producer->transactional_id != NULL;
    if (is_asked_for && !entry_has(entry, "acks"))
        producer->acks = ACKS_ALL;
    if (is_asked_for && producer->acks != ACKS_ALL)
        note_mistake(assembly->reading, entry_source(entry, "acks"),
                     "Kafka refuses idempotence without acks=all; set acks to all, or "
                     "enable.idempotence to false");
    if (is_asked_for && producer->retries == 0)
        note_mistake(assembly->reading, entry_source(entry, "retries"),
                     "Kafka refuses idempotence without retries; allow some, or set "
                     "enable.idempotence to false");
    bool limits_in_flight =
        is_asked_for || (producer->idempotent && entry->kafka_version >= KAFKA_VERSION(4, 0));
    if (limits_in_flight && producer->max_in_flight_requests > MAX_IDEMPOTENT_IN_FLIGHT)
        note_mistake(assembly->reading,
                     entry_source(entry, "max.in.flight.requests.per.connection"),
                     "Kafka refuses idempotence with more than %d requests in flight; lower "
                     "max.in.flight.requests.per.connection, or set enable.idempotence to false",
                     MAX_IDEMPOTENT_IN_FLIGHT);
}

static void settle_delivery_timeout(struct assembly *assembly, const struct entry *entry,
                                    struct producer_spec *producer)
{
    int64_t least_ns = producer->linger_ns + producer->request_timeout_ns;
    if (producer->delivery_timeout_ns >= least_ns || producer->is_librdkafka)
        return;
    if (entry_has(entry, "delivery.timeout.ms"))
        note_mistake(assembly->reading, entry_source(entry, "delivery.timeout.ms"),
                     "Kafka refuses a delivery.timeout.ms below linger.ms + request.timeout.ms; "
                     "raise it to %s, or lower those",
                     show_time(assembly, least_ns));
    producer->delivery_timeout_ns = least_ns;
}

/* Kafka 3.7 made retries back off, and let a maximum cap even the first wait. */
static void settle_backoff(const struct entry *entry, int64_t *first_ns, int64_t *max_ns)
{
    if (entry->kafka_version >= KAFKA_VERSION(3, 7))
        *first_ns = MIN(*first_ns, *max_ns);
    *max_ns = MAX(*first_ns, *max_ns);
}

static void settle_retries(const struct entry *entry, struct producer_spec *producer)
{
    if (producer->acks != ACKS_ALL || producer->retries == 0 ||
        producer->max_in_flight_requests > MAX_IDEMPOTENT_IN_FLIGHT)
        producer->idempotent = false;
    if (entry->kafka_version < KAFKA_VERSION(3, 7))
        producer->retry_backoff_max_ns = producer->retry_backoff_ns;
    if (!producer->is_librdkafka && entry_has(entry, "reconnect.backoff.ms") &&
        !entry_has(entry, "reconnect.backoff.max.ms"))
        producer->reconnect_backoff_max_ns = producer->reconnect_backoff_ns;
    settle_backoff(entry, &producer->retry_backoff_ns, &producer->retry_backoff_max_ns);
    settle_backoff(entry, &producer->reconnect_backoff_ns, &producer->reconnect_backoff_max_ns);
}

static void find_dead_letter_topic(struct assembly *assembly, const struct value *name,
                                   struct producer_spec *producer)
{
    const struct topic_range *range = find_topics(assembly, name);
    if (!range)
        return;
    producer->dead_letter_topic = range->first;
    if (range->count > 1)
        note_mistake(assembly->reading, name->source,
                     "%s stands for several topics; name one, as in \"%s-1\"", name->text,
                     name->text);
    for (int32_t i = 0; i < producer->topic_count; i++)
        if (producer->topics[i] == range->first)
            note_mistake(assembly->reading, name->source,
                         "%s already writes to %s; give dead letters a topic of their own",
                         producer->name, name->text);
}

void settle_failure_policy(struct assembly *assembly, struct entry *entry,
                           struct producer_fields *fields)
{
    struct producer_spec *producer = &fields->spec;
    if (fields->dead_letter_topic && !entry_has(entry, "on_failure"))
        producer->on_failure = ON_FAILURE_DEAD_LETTER;
    if (producer->on_failure != ON_FAILURE_DEAD_LETTER)
        entry_overrule(entry, "dead_letter_topic", "on_failure is not dead_letter");
    else if (fields->dead_letter_topic)
        find_dead_letter_topic(assembly, &entry_given(entry, "dead_letter_topic")->value, producer);
    else
        note_mistake(assembly->reading, entry_source(entry, "on_failure"),
                     "dead letters need a topic; add dead_letter_topic = \"NAME\";");
}

static void settle_transactions(struct assembly *assembly, struct entry *entry,
                                struct producer_spec *producer)
{
    if (!producer->transactional_id) {
        entry_overrule(entry, "commit_every", "there is no transactional.id");
        entry_overrule(entry, "transaction.timeout.ms", "there is no transactional.id");
        return;
    }
    if (!entry_has(entry, "enable.idempotence"))
        producer->idempotent = true;
    if (producer->on_failure != ON_FAILURE_DROP)
        note_mistake(assembly->reading, entry_blame(entry, "on_failure", "dead_letter_topic"),
                     "a batch that fails ends its transaction, and sending that again is not "
                     "modelled yet; remove this, or the transactional.id");
    if (producer->transaction_timeout_ns > assembly->cluster->transaction_max_timeout_ns)
        note_mistake(assembly->reading, entry_source(entry, "transaction.timeout.ms"),
                     "Kafka refuses a transaction.timeout.ms above the brokers' "
                     "transaction.max.timeout.ms; lower it to %s, or raise that",
                     show_time(assembly, assembly->cluster->transaction_max_timeout_ns));
    else if (producer->commit_every_ns >= producer->transaction_timeout_ns)
        note_warning(assembly->reading,
                     entry_blame(entry, "commit_every", "transaction.timeout.ms"),
                     "the transactions of %s outlast its transaction.timeout.ms, so they can be "
                     "aborted; commit more often, or raise it",
                     entry->name);
}

void settle_delivery(struct assembly *assembly, struct entry *entry, struct producer_fields *fields)
{
    settle_transactions(assembly, entry, &fields->spec);
    check_idempotence(assembly, entry, fields);
    settle_delivery_timeout(assembly, entry, &fields->spec);
    settle_retries(entry, &fields->spec);
}
