/* Which of a client's settings its library has, and by what names and defaults. */
#include "scenarios/reader/draft/entry.h"

#include "scenarios/reader/settings/tables.h"

static const struct word reset_words[] = {
    {.text = "latest", .value = OFFSET_RESET_LATEST},
    {.text = "largest", .value = OFFSET_RESET_LATEST},
    {.text = "end", .value = OFFSET_RESET_LATEST},
    {.text = "earliest", .value = OFFSET_RESET_EARLIEST},
    {.text = "smallest", .value = OFFSET_RESET_EARLIEST},
    {.text = "beginning", .value = OFFSET_RESET_EARLIEST},
    {.text = "error", .value = OFFSET_RESET_NONE},
    {0},
};

static const struct word boolean_words[] = {{.text = "1", .value = true},
                                            {.text = "t", .value = true},
                                            {.text = "0", .value = false},
                                            {.text = "f", .value = false},
                                            {0}};
static const struct word timer_off_word[] = {{.text = "0", .value = SIM_NEVER}, {0}};

/* The Java client's settings that librdkafka has too. What differs is given. */
static const struct shared_setting {
    const char *name, *fallback;
    const struct setting_type *type;
    const struct word *words;
} shared[] = {
    {.name = "acks", .fallback = "all"},
    {.name = "allow.auto.create.topics"},
    {.name = "auto.commit.interval.ms", .words = timer_off_word},
    {.name = "check.crcs"},
    {.name = "enable.auto.commit"},
    {.name = "fetch.max.bytes"},
    {.name = "fetch.min.bytes"},
    {.name = "group.id"},
    {.name = "group.instance.id"},
    {.name = "group.protocol"},
    {.name = "group.remote.assignor"},
    {.name = "heartbeat.interval.ms"},
    {.name = "max.partition.fetch.bytes"},
    {.name = "max.poll.interval.ms"},
    {.name = "session.timeout.ms"},
    {.name = "auto.offset.reset", .words = reset_words},
    {.name = "isolation.level", .fallback = "read_committed"},
    {.name = "partition.assignment.strategy", .fallback = "range,roundrobin"},
    {.name = "batch.size", .fallback = "1000000"},
    {.name = "bootstrap.servers"},
    {.name = "client.dns.lookup"},
    {.name = "client.id"},
    {.name = "client.rack"},
    {.name = "compression.type"},
    {.name = "connections.max.idle.ms"},
    {.name = "enable.idempotence", .fallback = "false"},
    {.name = "enable.metrics.push"},
    {.name = "linger.ms", .fallback = "5", .type = &fine_milliseconds_type},
    {.name = "max.in.flight.requests.per.connection", .fallback = "1000000"},
    {.name = "metadata.recovery.rebootstrap.trigger.ms"},
    {.name = "metadata.recovery.strategy"},
    {.name = "reconnect.backoff.max.ms", .fallback = "10000"},
    {.name = "reconnect.backoff.ms", .fallback = "100"},
    {.name = "retries"},
    {.name = "retry.backoff.max.ms"},
    {.name = "retry.backoff.ms"},
    {.name = "sasl.kerberos.kinit.cmd"},
    {.name = "sasl.kerberos.min.time.before.relogin"},
    {.name = "sasl.kerberos.service.name"},
    {.name = "sasl.mechanism"},
    {.name = "sasl.oauthbearer.assertion.algorithm"},
    {.name = "sasl.oauthbearer.assertion.claim.aud"},
    {.name = "sasl.oauthbearer.assertion.claim.exp.seconds"},
    {.name = "sasl.oauthbearer.assertion.claim.iss"},
    {.name = "sasl.oauthbearer.assertion.claim.jti.include"},
    {.name = "sasl.oauthbearer.assertion.claim.nbf.seconds"},
    {.name = "sasl.oauthbearer.assertion.claim.sub"},
    {.name = "sasl.oauthbearer.assertion.file"},
    {.name = "sasl.oauthbearer.assertion.private.key.file"},
    {.name = "sasl.oauthbearer.assertion.private.key.passphrase"},
    {.name = "sasl.oauthbearer.client.credentials.client.id"},
    {.name = "sasl.oauthbearer.client.credentials.client.secret"},
    {.name = "sasl.oauthbearer.scope"},
    {.name = "sasl.oauthbearer.sub.claim.name"},
    {.name = "sasl.oauthbearer.token.endpoint.url"},
    {.name = "security.protocol"},
    {.name = "socket.connection.setup.timeout.ms"},
    {.name = "ssl.cipher.suites"},
    {.name = "ssl.endpoint.identification.algorithm"},
    {.name = "ssl.key.password"},
    {.name = "ssl.keystore.location"},
    {.name = "ssl.keystore.password"},
    {.name = "transaction.timeout.ms"},
    {.name = "transactional.id"},
};

static const struct {
    const char *other, *name;
} other_names[] = {
    {"compression.codec", "compression.type"},
    {"delivery.timeout.ms", "message.timeout.ms"},
    {"fetch.message.max.bytes", "max.partition.fetch.bytes"},
    {"max.in.flight", "max.in.flight.requests.per.connection"},
    {"message.send.max.retries", "retries"},
    {"queue.buffering.max.ms", "linger.ms"},
    {"request.required.acks", "acks"},
};

static const struct shared_setting *find_shared(const struct setting *row)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
        if (*shared[i].name == *row->name && g_str_equal(shared[i].name, row->name))
            return &shared[i];
    return NULL;
}

static bool is_in(const struct setting_table *table, const struct setting *row)
{
    return (uintptr_t)row - (uintptr_t)table->rows < table->count * sizeof *row;
}

bool is_only_librdkafkas(const struct setting *row)
{
    return is_in(&librdkafka_producer_table, row) || is_in(&librdkafka_consumer_table, row) ||
           is_in(&librdkafka_names, row);
}

bool entry_uses_librdkafka(const struct entry *entry)
{
    const struct given *client = entry_given(entry, "client");
    return client && client->row && g_ascii_strcasecmp(client->value.text, "librdkafka") == 0;
}

bool entry_library_has(const struct entry *entry, const struct setting *row)
{
    static const struct setting_table *const javas[] = {
        &producer_kafka_table, &consumer_kafka_table, &consumer_names, &codec_level_table,
        &producer_names,       &client_names,         &common_names};
    if (!entry_uses_librdkafka(entry))
        return !is_only_librdkafkas(row);
    for (size_t i = 0; i < G_N_ELEMENTS(javas); i++)
        if (is_in(javas[i], row))
            return find_shared(row) != NULL;
    return true;
}

struct setting row_in_library(const struct entry *entry, const struct setting *row)
{
    struct setting own = *row;
    const struct shared_setting *setting = entry_uses_librdkafka(entry) ? find_shared(row) : NULL;
    if (setting && setting->fallback) {
        own.fallback = setting->fallback;
        own.later[0].fallback = own.later[1].fallback = NULL;
    }
    if (setting && setting->type)
        own.type = setting->type;
    if (setting && setting->words)
        own.words = setting->words;
    if (entry_uses_librdkafka(entry) && row->type == &boolean_type &&
        (setting || is_only_librdkafkas(row)))
        own.words = boolean_words;
    return own;
}

struct standing standing_in_other_library(const struct entry *entry, const struct setting *row)
{
    if (!entry_uses_librdkafka(entry))
        return (struct standing){SETTING_MISPLACED, "of clients, only librdkafka's has it"};
    if (g_str_equal(row->name, "request.timeout.ms"))
        return (struct standing){SETTING_NOT_MODELLED,
                                 "in librdkafka it bounds only the broker's wait for replicas; "
                                 "socket.timeout.ms is simulated"};
    if (g_str_equal(row->name, "metadata.max.age.ms"))
        return (struct standing){
            SETTING_NOT_MODELLED,
            "in librdkafka, topic.metadata.refresh.interval.ms times the refresh"};
    if (g_str_equal(row->name, "max.poll.records"))
        return (struct standing){SETTING_IRRELEVANT, "librdkafka hands over one record at a time"};
    if (g_str_equal(row->name, "delivery.timeout.ms"))
        return excuses[ABOUT_OTHER_NAMES];
    return (struct standing){SETTING_MISPLACED,
                             "librdkafka does not have it, and would refuse to start"};
}

const struct setting *entry_find_row(const struct entry *entry, const char *name)
{
    for (size_t i = 0; entry_uses_librdkafka(entry) && i < G_N_ELEMENTS(other_names); i++)
        if (names_match(other_names[i].other, name))
            name = other_names[i].name;
    return section_find(entry->section, name, ANY_ROW);
}

void entry_unify_names(struct entry *entry)
{
    if (!entry_uses_librdkafka(entry))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(other_names); i++) {
        struct given *given = entry_given(entry, other_names[i].other);
        if (!given || !given->row || entry_given(entry, other_names[i].name) ||
            !section_find(entry->section, other_names[i].name, ANY_ROW))
            continue;
        entry_rename(entry, given, section_find(entry->section, other_names[i].name, ANY_ROW));
    }
}
