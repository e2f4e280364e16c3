/* The Java producer, with the application that calls it. */
#pragma once

#include "models/observer/ledger.h"
#include "models/protocol/connection.h"

/* Builds every instance of the scenario's entry. They start by themselves, unless it is a relay. */
struct producer_fleet *producer_fleet_new(struct transport *transport, struct ledger *ledger,
                                          int32_t entry);
/* Crash, stop, start, pause, or a `set` that has amended its spec. */
void producer_fleet_act(struct producer_fleet *fleet, const struct event_spec *event);
/* Records that are wanted but unsent, buffered or in flight, counted where they are. */
int64_t producer_fleet_count_pending(struct producer_fleet *fleet);
/* At the end of a traced run. */
void producer_fleet_finish_tracing(struct producer_fleet *fleet);
