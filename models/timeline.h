/* Plays a scenario's events on the actors, undoes them after their `for`, and repeats them. */
#pragma once

#include "models/consumer/consumer.h"
#include "models/operations/operations.h"
#include "models/producer/producer.h"

struct actors {
    struct operations *operations;
    struct producer_fleet **producers;
    struct consumer_fleet **groups;
};

/* `actors` must last as long as the run. They read `spec`, which events amend from `base`. */
void timeline_plan(struct observer *observer, struct actors *actors, struct spec *spec,
                   const struct spec *base);
