/* Settings under which one failure can lose acknowledged records. They may well be chosen, so they
 * are a note, and only the weakest is named. */
#include "analysis/findings/rules.h"

static bool examine_acks(const struct subject *producer)
{
    const struct producer_spec *spec = producer_of(producer);
    const struct topic_spec *topic = &producer->evidence->spec->topics[spec->topics[0]];
    if (spec->acks == ACKS_NONE)
        REPORT(producer, FINDING_UNSAFE_DURABILITY,
               "With acks=0, %s never hears of records that a broker did not take.",
               producer->name);
    else if (spec->acks == ACKS_LEADER && topic->replication_factor > 1)
        REPORT(producer, FINDING_UNSAFE_DURABILITY,
               "With acks=1, a leader that fails can lose what it acknowledged to %s.",
               producer->name);
    else
        return false;
    return true;
}

static bool examine_copies(const struct subject *topic)
{
    const struct spec *spec = topic->evidence->spec;
    const struct topic_spec *own = &spec->topics[topic->index];
    if (own->replication_factor == 1 && spec_broker_count(spec) > 1)
        REPORT(topic, FINDING_UNSAFE_DURABILITY,
               "%s has one replica, so a failed disk loses its records.", topic->name);
    else if (own->replication_factor > 1 && own->elects_uncleanly)
        REPORT(topic, FINDING_UNSAFE_DURABILITY,
               "An unclean election may give %s a leader that lacks records.", topic->name);
    else if (own->replication_factor > 2 && own->min_insync_replicas == 1)
        REPORT(topic, FINDING_UNSAFE_DURABILITY,
               "With min.insync.replicas=1, acks=all to %s may mean one copy.", topic->name);
    else
        return false;
    return true;
}

static bool examine_until_found(const struct evidence *evidence, enum scope scope,
                                bool (*examine)(const struct subject *))
{
    for (size_t i = 0; i < entity_count(evidence, scope); i++) {
        struct subject subject = subject_at(evidence, scope, i);
        if (examine(&subject))
            return true;
    }
    return false;
}

void examine_durability(const struct evidence *evidence)
{
    if (!examine_until_found(evidence, SCOPE_PRODUCER, examine_acks))
        examine_until_found(evidence, SCOPE_TOPIC, examine_copies);
}
