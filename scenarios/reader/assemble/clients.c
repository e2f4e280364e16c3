/* What producers and consumers have in common. */
#include "scenarios/reader/assemble/assembly.h"

#include "scenarios/reader/settings/parameters.h"

/* With one topic entry, a client need not name it. */
static struct value topic_names_of(struct assembly *assembly, const struct entry *entry,
                                   const char *setting)
{
    struct value names = entry_list(assembly->reading, entry, setting);
    int32_t choices = draft_count(assembly->draft, SECTION_TOPICS);
    if (names.count == 0 && choices == 1) {
        names.kind = VALUE_TEXT;
        names.text = draft_entry(assembly->draft, SECTION_TOPICS, 0)->name;
        return value_as_list(assembly->arena, &names);
    }
    if (names.count == 0 && choices > 1)
        note_mistake(assembly->reading, names.source,
                     "%s names no topic, and there are several; add topics = [\"NAME\"];",
                     entry->name);
    return names;
}

const struct topic_range *find_topics(struct assembly *assembly, const struct value *name)
{
    const struct topic_range *range = g_hash_table_lookup(assembly->topic_ranges, name->text);
    if (!range) {
        note_mistake(assembly->reading, name->source, "there is no topic \"%s\"; %s", name->text,
                     draft_suggest(assembly->draft, SECTION_TOPICS, name->text));
        return NULL;
    }
    assembly->subscriptions += range->count;
    if (assembly->subscriptions <= MAX_SUBSCRIPTIONS) {
        tally(assembly->reading, TALLY_PAIRS, name->source,
              (size_t)range->count * value_weight(name));
        return range;
    }
    note_mistake(assembly->reading, name->source,
                 "over the limit of %d pairs of a client entry and a topic; use fewer entries",
                 MAX_SUBSCRIPTIONS);
    return NULL;
}

static void add_range(struct assembly *assembly, struct subscription *subscription,
                      const struct topic_range *range, double share)
{
    size_t room = (size_t)subscription->topic_count + (size_t)range->count;
    subscription->topics =
        arena_resize(assembly->arena, subscription->topics, room, sizeof(int32_t));
    subscription->shares =
        arena_resize(assembly->arena, subscription->shares, room, sizeof(double));
    for (int32_t topic = range->first; topic < range->first + range->count; topic++) {
        subscription->topics[subscription->topic_count] = topic;
        subscription->shares[subscription->topic_count++] = share / range->count;
    }
}

struct subscription subscribe(struct assembly *assembly, const struct entry *entry,
                              const char *setting)
{
    static const struct setting share_row = {
        .name = "shares", .type = &number_type, .min = "0.000000001", .max = "1000000000"};
    struct subscription subscription = {0};
    struct value names = topic_names_of(assembly, entry, setting);
    struct value weights = entry_list(assembly->reading, entry, "shares");
    const double *shares =
        parse_shares(assembly->reading, &share_row, &weights, names.count, "topics");
    for (size_t i = 0; i < names.count; i++) {
        const struct topic_range *range = find_topics(assembly, &names.items[i]);
        if (range)
            add_range(assembly, &subscription, range, shares ? shares[i] : 1);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int_hash, g_int_equal);
    for (int32_t i = 0; i < subscription.topic_count; i++)
        if (!g_hash_table_add(seen, &subscription.topics[i]))
            note_mistake(assembly->reading, names.source, "%s is listed twice; list it once",
                         assembly->spec->topics[subscription.topics[i]].name);
    return subscription;
}

static void inherit_quotas(const struct quota_fields *defaults, const struct entry *entry,
                           struct quota_fields *quota)
{
    if (!entry_has(entry, "producer_byte_rate"))
        quota->producer_bytes_per_s = defaults->producer_bytes_per_s;
    if (!entry_has(entry, "consumer_byte_rate"))
        quota->consumer_bytes_per_s = defaults->consumer_bytes_per_s;
    if (!entry_has(entry, "request_percentage"))
        quota->request_percentage = defaults->request_percentage;
}

void settle_client(struct assembly *assembly, struct entry *entry, struct client_fields *client,
                   struct host_spec *host)
{
    struct value zones = entry_list(assembly->reading, entry, "zones");
    place_host(assembly, host, &zones);
    host->cores = client->cores;
    settle_nic_burst(assembly, entry, host);
    host->cold_start_ns = client->cold_start_ns;
    settle_client_tls(assembly, entry, client, host);
    inherit_quotas(&assembly->cluster->quota, entry, &client->quota);
    client->kafka_version = entry->kafka_version;
    if (client->stop_ns <= client->start_ns)
        note_mistake(assembly->reading, entry_source(entry, "stop"),
                     "%s stops before it has started; make stop later than start", entry->name);
    else if (client->start_ns >= assembly->spec->duration_ns)
        note_warning(assembly->reading, entry_source(entry, "start"),
                     "%s starts after the run has ended; start it earlier, or run longer",
                     entry->name);
}
