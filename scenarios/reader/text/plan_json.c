#include "scenarios/reader/text/plan_json.h"

#include <jansson.h>
#include <string.h>

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/quantity.h"

/* --generate prints the present assignment, and then this title over the new one. */
#define PROPOSAL_TITLE "Proposed partition reassignment configuration"

static struct value scalar_of(struct arena *arena, const json_t *json, const char *source)
{
    struct value value = {.source = source, .text = ""};
    if (json_is_string(json))
        value.text = clean_text(arena, json_string_value(json));
    else if (json_is_integer(json) && json_integer_value(json) >= 0)
        value.text = text_with_number(arena, "", "", (uint64_t)json_integer_value(json), "");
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

/* Each move is a group, a topic, a partition, a list and its replicas. */
static size_t count_values(const char *text)
{
    size_t count = 0;
    while ((text = strstr(text, "\"replicas\""))) {
        count += 5;
        for (; *text && *text != ']'; text++)
            count += *text == ',';
    }
    return count;
}

void open_plan_json(struct reading *reading, const struct value *file, struct plan_json *plan)
{
    plan->path = path_named_by(reading->arena, file);
    g_autofree char *text = read_plain_text(reading, plan->path, file->source);
    size_t values = text ? count_json_values(text) : 0;
    if (!text || !within_limit(reading, plan->path, values, MAX_VALUES, "values; check the path") ||
        !tally(reading, TALLY_PLAN_VALUES, plan->path, values))
        return;
    blank_titles(text);
    plan->value_count = count_values(text);
    plan->text = arena_text(reading->arena, text);
}

static void read_moves(struct reading *reading, const char *path, const char *text,
                       struct value *moves)
{
    struct arena *arena = reading->arena;
    json_error_t error;
    json_auto_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    const json_t *partitions = json_object_get(root, "partitions");
    size_t count = json_array_size(partitions);
    if (count == 0) {
        note_mistake(reading, arena_printf(arena, "%s:%d", path, root ? 1 : error.line),
                     "%s; give one plan, as kafka-reassign-partitions --execute takes it",
                     root ? "it lists no \"partitions\"" : clean_text(arena, error.text));
        return;
    }
    struct value *items = g_new(struct value, count);
    for (size_t i = 0; i < count; i++)
        items[i] = move_of(arena, json_array_get(partitions, i),
                           text_with_number(arena, path, ": entry ", i + 1, ""));
    *moves = value_of_items(arena, VALUE_LIST, NULL, items, count);
    g_free(items);
}

const struct value *moves_of_plan_json(struct reading *reading, struct plan_json *plan)
{
    if (plan->text && !reading_is_over(reading))
        read_moves(reading, plan->path, plan->text, &plan->moves);
    g_clear_pointer(&plan->text, arena_free);
    return plan->moves.count > 0 ? &plan->moves : NULL;
}
