#include "scenarios/reader/text/plan_json.h"

#include <jansson.h>
#include <string.h>

#include "scenarios/reader/text/files.h"

/* --generate prints the present assignment, and then this title over the new one. */
#define PROPOSAL_TITLE "Proposed partition reassignment configuration"

static struct value scalar_of(struct arena *arena, const json_t *json, const char *source)
{
    struct value value = {.source = source, .text = ""};
    if (json_is_string(json))
        value.text = clean_text(arena, json_string_value(json));
    else if (json_is_number(json))
        value.text = arena_printf(arena, "%.17g", json_number_value(json));
    else if (json_is_null(json))
        value.text = "null";
    return value;
}

static struct value move_of(struct arena *arena, const json_t *move, const char *source)
{
    const json_t *replicas = json_object_get(move, "replicas");
    size_t count = json_array_size(replicas);
    struct value *ids = ARENA_NEW(arena, struct value, count);
    for (size_t i = 0; i < count; i++)
        ids[i] = scalar_of(arena, json_array_get(replicas, i), source);
    struct value members[] = {
        scalar_of(arena, json_object_get(move, "topic"), source),
        scalar_of(arena, json_object_get(move, "partition"), source),
        {.kind = VALUE_LIST, .source = source, .text = "", .count = count, .items = ids}};
    members[0].name = "topic";
    members[1].name = "partition";
    members[2].name = "replicas";
    return value_of_items(arena, VALUE_GROUP, NULL, members, G_N_ELEMENTS(members));
}

/* Makes line numbers count from the top of the file, whatever titles come first. */
static void blank_titles(char *text)
{
    const char *title = strstr(text, PROPOSAL_TITLE);
    const char *start = strpbrk(title ? title : text, "{[");
    for (char *c = text; start && c < start; c++)
        if (*c != '\n')
            *c = ' ';
}

bool read_plan_json(struct reading *reading, const struct value *file, struct value *moves)
{
    struct arena *arena = reading->arena;
    const char *path = path_named_by(arena, file);
    g_autofree char *text = read_plain_text(reading, path, file->source);
    if (!text || !check_json_size(reading, text, path))
        return false;
    blank_titles(text);
    json_error_t error;
    json_auto_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    const json_t *partitions = json_object_get(root, "partitions");
    size_t count = json_array_size(partitions);
    if (count == 0) {
        note_mistake(reading, arena_printf(arena, "%s:%d", path, root ? 1 : error.line),
                     "%s; give one plan, as kafka-reassign-partitions --execute takes it",
                     root ? "it lists no \"partitions\"" : clean_text(arena, error.text));
        return false;
    }
    struct value *items = g_new(struct value, count);
    for (size_t i = 0; i < count; i++)
        items[i] = move_of(arena, json_array_get(partitions, i),
                           arena_printf(arena, "%s: entry %zu", path, i + 1));
    *moves = value_of_items(arena, VALUE_LIST, NULL, items, count);
    g_free(items);
    return true;
}
