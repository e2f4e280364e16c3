#include "models/spec/events.h"

#define ON(target) (1U << TARGET_##target)
#define ON_MACHINES (ON(BROKER) | ON(ZONE) | ON(CONTROLLER))
#define ON_PROCESSES (ON_MACHINES | ON(GROUP) | ON(PRODUCER))

const struct action_kind action_kinds[ACTION_COUNT] = {
#define ACTION(constant, word, targets, traits, phrase) \
    [constant] = {word, targets, traits, phrase},
#define UNDOING ACTION
#include "models/spec/actions.inc"
};
