/* Where a `reassign` event is to put partitions. */
#include "scenarios/reader/assemble/assembly.h"

#include <inttypes.h>

#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/plan_json.h"

static bool find_partition(struct assembly *assembly, const struct value *topic,
                           const struct value *number, struct move *move)
{
    const struct topic_range *range = find_topics(assembly, topic);
    if (!range)
        return false;
    const struct topic_spec *spec = &assembly->spec->topics[range->first];
    gint64 parsed = 0;
    if (!g_str_equal(spec->name, topic->text))
        note_mistake(assembly->reading, topic->source,
                     "%s stands for numbered topics; name one, such as %s", topic->text,
                     spec->name);
    else if (!g_ascii_string_to_signed(number->text, 10, 0, spec->most_partitions - 1, &parsed,
                                       NULL))
        note_mistake(assembly->reading, number->source,
                     "%s has no partition \"%s\"; give one from 0 to %" PRId64, spec->name,
                     number->text, spec->most_partitions - 1);
    else {
        *move = (struct move){.topic = range->first, .number = (int32_t)parsed};
        return true;
    }
    return false;
}

static bool read_move(struct assembly *assembly, const struct value *group, struct move *move)
{
    const struct value *topic = value_member(group, "topic"),
                       *number = value_member(group, "partition"),
                       *replicas = value_member(group, "replicas");
    if (group->count != 3 || !topic || !number || !replicas || replicas->kind != VALUE_LIST ||
        replicas->count == 0 || replicas->count > MAX_REPLICATION_FACTOR) {
        note_mistake(
            assembly->reading, group->source,
            "each move of a plan has a topic, a partition and 1 to %d replicas; write it as "
            "{ topic = \"orders\"; partition = 0; replicas = [4, 2, 3]; }",
            MAX_REPLICATION_FACTOR);
        return false;
    }
    if (!find_partition(assembly, topic, number, move))
        return false;
    move->replica_count = (int32_t)replicas->count;
    move->replicas = ARENA_NEW(assembly->arena, int32_t, replicas->count);
    if (!read_replicas(assembly, (size_t)move->number, replicas, move->replicas))
        return false;
    for (int32_t i = 0; i < move->replica_count; i++)
        move->replicas[i] = find_broker(assembly, move->replicas[i]);
    return true;
}

/* Each file is read once. */
static struct plan_json *plan_in(struct reading *reading, const struct value *file)
{
    struct plan_json *plan =
        reading_memo(reading, sizeof *plan, "plan %s", path_named_by(reading->arena, file));
    if (!plan->path)
        open_plan_json(reading, file, plan);
    return plan;
}

static void settle_plan(struct assembly *assembly, struct given *given, struct plan *plan)
{
    struct reading *reading = assembly->reading;
    bool is_file = given->value.kind == VALUE_TEXT;
    given->inlined = is_file ? moves_of_plan_json(reading, plan_in(reading, &given->value)) : NULL;
    if (is_file && !given->inlined)
        return;
    const struct value moves =
        value_as_list(assembly->arena, is_file ? given->inlined : &given->value);
    if (moves.count == 0)
        note_mistake(assembly->reading, given->value.source,
                     "the plan is empty; list moves, or remove it to have the brokers balanced");
    g_autoptr(GHashTable) moved = g_hash_table_new(NULL, NULL);
    plan->moves = ARENA_NEW(assembly->arena, struct move, moves.count);
    for (size_t i = 0; i < moves.count; i++) {
        struct move *move = &plan->moves[plan->move_count];
        if (!read_move(assembly, &moves.items[i], move))
            continue;
        plan->move_count++;
        if (!g_hash_table_add(moved, GSIZE_TO_POINTER((size_t)move->topic * MAX_PARTITIONS +
                                                      (size_t)move->number)))
            note_mistake(assembly->reading, moves.items[i].source,
                         "partition %d of %s is in the plan twice; keep one", move->number,
                         assembly->spec->topics[move->topic].name);
    }
}

/* NULL unless the event follows one. */
static struct given *plan_of(const struct assembly *assembly, const struct event_spec *event)
{
    const struct entry *entry = entry_of_event(assembly, event);
    return event->action == ACTION_REASSIGN ? entry_given(entry, "plan") : NULL;
}

void count_plans(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    struct reading *reading = assembly->reading;
    for (int32_t i = 0; i < spec->event_count && !reading_is_over(reading); i++) {
        const struct given *plan = plan_of(assembly, &spec->events[i]);
        if (plan && plan->value.kind == VALUE_TEXT)
            add_values(reading, plan->value.source, plan_in(reading, &plan->value)->value_count);
    }
}

void assemble_plans(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    for (int32_t i = 0; i < spec->event_count && !reading_is_over(assembly->reading); i++) {
        struct given *plan = plan_of(assembly, &spec->events[i]);
        if (plan)
            settle_plan(assembly, plan, &spec->events[i].plan);
    }
}
