/* A rolling restart: a batch exits, stays down, starts, and after a gap the next one follows. */
#pragma once

#include "models/spec.h"
#include "sim/kernel.h"

/* Processes that are numbered from 0. */
struct rollout_subject {
    void *owner;
    int32_t count;
    bool (*includes)(void *owner, const struct event_spec *event, int32_t index);
    bool (*has_process)(void *owner, int32_t index);
    void (*act)(void *owner, int32_t index, enum event_action action);
    /* Whether all that were started have caught up. NULL if that is never waited for. */
    bool (*is_settled)(void *owner);
    event_fn *finish;
};

struct rollout {
    struct sim *sim;
    struct rollout_subject subject;
    const struct event_spec *event; /* NULL unless one is under way */
    int32_t from, to;               /* its batch is among these */
    int32_t next, awaited_count;
    bool *is_awaited; /* to exit, by index */
};

void rollout_init(struct rollout *rollout, struct sim *sim, struct rollout_subject subject);
/* One that is under way finishes its batch, and then this one begins again from the first. */
void rollout_start(struct rollout *rollout, const struct event_spec *event);
/* Call for every process that exits. */
void rollout_note_exit(struct rollout *rollout, int32_t index);
