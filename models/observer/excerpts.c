#include "models/observer/excerpts.h"

#include <math.h>

struct excerpt {
    struct observer *observer;
    const struct excerpt_spec *spec;
    struct meter *own, *cluster;
    double *values;
};

static void read_values(const struct excerpt *excerpt)
{
    enum window window = excerpt->spec->from_ns == AS_SUMMARY ? WINDOW_RUN : WINDOW_TICK;
    for (size_t i = 0; i < metric_count; i++) {
        bool is_own = metric_has_scope(&metrics[i], (enum scope)excerpt->spec->scope);
        excerpt->values[i] = is_own || metric_has_scope(&metrics[i], SCOPE_CLUSTER)
                                 ? meter_read(is_own ? excerpt->own : excerpt->cluster, &metrics[i],
                                              window, excerpt->observer->sim->now_ns)
                                 : NAN;
    }
}

static void open_window(void *owner)
{
    const struct excerpt *excerpt = owner;
    observer_collect(excerpt->observer);
    meter_restart(excerpt->own, WINDOW_TICK, excerpt->spec->from_ns);
    meter_restart(excerpt->cluster, WINDOW_TICK, excerpt->spec->from_ns);
}

static void close_window(void *owner)
{
    observer_collect(((struct excerpt *)owner)->observer);
    read_values(owner);
}

static bool lasts_to_the_end(const struct excerpt *excerpt)
{
    return excerpt->spec->to_ns == AS_SUMMARY ||
           excerpt->spec->to_ns == excerpt->observer->spec->duration_ns;
}

static void start(struct observer *observer, struct excerpt *excerpt,
                  const struct excerpt_spec *spec)
{
    struct sim *sim = observer->sim;
    const struct scope_results *scopes = observer->results->scopes;
    guint place = 0;
    bool exists = g_ptr_array_find_with_equal_func(scopes[spec->scope].entities, spec->entity,
                                                   g_str_equal, &place);
    SIM_REQUIRE(sim, exists);
    *excerpt = (struct excerpt){observer, spec, observer->meters[spec->scope]->pdata[place],
                                observer->cluster, g_new(double, metric_count)};
    g_ptr_array_add(observer->results->excerpts, excerpt->values);
    if (spec->from_ns == AS_SUMMARY)
        return;
    excerpt->own = meter_new_twin(excerpt->own, &sim->arena, scopes[spec->scope].columns);
    excerpt->cluster = meter_new_twin(excerpt->cluster, &sim->arena, scopes[SCOPE_CLUSTER].columns);
    sim_at(sim, spec->from_ns, open_window, excerpt);
    if (!lasts_to_the_end(excerpt))
        sim_at(sim, spec->to_ns, close_window, excerpt);
}

void excerpts_start(struct observer *observer)
{
    observer->excerpts = SIM_NEW(observer->sim, struct excerpt, observer->spec->excerpt_count);
    for (int32_t i = 0; i < observer->spec->excerpt_count; i++)
        start(observer, &observer->excerpts[i], &observer->spec->excerpts[i]);
}

void excerpts_finish(const struct observer *observer)
{
    for (int32_t i = 0; i < observer->spec->excerpt_count; i++)
        if (lasts_to_the_end(&observer->excerpts[i]))
            read_values(&observer->excerpts[i]);
}
