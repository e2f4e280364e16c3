/* Producers, brokers and consumers from left to right, with the load on each of their resources. */
#include <math.h>

#include "analysis/findings/loads.h"
#include "cli/output/pages/pages.h"

enum { MOST_CARDS = 4 };

struct pipeline {
    struct html *page;
    const struct shown_run *run;
    const struct load *busiest; /* NULL if nothing was used */
};

/* The entities of one scope that a card stands for. */
struct entities {
    enum scope scope;
    size_t from, to;
};

static const char *tone_of(double load)
{
    if (load >= LOAD_SATURATED)
        return "bad";
    return load >= LOAD_HIGH ? "caution" : "";
}

static void put_load(const struct pipeline *pipeline, const struct resource_kind *kind,
                     struct entities entities)
{
    struct html *page = pipeline->page;
    const struct results *results = pipeline->run->results;
    size_t top = entities.from;
    for (size_t i = entities.from; i < entities.to; i++)
        top = load_of(results, kind, i) > load_of(results, kind, top) ? i : top;
    double load = load_of(results, kind, top);
    if (!(load > 0))
        return;
    const char *name = load_name(results, kind, top);
    PUT(page, "load", tone_of(load), capitalised(page, name),
        load < 0.001 ? "<0.1%" : format_percent(load).text, html_length(page, fmin(load, 1)));
    for (size_t i = entities.from; i < entities.to; i++)
        if (i != top)
            PUT(page, "load-tick", html_length(page, fmin(load_of(results, kind, i), 1)));
    html_close(page);

    const struct load *busiest = pipeline->busiest;
    if (busiest->kind == kind && busiest->entity_index >= entities.from &&
        busiest->entity_index < entities.to)
        PUT(page, "load-flag", tone_of(load),
            html_text(page, "%s: %s", load >= LOAD_HIGH ? "Bottleneck" : "Busiest of all",
                      busiest->entity));
}

static void put_loads(const struct pipeline *pipeline, struct entities entities)
{
    for (size_t i = 0; i < resource_kind_count; i++)
        if (resource_kinds[i].scope == entities.scope && entities.from < entities.to)
            put_load(pipeline, &resource_kinds[i], entities);
}

static const char *client_facts(struct html *page, const struct spec *spec, const char *name,
                                enum scope scope)
{
    for (int32_t i = 0; scope == SCOPE_PRODUCER && i < spec->producer_count; i++)
        if (g_str_equal(spec->producers[i].name, name))
            return spec->producers[i].is_relay
                       ? "forwards what its group reads"
                       : html_text(page, "%s",
                                   format_count((double)spec->producers[i].count, "instance").text);
    for (int32_t i = 0; scope == SCOPE_GROUP && i < spec->group_count; i++)
        if (g_str_equal(spec->groups[i].name, name))
            return html_text(page, "%s at the start",
                             format_count((double)spec->groups[i].count, "member").text);
    return "";
}

static void put_clients(const struct pipeline *pipeline, enum scope scope, const char *heading)
{
    struct html *page = pipeline->page;
    const GPtrArray *names = pipeline->run->results->scopes[scope].entities;
    size_t each = names->len > MOST_CARDS ? names->len : 1;
    PUT(page, "tier", heading);
    if (names->len == 0)
        PUT(page, "note", "None");
    for (size_t i = 0; i < names->len; i += each) {
        if (each == 1)
            PUT(page, "card", names->pdata[i],
                client_facts(page, &pipeline->run->variant->scenario->spec, names->pdata[i],
                             scope));
        else
            PUT(page, "card", format_count(names->len, scope_names[scope]).text, "");
        put_loads(pipeline, (struct entities){scope, i, i + each});
        html_close(page);
    }
    html_close(page);
}

static void put_brokers(const struct pipeline *pipeline)
{
    struct html *page = pipeline->page;
    const struct spec *spec = &pipeline->run->variant->scenario->spec;
    const struct scope_results *scopes = pipeline->run->results->scopes;
    const GPtrArray *topics = scopes[SCOPE_TOPIC].entities;
    double partitions = 0;
    for (int32_t i = 0; i < spec->topic_count; i++)
        partitions += (double)spec->topics[i].partitions;
    PUT(page, "tier", "Cluster");
    PUT(page, "card", format_count(scopes[SCOPE_BROKER].entities->len, "broker").text,
        html_text(page, "%s of %s", format_count(partitions, "partition").text,
                  topics->len == 1 ? (char *)topics->pdata[0]
                                   : format_count(topics->len, "topic").text));
    put_loads(pipeline, (struct entities){SCOPE_BROKER, 0, scopes[SCOPE_BROKER].entities->len});
    put_loads(pipeline, (struct entities){SCOPE_CLUSTER, 0, scopes[SCOPE_CLUSTER].entities->len});
    html_close(page);
    html_close(page);
}

static void put_flow(const struct pipeline *pipeline, const char *stage)
{
    struct html *page = pipeline->page;
    const struct shown_run *run = pipeline->run;
    struct measure bytes = cluster_measure(html_text(page, "%s_bytes_per_s", stage));
    PUT(page, "flow",
        value_words(page, run->variant, bytes.metric, outcome_measure(run->outcome, &bytes)),
        stage);
}

void put_pipeline(struct html *page, const struct shown_run *run)
{
    g_autoptr(GArray) loads = loads_rank(run->results);
    const struct pipeline pipeline = {page, run, (const void *)loads->data};
    PUT(page, "note",
        "Each bar is the mean after the warm-up, as a share of what the resource can do, where it "
        "is busiest. Notches are the other brokers.");
    if (outcome_severity(run->outcome) == SEVERITY_OVERLOAD &&
        !(loads->len > 0 && pipeline.busiest->ratio >= LOAD_HIGH))
        PUT(page, "paragraph",
            "None of these is full on average. The verdict says what falls short.");
    PUT(page, "pipeline");
    put_clients(&pipeline, SCOPE_PRODUCER, "Producers");
    put_flow(&pipeline, "produced");
    put_brokers(&pipeline);
    if (run->results->scopes[SCOPE_GROUP].entities->len > 0) {
        put_flow(&pipeline, "consumed");
        put_clients(&pipeline, SCOPE_GROUP, "Consumer groups");
    }
    html_close(page);
}
