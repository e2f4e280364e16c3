/* What a `set` event changes. */
#include "scenarios/reader/assemble/assembly.h"

#include <math.h>

static const struct entry *target_of(const struct assembly *assembly,
                                     const struct event_fields *fields)
{
    const struct event_spec *event = &fields->spec;
    if (event->target != TARGET_TOPIC)
        return draft_entry(assembly->draft,
                           event->target == TARGET_GROUP ? SECTION_CONSUMERS : SECTION_PRODUCERS,
                           event->entry);
    const struct topic_range *range = g_hash_table_lookup(assembly->topic_ranges, fields->topic);
    return range->entry;
}

static bool can_set(const struct entry *target, const struct setting *row)
{
    const struct topic_fields *topic =
        target->section == &sections[SECTION_TOPICS] ? target->fields : NULL;
    return row && row->is_live && entry_library_has(target, row) &&
           (!topic || topic->cleanup.deletes || !g_str_has_prefix(row->name, "retention."));
}

static void refuse(struct assembly *assembly, const struct entry *target, const struct value *value)
{
    if (reading_is_over(assembly->reading))
        return;
    const struct setting *row = entry_find_row(target, value->name);
    g_autoptr(GString) names = g_string_new(NULL);
    for (struct row_walk walk = {.section = target->section}; next_row(&walk);)
        if (can_set(target, walk.row))
            g_string_append_printf(names, "%s%s",
                                   names->len ? ", " : "use one of: ", walk.row->name);
    bool never_deletes = row && row->is_live && target->section == &sections[SECTION_TOPICS];
    note_mistake(assembly->reading, value->source,
                 "\"%s\" of %s cannot be changed during a run; %s", value->name, target->name,
                 never_deletes ? "its cleanup.policy needs delete" : names->str);
}

static void set_rate(struct assembly *assembly, const struct value *value,
                     struct event_fields *fields)
{
    const struct producer_spec *producer = &assembly->spec->producers[fields->spec.entry];
    struct rate_level level;
    if (producer->is_relay || producer->rate_shape.point_count || isinf(producer->records_per_s) ||
        value->kind == VALUE_GROUP || !read_rate_level(value->text, &level)) {
        note_mistake(assembly->reading, value->source,
                     "set changes only one steady rate for another; give both as numbers, or put "
                     "the change into a shape");
        return;
    }
    fields->sets_rate = true;
    fields->records_per_s = rate_of_level(assembly, value->source, producer, level);
}

/* These two return NULL, or what is wrong: "cause; fix", after the setting's name. */

static const char *fit_to_producer(const struct producer_spec *producer, const char *name,
                                   int64_t *field)
{
    if (g_str_equal(name, "linger.ms")) {
        if (producer->is_librdkafka && *field >= producer->delivery_timeout_ns)
            return "must stay below message.timeout.ms; lower it, or raise that";
        if (!producer->is_librdkafka &&
            *field + producer->request_timeout_ns > producer->delivery_timeout_ns)
            return "must stay within delivery.timeout.ms less request.timeout.ms; lower it, or "
                   "raise delivery.timeout.ms";
    } else if (g_str_equal(name, "batch.size")) {
        *field = MAX(*field, 1);
        if (producer->is_librdkafka)
            *field = MIN(*field, producer->max_request_size_bytes);
        else if (*field > producer->buffer_memory_bytes)
            return "is above buffer.memory, so every send would throw in Kafka; lower it, or raise "
                   "that";
    }
    return NULL;
}

static const char *check_for_group(const struct entry *group, const struct value *values,
                                   const char *name)
{
    const struct application_spec *application =
        &((const struct group_fields *)group->fields)->spec.application;
    if (g_str_equal(name, "worker_queue") && !application->workers)
        return "does nothing without workers; give the group some";
    if (g_str_equal(name, "forward_ratio") && !application->forwards)
        return "does nothing without forward_to; give the group that";
    if (!g_str_has_prefix(name, "slow_record_"))
        return NULL;
    const char *other =
        g_str_equal(name, "slow_record_time") ? "slow_record_every" : "slow_record_time";
    return entry_given(group, other) || value_member(values, other)
               ? NULL
               : "does nothing alone; give both slow_record_every and slow_record_time";
}

static size_t field_bytes(const struct setting_type *type)
{
    if (type == &boolean_type)
        return sizeof(bool);
    return type == &varying_time_type ? sizeof(struct distribution) : sizeof(int64_t);
}

/* Each kind of fields starts with its spec, and a live setting lies in that. */
static void amend(struct assembly *assembly, const struct setting *row, const struct value *values,
                  const struct value *value, struct event_fields *fields)
{
    struct event_spec *event = &fields->spec;
    size_t bytes = field_bytes(row->type);
    void *field = arena_alloc(assembly->arena, 1, bytes);
    if (!row->type->parse(assembly->reading, row, value, field))
        return;
    const char *problem = NULL;
    if (event->target == TARGET_PRODUCER)
        problem = fit_to_producer(&assembly->spec->producers[event->entry], row->name, field);
    else if (event->target == TARGET_GROUP)
        problem = check_for_group(target_of(assembly, fields), values, row->name);
    for (int32_t i = 0; i < event->amendment_count; i++)
        if (event->amendments[i].offset == row->offset)
            problem = "is given twice; keep one";
    if (problem)
        note_mistake(assembly->reading, value->source, "%s %s", row->name, problem);
    event->amendments[event->amendment_count++] = (struct amendment){row->offset, bytes, field};
}

void settle_values(struct assembly *assembly, const struct entry *entry,
                   struct event_fields *fields)
{
    const struct value *values = &entry_given(entry, "values")->value;
    const struct entry *target = target_of(assembly, fields);
    struct event_spec *event = &fields->spec;
    if (values->kind != VALUE_GROUP || values->count == 0) {
        note_mistake(assembly->reading, values->source,
                     "values takes settings in braces; write values = { NAME = VALUE; };");
        return;
    }
    event->amendments = ARENA_NEW(assembly->arena, struct amendment, values->count);
    GString *words = g_string_new(NULL);
    for (const struct value *value = values->items; value < values->items + values->count;
         value++) {
        const struct setting *row = entry_find_row(target, value->name);
        if (!can_set(target, row)) {
            refuse(assembly, target, value);
            continue;
        }
        const struct setting own = row_in_library(target, row);
        if (row->type == &rate_type)
            set_rate(assembly, value, fields);
        else
            amend(assembly, &own, values, value, fields);
        g_string_append_printf(words, "%s%s = %s", words->len ? ", " : "", row->name,
                               value_show(assembly->arena, value));
    }
    event->values = keep_text(assembly->arena, g_string_free(words, FALSE));
}
