/* Reruns proposals on the same traffic, and keeps those that help. */
#pragma once

#include "analysis/advice/price.h"
#include "analysis/advice/proposals.h"

/* In the order in which advice is listed. */
enum advice_status {
    ADVICE_HELPS,
    ADVICE_UNCONFIRMED, /* it helped with the first seed, but others helped more */
    ADVICE_ONLY_DELAYS, /* fewer errors by the end, but as many records waiting */
    ADVICE_WITHIN_NOISE,
    ADVICE_NO_HELP,
};

const char *advice_status_name(enum advice_status status);

struct advice {
    const struct proposal *proposal;
    enum advice_status status;
    struct effect effect; /* NAN before and after, where no metric shows the finding */
    bool clears_finding, weakens_durability;
    GArray *prices; /* struct price */

    /* Of its last reruns. */
    guint seeds;
    int64_t run_id;                  /* of the first */
    enum severity severity;          /* the gravest */
    enum finding_code worst_finding; /* FINDING_CODE_COUNT if there is none but notes */
};

struct rerun_plan {
    int64_t seeds; /* at least 2; twice as many where they leave doubt */
    /* Runs the experiment, as experiment_run() does. */
    bool (*run)(void *context, struct experiment *experiment, GError **error);
    void *context;
};

/* An array of struct advice, the best first, or NULL. The variant's first run must be stored. */
GArray *advice_try(const struct variant *variant, const GArray *proposals,
                   const struct rerun_plan *plan, GError **error);
