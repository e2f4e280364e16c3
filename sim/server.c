#include "sim/server.h"

void server_init(struct server *server, struct sim *sim, int64_t units)
{
    *server = (struct server){.sim = sim, .units = units};
}

static void finish(void *owner)
{
    struct job *job = owner;
    struct server *server = job->server;
    struct job *next = server->suspensions ? NULL : fifo_pop(&server->waiting);
    if (next)
        sim_after(server->sim, next->service_ns, finish, next);
    else
        usage_end(&server->usage, server->sim->now_ns);
    job->done(job->owner);
}

void server_submit(struct server *server, struct job *job)
{
    job->server = server;
    if (!server_has_idle_unit(server)) {
        fifo_push(&server->waiting, &job->link);
        return;
    }
    usage_begin(&server->usage, server->sim->now_ns);
    sim_after(server->sim, job->service_ns, finish, job);
}

void server_suspend(struct server *server)
{
    server->suspensions++;
}

void server_resume(struct server *server)
{
    server->suspensions--;
    while (server_has_idle_unit(server) && !fifo_is_empty(&server->waiting))
        server_submit(server, fifo_pop(&server->waiting));
}
