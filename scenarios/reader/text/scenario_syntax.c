#include "scenarios/reader/text/syntax.h"

#include <libconfig.h>

#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/tokens.h"

struct converter {
    struct arena *arena;
    const char *file;
    int line; /* of `source`, which the many values of a long list share */
    const char *source;
    GHashTable *names; /* from libconfig's form to struct name: entries repeat the same few */
};

struct name {
    const char *text;
    bool is_of_a_secret;
};

static const char *source_of(struct converter *converter, int line)
{
    line = MAX(line, 1);
    if (converter->file && line != converter->line)
        converter->source = source_of_line(converter->arena, converter->file, (size_t)line);
    converter->line = line;
    return converter->source;
}

static const struct name *name_of(struct converter *converter, const config_setting_t *setting)
{
    static const struct name none;
    const char *rewritten = config_setting_name(setting);
    const struct name *known = rewritten ? g_hash_table_lookup(converter->names, rewritten) : &none;
    if (known)
        return known;
    struct name *name = ARENA_NEW(converter->arena, struct name, 1);
    name->text = g_strdelimit(arena_text(converter->arena, rewritten),
                              (const char[]){DOT_IN_NAME, '\0'}, '.');
    name->is_of_a_secret = names_a_secret(name->text);
    g_hash_table_insert(converter->names, (char *)rewritten, name);
    return name;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_NESTING */
static void convert(struct converter *converter, const config_setting_t *from, struct value *to)
{
    struct arena *arena = converter->arena;
    const struct name *name = name_of(converter, from);
    *to = (struct value){
        .name = name->text,
        .file = converter->file,
        .source = source_of(converter, (int)config_setting_source_line(from)),
        .text = "",
    };
    if (config_setting_type(from) == CONFIG_TYPE_STRING) {
        to->text =
            name->is_of_a_secret ? HIDDEN_TEXT : clean_text(arena, config_setting_get_string(from));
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
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    struct converter converter = {reading->arena, file, .source = "--set", .names = names};
    g_autoptr(GArray) mistakes = g_array_new(FALSE, FALSE, sizeof(struct syntax_mistake));
    g_autofree char *rewritten = rewrite_for_libconfig(text, &reading->value_count, mistakes);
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
