#include "scenarios/reader/text/syntax.h"

#include <yaml.h>

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"

/* What a value comes to once its aliases are expanded. They share memory, but whoever walks the
 * result pays for each. */
struct extent {
    size_t values, bytes;
    int depth;
};

struct anchor {
    struct value value;
    struct extent extent;
};

struct parser {
    struct reading *reading;
    yaml_parser_t yaml;
    yaml_event_t event;
    const char *file;
    size_t first_line, line;
    const char *source; /* of `line` */
    GHashTable *anchors;
    GArray *items;         /* struct value: of all the lists and groups that are open */
    GHashTable *last_uses; /* size_t by name: the number of the last group to have it */
    size_t group_count;
    struct extent total; /* its depth is the greatest within the value that is being read */
};

static const char *source_at(struct parser *parser, size_t line)
{
    if (!parser->source || line != parser->line)
        parser->source = source_of_line(parser->reading, parser->file, parser->first_line + line);
    parser->line = line;
    return parser->source;
}

static bool refuse(struct parser *parser, const char *problem)
{
    note_mistake(parser->reading, source_at(parser, parser->event.start_mark.line), "%s", problem);
    return false;
}

/* libyaml's messages quote nothing of the text. */
static bool advance(struct parser *parser)
{
    yaml_event_delete(&parser->event);
    if (yaml_parser_parse(&parser->yaml, &parser->event))
        return true;
    note_mistake(parser->reading, source_at(parser, parser->yaml.problem_mark.line),
                 "this is not valid YAML: %s; check the quotes, and indent with spaces",
                 parser->yaml.problem);
    return false;
}

static bool grow(struct parser *parser, struct extent extent, int depth)
{
    struct reading *reading = parser->reading;
    const char *source = source_at(parser, parser->event.start_mark.line);
    parser->total.values += extent.values;
    parser->total.bytes += extent.bytes;
    parser->total.depth = MAX(parser->total.depth, depth + extent.depth);
    if (parser->total.depth > MAX_YAML_NESTING)
        return refuse(parser,
                      arena_printf(reading->arena, "over the limit of %d levels; nest it less",
                                   MAX_YAML_NESTING));
    return tally(reading, TALLY_YAML_VALUES, source, extent.values) &&
           tally(reading, TALLY_YAML_BYTES, source, extent.bytes);
}

/* False if the group that is being ended has the name already. */
static bool use_name(struct parser *parser, const char *name)
{
    size_t *last_use = g_hash_table_lookup(parser->last_uses, name);
    if (!last_use) {
        tally(parser->reading, TALLY_YAML_NAMES, NULL, 1);
        last_use = ARENA_NEW(parser->reading->arena, size_t, 1);
        g_hash_table_insert(parser->last_uses, (char *)name, last_use);
    }
    bool is_new = *last_use != parser->group_count;
    *last_use = parser->group_count;
    return is_new;
}

static struct value *item_at(const struct parser *parser, guint place)
{
    return &g_array_index(parser->items, struct value, place);
}

static bool is_merge(const struct value *member)
{
    return member->name && *member->name == '<' && g_str_equal(member->name, "<<");
}

static void add_merged(struct parser *parser, struct value merge)
{
    bool is_list = merge.kind == VALUE_LIST;
    const struct value *bases = is_list ? merge.items : &merge;
    for (size_t i = 0; i < (is_list ? merge.count : 1); i++)
        for (size_t j = 0; bases[i].kind == VALUE_GROUP && j < bases[i].count; j++)
            if (use_name(parser, bases[i].items[j].name))
                g_array_append_vals(parser->items, &bases[i].items[j], 1);
}

/* Those from `first` on. The last of a name wins, and what "<<" brings comes last. */
static void settle_members(struct parser *parser, guint first)
{
    guint kept = first;
    parser->group_count++;
    for (guint i = parser->items->len; i-- > first;)
        if (!is_merge(item_at(parser, i)) && !use_name(parser, item_at(parser, i)->name))
            item_at(parser, i)->name = NULL;
    for (guint i = first; i < parser->items->len; i++) {
        if (is_merge(item_at(parser, i)))
            add_merged(parser, *item_at(parser, i));
        else if (item_at(parser, i)->name)
            *item_at(parser, kept++) = *item_at(parser, i);
    }
    g_array_set_size(parser->items, kept);
}

/* Moves the open items from `first` on into the value. */
static bool close_value(struct parser *parser, struct value *value, guint first)
{
    size_t written = parser->items->len - first;
    if (value->kind == VALUE_GROUP)
        settle_members(parser, first);
    value->count = parser->items->len - first;
    if (value->count > 0)
        value->items = ARENA_COPY(parser->reading->arena, item_at(parser, first), value->count);
    g_array_set_size(parser->items, first);
    return value->count <= written ||
           tally(parser->reading, TALLY_YAML_MERGES, value->source, value->count - written);
}

static bool read_value(struct parser *parser, struct value *value, int depth);

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_YAML_NESTING */
static bool read_member(struct parser *parser, struct value *member, int depth)
{
    struct value key;
    if (!read_value(parser, &key, depth) || !advance(parser) || !read_value(parser, member, depth))
        return false;
    member->name = key.text;
    /* A block or an alias is cited by its key's line. */
    if (member->kind != VALUE_TEXT)
        member->source = key.source;
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_YAML_NESTING */
static bool read_items(struct parser *parser, struct value *value, int depth)
{
    guint first = parser->items->len;
    while (advance(parser)) {
        struct value item;
        if (parser->event.type == YAML_SEQUENCE_END_EVENT ||
            parser->event.type == YAML_MAPPING_END_EVENT)
            return close_value(parser, value, first);
        if (!(value->kind == VALUE_GROUP ? read_member(parser, &item, depth + 1)
                                         : read_value(parser, &item, depth + 1)))
            break;
        g_array_append_val(parser->items, item);
    }
    return false;
}

static bool read_scalar(struct parser *parser, struct value *value)
{
    const char *text = (const char *)parser->event.data.scalar.value;
    yaml_scalar_style_t style = parser->event.data.scalar.style;
    if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE)
        value->source = source_at(parser, parser->event.start_mark.line + 1);
    if (style != YAML_PLAIN_SCALAR_STYLE || !g_str_equal(text, "~"))
        value->text = arena_text(parser->reading->arena, text);
    return grow(parser, (struct extent){.bytes = strlen(text)}, 0);
}

static bool read_alias(struct parser *parser, struct value *value, int depth)
{
    const struct anchor *anchor =
        g_hash_table_lookup(parser->anchors, parser->event.data.alias.anchor);
    if (!anchor)
        return refuse(parser, "the alias has no anchor that ends before it; check its name, or "
                              "quote a value that starts with *");
    *value = anchor->value;
    return grow(parser, anchor->extent, depth);
}

static const yaml_char_t *anchor_of(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return event->data.scalar.anchor;
    return event->type == YAML_MAPPING_START_EVENT ? event->data.mapping_start.anchor
                                                   : event->data.sequence_start.anchor;
}

/* The value that the current event begins. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_YAML_NESTING */
static bool read_value(struct parser *parser, struct value *value, int depth)
{
    yaml_event_type_t type = parser->event.type;
    if (type == YAML_ALIAS_EVENT)
        return read_alias(parser, value, depth);
    *value = (struct value){.file = parser->file,
                            .source = source_at(parser, parser->event.start_mark.line),
                            .text = ""};
    if (type != YAML_SCALAR_EVENT)
        value->kind = type == YAML_MAPPING_START_EVENT ? VALUE_GROUP : VALUE_LIST;
    struct arena *arena = parser->reading->arena;
    const char *anchor_name = (const char *)anchor_of(&parser->event);
    char *name = anchor_name ? arena_text(arena, anchor_name) : NULL;
    const struct extent before = parser->total;
    parser->total.depth = depth;
    if (!grow(parser, (struct extent){.values = 1}, depth) ||
        !(type == YAML_SCALAR_EVENT ? read_scalar(parser, value)
                                    : read_items(parser, value, depth)))
        return false;
    const struct anchor anchor = {*value,
                                  {parser->total.values - before.values,
                                   parser->total.bytes - before.bytes,
                                   parser->total.depth - depth}};
    if (name && tally(parser->reading, TALLY_YAML_ANCHORS, value->source, 1))
        g_hash_table_insert(parser->anchors, name, ARENA_COPY(arena, &anchor, 1));
    parser->total.depth = MAX(parser->total.depth, before.depth);
    return true;
}

static bool read_documents(struct parser *parser, struct value *list)
{
    while (advance(parser)) {
        struct value document;
        if (parser->event.type == YAML_STREAM_END_EVENT)
            return close_value(parser, list, 0);
        if (parser->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (!advance(parser) || !read_value(parser, &document, 0))
            break;
        g_array_append_val(parser->items, document);
    }
    return false;
}

/* libyaml compares each with all before it, and copies it for each use. */
static size_t count_tag_directive_bytes(const char *text)
{
    size_t bytes = 0;
    while ((text = strstr(text, "%TAG"))) {
        text += strlen("%TAG");
        size_t length = text[strspn(text, " \t")] == '!' ? strcspn(text, "\n") : 0;
        bytes += length;
        text += length;
    }
    return bytes;
}

const struct value *parse_yaml_syntax(struct reading *reading, const char *text, const char *file,
                                      size_t first_line)
{
    if (count_tag_directive_bytes(text) > MAX_YAML_TAG_BYTES) {
        note_mistake(reading, file, "over the limit of %d bytes of %%TAG directives; remove them",
                     MAX_YAML_TAG_BYTES);
        return NULL;
    }
    g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) last_uses = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(struct value));
    struct parser parser = {
        reading,        .file = file,          .first_line = first_line, .anchors = anchors,
        .items = items, .last_uses = last_uses};
    struct value *list = ARENA_NEW(reading->arena, struct value, 1);
    *list = (struct value){.kind = VALUE_LIST, .file = file, .source = file, .text = ""};
    yaml_parser_initialize(&parser.yaml);
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, strlen(text));
    bool is_whole = read_documents(&parser, list);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    return is_whole ? list : NULL;
}
