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

static void add_unless_named(GArray *members, GHashTable *names, const struct value *member)
{
    if (g_hash_table_add(names, (char *)member->name))
        g_array_append_vals(members, member, 1);
}

/* `items` has keys and values in turn. The last of a name wins, and what "<<" brings comes last. */
static GArray *pair_up(const GArray *items)
{
    struct value *item = (struct value *)items->data;
    GArray *members = g_array_new(FALSE, FALSE, sizeof(struct value));
    g_autoptr(GHashTable) last = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 1; i < items->len; i += 2) {
        item[i].name = item[i - 1].text;
        /* A block or an alias is cited by its key's line. */
        if (item[i].kind != VALUE_TEXT)
            item[i].source = item[i - 1].source;
        g_hash_table_insert(last, (char *)item[i].name, &item[i]);
    }
    for (guint i = 1; i < items->len; i += 2)
        if (g_hash_table_lookup(last, item[i].name) == &item[i] && !g_str_equal(item[i].name, "<<"))
            g_array_append_val(members, item[i]);
    for (guint i = 1; i < items->len; i += 2) {
        bool is_list = item[i].kind == VALUE_LIST;
        const struct value *bases = is_list ? item[i].items : &item[i];
        for (size_t j = 0; g_str_equal(item[i].name, "<<") && j < (is_list ? item[i].count : 1);
             j++)
            for (size_t k = 0; bases[j].kind == VALUE_GROUP && k < bases[j].count; k++)
                add_unless_named(members, last, &bases[j].items[k]);
    }
    return members;
}

static void keep_items(struct parser *parser, struct value *value, const GArray *items)
{
    value->count = items->len;
    value->items = arena_copy(parser->reading->arena, items->data, items->len, sizeof *value);
}

static bool read_value(struct parser *parser, struct value *value, int depth);

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_YAML_NESTING */
static bool read_items(struct parser *parser, struct value *value, int depth)
{
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(struct value));
    while (advance(parser)) {
        struct value item;
        if (parser->event.type == YAML_SEQUENCE_END_EVENT ||
            parser->event.type == YAML_MAPPING_END_EVENT) {
            g_autoptr(GArray) members = value->kind == VALUE_GROUP ? pair_up(items) : NULL;
            keep_items(parser, value, members ? members : items);
            return !members || members->len <= items->len / 2 ||
                   tally(parser->reading, TALLY_YAML_MERGES, value->source,
                         members->len - items->len / 2);
        }
        if (!read_value(parser, &item, depth + 1))
            break;
        g_array_append_val(items, item);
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
    g_autofree char *name = g_strdup((const char *)anchor_of(&parser->event));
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
        g_hash_table_insert(parser->anchors, g_steal_pointer(&name),
                            g_memdup2(&anchor, sizeof anchor));
    parser->total.depth = MAX(parser->total.depth, before.depth);
    return true;
}

static bool read_documents(struct parser *parser, struct value *list)
{
    g_autoptr(GArray) documents = g_array_new(FALSE, FALSE, sizeof(struct value));
    while (advance(parser)) {
        struct value document;
        if (parser->event.type == YAML_STREAM_END_EVENT) {
            keep_items(parser, list, documents);
            return true;
        }
        if (parser->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (!advance(parser) || !read_value(parser, &document, 0))
            break;
        g_array_append_val(documents, document);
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
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct parser parser = {reading, .file = file, .first_line = first_line, .anchors = anchors};
    struct value *list = ARENA_NEW(reading->arena, struct value, 1);
    *list = (struct value){.kind = VALUE_LIST, .file = file, .source = file, .text = ""};
    yaml_parser_initialize(&parser.yaml);
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, strlen(text));
    bool is_whole = read_documents(&parser, list);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    return is_whole ? list : NULL;
}
