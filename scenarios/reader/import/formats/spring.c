/* The producer and the group that Spring makes of an application's keys. */
#include "scenarios/reader/import/formats/spring.h"

enum unit { AS_IT_IS, DURATION, DATA_SIZE, ENUMERATION };

/* The keys that Spring knows under producer. and consumer. */
static const struct spring_key {
    const char *key, *name;
    enum section_id section; /* SECTION_COUNT for both */
    enum unit unit;
} spring_keys[] = {
    {"bootstrap-servers", "bootstrap.servers", SECTION_COUNT, AS_IT_IS},
    {"client-id", "client.id", SECTION_COUNT, AS_IT_IS},
    {"security.protocol", "security.protocol", SECTION_COUNT, AS_IT_IS},
    {"acks", "acks", SECTION_PRODUCERS, AS_IT_IS},
    {"batch-size", "batch.size", SECTION_PRODUCERS, DATA_SIZE},
    {"buffer-memory", "buffer.memory", SECTION_PRODUCERS, DATA_SIZE},
    {"compression-type", "compression.type", SECTION_PRODUCERS, AS_IT_IS},
    {"key-serializer", "key.serializer", SECTION_PRODUCERS, AS_IT_IS},
    {"retries", "retries", SECTION_PRODUCERS, AS_IT_IS},
    {"transaction-id-prefix", "transactional.id", SECTION_PRODUCERS, AS_IT_IS},
    {"value-serializer", "value.serializer", SECTION_PRODUCERS, AS_IT_IS},
    {"auto-commit-interval", "auto.commit.interval.ms", SECTION_CONSUMERS, DURATION},
    {"auto-offset-reset", "auto.offset.reset", SECTION_CONSUMERS, AS_IT_IS},
    {"enable-auto-commit", "enable.auto.commit", SECTION_CONSUMERS, AS_IT_IS},
    {"fetch-max-wait", "fetch.max.wait.ms", SECTION_CONSUMERS, DURATION},
    {"fetch-min-size", "fetch.min.bytes", SECTION_CONSUMERS, DATA_SIZE},
    {"group-id", "group.id", SECTION_CONSUMERS, AS_IT_IS},
    {"heartbeat-interval", "heartbeat.interval.ms", SECTION_CONSUMERS, DURATION},
    {"isolation-level", "isolation.level", SECTION_CONSUMERS, ENUMERATION},
    {"key-deserializer", "key.deserializer", SECTION_CONSUMERS, AS_IT_IS},
    {"max-poll-interval", "max.poll.interval.ms", SECTION_CONSUMERS, DURATION},
    {"max-poll-records", "max.poll.records", SECTION_CONSUMERS, AS_IT_IS},
    {"value-deserializer", "value.deserializer", SECTION_CONSUMERS, AS_IT_IS},
};

#define SHARED_BEGINNINGS "bootstrap|client|security"

/* Whether it begins with one of the words, which "|" parts, in any case. There may be a million
 * keys, which is too many for regular expressions. */
static bool begins_with(const char *key, const char *words)
{
    for (;; words++) {
        size_t length = strcspn(words, "|");
        if (g_ascii_strncasecmp(key, words, length) == 0)
            return true;
        words += length;
        if (!*words)
            return false;
    }
}

/* Spring's "32MB" is binary, and its durations may be ISO's, as in "PT10S". */
static const char *in_kafkas_terms(struct arena *arena, const char *text, enum unit unit)
{
    const char *size = unit == DATA_SIZE ? capture(arena, "^(\\d+ ?[kmgt])b$", text) : NULL;
    const char *iso = unit == DURATION ? capture(arena, "^PT([\\d.]+[hms])$", text) : NULL;
    enum dimension dimension = unit == DURATION ? DIMENSION_MILLISECONDS : DIMENSION_BYTES;
    double quantity = 0;
    if (unit == ENUMERATION)
        return keep_text(arena, g_strdelimit(g_ascii_strdown(text, -1), "-", '_'));
    const char *ours = size ? arena_printf(arena, "%siB", size) : text;
    if (unit == AS_IT_IS || quantity_parse(iso ? iso : ours, dimension, &quantity))
        return text;
    return quantity_show(arena, quantity, dimension);
}

static struct standing standing_of_unknown(struct survey *survey, const struct part *client,
                                           const char *key)
{
    g_autofree char *dotted = g_strdelimit(g_ascii_strdown(key, -1), "-_", '.');
    const struct setting *row = section_find(&sections[client->section], dotted, KAFKAS_ROWS);
    struct nearest nearest = {.typed = key};
    bool suggests = may_suggest(survey->reading, G_N_ELEMENTS(spring_keys));
    for (size_t i = 0; suggests && i < G_N_ELEMENTS(spring_keys); i++)
        if (spring_keys[i].section == client->section || spring_keys[i].section == SECTION_COUNT)
            nearest_offer(&nearest, spring_keys[i].key);
    struct standing standing = {
        SETTING_NOT_KAFKAS,
        suggests
            ? arena_printf(survey->arena, "Spring has no such key; the nearest is %s", nearest.name)
            : "Spring has no such key"};
    if (relaxed_after(key, "ssl"))
        standing = excuses[ABOUT_SECURITY];
    else if (row)
        standing = (struct standing){
            SETTING_MISPLACED,
            arena_printf(
                survey->arena,
                "Spring has no such key, so it never reaches the client; write properties.%s",
                row->name)};
    return standing;
}

static void refuse_key(struct survey *survey, const struct part *client,
                       const struct value *setting, const char *key)
{
    struct standing *known =
        reading_memo(survey->reading, sizeof *known, "Spring's %d %s", client->section, key);
    if (!known->remark)
        *known = standing_of_unknown(survey, client, key);
    survey_excuse(survey, client->section, setting, *known);
}

/* `key` is what follows the prefix. Returns false if Spring does not know it. */
static bool add_setting(struct survey *survey, const struct application *application,
                        struct part *client, const struct value *setting, const char *key)
{
    struct fact fact = filled(survey, configured(RANK_FILE, *setting), application->variables);
    fact.value.name = relaxed_after(key, "properties");
    for (size_t i = 0; i < G_N_ELEMENTS(spring_keys) && !fact.value.name; i++) {
        const struct spring_key *known = &spring_keys[i];
        if ((known->section == client->section || known->section == SECTION_COUNT) &&
            relaxed_equal(key, known->key)) {
            fact.value.name = known->name;
            fact.value.text = in_kafkas_terms(survey->arena, fact.value.text, known->unit);
        }
    }
    if (fact.value.name && g_str_has_prefix(fact.value.name, "spring."))
        survey_excuse(survey, client->section, &fact.value, excuses[ABOUT_SERIALIZERS]);
    else if (fact.value.name && !value_is_unset(&fact.value))
        part_add(survey, client, fact);
    return fact.value.name;
}

/* What is shared comes first, then the client's own keys, and what is under its properties wins. */
static void add_layers(struct survey *survey, const struct application *application,
                       struct part *client, const char *own)
{
    enum { SHARED_KEYS, SHARED_PROPERTIES, OWN_KEYS, OWN_PROPERTIES, LAYER_COUNT };
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        for (guint i = 0; i < application->settings->len; i++) {
            const struct value *setting = application->settings->pdata[i];
            const char *key = relaxed_after(setting->name, layer < OWN_KEYS ? "spring.kafka" : own);
            bool takes_properties = layer == SHARED_PROPERTIES || layer == OWN_PROPERTIES;
            if (!key || (relaxed_after(key, "properties") != NULL) != takes_properties ||
                (layer == SHARED_KEYS && !begins_with(key, SHARED_BEGINNINGS)))
                continue;
            if (!add_setting(survey, application, client, setting, key))
                refuse_key(survey, client, setting, key);
        }
    }
}

static struct standing standing_of_other(const char *key)
{
    if (begins_with(key, "ssl.|jaas."))
        return excuses[ABOUT_SECURITY];
    if (begins_with(key, "admin."))
        return excuses[ABOUT_ADMINISTRATION];
    if (begins_with(key, "listener.|template.|streams.|retry."))
        return (struct standing){SETTING_NOT_MODELLED,
                                 "of Spring's own machinery, only listener.concurrency and "
                                 "template.default-topic are read"};
    return (struct standing){
        SETTING_NOT_KAFKAS,
        "Spring has no such key; settings go under producer., consumer. or properties."};
}

/* The keys that are no settings of a client's. */
static void add_others(struct survey *survey, const struct application *application,
                       struct part *producer, struct part *group)
{
    for (guint i = 0; i < application->settings->len; i++) {
        const struct value *setting = application->settings->pdata[i];
        const char *key = relaxed_after(setting->name, "spring.kafka");
        if (relaxed_after(setting->name, "spring.cloud.stream"))
            survey_excuse(
                survey, SECTION_SCENARIO, setting,
                (struct standing){
                    SETTING_NOT_MODELLED,
                    "Spring Cloud Stream's bindings are not read; import the application's log"});
        if (!key || begins_with(key, "producer.|consumer.|properties.|" SHARED_BEGINNINGS))
            continue;
        struct fact fact =
            filled(survey, stated(RANK_FILE, setting->source, "count", setting->text),
                   application->variables);
        fact.value.file = setting->file;
        if (relaxed_equal(key, "listener.concurrency"))
            part_add(survey, group, fact);
        else if (!relaxed_equal(key, "template.default-topic"))
            survey_excuse(survey, SECTION_SCENARIO, setting, standing_of_other(key));
        else if (is_valid_name(fact.value.text))
            part_subscribe(survey, producer, fact.value.text, RANK_FILE, setting->source);
        else if (!value_is_unset(&fact.value))
            note_warning(survey->reading, setting->source,
                         "default-topic is left out, as it is no topic's name; fill it in");
    }
}

/* NULL if there is none. */
static const char *first_source(const struct application *application, const char *beginnings)
{
    for (guint i = 0; i < application->settings->len; i++) {
        const struct value *setting = application->settings->pdata[i];
        const char *key = relaxed_after(setting->name, "spring.kafka");
        if (key && begins_with(key, beginnings))
            return setting->source;
    }
    return NULL;
}

void read_application(struct survey *survey, const struct application *application)
{
    const char *produces = first_source(application, "producer.|template.");
    const char *consumes = first_source(application, "consumer.|listener.");
    if (!produces && !consumes)
        produces = consumes = first_source(application, "");
    struct part *producer =
        part_new(survey, SECTION_PRODUCERS, application->name, produces ? produces : consumes);
    struct part *group =
        part_new(survey, SECTION_CONSUMERS, application->name, consumes ? consumes : produces);
    producer->is_configured = group->is_configured = true;
    add_others(survey, application, producer, group);
    if (produces) {
        add_layers(survey, application, producer, "spring.kafka.producer");
        enlist(survey, producer);
    }
    if (consumes) {
        part_add(survey, group,
                 implied(consumes, "enable.auto.commit", "false",
                         "Spring's default: its listeners commit after each poll"));
        add_layers(survey, application, group, "spring.kafka.consumer");
        enlist(survey, group);
    }
}
