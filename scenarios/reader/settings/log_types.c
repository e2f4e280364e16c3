/* The types that only topics and their logs have. */
#include "scenarios/reader/settings/types.h"

static bool parse_backlog(struct reading *reading, const struct setting *setting,
                          const struct value *value, void *field)
{
    struct records_or_bytes *backlog = field;
    double number = 0;
    bool is_size = quantity_parse(value->text, DIMENSION_NONE, &number) != NULL;
    const struct setting row = {.name = setting->name, .type = is_size ? &size_type : &count_type};
    return row.type->parse(reading, &row, value, is_size ? &backlog->bytes : &backlog->records);
}

static const char *show_backlog(struct arena *arena, const struct setting *setting G_GNUC_UNUSED,
                                const void *field)
{
    const struct records_or_bytes *backlog = field;
    return backlog->bytes > 0 ? quantity_show(arena, (double)backlog->bytes, DIMENSION_SIZE)
                              : quantity_show(arena, (double)backlog->records, DIMENSION_NONE);
}

/* In one form, so that two spellings of it do not count as a difference. */
static const char *show_assignment(struct arena *arena, const struct setting *setting G_GNUC_UNUSED,
                                   const void *field)
{
    const struct topic_spec *topic = field;
    if (!topic->assignment)
        return NULL;
    const int32_t *id = topic->assignment;
    GString *text = g_string_new(NULL);
    for (int64_t partition = 0; partition < topic->partitions; partition++) {
        for (int64_t replica = 0; replica < topic->replication_factor; replica++) {
            g_string_append(text, replica > 0 ? ", " : "[");
            append_digits(text, (uint64_t)*id++);
        }
        g_string_append(text, partition + 1 < topic->partitions ? "]," : "]");
    }
    return keep_text(arena, g_string_free(text, FALSE));
}

/* Kafka prints the list in brackets, and people paste it back. */
static bool parse_cleanup(struct reading *reading, const struct setting *setting,
                          const struct value *value, void *field)
{
    struct cleanup_policy policy = {0};
    g_auto(GStrv) words = g_strsplit_set(value_show(reading->arena, value), "[], ", -1);
    for (char **word = words; *word; word++) {
        if (g_ascii_strcasecmp(*word, "compact") == 0)
            policy.compacts = true;
        else if (g_ascii_strcasecmp(*word, "delete") == 0)
            policy.deletes = true;
        else if (**word)
            return refuse_value(reading, setting, value,
                                "no such policy; use delete, compact or both");
    }
    *(struct cleanup_policy *)field = policy;
    return true;
}

static const char *show_cleanup(struct arena *arena G_GNUC_UNUSED,
                                const struct setting *setting G_GNUC_UNUSED, const void *field)
{
    const struct cleanup_policy *policy = field;
    if (policy->compacts)
        return policy->deletes ? "compact,delete" : "compact";
    return policy->deletes ? "delete" : "";
}

const struct setting_type backlog_type = {
    .takes = "records, or a size with its unit", .parse = parse_backlog, .show = show_backlog};
const struct setting_type cleanup_type = {
    .takes = "delete, compact, or both", .parse = parse_cleanup, .show = show_cleanup};
const struct setting_type assignment_type = {.takes = "list or text", .show = show_assignment};
