/* Kernel, streams and server together, against the formulas of queueing theory. */
#include "sim/distribution.h"
#include "sim/server.h"
#include "tests/sim/checks.h"

enum { REPLICATIONS = 40, WARMUP_CUSTOMERS = 1000, MEASURED_CUSTOMERS = 80000 };

#define MEAN_SERVICE_NS 1e6

struct queue_model {
    int64_t units;
    double load; /* offered, in busy units */
    struct distribution service_ns;
};

struct queue {
    struct queue_model model;
    struct server server;
    struct stream arrivals, services;
    struct pool customers;
    int64_t arrived, delayed, total_wait_ns;
};

struct customer {
    struct job job;
    struct queue *queue;
    int64_t arrival_ns;
    bool measured;
};

struct figures {
    double wait_ns[REPLICATIONS], delayed_share[REPLICATIONS], busy_units[REPLICATIONS];
};

static void depart(void *owner)
{
    struct customer *customer = owner;
    struct queue *queue = customer->queue;
    if (customer->measured) {
        int64_t start_ns = queue->server.sim->now_ns - customer->job.service_ns;
        queue->total_wait_ns += start_ns - customer->arrival_ns;
        queue->delayed += start_ns > customer->arrival_ns;
    }
    pool_give(&queue->customers, customer);
}

static void arrive(void *owner)
{
    struct queue *queue = owner;
    struct sim *sim = queue->server.sim;
    int64_t service_ns = llround(distribution_draw(&queue->model.service_ns, &queue->services));
    struct customer *customer = pool_take(&queue->customers);
    *customer = (struct customer){
        .job = {.service_ns = service_ns, .done = depart, .owner = customer},
        .queue = queue,
        .arrival_ns = sim->now_ns,
        .measured = ++queue->arrived > WARMUP_CUSTOMERS,
    };
    server_submit(&queue->server, &customer->job);

    double gap_ns = stream_exponential(&queue->arrivals) * MEAN_SERVICE_NS / queue->model.load;
    if (queue->arrived < WARMUP_CUSTOMERS + MEASURED_CUSTOMERS)
        sim_after(sim, llround(gap_ns), arrive, queue);
}

static void replicate(struct queue_model model, uint64_t seed, struct figures *figures)
{
    struct sim *sim = sim_new(seed);
    struct queue queue = {
        .model = model,
        .arrivals = stream_named(seed, "queue", "arrivals"),
        .services = stream_named(seed, "queue", "services"),
        .customers = {.arena = &sim->arena, .item_bytes = sizeof(struct customer)},
    };
    server_init(&queue.server, sim, model.units);
    sim_at(sim, 0, arrive, &queue);
    sim_run(sim);
    figures->wait_ns[seed] = (double)queue.total_wait_ns / (double)MEASURED_CUSTOMERS;
    figures->delayed_share[seed] = (double)queue.delayed / (double)MEASURED_CUSTOMERS;
    figures->busy_units[seed] =
        (double)usage_busy_ns(&queue.server.usage, sim->now_ns) / (double)sim->now_ns;
    sim_free(sim);
}

/* Successive customers are correlated, so each sample is a whole run. */
static void assert_theory(struct queue_model model, double delayed_share, double wait_ns)
{
    struct figures figures;
    for (uint64_t seed = 0; seed < REPLICATIONS; seed++)
        replicate(model, seed, &figures);
    assert_mean("the wait", figures.wait_ns, REPLICATIONS, wait_ns);
    assert_mean("the share delayed", figures.delayed_share, REPLICATIONS, delayed_share);
    assert_mean("the number of busy units", figures.busy_units, REPLICATIONS, model.load);
}

static void m_m_1(G_GNUC_UNUSED void **state)
{
    double load = 0.8;
    struct queue_model model = {1, load, distribution_exponential(MEAN_SERVICE_NS)};
    assert_theory(model, load, MEAN_SERVICE_NS * load / (1 - load));
}

static void m_d_1_waits_half_as_long(G_GNUC_UNUSED void **state)
{
    double load = 0.8;
    struct queue_model model = {1, load, distribution_constant(MEAN_SERVICE_NS)};
    assert_theory(model, load, MEAN_SERVICE_NS * load / (2 * (1 - load)));
}

/* The chance of having to wait, from the recurrence for Erlang's B formula. */
static double erlang_c(int units, double load)
{
    double blocking = 1;
    for (int unit = 1; unit <= units; unit++)
        blocking = load * blocking / (unit + load * blocking);
    return units * blocking / (units - load * (1 - blocking));
}

static void m_m_c(G_GNUC_UNUSED void **state)
{
    int units = 4;
    double load = 3;
    struct queue_model model = {units, load, distribution_exponential(MEAN_SERVICE_NS)};
    double delayed_share = erlang_c(units, load);
    assert_theory(model, delayed_share, MEAN_SERVICE_NS * delayed_share / (units - load));
}

struct timed_job {
    struct job job;
    int64_t done_ns;
};

static void note_time(void *owner)
{
    struct timed_job *timed = owner;
    timed->done_ns = timed->job.server->sim->now_ns;
}

/* The means above would be the same for any order of service. */
static void jobs_start_in_order_of_arrival(G_GNUC_UNUSED void **state)
{
    const int64_t service_ns[] = {50, 10, 30, 0, 20, 5};
    const int64_t done_ns[] = {50, 10, 40, 40, 60, 55};
    struct timed_job jobs[G_N_ELEMENTS(service_ns)];
    struct sim *sim = sim_new(1);
    struct server server;
    server_init(&server, sim, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        assert_int_equal(server_has_idle_unit(&server), i < 2);
        jobs[i] = (struct timed_job){
            .job = {.service_ns = service_ns[i], .done = note_time, .owner = &jobs[i]}};
        server_submit(&server, &jobs[i].job);
    }
    sim_run(sim);
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++)
        assert_int_equal(jobs[i].done_ns, done_ns[i]);
    sim_free(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(m_m_1),
        cmocka_unit_test(m_d_1_waits_half_as_long),
        cmocka_unit_test(m_m_c),
        cmocka_unit_test(jobs_start_in_order_of_arrival),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
