#include "scenarios/reader/settings/sections.h"

#include "scenarios/reader/settings/tables.h"

#define BROKER_CODEC offsetof(struct broker_fields, cluster.compression)
#define TOPIC_CODEC offsetof(struct topic_fields, compression)
#define PRODUCER_CODEC offsetof(struct producer_fields, compression)
#define PRODUCER_CLIENT offsetof(struct producer_fields, client)
#define GROUP_CLIENT offsetof(struct group_fields, client)

const struct section sections[SECTION_COUNT] = {
    [SECTION_SCENARIO] = {.key = "scenario",
                          .scope = "scenario",
                          .noun = "scenario",
                          .form = FORM_SINGLE,
                          .fields_bytes = sizeof(struct spec),
                          .tables = {{&scenario_table, 0}}},
    [SECTION_NETWORK] = {.key = "network",
                         .scope = "network",
                         .noun = "network",
                         .form = FORM_SINGLE,
                         .fields_bytes = sizeof(struct network_spec),
                         .tables = {{&network_table, 0}}},
    [SECTION_LINKS] = {.key = "network.links",
                       .scope = "network",
                       .noun = "link",
                       .form = FORM_NUMBERED,
                       .fields_bytes = sizeof(struct link_spec),
                       .tables = {{&link_table, 0}}},
    [SECTION_BROKERS] = {.key = "brokers",
                         .scope = "broker",
                         .noun = "broker",
                         .form = FORM_NAMED,
                         .fields_bytes = sizeof(struct broker_fields),
                         .tables = {{&broker_table, 0},
                                    {&volume_table, offsetof(struct broker_fields, spec.disks)},
                                    {&host_table, offsetof(struct broker_fields, spec.host)},
                                    {&machine_table, offsetof(struct broker_fields, spec.host)},
                                    {&sysctl_table, 0},
                                    {&broker_system_table, 0},
                                    {&broker_kafka_table, 0},
                                    {&cluster_kafka_table, 0},
                                    {&broker_failure_table, 0},
                                    {&broker_failure_kafka_table, 0},
                                    {&broker_log_table, 0},
                                    {&broker_compaction_table, 0},
                                    {&broker_transaction_table, 0},
                                    {&broker_quota_table, 0},
                                    {&broker_codec_table, BROKER_CODEC},
                                    {&codec_level_table, BROKER_CODEC},
                                    {&broker_names, 0},
                                    {&broker_feature_names, 0},
                                    {&common_names, 0}}},
    [SECTION_TOPICS] = {.key = "topics",
                        .scope = "topic",
                        .noun = "topic",
                        .form = FORM_NAMED,
                        .fields_bytes = sizeof(struct topic_fields),
                        .tables = {{&topic_table, 0},
                                   {&topic_kafka_table, 0},
                                   {&topic_log_table, 0},
                                   {&topic_compaction_table, 0},
                                   {&topic_codec_table, TOPIC_CODEC},
                                   {&codec_level_table, TOPIC_CODEC},
                                   {&topic_names, 0}}},
    [SECTION_PRODUCERS] = {.key = "producers",
                           .scope = "producer",
                           .noun = "producer",
                           .form = FORM_NAMED,
                           .fields_bytes = sizeof(struct producer_fields),
                           .tables = {{&producer_table, 0},
                                      {&client_table, PRODUCER_CLIENT},
                                      {&host_table, offsetof(struct producer_fields, spec.host)},
                                      {&machine_table, offsetof(struct producer_fields, spec.host)},
                                      {&sysctl_table, 0},
                                      {&client_system_table, 0},
                                      {&producer_quota_table, PRODUCER_CLIENT},
                                      {&client_quota_table, PRODUCER_CLIENT},
                                      {&producer_kafka_table, 0},
                                      {&client_kafka_table, PRODUCER_CLIENT},
                                      {&producer_codec_table, PRODUCER_CODEC},
                                      {&codec_level_table, PRODUCER_CODEC},
                                      {&librdkafka_producer_table, 0},
                                      {&librdkafka_names, 0},
                                      {&producer_names, 0},
                                      {&client_names, 0},
                                      {&common_names, 0}}},
    [SECTION_CONSUMERS] = {.key = "consumers",
                           .scope = "group",
                           .noun = "group",
                           .form = FORM_NAMED,
                           .fields_bytes = sizeof(struct group_fields),
                           .tables = {{&consumer_table, 0},
                                      {&client_table, GROUP_CLIENT},
                                      {&host_table, offsetof(struct group_fields, spec.host)},
                                      {&machine_table, offsetof(struct group_fields, spec.host)},
                                      {&sysctl_table, 0},
                                      {&client_system_table, 0},
                                      {&consumer_quota_table, GROUP_CLIENT},
                                      {&client_quota_table, GROUP_CLIENT},
                                      {&consumer_kafka_table, 0},
                                      {&client_kafka_table, GROUP_CLIENT},
                                      {&consumer_names, 0},
                                      {&librdkafka_consumer_table, 0},
                                      {&librdkafka_names, 0},
                                      {&client_names, 0},
                                      {&common_names, 0}}},
    [SECTION_EVENTS] = {.key = "events",
                        .scope = "event",
                        .noun = "event",
                        .form = FORM_NUMBERED,
                        .fields_bytes = sizeof(struct event_fields),
                        .tables = {{&event_table, 0}}},
};

bool next_row(struct row_walk *walk)
{
    if (walk->from && ++walk->row < walk->from->table->rows + walk->from->table->count)
        return true;
    walk->from = walk->from ? walk->from + 1 : walk->section->tables;
    if (!walk->from->table)
        return false;
    walk->row = walk->from->table->rows;
    return true;
}

enum section_id section_with_key(const char *key)
{
    enum section_id id = SECTION_COUNT - 1;
    while (id != SECTION_SCENARIO && !names_match(key, sections[id].key))
        id--;
    return id;
}

/* Backwards, so that "network.links" is tried before "network". */
enum section_id section_leading(const char *key)
{
    enum section_id id = SECTION_COUNT - 1;
    while (id != SECTION_SCENARIO && !name_after(key, sections[id].key))
        id--;
    return id;
}

static bool passes(const struct row_walk *walk, enum row_filter filter)
{
    return filter == ANY_ROW || walk->from->table->is_kafkas;
}

/* A section's rows that pass a filter. Of two with one name, the first counts. */
struct row_index {
    GHashTable *by_name;
    GPtrArray *families; /* the rows whose names end with "*" */
    GPtrArray *parents;  /* those with parameters */
    GHashTable *groups;  /* a set: each name's first part, its first two, and so on */
};

static gboolean same_name(const void *left, const void *right)
{
    return names_match(left, right);
}

static void add_name(struct row_index *index, const char *name, const struct setting *row)
{
    if (name && !g_hash_table_contains(index->by_name, name))
        g_hash_table_insert(index->by_name, (char *)name, (void *)row);
}

static void add_groups(struct row_index *index, const char *name)
{
    for (const char *end = strpbrk(name, "._"); end; end = strpbrk(end + 1, "._"))
        g_hash_table_add(index->groups, g_strndup(name, (size_t)(end - name)));
}

static struct row_index *index_rows(const struct section *section, enum row_filter filter)
{
    struct row_index *index = g_new(struct row_index, 1);
    *index = (struct row_index){g_hash_table_new(name_hash, same_name), g_ptr_array_new(),
                                g_ptr_array_new(),
                                g_hash_table_new_full(name_hash, same_name, g_free, NULL)};
    for (struct row_walk walk = {.section = section}; next_row(&walk);) {
        if (!passes(&walk, filter))
            continue;
        add_name(index, walk.row->name, walk.row);
        add_name(index, walk.row->alias, walk.row);
        if (g_str_has_suffix(walk.row->name, "*"))
            g_ptr_array_add(index->families, (void *)walk.row);
        if (walk.row->type && walk.row->type->has_parameters)
            g_ptr_array_add(index->parents, (void *)walk.row);
        if (filter == ANY_ROW) /* no other is asked for its groups */
            add_groups(index, walk.row->name);
    }
    return index;
}

static const struct row_index *index_of(const struct section *section, enum row_filter filter)
{
    static struct row_index *indexes[SECTION_COUNT][KAFKAS_ROWS + 1];
    struct row_index **index = &indexes[section - sections][filter];
    if (g_once_init_enter(index))
        g_once_init_leave(index, index_rows(section, filter));
    return *index;
}

const struct setting *section_find(const struct section *section, const char *name,
                                   enum row_filter filter)
{
    const struct row_index *index = index_of(section, filter);
    const struct setting *row = g_hash_table_lookup(index->by_name, name);
    for (guint i = 0; !row && i < index->families->len; i++) {
        const struct setting *family = index->families->pdata[i];
        row = name_fits(name, family->name) ? family : NULL;
    }
    return row;
}

const struct setting *section_find_parent(const struct section *section, const char *name)
{
    const GPtrArray *parents = index_of(section, ANY_ROW)->parents;
    for (guint i = 0; i < parents->len; i++) {
        const struct setting *parent = parents->pdata[i];
        if (name_after(name, parent->name))
            return parent;
    }
    return NULL;
}

bool section_has_group(const struct section *section, const char *name)
{
    return g_hash_table_contains(index_of(section, ANY_ROW)->groups, name);
}

void section_offer_names(const struct section *section, enum row_filter filter,
                         struct nearest *nearest)
{
    for (struct row_walk walk = {.section = section}; next_row(&walk);)
        if (passes(&walk, filter))
            nearest_offer(nearest, walk.row->name);
}
