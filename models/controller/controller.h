/* The KRaft controller: it decides where partitions live and who leads them. Brokers hear from it
 * only through snapshots of its log, and are indexed in the order of the scenario's entries. */
#pragma once

#include "models/observer/observer.h"
#include "models/protocol/connection.h"

const struct metadata *controller_create_topics(struct sim *sim, const struct spec *spec);
struct controller *controller_new(struct transport *transport, struct observer *observer);

/* From brokers. A message is lost if no active controller can be reached. */

struct heartbeat {
    int32_t broker, epoch; /* a new epoch asks to be registered */
    int32_t applied_version;
    bool last_exit_was_clean, is_ready, wants_shutdown;
    const GArray *offline_partitions; /* of this process, which only ever adds to them */
};

struct isr_proposal {
    const struct partition_state *base;
    replica_set isr;
    const struct registration *brokers; /* as the leader knew them */
};

typedef void metadata_fn(void *owner, const struct metadata *metadata);

void controller_subscribe(struct controller *controller, int32_t broker, metadata_fn *take,
                          void *owner);
void controller_send_heartbeat(struct controller *controller, struct heartbeat heartbeat);
/* Either way, a newer state of the partition follows. */
void controller_send_proposal(struct controller *controller, struct isr_proposal proposal);

/* From the operator. */

/* With all that it has decided so far. */
const struct metadata *controller_metadata(const struct controller *controller);
/* Calls `act` as soon as there is an active controller. The next two need one. */
void controller_when_active(struct controller *controller, event_fn *act, void *owner);
void controller_add_partitions(struct controller *controller, const struct event_spec *event,
                               const bool *is_wanted);
/* `replicas` must last as long as the run. The move replaces any that the partition is in. */
void controller_move(struct controller *controller, int32_t partition, const int32_t *replicas,
                     int32_t count);
/* For all that are moving, and those that are moved before the next call. 0 is none. */
void controller_throttle(struct controller *controller, double bytes_per_s);
int32_t controller_count_moving(const struct controller *controller);
int32_t controller_count_under_replicated(const struct controller *controller);

/* What befalls the controllers themselves. */

/* The one that is active, or for a start one that is down. Failing that, one that is up. */
int32_t controller_voter_for(const struct controller *controller, enum event_action action);
void controller_act(struct controller *controller, int32_t voter, enum event_action action);
/* Call when hosts have been cut off or reconnected. */
void controller_review_quorum(struct controller *controller);
/* Starts the clock of a recovery. */
void controller_note_fault(struct controller *controller);
