/* How a scenario is changed so that it repeats a real run: same cluster, the run's traffic. */
#pragma once

#include "scenarios/reader/draft/draft.h"

/* What a run's clients take over from the scenario's first producer, or first group. */
enum inheritance {
    INHERIT_MACHINE,
    INHERIT_KAFKA_SETTINGS, /* and the machine */
    INHERIT_ALL,
    INHERIT_EVERY_CLIENT, /* the scenario's own clients stay */
};

struct replay {
    const char *source;
    enum inheritance inheritance;
    const char *topic; /* the entry that the clients use; it is added if there is none */
    int64_t group_count;
    GArray *settings; /* struct value, named as for --set */
    /* struct value, as in a properties file: names that Kafka would ignore are ignored. */
    GArray *producer_properties, *consumer_properties;
};

/* The entry that a topic is of; NULL if there is none. */
const char *topic_entry_of(const struct scenario *scenario, const char *topic);
/* That of the first producer. */
const char *usual_topic(const struct scenario *scenario);

/* It lives as long as the arena. */
struct replay replay_new(struct arena *arena, const char *source, enum inheritance inheritance);
G_GNUC_PRINTF(4, 5)
void replay_set(struct arena *arena, struct replay *replay, const char *key, const char *format,
                ...);

void draft_replay(struct draft *draft, const struct replay *replay);
