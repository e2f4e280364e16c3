#include "models/timeline_report.h"

#include <string.h>

#include "models/protocol/keys.h"

static char *target_name(const struct observer *observer, const struct event_spec *event)
{
    const struct spec *spec = observer->spec;
    if (event->target == TARGET_BROKER)
        return g_strdup(
            event->entry_count > 1
                ? "brokers"
                : observer->results->scopes[SCOPE_BROKER].entities->pdata[event->entry]);
    if (event->target == TARGET_ZONE)
        return g_strconcat("zone ", spec->network.zone_names[event->entry], NULL);
    if (event->target == TARGET_CONTROLLER)
        return g_strdup_printf("controller-%d", event->entry + 1);
    if (event->target == TARGET_TOPIC) {
        const char *first = spec->topics[event->entry].name;
        return event->entry_count > 1 ? g_strndup(first, (size_t)(strrchr(first, '-') - first))
                                      : g_strdup(first);
    }
    const char *entry = event->target == TARGET_GROUP ? spec->groups[event->entry].name
                                                      : spec->producers[event->entry].name;
    if (event->instance == EVERY_INSTANCE)
        return g_strdup(entry);
    return g_strdup_printf("%s-%d", entry, event->instance + 1);
}

/* Those of the first producer that places a topic's records by key, or else any keys at all. */
static struct keys_spec keys_of_topic(const struct spec *spec, int32_t topic)
{
    for (int32_t i = 0; i < spec->producer_count; i++) {
        const struct producer_spec *producer = &spec->producers[i];
        for (int32_t slot = 0; slot < producer->topic_count; slot++)
            if (producer->topics[slot] == topic && producer->keys.kind != KEYS_NONE &&
                !producer->partitioner_ignore_keys)
                return producer->keys;
    }
    return (struct keys_spec){.kind = KEYS_UNIFORM};
}

static char *describe_growth(const struct spec *spec, const struct actors *actors,
                             const struct event_spec *event)
{
    int32_t before = controller_metadata(actors->operations->context.controller)
                         ->topics[event->entry]
                         .partition_count;
    int32_t after = (int32_t)event->partitions;
    struct keys_spec keys = keys_of_topic(spec, event->entry);
    return g_strdup_printf("from %d to %d partitions; %.0f%% of keys move", before, after,
                           100 * moved_key_share(&keys, before, after));
}

static char *describe(const struct spec *spec, const struct actors *actors,
                      const struct event_spec *event)
{
    static const char *const resources[] = {
        [SLOW_DISK] = "disks", [SLOW_NETWORK] = "network", [SLOW_CPU] = "cores"};
    switch (event->action) {
    case ACTION_SCALE:
        if (event->target == TARGET_BROKER)
            return g_strdup_printf("to %d brokers", (int)event->count);
        return g_strdup_printf("from %d to %d members",
                               (int)consumer_fleet_size(actors->groups[event->entry]),
                               (int)event->count);
    case ACTION_SLOW:
        return event->factor < 1 ? g_strdup_printf("its %s recovered", resources[event->resource])
                                 : g_strdup_printf("its %s became %g times as slow",
                                                   resources[event->resource], event->factor);
    case ACTION_ROLLING_RESTART:
        return g_strdup_printf("began to %s %d at a time", event->kills ? "kill" : "stop",
                               (int)event->batch);
    case ACTION_REWIND:
        return g_strdup_printf("goes back to the records of %g s ago", ns_to_s(event->by_ns));
    case ACTION_ADD_PARTITIONS:
        return describe_growth(spec, actors, event);
    case ACTION_SET:
        return g_strdup(event->values ? event->values : "undone");
    case ACTION_FAIL_DISK:
    case ACTION_REPLACE_DISK:
        return g_strdup_printf("disk %d %s", (int)event->disk,
                               event->action == ACTION_FAIL_DISK ? "failed"
                                                                 : "was replaced by an empty one");
    default: /* one with no phrase speaks when it has decided something */
        return g_strdup(action_kinds[event->action].phrase);
    }
}

void timeline_report(struct observer *observer, const struct actors *actors,
                     const struct event_spec *event)
{
    g_autofree char *name = target_name(observer, event);
    g_autofree char *detail = describe(observer->spec, actors, event);
    if (detail)
        observer_event(observer, action_kinds[event->action].word, name, "%s", detail);
}
