#include "scenarios/reader/text/syntax.h"

#include <libconfig.h>

#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/quantity.h"
#include "scenarios/reader/text/tokens.h"

/* Long lists repeat the same few numbers. So many are kept only once. */
enum { MOST_SHARED = 4096 };

struct name {
    const char *text; /* NULL until it is needed */
    bool is_of_a_secret;
};

struct converter {
    struct reading *reading;
    const char *file;
    struct pieces pieces;
    int line; /* of `source`, which the many values of a long list share */
    const char *source;
    bool has_failed;
    const char *numbers[MOST_SHARED];
    struct name *names; /* by number */
};

static const char *source_of(struct converter *converter, int line)
{
    if (converter->file && line != converter->line)
        converter->source = source_of_line(converter->reading, converter->file, (size_t)line);
    converter->line = line;
    return converter->source;
}

static struct name name_of(struct converter *converter, const char *written)
{
    if (!written || *written != NAME_MARK) /* an item, or the piece's own setting */
        return (struct name){0};
    guint number = number_of_name(written);
    struct name *name = &converter->names[number];
    if (!name->text) {
        name->text = arena_text(converter->reading->arena, converter->pieces.names->pdata[number]);
        name->is_of_a_secret = names_a_secret(name->text);
    }
    return *name;
}

static const char *text_of_number(struct converter *converter, int number)
{
    const char *unkept = NULL,
               **text = number < MOST_SHARED ? &converter->numbers[number] : &unkept;
    if (!*text)
        *text = text_with_number(converter->reading->arena, "", "", (uint64_t)number, "");
    return *text;
}

static const struct piece *piece_at(const struct converter *converter, int number)
{
    return &g_array_index(converter->pieces.list, struct piece, number);
}

/* Returns its value, which lives in `config`, or NULL after a mistake. */
static const config_setting_t *parse_piece(struct converter *converter, const struct piece *piece,
                                           config_t *config)
{
    config_init(config);
    if (config_read_string(config, converter->pieces.texts->str + piece->offset))
        return config_setting_get_elem(config_root_setting(config), 0);
    converter->has_failed = true;
    note_mistake(converter->reading,
                 source_of(converter, piece->first_line + config_error_line(config) - 1),
                 "%s; write name = value;", config_error_text(config));
    return NULL;
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than MAX_NESTING */

static void convert(struct converter *converter, const config_setting_t *from, int first_line,
                    struct value *to);

/* `items` has room for them after those that `to` has so far. */
static void add_items(struct converter *converter, const config_setting_t *from, int first_line,
                      struct value *items, struct value *to)
{
    to->kind = config_setting_is_group(from) ? VALUE_GROUP : VALUE_LIST;
    to->items = items;
    for (int i = 0, count = config_setting_length(from); i < count; i++)
        convert(converter, config_setting_get_elem(from, (unsigned)i), first_line,
                &items[to->count++]);
}

static void join_pieces(struct converter *converter, const config_setting_t *numbers,
                        struct value *to)
{
    int count = 0;
    for (int i = 0; i < config_setting_length(numbers); i++)
        count += piece_at(converter, config_setting_get_int_elem(numbers, i))->count;
    struct value *items = ARENA_NEW(converter->reading->arena, struct value, count);
    for (int i = 0; i < config_setting_length(numbers); i++) {
        const struct piece *piece = piece_at(converter, config_setting_get_int_elem(numbers, i));
        config_t config;
        const config_setting_t *part = parse_piece(converter, piece, &config);
        if (part)
            add_items(converter, part, piece->first_line, items, to);
        config_destroy(&config);
    }
}

static void convert(struct converter *converter, const config_setting_t *from, int first_line,
                    struct value *to)
{
    struct arena *arena = converter->reading->arena;
    const struct name name = name_of(converter, config_setting_name(from));
    *to = (struct value){
        .name = name.text,
        .file = converter->file,
        .source = source_of(converter, first_line + (int)config_setting_source_line(from) - 1),
        .text = "",
    };
    if (config_setting_is_array(from))
        join_pieces(converter, from, to);
    else if (config_setting_is_aggregate(from))
        add_items(converter, from, first_line,
                  ARENA_NEW(arena, struct value, config_setting_length(from)), to);
    else if (name.is_of_a_secret)
        to->text = HIDDEN_TEXT;
    else if (config_setting_is_number(from))
        to->text = text_of_number(converter, config_setting_get_int(from));
    else
        to->text = clean_text(arena, config_setting_get_string(from));
}

/* NOLINTEND(misc-no-recursion) */

static const struct value *convert_whole(struct converter *converter)
{
    struct value *root = ARENA_NEW(converter->reading->arena, struct value, 1);
    converter->names =
        ARENA_NEW(converter->reading->arena, struct name, converter->pieces.names->len);
    config_t config;
    const config_setting_t *whole =
        parse_piece(converter, piece_at(converter, (int)converter->pieces.list->len - 1), &config);
    if (whole)
        convert(converter, whole, 1, root);
    config_destroy(&config);
    arena_free(converter->names);
    return converter->has_failed ? NULL : root;
}

const struct value *parse_scenario_syntax(struct reading *reading, const char *text,
                                          const char *file)
{
    struct converter converter = {reading, file, .source = "--set"};
    g_autoptr(GArray) mistakes = g_array_new(FALSE, FALSE, sizeof(struct syntax_mistake));
    pieces_init(&converter.pieces);
    size_t values_before = reading->value_count;
    rewrite_for_libconfig(text, &reading->value_count, &converter.pieces, mistakes);
    for (guint i = 0; i < mistakes->len; i++) {
        const struct syntax_mistake *mistake = &g_array_index(mistakes, struct syntax_mistake, i);
        note_mistake(reading, source_of(&converter, mistake->line), "%s", mistake->message);
    }
    size_t items = converter.pieces.item_count;
    bool is_fit =
        mistakes->len == 0 && tally(reading, TALLY_SCENARIO_BYTES, file, strlen(text)) &&
        tally(reading, TALLY_WRITTEN_VALUES, file, items) &&
        tally(reading, TALLY_QUOTED_COMMAS, file, reading->value_count - values_before - items);
    const struct value *root = is_fit ? convert_whole(&converter) : NULL;
    pieces_clear(&converter.pieces);
    return root;
}
