/* Which connections are encrypted. A client's are if either end says so. */
#include "scenarios/reader/assemble/assembly.h"

static const char nothing_encrypted[] = "none of its connections use TLS";

static bool is_encrypted(enum security_protocol protocol)
{
    return protocol == PROTOCOL_SSL || protocol == PROTOCOL_SASL_SSL;
}

void settle_broker_tls(struct entry *entry, struct broker_fields *fields)
{
    if (fields->spec.host.tls && !entry_has(entry, "security.inter.broker.protocol"))
        fields->inter_broker_protocol = PROTOCOL_SSL;
    fields->spec.inter_broker_tls = is_encrypted(fields->inter_broker_protocol);
}

static int32_t count_tls_broker_entries(const struct spec *spec)
{
    int32_t count = 0;
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        count += spec->broker_entries[i].host.tls;
    return count;
}

void settle_client_tls(struct assembly *assembly, struct entry *entry, struct client_fields *client,
                       struct host_spec *host)
{
    if (!entry_has(entry, "tls"))
        host->tls = is_encrypted(client->protocol);
    else if (host->tls != is_encrypted(client->protocol))
        entry_overrule(entry, "security.protocol", "tls is given, and wins");

    int32_t tls_entries = count_tls_broker_entries(assembly->spec);
    if (!host->tls && tls_entries == assembly->spec->broker_entry_count) {
        entry_overrule(entry, "tls", "the brokers' tls is true, and wins");
        entry_overrule(entry, "security.protocol", "the brokers' tls is true, and wins");
        host->tls = true;
    }
    if (host->tls && !entry_has(entry, "security.protocol"))
        client->protocol = PROTOCOL_SSL;
    assembly->has_tls_client |= host->tls;
    depend_on(assembly, entry, "tls_throughput", host->tls || tls_entries > 0, nothing_encrypted);
}

void settle_brokers_tls_throughput(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    bool all_encrypt = assembly->has_tls_client;
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        all_encrypt |= spec->broker_entries[i].inter_broker_tls;
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        depend_on(assembly, draft_entry(assembly->draft, SECTION_BROKERS, i), "tls_throughput",
                  all_encrypt || spec->broker_entries[i].host.tls, nothing_encrypted);
}
