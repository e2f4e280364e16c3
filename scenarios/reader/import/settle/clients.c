/* Finds which descriptions are of one client, and what each group reads. */
#include "scenarios/reader/import/settle/settle.h"

enum { MOST_READING_ALL = 5 };

/* A sole file that names no client is taken for the file of those that have none. */
static void lend_sole_file(struct survey *survey, enum section_id section)
{
    GPtrArray *clients = survey->parts[section];
    struct part *sole = NULL;
    for (guint i = 0; i < clients->len; i++) {
        struct part *client = clients->pdata[i];
        if (!client->key && sole)
            return;
        sole = client->key ? sole : client;
    }
    bool is_lent = false;
    for (guint i = 0; sole && i < clients->len; i++) {
        struct part *client = clients->pdata[i];
        if (client->is_configured)
            continue;
        part_share(survey, client, sole, false);
        is_lent = true;
    }
    if (!is_lent)
        return;
    note_assumption(survey->reading, sole->source,
                    "this has no %s, so it is taken for the %s that the other files show",
                    section == SECTION_PRODUCERS ? "client.id" : "group.id", sections[section].key);
    g_ptr_array_remove(clients, sole);
}

/* `given` is the set of quotas that a client has. */
static void give_quotas_to(struct survey *survey, enum section_id section, GHashTable *given)
{
    for (guint i = 0; i < survey->parts[section]->len; i++) {
        struct part *client = survey->parts[section]->pdata[i];
        const char *id = part_text(client, "client.id");
        struct part *quota = id ? g_hash_table_lookup(survey->quotas_by_name, id) : NULL;
        if (!quota)
            continue;
        part_share(survey, client, quota, true);
        part_forget(client,
                    section == SECTION_PRODUCERS ? "consumer_byte_rate" : "producer_byte_rate");
        g_hash_table_add(given, quota);
    }
}

static void give_quotas(struct survey *survey)
{
    g_autoptr(GHashTable) given = g_hash_table_new(NULL, NULL);
    give_quotas_to(survey, SECTION_PRODUCERS, given);
    give_quotas_to(survey, SECTION_CONSUMERS, given);
    for (guint i = 0; i < survey->quotas->len; i++) {
        const struct part *quota = survey->quotas->pdata[i];
        if (!g_hash_table_contains(given, quota))
            note_assumption(
                survey->reading, quota->source,
                "this quota is passed over, as no client in the files has its client.id");
    }
}

/* Instances such as producer-1 and producer-2. */
static void fold_producers(struct survey *survey)
{
    fold_alike(survey, SECTION_PRODUCERS, (const char *const[]){NULL});
    for (guint i = 0; i < survey->parts[SECTION_PRODUCERS]->len; i++) {
        struct part *producer = survey->parts[SECTION_PRODUCERS]->pdata[i];
        const char *stem = capture(survey->arena, "\\A(.+)-\\d+\\z", producer->name);
        producer->name = stem ? stem : producer->name;
        if (producer->alike->len > 1)
            part_put_first(producer, stated(RANK_HINTED, producer->source, "count",
                                            whole_text(survey->arena, producer->alike->len)));
    }
}

/* A group uses the first assignor of its list, so a list that starts so tells more. */
static void settle_assignor(struct survey *survey, struct part *group)
{
    struct value seen = group->assignor;
    const struct setting *row = applied_row(SECTION_CONSUMERS, seen.name);
    const char *listed = part_text(group, seen.name),
               *protocol = part_text(group, "group.protocol");
    if (g_str_equal(seen.text, "uniform")) {
        seen.name = "group.protocol";
        seen.text = "consumer";
    } else if ((protocol && matches("^consumer$", protocol)) ||
               g_str_has_prefix(
                   meaning_of(survey, SECTION_CONSUMERS, row, listed ? listed : row->fallback),
                   seen.text)) {
        return;
    }
    part_add(survey, group, configured(RANK_DESCRIBED, seen));
}

static void settle_group(struct survey *survey, struct part *group)
{
    const struct fact *count = part_fact(group, "count");
    /* Only --state counts members for sure, but any view does so better than a file. */
    if (group->members && (!count || count->rank < RANK_DESCRIBED))
        part_add(survey, group,
                 stated(RANK_DESCRIBED, group->members_source, "count",
                        whole_text(survey->arena, g_hash_table_size(group->members))));
    if (group->lag > 0)
        note_assumption(survey->reading, group->source,
                        "%s starts without its lag of %.15g records; give its topic a backlog to "
                        "keep that",
                        group->name, group->lag);
    if (group->assignor.text)
        settle_assignor(survey, group);
    part_assume(survey, group, "count", "1");
    part_assume(survey, group, "processing_time", "0");
}

/* A few groups read every topic. Many that did so would swamp the cluster, and take one each. */
static void assume_topics(struct survey *survey, struct part *group, guint index)
{
    const GPtrArray *entries = survey->parts[SECTION_TOPICS];
    if (survey->parts[SECTION_CONSUMERS]->len > MOST_READING_ALL) {
        const struct part *entry = entries->pdata[index % entries->len];
        guint number = 1 + index / entries->len % entry->alike->len;
        part_assume(survey, group, "topics",
                    entry->alike->len > 1
                        ? arena_printf(survey->arena, "%s-%u", entry->name, number)
                        : entry->name);
        return;
    }
    for (guint i = 0; entries->len > 1 && i < entries->len; i++)
        part_list(survey, group,
                  stated(RANK_ASSUMED, ASSUMED_SOURCE, "topics",
                         ((const struct part *)entries->pdata[i])->name));
}

void settle_clients(struct survey *survey)
{
    GPtrArray *producers = survey->parts[SECTION_PRODUCERS],
              *groups = survey->parts[SECTION_CONSUMERS];
    lend_sole_file(survey, SECTION_PRODUCERS);
    lend_sole_file(survey, SECTION_CONSUMERS);
    if (producers->len + groups->len == 0)
        part_for(survey, SECTION_CONSUMERS, NULL, ASSUMED_SOURCE);
    if (producers->len == 0)
        part_for(survey, SECTION_PRODUCERS, NULL, ASSUMED_SOURCE);
    share_common(survey, SECTION_PRODUCERS);
    share_common(survey, SECTION_CONSUMERS);
    give_quotas(survey);
    if (survey_is_over(survey))
        return;
    fold_producers(survey);
    for (guint i = 0; i < groups->len; i++) {
        settle_group(survey, groups->pdata[i]);
        if (!part_fact(groups->pdata[i], "topics"))
            assume_topics(survey, groups->pdata[i], i);
    }
    name_entries(survey, SECTION_CONSUMERS);
}
