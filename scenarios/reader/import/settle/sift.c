/* Kafka's settings are copied only if they shape the run, so the text is short and has no secret.
 */
#include "scenarios/reader/import/settle/settle.h"

#include "scenarios/reader/settings/types.h"

/* A part's own version, or else the scenario's. A wrong one is refused when the text is read. */
static int64_t version_of(struct survey *survey, const struct part *part)
{
    const struct fact *fact = part_fact(part, "kafka_version");
    int64_t version = NEWEST_KAFKA;
    version_type.parse(
        survey->reading, section_find(&sections[SECTION_SCENARIO], "kafka_version", ANY_ROW),
        &(fact ? fact : part_fact(scenario_part(survey), "kafka_version"))->value, &version);
    return version;
}

/* Kafka raises an unstated reconnect.backoff.max.ms to the first backoff, so that one is kept. */
static bool is_mere_default(struct survey *survey, const struct part *part,
                            const struct entry *entry, const struct fact *fact)
{
    const struct setting *row = fact->is_from_dump && !fact->must_be_written
                                    ? applied_row(part->section, fact->value.name)
                                    : NULL;
    const char *fallback = row ? entry_fallback(entry, row) : NULL;
    const struct fact *backoff = part_fact(part, "reconnect.backoff.ms");
    if (row && !fallback && g_str_has_prefix(row->name, "security."))
        fallback = "PLAINTEXT";
    if (row && g_str_equal(row->name, "reconnect.backoff.max.ms") && backoff &&
        !g_str_equal(backoff->value.text, "50"))
        return false;
    return fallback && mean_the_same(survey, part->section, row, fact->value.text, fallback);
}

/* A dump has hundreds that its user never chose, so they get no remark. */
static void report(struct survey *survey, const struct part *part, const struct fact *fact,
                   const char *name, struct standing standing)
{
    struct setting_in_effect setting = {
        .scope = sections[part->section].scope,
        .entity = part->name,
        .name = name,
        .value = standing.status == SETTING_APPLIED ? fact->value.text : HIDDEN_TEXT,
        .source = fact->value.source,
        .status = standing.status,
        .remark = fact->is_from_dump ? NULL : standing.remark,
    };
    g_array_append_val(survey->settings, setting);
}

/* Returns what the entry makes of it, or NULL after a mistake. */
static const struct given *give(struct survey *survey, struct entry *entry, const struct fact *fact)
{
    guint givens = entry->givens->len, strays = entry->strays->len;
    entry_give_listed_properties(survey->reading, entry, &fact->value, 1);
    if (entry->strays->len > strays)
        return entry->strays->pdata[0];
    return entry->givens->len > givens ? entry->givens->pdata[givens] : NULL;
}

/* A name or an address that is missing does no harm. */
static void refuse_missing(struct survey *survey, const struct part *part, struct fact *fact)
{
    const struct setting *row = applied_row(part->section, fact->value.name);
    bool is_name =
        row && (row->type == &list_type || (row->type == &text_type && is_referred_to(part, fact)));
    if (is_name && !strchr("${", *fact->value.text))
        return;
    if (!fact->is_kafkas || (row && (row->type != &text_type || is_referred_to(part, fact))))
        note_mistake(survey->reading, fact->value.source,
                     "%s needs the value of %s; fill it in, or add --set %s.%s=VALUE",
                     fact->value.name, fact->missing, sections[part->section].key,
                     fact->value.name);
    else if (row)
        note_warning(survey->reading, fact->value.source,
                     "%s is left out, as it needs the value of %s", fact->value.name,
                     fact->missing);
    fact->is_left_out = row || !fact->is_kafkas;
}

static void sift_part(struct survey *survey, struct draft *draft, struct part *part)
{
    struct entry *entry = draft_add(draft, part->section, part->name, part->source);
    const struct fact *library = part_fact(part, "client");
    g_autofree const struct given **givens = g_new0(const struct given *, part->facts->len);
    bool is_copied = false;
    entry->kafka_version = version_of(survey, part);
    if (library)
        entry_give(survey->reading, entry, "client", &library->value);
    for (guint i = 0; i < part->facts->len; i++) {
        struct fact *fact = fact_at(part, i);
        if (fact->missing)
            refuse_missing(survey, part, fact);
        if (!fact->is_kafkas || fact->is_left_out)
            continue;
        fact->is_left_out = true;
        if (is_mere_default(survey, part, entry, fact))
            report(survey, part, fact, fact->value.name, excuses[NO_EXCUSE]);
        else if (!is_referred_to(part, fact))
            givens[i] = give(survey, entry, fact);
        is_copied |= givens[i] != NULL;
    }
    if (is_copied)
        entry_bind(survey->reading, entry, entry->kafka_version);
    for (guint i = 0; i < part->facts->len; i++) {
        if (!givens[i])
            continue;
        if (givens[i]->standing.status != SETTING_APPLIED || givens[i]->row->excuse)
            report(survey, part, fact_at(part, i), givens[i]->name, givens[i]->standing);
        else
            fact_at(part, i)->is_left_out = !givens[i]->is_read;
    }
}

static bool has_room_for_all(struct survey *survey)
{
    size_t facts = 0;
    for (enum section_id id = SECTION_BROKERS; id <= SECTION_CONSUMERS; id++) {
        for (guint i = 0; i < survey->parts[id]->len; i++) {
            const struct part *part = survey->parts[id]->pdata[i];
            facts += part->facts->len;
            if (!check_settings(survey, part->source, facts))
                return false;
        }
    }
    return true;
}

void sift(struct survey *survey)
{
    if (!has_room_for_all(survey))
        return;
    struct draft draft;
    draft_init(&draft, survey->reading, "import");
    for (enum section_id id = SECTION_BROKERS; id <= SECTION_CONSUMERS; id++)
        for (guint i = 0; i < survey->parts[id]->len && !survey_is_over(survey); i++)
            sift_part(survey, &draft, survey->parts[id]->pdata[i]);
    draft_clear(&draft);
}
