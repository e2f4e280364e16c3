/* Which coordinator has each internal partition loaded. */
#pragma once

#include "models/coordinator/coordinator.h"
#include "sim/sparse_map.h"

struct tenure {
    struct coordinator *coordinator; /* NULL between two */
    int32_t leader_epoch;
    int64_t loaded_ns;
};

struct coordination {
    struct ledger *ledger;
    struct tenure *tenures;            /* by internal partition */
    struct group **groups;             /* by the scenario's index; NULL until first heard of */
    struct sparse_map transactions;    /* by producer id */
    struct sparse_map pending_commits; /* likewise */
    struct pool group_writes, transaction_steps;
};

struct coordinator {
    struct sim *sim;
    struct coordinator_host host;
    struct ledger *ledger;
    struct coordination *shared;
};

/* Why it cannot now act for that partition, if it cannot. */
enum kafka_error tenure_refusal(const struct coordinator *coordinator, int32_t partition);

/* With a coordinator to load them, or NULL to unload them. */
void groups_change_hands(struct coordination *shared, int32_t partition,
                         struct coordinator *coordinator);
void transactions_change_hands(struct coordination *shared, int32_t partition,
                               struct coordinator *coordinator);
extern const size_t transaction_step_bytes;
