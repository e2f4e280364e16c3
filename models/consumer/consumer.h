/* The Java consumer with the classic group protocol, and the application that polls it. */
#pragma once

#include "models/observer/ledger.h"
#include "models/protocol/connection.h"

/* Builds a place for each member that the scenario's group will ever have. Those that it starts
 * with start by themselves. */
struct consumer_fleet *consumer_fleet_new(struct transport *transport, struct ledger *ledger,
                                          int32_t group);
/* Plays one of the scenario's events, and undoes it after its `for_ns`. */
void consumer_fleet_play(struct consumer_fleet *fleet, const struct event_spec *event);
