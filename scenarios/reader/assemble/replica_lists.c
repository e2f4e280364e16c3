/* Lists of the brokers that hold a partition, and a topic's assignment of those. */
#include "scenarios/reader/assemble/assembly.h"

#include <inttypes.h>

bool read_replicas(struct assembly *assembly, size_t partition, const struct value *replicas,
                   int32_t *ids)
{
    for (size_t i = 0; i < replicas->count; i++) {
        const struct value *replica = &replicas->items[i];
        int64_t id = whole_number(replica->text, NO_ENTRY);
        if (!g_hash_table_contains(assembly->broker_ids, GINT_TO_POINTER(id))) {
            note_mistake(assembly->reading, replica->source,
                         "no broker has the id \"%s\", which partition %zu lists; ids run from 1, "
                         "unless brokers lists ids",
                         replica->text, partition);
            return false;
        }
        ids[i] = (int32_t)id;
        for (size_t j = 0; j < i; j++) {
            if (ids[j] == ids[i]) {
                note_mistake(assembly->reading, replica->source,
                             "broker %d has two replicas of partition %zu; list it once", ids[i],
                             partition);
                return false;
            }
        }
    }
    return true;
}

/* What the assignment implies must be what the entry says, if it says anything. */
static void imply(struct assembly *assembly, const struct entry *entry, const char *name,
                  int64_t *field, size_t implied)
{
    if (entry_has(entry, name) && *field != (int64_t)implied)
        note_mistake(assembly->reading, entry_source(entry, name),
                     "%s is %" PRId64 ", but the assignment makes it %zu; remove one of them", name,
                     *field, implied);
    *field = (int64_t)implied;
}

/* Those of a list of lists, or of Kafka's own notation, "1:2, 2:3". */
struct rows {
    const struct value *given;
    size_t next; /* in a list */
    char *rest;  /* of a copy of a text */
    struct value row, ids[MAX_REPLICATION_FACTOR + 1];
};

/* Without the blanks around it. Sets `gap` to the letter that ended it. */
static const char *cut_id(char **rest, char *gap)
{
    char *id = *rest, *end = id;
    while (*end && *end != ':' && *end != ',')
        end++;
    *gap = *end;
    *rest = end + (*end != '\0');
    while (end > id && g_ascii_isspace(end[-1]))
        end--;
    *end = '\0';
    while (g_ascii_isspace(*id))
        id++;
    return id;
}

/* NULL after the last. */
static const struct value *next_partition(struct rows *rows)
{
    const struct value *given = rows->given;
    if (given->kind == VALUE_GROUP)
        return given; /* which is no row, and is refused as such */
    if (given->kind == VALUE_LIST)
        return rows->next < given->count ? &given->items[rows->next++] : NULL;
    while (*rows->rest == ',' || g_ascii_isspace(*rows->rest))
        rows->rest++;
    if (*rows->rest == '[' || *rows->rest == '(')
        return given; /* likewise: a list that was put in quotes */
    size_t count = 0;
    for (char gap = *rows->rest ? ':' : '\0'; gap == ':' && count < G_N_ELEMENTS(rows->ids);)
        rows->ids[count++] =
            (struct value){.source = given->source, .text = cut_id(&rows->rest, &gap)};
    rows->row = value_around(VALUE_LIST, NULL, rows->ids, count);
    return count > 0 ? &rows->row : NULL;
}

void read_assignment(struct assembly *assembly, const struct entry *entry, struct topic_spec *topic)
{
    const struct given *given = entry_given(entry, "assignment");
    if (!given || !tally(assembly->reading, TALLY_ASSIGNED_BYTES, NULL, strlen(given->value.text)))
        return;
    g_autofree char *text = g_strdup(given->value.text);
    struct rows rows = {&given->value, .rest = text};
    const struct value *row = next_partition(&rows);
    if (!row)
        return;
    size_t count = 0, width = MIN(row->count, MAX_REPLICATION_FACTOR);
    g_autoptr(GArray) ids = g_array_new(FALSE, TRUE, sizeof(int32_t));
    for (bool are_known = true; row; row = next_partition(&rows), count++) {
        if (row->kind != VALUE_LIST || row->count != width || width == 0) {
            note_mistake(assembly->reading, row->source,
                         "an assignment lists the same number of brokers, from 1 to %d, for each "
                         "partition, and this fails at partition %zu; write it as ([1, 2], [2, 3]) "
                         "or as \"1:2, 2:3\"",
                         MAX_REPLICATION_FACTOR, count);
            return;
        }
        g_array_set_size(ids, ids->len + (guint)width);
        are_known = are_known &&
                    read_replicas(assembly, count, row, &g_array_index(ids, int32_t, count *width));
    }
    imply(assembly, entry, "partitions", &topic->partitions, count);
    imply(assembly, entry, "replication_factor", &topic->replication_factor, width);
    topic->assignment = arena_copy(assembly->arena, ids->data, ids->len, sizeof(int32_t));
}
