/* The members of a group: each a consumer, and the application that polls it. */
#pragma once

#include "models/observer/ledger.h"
#include "models/producer/producer.h"
#include "models/protocol/connection.h"

/* Builds a place for each member that the scenario's group will ever have. Those that it starts
 * with start by themselves. `relays` is NULL unless they forward records. */
struct consumer_fleet *consumer_fleet_new(struct transport *transport, struct ledger *ledger,
                                          int32_t group, struct producer_fleet *relays);
void consumer_fleet_act(struct consumer_fleet *fleet, const struct event_spec *event);
/* The number of members that are meant to run, and whether an instance is now one of them. */
int64_t consumer_fleet_size(const struct consumer_fleet *fleet);
bool consumer_fleet_wants(const struct consumer_fleet *fleet, int32_t instance);
