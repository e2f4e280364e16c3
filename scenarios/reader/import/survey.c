#include "scenarios/reader/import/survey.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/names.h"

void survey_init(struct survey *survey, struct reading *reading,
                 const struct import_request *request)
{
    struct arena *arena = reading->arena;
    *survey = (struct survey){
        .reading = reading,
        .arena = arena,
        .request = request,
        .settings = arena_array(arena, sizeof(struct setting_in_effect)),
        .assumed_defaults = arena_table(arena),
        .clean_texts = arena_table(arena),
        .quotas = arena_pointers(arena),
        .quotas_by_name = arena_table(arena),
        .spring_documents = arena_array(arena, sizeof(struct value)),
        .first_broker_id = 1,
    };
    for (enum section_id id = 0; id < SECTION_COUNT; id++) {
        survey->parts[id] = arena_pointers(arena);
        survey->by_key[id] = arena_table(arena);
        survey->common[id] = part_new(survey, id, NULL, ASSUMED_SOURCE);
    }
}

bool check_settings(struct survey *survey, const char *source, size_t count)
{
    return within_limit(survey->reading, source, survey->settings->len + count, MAX_IMPORT_SETTINGS,
                        "settings of all brokers, topics and clients; import fewer of those");
}

/* A log may repeat the same names and values thousands of times. */
static const char *cleaned_once(struct survey *survey, const char *text, const char *source)
{
    enum { BYTES_OF_A_ROW = 32 };
    const char *clean = g_hash_table_lookup(survey->clean_texts, text);
    if (clean)
        return clean;
    tally(survey->reading, TALLY_ROWS, source, strlen(text) / BYTES_OF_A_ROW);
    tally(survey->reading, TALLY_CLEANED_BYTES, source, strlen(text));
    clean = clean_text(survey->arena, text);
    g_hash_table_add(survey->clean_texts, (char *)clean);
    return clean;
}

void part_reset(struct part *part, enum section_id section, const char *source)
{
    GArray *facts = g_array_set_size(part->facts, 0);
    *part = (struct part){.section = section,
                          .name = sections[section].noun,
                          .source = source,
                          .facts = facts,
                          .id = NO_ID};
}

struct part *part_new(struct survey *survey, enum section_id section, const char *name,
                      const char *source)
{
    struct part *part = ARENA_NEW(survey->arena, struct part, 1);
    tally(survey->reading, TALLY_PARTS, source, 1);
    part->facts = arena_array(survey->arena, sizeof(struct fact));
    part_reset(part, section, source);
    if (name)
        part->name = cleaned_once(survey, name, source);
    return part;
}

struct part *part_for(struct survey *survey, enum section_id section, const char *key,
                      const char *source)
{
    struct part *part = key ? g_hash_table_lookup(survey->by_key[section], key) : NULL;
    if (part)
        return part;
    guint most = section == SECTION_TOPICS ? MAX_TOPICS : MAX_ENTRIES;
    most = section == SECTION_BROKERS ? MAX_BROKERS : most;
    if (survey->parts[section]->len == most) {
        part = g_ptr_array_index(survey->parts[section], most - 1);
        note_mistake(survey->reading, part->source,
                     "those that follow are over the limit of %u %s; import fewer", most,
                     sections[section].key);
        survey->reading->has_stopped = true;
        return part;
    }
    part = part_new(survey, section, key, source);
    g_ptr_array_add(survey->parts[section], part);
    if (key) {
        part->key = arena_text(survey->arena, key);
        g_hash_table_insert(survey->by_key[section], (char *)part->key, part);
    }
    return part;
}

struct part *topic_named(struct survey *survey, const char *name, const char *source)
{
    enum { TOPICS_IN_CACHE = 20000 };
    tally(survey->reading, TALLY_FAR_TOPICS, source,
          survey->parts[SECTION_TOPICS]->len > TOPICS_IN_CACHE);
    struct part *topic = g_hash_table_lookup(survey->by_key[SECTION_TOPICS], name);
    if (topic)
        return topic;
    if (is_valid_name(name))
        return part_for(survey, SECTION_TOPICS, name, source);
    note_mistake(survey->reading, source,
                 "this cannot be a topic's name; use up to %d letters, digits, dots, dashes and "
                 "underscores",
                 LONGEST_NAME);
    return part_for(survey, SECTION_TOPICS, "topic", source);
}

struct part *broker_with_id(struct survey *survey, int64_t id, const char *source)
{
    char key[32];
    g_snprintf(key, sizeof key, "broker-%" G_GINT64_FORMAT, id);
    struct part *broker = part_for(survey, SECTION_BROKERS, key, source);
    broker->id = id;
    return broker;
}

static struct fact *find_fact(const struct part *part, const char *name, guint hash, bool is_stray)
{
    for (guint link = part->chains[hash % FACT_CHAINS]; link > 0;) {
        struct fact *fact = fact_at(part, link - 1);
        if (fact->name_hash == hash && fact->is_stray == is_stray &&
            (fact->value.name == name || g_str_equal(fact->value.name, name)))
            return fact;
        link = fact->chain;
    }
    return NULL;
}

static void chain_fact(struct part *part, guint index)
{
    guint16 *last = &part->chains[fact_at(part, index)->name_hash % FACT_CHAINS];
    fact_at(part, index)->chain = *last;
    *last = (guint16)(index + 1);
}

static void chain_afresh(struct part *part)
{
    memset(part->chains, 0, sizeof part->chains);
    for (guint i = 0; i < part->facts->len; i++)
        chain_fact(part, i);
}

void part_append(struct part *part, const struct fact *fact)
{
    chain_fact(part, g_array_append_vals(part->facts, fact, 1)->len - 1);
}

struct fact *part_fact(const struct part *part, const char *name)
{
    return find_fact(part, name, g_str_hash(name), false);
}

const char *part_text(const struct part *part, const char *name)
{
    const struct fact *fact = part_fact(part, name);
    return fact && !value_is_unset(&fact->value) && !fact->missing ? fact->value.text : NULL;
}

int64_t part_number(const struct part *part, const char *name, int64_t otherwise)
{
    return whole_number(part_text(part, name), otherwise);
}

void part_forget(struct part *part, const char *name)
{
    const struct fact *fact = part_fact(part, name);
    if (!fact)
        return;
    g_array_remove_index(part->facts, (guint)(fact - fact_at(part, 0)));
    chain_afresh(part);
}

void part_put_first(struct part *part, struct fact fact)
{
    part_forget(part, fact.value.name);
    fact.name_hash = g_str_hash(fact.value.name);
    g_array_prepend_val(part->facts, fact);
    chain_afresh(part);
}

const struct setting *applied_row(enum section_id section, const char *name)
{
    const struct setting *row = section_find(&sections[section], name, KAFKAS_ROWS);
    return row && row->type && !row->excuse ? row : NULL;
}

const char *meaning_of(struct survey *survey, enum section_id section, const struct setting *row,
                       const char *text)
{
    const struct value value = {.source = "", .text = text};
    if (!row->type->parse || !row->type->show || !tally(survey->reading, TALLY_MEANINGS, NULL, 1) ||
        !tally(survey->reading, TALLY_LIST_ITEMS, NULL, value_weight(&value)))
        return text;
    g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
    g_autofree void *field = g_malloc0(sections[section].fields_bytes);
    struct reading trial = {survey->arena, mistakes, mistakes, mistakes, .assumed_names = NULL};
    bool is_valid = row->type->parse(&trial, row, &value, field);
    const char *shown = is_valid ? row->type->show(survey->arena, row, field) : NULL;
    return shown ? shown : text;
}

bool mean_the_same(struct survey *survey, enum section_id section, const struct setting *row,
                   const char *one, const char *other)
{
    return g_str_equal(one, other) || g_str_equal(meaning_of(survey, section, row, one),
                                                  meaning_of(survey, section, row, other));
}

static const char *reason_for(const struct fact *winner, const struct fact *loser)
{
    if (winner->rank == loser->rank)
        return "it comes later";
    if (winner->rank == RANK_LOGGED)
        return "a log shows what was in effect";
    return winner->rank == RANK_DESCRIBED ? "the cluster itself gave it" : "a file states it";
}

/* Only values that are simulated are shown, and none of those is a secret. */
static void overrule(struct survey *survey, const struct part *part, struct fact *winner,
                     const struct fact *loser)
{
    const struct value *kept = &winner->value, *lost = &loser->value;
    if (loser->rank <= RANK_HINTED || winner->rank == RANK_SET || lost->kind != VALUE_TEXT ||
        (kept->file && kept->file == lost->file) || g_str_equal(kept->text, lost->text))
        return;
    const struct setting *row = winner->is_kafkas ? applied_row(part->section, kept->name) : NULL;
    if (winner->is_kafkas &&
        (!row || mean_the_same(survey, part->section, row, kept->text, lost->text)))
        return;
    winner->must_be_written = true;
    if (!row || row->type->parse)
        note_warning(survey->reading, kept->source, "%s = %s wins over %s at %s, as %s", kept->name,
                     kept->text, lost->text, lost->source, reason_for(winner, loser));
}

static void put(struct survey *survey, struct part *part, struct fact fact, bool wins_ties)
{
    fact.name_hash = fact.name_hash ? fact.name_hash : g_str_hash(fact.value.name);
    struct fact *earlier = find_fact(part, fact.value.name, fact.name_hash, fact.is_stray);
    if (!earlier && part->facts->len >= MAX_PROPERTIES) {
        within_limit(survey->reading, part->source, part->facts->len + 1, MAX_PROPERTIES,
                     "settings; check the file");
    } else if (!earlier) {
        part_append(part, &fact);
    } else if (fact.rank > earlier->rank || (fact.rank == earlier->rank && wins_ties)) {
        fact.must_be_written |= earlier->must_be_written;
        fact.chain = earlier->chain;
        overrule(survey, part, &fact, earlier);
        *earlier = fact;
    } else if (fact.rank < earlier->rank) { /* an equal is only more general */
        overrule(survey, part, earlier, &fact);
    }
}

struct fact cleaned(struct survey *survey, enum section_id section, struct fact fact)
{
    const char *source = fact.value.source;
    fact.value.name = cleaned_once(survey, fact.value.name, source);
    fact.value.text = cleaned_once(survey, fact.value.text, source);
    fact.is_stray = fact.is_kafkas && !strchr(fact.value.name, '.') &&
                    !section_find(&sections[section], fact.value.name, KAFKAS_ROWS);
    fact.name_hash = g_str_hash(fact.value.name);
    return fact;
}

void part_add_cleaned(struct survey *survey, struct part *part, struct fact fact)
{
    put(survey, part, fact, true);
}

void part_add(struct survey *survey, struct part *part, struct fact fact)
{
    tally(survey->reading, TALLY_FACTS, fact.value.source, 1);
    part_add_cleaned(survey, part, cleaned(survey, part->section, fact));
}

void part_absorb(struct survey *survey, struct part *part, const struct part *other, bool wins_ties)
{
    guint facts_before = part->facts->len;
    if (facts_before == 0) {
        g_array_append_vals(part->facts, other->facts->data, other->facts->len);
        memcpy(part->chains, other->chains, sizeof part->chains);
    } else {
        for (guint i = 0; i < other->facts->len; i++)
            put(survey, part, *fact_at(other, i), wins_ties);
    }
    tally(survey->reading, TALLY_FACTS, part->source, part->facts->len - facts_before);
    if (!part->properties)
        part->properties = other->properties;
}

void part_share(struct survey *survey, struct part *part, const struct part *other, bool wins_ties)
{
    for (guint i = 0; i < other->facts->len; i++) {
        const struct value *value = &fact_at(other, i)->value;
        const char *source =
            g_str_equal(value->source, ASSUMED_SOURCE) ? part->source : value->source;
        if (!tally(survey->reading, TALLY_COPIED_VALUES, source, value_weight(value)))
            return;
    }
    part_absorb(survey, part, other, wins_ties);
}

struct fact stated(enum rank rank, const char *source, const char *name, const char *text)
{
    return (struct fact){.value = {.name = name, .source = source, .text = text}, .rank = rank};
}

struct fact configured(enum rank rank, struct value setting)
{
    return (struct fact){.value = setting, .rank = rank, .is_kafkas = true};
}

struct fact implied(const char *source, const char *name, const char *text, const char *note)
{
    struct fact fact = stated(RANK_HINTED, source, name, text);
    fact.is_kafkas = true;
    fact.note = note;
    return fact;
}

void part_assume(struct survey *survey, struct part *part, const char *name, const char *text)
{
    put(survey, part, stated(RANK_ASSUMED, ASSUMED_SOURCE, name, text), false);
}

void part_list(struct survey *survey, struct part *part, struct fact item)
{
    struct value element = item.value;
    element.text = clean_text(survey->arena, element.text);
    if (!part_fact(part, element.name)) {
        item.value.kind = VALUE_LIST;
        item.value.text = "";
        put(survey, part, item, true);
    }
    struct fact *list = part_fact(part, element.name);
    if (!list || list->value.kind != VALUE_LIST)
        return;
    /* There is room up to the next power of two. */
    size_t count = list->value.count++;
    struct value *items = (struct value *)list->value.items;
    if ((count & (count - 1)) == 0) {
        items = ARENA_NEW(survey->arena, struct value, MAX(2 * count, 1));
        for (size_t i = 0; i < count; i++)
            items[i] = list->value.items[i];
    }
    items[count] = element;
    list->value.items = items;
}

bool is_internal_topic(const char *name)
{
    return starts_with(name, "__") || starts_with(name, "_confluent");
}

void part_subscribe(struct survey *survey, struct part *client, const char *topic, enum rank rank,
                    const char *source)
{
    if ((client->topics && g_hash_table_contains(client->topics, topic)) || !is_valid_name(topic) ||
        is_internal_topic(topic) || !tally(survey->reading, TALLY_SUBSCRIPTIONS, source, 1))
        return;
    struct part *named = part_for(survey, SECTION_TOPICS, topic, source);
    named->is_singled_out = true;
    if (!client->topics)
        client->topics = arena_table(survey->arena);
    g_hash_table_add(client->topics, (char *)named->name);
    part_list(survey, client, stated(rank, source, "topics", named->name));
}

void survey_excuse(struct survey *survey, enum section_id section, const struct value *setting,
                   struct standing standing)
{
    if (!check_settings(survey, setting->source, 1))
        return;
    struct setting_in_effect excused = {
        .scope = sections[section].scope,
        .entity = sections[section].noun,
        .name =
            is_safe_to_show(setting->name) ? clean_text(survey->arena, setting->name) : HIDDEN_TEXT,
        .value = HIDDEN_TEXT,
        .source = setting->source,
        .status = standing.status,
        .remark = standing.remark,
    };
    g_array_append_val(survey->settings, excused);
}
