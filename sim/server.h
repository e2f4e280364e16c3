/* Identical units that serve one queue of jobs, first come first served. */
#pragma once

#include "sim/fifo.h"
#include "sim/kernel.h"
#include "sim/usage.h"

/* Belongs to the caller, who must keep it in place until `done` is called. */
struct job {
    struct fifo_link link;
    struct server *server;
    int64_t service_ns;
    event_fn *done;
    void *owner;
};

struct server {
    struct sim *sim;
    int64_t units;
    int64_t suspensions;
    struct usage usage;
    struct fifo waiting;
};

void server_init(struct server *server, struct sim *sim, int64_t units);
void server_submit(struct server *server, struct job *job);
/* Jobs under way finish, and none starts until each suspension has been matched by a resumption. */
void server_suspend(struct server *server);
void server_resume(struct server *server);

static inline bool server_has_idle_unit(const struct server *server)
{
    return server->usage.active < server->units && !server->suspensions;
}
