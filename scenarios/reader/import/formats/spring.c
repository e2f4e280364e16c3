/* Spring Boot's application files, in YAML or as properties. */
#include "scenarios/reader/import/formats/formats.h"

#include "scenarios/reader/input_limits.h"

enum { LONGEST_KEY = 300 };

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

struct application {
    const char *name;
    GPtrArray *settings;   /* struct value, the winner last */
    GHashTable *variables; /* the same, by name */
};

/* What follows the words of `prefix` in a key, or NULL. As in Spring, case, dashes and underscores
 * do not count. */
static const char *relaxed_after(const char *key, const char *prefix)
{
    for (;; key++, prefix++) {
        key += strspn(key, "-_");
        prefix += strspn(prefix, "-");
        if (!*prefix)
            return !*key || *key == '.' ? key + (*key == '.') : NULL;
        if (g_ascii_tolower(*key) != *prefix)
            return NULL;
    }
}

static bool relaxed_equal(const char *key, const char *name)
{
    const char *rest = relaxed_after(key, name);
    return rest && !*rest;
}

/* "a[b.c]" and "a.[b.c]" are both "a.b.c". */
static const char *joined_name(struct arena *arena, const char *prefix, const char *name)
{
    g_autoptr(GString) joined = g_string_new(prefix);
    g_string_append_printf(joined, "%s%.*s", *prefix ? "." : "", LONGEST_KEY, name);
    g_string_replace(joined, ".[", ".", 0);
    g_string_replace(joined, "[", ".", 0);
    g_string_replace(joined, "]", "", 0);
    return arena_printf(arena, "%.*s", LONGEST_KEY, joined->str);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_YAML_NESTING */
static void flatten(struct arena *arena, const struct value *group, const char *prefix,
                    GArray *flat)
{
    for (size_t i = 0; i < group->count; i++) {
        struct value member = group->items[i];
        member.name = joined_name(arena, prefix, member.name);
        if (member.kind == VALUE_GROUP) {
            flatten(arena, &member, member.name, flat);
            continue;
        }
        member.text = value_show(arena, &member);
        member.kind = VALUE_TEXT;
        g_array_append_val(flat, member);
    }
}

/* The last one. NULL if there is none. */
static const struct value *find_key(const struct value *document, const char *name)
{
    for (size_t i = document->count; i-- > 0;)
        if (relaxed_equal(document->items[i].name, name))
            return &document->items[i];
    return NULL;
}

static bool is_springs(const struct value *document)
{
    for (size_t i = 0; i < document->count; i++)
        if (relaxed_after(document->items[i].name, "spring"))
            return true;
    return false;
}

const char *gather_spring(struct survey *survey, const struct value *document)
{
    g_autoptr(GArray) flat = g_array_new(FALSE, FALSE, sizeof(struct value));
    if (document->kind == VALUE_GROUP)
        flatten(survey->arena, document, "", flat);
    if (flat->len == 0)
        return NULL;
    struct value gathered =
        value_of_items(survey->arena, VALUE_GROUP, NULL, (struct value *)flat->data, flat->len);
    g_array_append_val(survey->spring_documents, gathered);
    return is_springs(&gathered) ? "Spring Boot" : NULL;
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

static void refuse_key(struct survey *survey, const struct part *client,
                       const struct value *setting, const char *key)
{
    g_autofree char *dotted = g_strdelimit(g_ascii_strdown(key, -1), "-_", '.');
    const struct setting *row = section_find(&sections[client->section], dotted, KAFKAS_ROWS);
    struct nearest nearest = {.typed = key};
    for (size_t i = 0; i < G_N_ELEMENTS(spring_keys); i++)
        if (spring_keys[i].section == client->section || spring_keys[i].section == SECTION_COUNT)
            nearest_offer(&nearest, spring_keys[i].key);
    struct standing standing = {
        SETTING_NOT_KAFKAS,
        arena_printf(survey->arena, "Spring has no such key; the nearest is %s", nearest.name)};
    if (relaxed_after(key, "ssl"))
        standing = excuses[ABOUT_SECURITY];
    else if (row)
        standing = (struct standing){
            SETTING_MISPLACED,
            arena_printf(
                survey->arena,
                "Spring has no such key, so it never reaches the client; write properties.%s",
                row->name)};
    survey_excuse(survey, client->section, setting, standing);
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
                (layer == SHARED_KEYS && !matches("^(bootstrap|client|security)", key)))
                continue;
            if (!add_setting(survey, application, client, setting, key))
                refuse_key(survey, client, setting, key);
        }
    }
}

static struct standing standing_of_other(const char *key)
{
    if (matches("^(ssl|jaas)\\.", key))
        return excuses[ABOUT_SECURITY];
    if (matches("^admin\\.", key))
        return excuses[ABOUT_ADMINISTRATION];
    if (matches("^(listener|template|streams|retry)\\.", key))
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
        if (!key || matches("^((producer|consumer|properties)\\.|bootstrap|client|security)", key))
            continue;
        struct fact fact =
            filled(survey, stated(RANK_FILE, setting->source, "count", setting->text),
                   application->variables);
        fact.value.file = setting->file;
        if (relaxed_equal(key, "listener.concurrency"))
            part_add(survey, group, fact);
        else if (relaxed_equal(key, "template.default-topic"))
            part_subscribe(survey, producer, fact.value.text, RANK_FILE, setting->source);
        else
            survey_excuse(survey, SECTION_SCENARIO, setting, standing_of_other(key));
    }
}

/* NULL if there is none. */
static const char *first_source(const struct application *application, const char *pattern)
{
    for (guint i = 0; i < application->settings->len; i++) {
        const struct value *setting = application->settings->pdata[i];
        const char *key = relaxed_after(setting->name, "spring.kafka");
        if (key && matches(pattern, key))
            return setting->source;
    }
    return NULL;
}

static void read_application(struct survey *survey, const struct application *application)
{
    const char *produces = first_source(application, "^(producer|template)\\.");
    const char *consumes = first_source(application, "^(consumer|listener)\\.");
    if (!produces && !consumes)
        produces = consumes = first_source(application, "");
    struct part *producer = part_new(survey, SECTION_PRODUCERS, application->name, produces);
    struct part *group = part_new(survey, SECTION_CONSUMERS, application->name, consumes);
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

/* NULL for a document that holds under any profile. */
static const struct value *profiles_of(const struct value *document)
{
    const struct value *profiles = find_key(document, "spring.config.activate.on-profile");
    return profiles ? profiles : find_key(document, "spring.profiles");
}

/* Takes "a", "!a", "a & b" and lists of them. */
static bool is_active(const char *expression, const char *const *active)
{
    g_auto(GStrv) choices = g_strsplit_set(expression, ",|", -1);
    for (char **choice = choices; *choice; choice++) {
        g_auto(GStrv) terms = g_strsplit(*choice, "&", -1);
        bool holds = true;
        for (char **term = terms; *term; term++) {
            const char *name = g_strstrip(g_strdelimit(*term, "()", ' '));
            holds &=
                *name == '!' ? !g_strv_contains(active, name + 1) : g_strv_contains(active, name);
        }
        if (holds)
            return true;
    }
    return false;
}

static char **active_profiles(struct survey *survey, const GPtrArray *documents)
{
    const char *names = "default";
    for (guint i = 0; i < documents->len; i++) {
        const struct value *active = find_key(documents->pdata[i], "spring.profiles.active");
        if (active)
            names = filled(survey, configured(RANK_FILE, *active), NULL).value.text;
    }
    return profiles_asked_for(survey, names);
}

static void read_documents(struct survey *survey, const char *name, const GPtrArray *documents)
{
    struct application application = {name, arena_pointers(survey->arena),
                                      arena_table(survey->arena)};
    g_auto(GStrv) active = active_profiles(survey, documents);
    /* A file such as application-prod.yml wins, wherever it comes. */
    for (int of_profile = 0; of_profile < 2; of_profile++) {
        for (guint i = 0; i < documents->len; i++) {
            const struct value *document = documents->pdata[i], *profiles = profiles_of(document);
            if (matches("(^|/)application-[^/]*$", document->file) != of_profile)
                continue;
            if (profiles && !is_active(profiles->text, (const char *const *)active)) {
                note_inactive_profile(survey, profiles->source);
                continue;
            }
            for (size_t j = 0; j < document->count; j++) {
                const struct value *setting = &document->items[j];
                g_hash_table_insert(application.variables, (char *)setting->name, (void *)setting);
                if (relaxed_after(setting->name, "spring.kafka") ||
                    relaxed_after(setting->name, "spring.cloud.stream"))
                    g_ptr_array_add(application.settings, (void *)setting);
            }
        }
    }
    if (application.settings->len > MAX_PROPERTIES)
        note_mistake(survey->reading,
                     ((const struct value *)application.settings->pdata[MAX_PROPERTIES])->source,
                     "over the limit of %d settings; check the file", MAX_PROPERTIES);
    else if (application.settings->len > 0)
        read_application(survey, &application);
    else if (documents->len > 0 && is_springs(documents->pdata[0]))
        note_warning(survey->reading, ((const struct value *)documents->pdata[0])->source,
                     "no spring.kafka setting is in effect, so this gives no client; check the "
                     "profile, or import the application's log");
}

/* A document with another spring.application.name begins another application. */
void read_spring(struct survey *survey)
{
    g_autoptr(GPtrArray) documents = g_ptr_array_new();
    const char *name = NULL;
    for (guint i = 0; i < survey->spring_documents->len; i++) {
        struct value *document = &g_array_index(survey->spring_documents, struct value, i);
        const struct value *own =
            profiles_of(document) ? NULL : find_key(document, "spring.application.name");
        if (own && name && !g_str_equal(own->text, name)) {
            read_documents(survey, name, documents);
            g_ptr_array_set_size(documents, 0);
        }
        name = own ? own->text : name;
        g_ptr_array_add(documents, document);
    }
    read_documents(survey, name, documents);
}
