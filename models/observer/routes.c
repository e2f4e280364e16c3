#include "models/observer/routes.h"

struct routes {
    struct observer *observer;
    const struct network *network;
};

static void refresh(void *owner)
{
    const struct routes *routes = owner;
    int32_t zone_count = routes->network->zone_count;
    int64_t *crossing = routes->observer->cluster->counts;
    crossing[CROSSING_BYTES] = crossing[CONSUMERS_BYTES] = crossing[BROKERS_BYTES] = 0;
    for (int32_t i = 0; i < zone_count * zone_count; i++) {
        const int64_t *bytes = routes->network->routes[i].carried_bytes;
        bool crosses = i / zone_count != i % zone_count;
        for (int kind = 0; kind < TRAFFIC_KINDS; kind++) {
            observer_meter(routes->observer, SCOPE_ROUTE, i)->counts[PRODUCERS_BYTES + kind] =
                bytes[kind];
            crossing[CROSSING_BYTES] += crosses * bytes[kind];
        }
        crossing[CONSUMERS_BYTES] += crosses * bytes[TRAFFIC_CONSUMERS];
        crossing[BROKERS_BYTES] += crosses * bytes[TRAFFIC_BROKERS];
    }
}

void routes_watch(struct observer *observer, const struct network *network)
{
    const char *const *zones = observer->spec->network.zone_names;
    for (int32_t i = 0; i < network->zone_count * network->zone_count; i++) {
        g_autofree char *name = g_strdup_printf("%s->%s", zones[i / network->zone_count],
                                                zones[i % network->zone_count]);
        observer_add_entity(observer, SCOPE_ROUTE, name);
        if (network->routes[i].link)
            observer_watch(observer, NULL, RESOURCE_LINK, &network->routes[i].link->usage, 1);
    }
    struct routes *routes = SIM_NEW(observer->sim, struct routes, 1);
    *routes = (struct routes){observer, network};
    observer_add_refresher(observer, refresh, routes);
}
