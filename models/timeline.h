/* Plays a scenario's events on the actors, undoes them after their `for`, and repeats them. */
#pragma once

#include "models/broker/broker.h"
#include "models/consumer/consumer.h"
#include "models/producer/producer.h"

struct actors {
    struct broker **brokers;
    struct producer_fleet **producers;
    struct consumer_fleet **groups;
};

/* `actors` must last as long as the run. */
void timeline_plan(struct observer *observer, const struct actors *actors);
