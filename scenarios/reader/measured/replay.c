#include "scenarios/reader/measured/replay.h"

#include "scenarios/reader/settings/tables.h"

struct replay replay_new(struct arena *arena, const char *source, enum inheritance inheritance)
{
    return (struct replay){
        .source = source,
        .inheritance = inheritance,
        .settings = arena_array(arena, sizeof(struct value)),
        .producer_properties = arena_array(arena, sizeof(struct value)),
        .consumer_properties = arena_array(arena, sizeof(struct value)),
    };
}

void replay_set(struct arena *arena, struct replay *replay, const char *key, const char *format,
                ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    struct value setting = {.name = key, .source = replay->source, .text = clean_text(arena, text)};
    g_array_append_val(replay->settings, setting);
}

const char *topic_entry_of(const struct scenario *scenario, const char *topic)
{
    g_autofree char *stem = g_strdup(topic);
    char *number = strrchr(stem, '-');
    if (number)
        *number = '\0';
    const char *entry = NULL;
    for (guint i = 0; i < scenario->settings->len; i++) {
        const struct setting_in_effect *setting = setting_at(scenario, i);
        if (!g_str_equal(setting->scope, "topic"))
            continue;
        if (g_str_equal(setting->entity, topic))
            return setting->entity;
        if (g_str_equal(setting->entity, stem) && g_str_equal(setting->name, "count"))
            entry = setting->entity;
    }
    return entry;
}

const char *usual_topic(const struct scenario *scenario)
{
    const struct spec *spec = &scenario->spec;
    return topic_entry_of(scenario, spec->topics[spec->producers->topics[0]].name);
}

static void forget(struct draft *draft, enum section_id id, const char *const *names)
{
    for (int32_t i = 0; i < draft_count(draft, id); i++) {
        struct entry *entry = draft_entry(draft, id, i);
        for (const char *const *name = names; *name; name++)
            entry_forget(entry, *name);
    }
}

/* A measurement is of steady work, so whatever the scenario has happen at some time goes. */
static void forget_story(struct draft *draft)
{
    static const char *const timings[] = {"start", "stop", "startup_time", NULL};
    draft_empty_section(draft, SECTION_EVENTS);
    forget(draft, SECTION_SCENARIO, (const char *[]){"require", "tick", NULL});
    forget(draft, SECTION_TOPICS, (const char *[]){"backlog", "history", NULL});
    forget(draft, SECTION_PRODUCERS, timings);
    forget(draft, SECTION_CONSUMERS, timings);
}

static bool is_about_machine(const struct entry *entry, const struct given *given)
{
    static const char *const others[] = {"cores", "kafka_version", "security.protocol", NULL};
    for (struct row_walk walk = {.section = entry->section}; next_row(&walk);)
        if (walk.row == given->row &&
            (walk.from->table == &host_table || walk.from->table == &machine_table))
            return true;
    return g_strv_contains(others, given->name);
}

static bool is_inherited(const struct entry *entry, const struct given *given,
                         enum inheritance inheritance)
{
    static const char *const never[] = {"topics",        "shares",     "group.id",
                                        "forward_to",    "on_failure", "dead_letter_topic",
                                        "forward_ratio", "rate",       NULL};
    if (g_strv_contains(never, given->name))
        return false;
    return inheritance == INHERIT_ALL || is_about_machine(entry, given) ||
           (inheritance == INHERIT_KAFKA_SETTINGS &&
            section_find(entry->section, given->name, KAFKAS_ROWS));
}

/* The values of a section's first entry, since the entry itself is about to go. */
static GArray *bequest_of(const struct draft *draft, enum section_id id,
                          enum inheritance inheritance)
{
    GArray *bequest = arena_array(draft->reading->arena, sizeof(struct value));
    const struct entry *entry = draft_entry(draft, id, 0);
    for (guint i = 0; i < entry->givens->len; i++) {
        const struct given *given = entry->givens->pdata[i];
        struct value value = given->value;
        value.name = given->name;
        if (is_inherited(entry, given, inheritance))
            g_array_append_val(bequest, value);
    }
    return bequest;
}

static void add_client(struct draft *draft, enum section_id id, const char *name,
                       const struct replay *replay, const GArray *bequest)
{
    struct entry *entry = draft_add(draft, id, name, replay->source);
    const GArray *properties =
        id == SECTION_PRODUCERS ? replay->producer_properties : replay->consumer_properties;
    entry_give_listed_properties(draft->reading, entry, (const struct value *)properties->data,
                                 properties->len);
    entry->last_file = replay->source;
    for (guint i = 0; i < bequest->len; i++) {
        const struct value *value = &g_array_index(bequest, struct value, i);
        if (!entry_given(entry, value->name))
            entry_give(draft->reading, entry, value->name, value);
    }
    entry_give(draft->reading, entry, "topics",
               &(struct value){.source = replay->source, .text = replay->topic});
}

/* The scenario's other topics would only be idle, and can be thousands. */
static void keep_one_topic(struct draft *draft, const struct replay *replay)
{
    for (int32_t i = draft_count(draft, SECTION_TOPICS); i-- > 0;)
        if (!g_str_equal(draft_entry(draft, SECTION_TOPICS, i)->name, replay->topic))
            draft_remove(draft, SECTION_TOPICS, draft_entry(draft, SECTION_TOPICS, i));
    if (draft_count(draft, SECTION_TOPICS) == 0)
        draft_add(draft, SECTION_TOPICS, arena_printf(draft->reading->arena, "%s", replay->topic),
                  replay->source);
    if (replay->inheritance != INHERIT_ALL)
        forget(draft, SECTION_TOPICS, (const char *[]){"count", NULL});
}

static void replace_clients(struct draft *draft, const struct replay *replay)
{
    struct arena *arena = draft->reading->arena;
    const GArray *producers = bequest_of(draft, SECTION_PRODUCERS, replay->inheritance);
    const GArray *consumers = draft_count(draft, SECTION_CONSUMERS) > 0
                                  ? bequest_of(draft, SECTION_CONSUMERS, replay->inheritance)
                                  : bequest_of(draft, SECTION_PRODUCERS, INHERIT_MACHINE);
    draft_empty_section(draft, SECTION_PRODUCERS);
    draft_empty_section(draft, SECTION_CONSUMERS);
    keep_one_topic(draft, replay);
    add_client(draft, SECTION_PRODUCERS, "producer", replay, producers);
    for (int64_t i = 1; i <= replay->group_count; i++)
        add_client(draft, SECTION_CONSUMERS, arena_printf(arena, "group%" G_GINT64_FORMAT, i),
                   replay, consumers);
}

void draft_replay(struct draft *draft, const struct replay *replay)
{
    forget_story(draft);
    if (replay->inheritance != INHERIT_EVERY_CLIENT)
        replace_clients(draft, replay);
    for (guint i = 0; i < replay->settings->len; i++) {
        const struct value *setting = &g_array_index(replay->settings, struct value, i);
        draft_assign(draft, setting->name, setting);
    }
}
