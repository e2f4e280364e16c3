#include "scenarios/reader/text/syntax.h"

#include <libconfig.h>

#include "scenarios/reader/text/tokens.h"

struct converter {
    struct arena *arena;
    const char *file;
    int line; /* of `source`, which the many values of a long list share */
    const char *source;
};

static const char *source_of(struct converter *converter, int line)
{
    line = MAX(line, 1);
    if (converter->file && line != converter->line)
        converter->source = arena_printf(converter->arena, "%s:%d", converter->file, line);
    converter->line = line;
    return converter->source;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_NESTING */
static void convert(struct converter *converter, const config_setting_t *from, struct value *to)
{
    struct arena *arena = converter->arena;
    *to = (struct value){
        .file = converter->file,
        .source = source_of(converter, (int)config_setting_source_line(from)),
        .text = "",
    };
    if (config_setting_name(from)) {
        char *name = arena_printf(arena, "%s", config_setting_name(from));
        to->name = g_strdelimit(name, (const char[]){DOT_IN_NAME, '\0'}, '.');
    }
    if (config_setting_type(from) == CONFIG_TYPE_STRING) {
        to->text = to->name && names_a_secret(to->name)
                       ? HIDDEN_TEXT
                       : clean_text(arena, config_setting_get_string(from));
        return;
    }
    to->kind = config_setting_is_group(from) ? VALUE_GROUP : VALUE_LIST;
    to->count = (size_t)config_setting_length(from);
    struct value *items = ARENA_NEW(arena, struct value, to->count);
    for (unsigned i = 0; i < to->count; i++)
        convert(converter, config_setting_get_elem(from, i), &items[i]);
    to->items = items;
}

const struct value *parse_scenario_syntax(struct reading *reading, const char *text,
                                          const char *file)
{
    struct converter converter = {.arena = reading->arena, .file = file, .source = "--set"};
    g_autoptr(GArray) mistakes = g_array_new(FALSE, FALSE, sizeof(struct syntax_mistake));
    g_autofree char *rewritten = rewrite_for_libconfig(text, mistakes);
    for (guint i = 0; i < mistakes->len; i++) {
        const struct syntax_mistake *mistake = &g_array_index(mistakes, struct syntax_mistake, i);
        note_mistake(reading, source_of(&converter, mistake->line), "%s", mistake->message);
    }
    if (!rewritten)
        return NULL;
    struct value *root = NULL;
    config_t config;
    config_init(&config);
    if (config_read_string(&config, rewritten)) {
        root = ARENA_NEW(reading->arena, struct value, 1);
        convert(&converter, config_root_setting(&config), root);
    } else {
        note_mistake(reading, source_of(&converter, config_error_line(&config)),
                     "%s; give each setting once, as name = value;", config_error_text(&config));
    }
    config_destroy(&config);
    return root;
}
