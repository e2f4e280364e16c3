#include "scenarios/reader/assemble/assembly.h"

int32_t find_zone(const struct network_spec *network, const char *name)
{
    for (int32_t zone = 0; zone < network->zone_count; zone++)
        if (g_str_equal(network->zone_names[zone], name))
            return zone;
    return NO_ZONE;
}

/* Zones are numbered as they are first named. */
static int32_t enter_zone(struct assembly *assembly, const struct value *name)
{
    struct network_spec *network = &assembly->spec->network;
    int32_t zone = find_zone(network, name->text);
    tally(assembly->reading, TALLY_SEARCHED, name->source, (size_t)network->zone_count);
    if (zone != NO_ZONE)
        return zone;
    if (!*name->text || network->zone_count == MAX_ZONES) {
        note_mistake(assembly->reading, name->source,
                     "zones takes names, %d at most in a scenario; write them as [\"a\", \"b\"]",
                     MAX_ZONES);
        return 0;
    }
    network->zone_names[network->zone_count] = name->text;
    return network->zone_count++;
}

void place_host(struct assembly *assembly, struct host_spec *host, const struct value *zones)
{
    host->zone_count = (int32_t)MAX(zones->count, 1);
    host->zones = ARENA_NEW(assembly->arena, int32_t, host->zone_count);
    for (size_t i = 0; i < zones->count && !reading_is_over(assembly->reading); i++)
        host->zones[i] = enter_zone(assembly, &zones->items[i]);
}

static bool join_zones(struct assembly *assembly, const struct entry *entry, struct link_spec *link)
{
    const struct network_spec *network = &assembly->spec->network;
    struct value ends = entry_list(assembly->reading, entry, "between");
    if (ends.count != 2 || g_str_equal(ends.items[0].text, ends.items[1].text)) {
        note_mistake(assembly->reading, ends.source,
                     "a link joins two zones; write between = [\"a\", \"b\"];");
        return false;
    }
    for (size_t end = 0; end < ends.count; end++) {
        link->zones[end] = find_zone(network, ends.items[end].text);
        if (link->zones[end] == NO_ZONE) {
            note_mistake(assembly->reading, ends.source,
                         "nothing is in the zone \"%s\"; add it to an entry's zones",
                         ends.items[end].text);
            return false;
        }
    }
    return true;
}

static bool are_joined(const struct network_spec *network, const int32_t *zones)
{
    for (int32_t i = 0; i < network->link_count; i++) {
        const int32_t *ends = network->links[i].zones;
        if (MIN(ends[0], ends[1]) == MIN(zones[0], zones[1]) &&
            MAX(ends[0], ends[1]) == MAX(zones[0], zones[1]))
            return true;
    }
    return false;
}

static void add_link(struct assembly *assembly, struct entry *entry)
{
    struct network_spec *network = &assembly->spec->network;
    struct link_spec *link = bind_entry(assembly, entry);
    if (!entry_has(entry, "rtt"))
        link->rtt_ns = network->cross_zone_rtt_ns;
    if (!entry_has(entry, "window"))
        link->window_bytes = network->window_bytes;
    if (!join_zones(assembly, entry, link))
        return;
    if (are_joined(network, link->zones))
        note_mistake(assembly->reading, entry->source,
                     "another link joins the same zones; keep one, which serves both directions");
    else
        network->links[network->link_count++] = *link;
}

void assemble_network(struct assembly *assembly)
{
    struct draft *draft = assembly->draft;
    struct network_spec *network = &assembly->spec->network;
    struct entry *entry = draft_entry(draft, SECTION_NETWORK, 0);
    struct network_spec *fields = bind_entry(assembly, entry);
    if (!entry_has(entry, "replication_price_per_gib"))
        fields->replication_price_per_gib = fields->cross_zone_price_per_gib;
    network->cross_zone_price_per_gib = fields->cross_zone_price_per_gib;
    network->replication_price_per_gib = fields->replication_price_per_gib;
    network->rtt_ns = fields->rtt_ns;
    network->cross_zone_rtt_ns = fields->cross_zone_rtt_ns;
    network->window_bytes = fields->window_bytes;
    if (network->zone_count == 0)
        network->zone_names[network->zone_count++] = "default";

    network->links =
        ARENA_NEW(assembly->arena, struct link_spec, draft_count(draft, SECTION_LINKS));
    for (int32_t i = 0; i < draft_count(draft, SECTION_LINKS); i++)
        add_link(assembly, draft_entry(draft, SECTION_LINKS, i));
}
