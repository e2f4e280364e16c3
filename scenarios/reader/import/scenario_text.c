#include "scenarios/reader/import/scenario_text.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/names.h"
#include "sim/units.h"

enum { COMMENT_COLUMN = 42, LINE_COLUMNS = 100 };

struct writer {
    struct survey *survey;
    GString *out;
    GPtrArray *origins;
    char *folder; /* that all the files are in, which comments leave out */
};

/* A file's name may have a line end in it, which would end a comment. */
G_GNUC_PRINTF(3, 4)
static void add_line(struct writer *writer, const char *origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = g_utf8_make_valid(raw, -1);
    for (char *letter = line; *letter; letter++)
        *letter = g_ascii_iscntrl(*letter) ? '?' : *letter;
    g_string_append_c(g_string_append(writer->out, g_strchomp(line)), '\n');
    g_ptr_array_add(writer->origins, (char *)origin);
    within_limit(writer->survey->reading, origin, (writer->out->len + MIB - 1) / MIB, MAX_FILE_MIB,
                 "MiB for the scenario that this would make; import fewer");
}

static const char *cited(const struct writer *writer, const char *source)
{
    return g_str_has_prefix(source, writer->folder) ? source + strlen(writer->folder) : source;
}

/* Where a long value goes on in the next line: after a gap, which in a list is in no quotes. */
static size_t line_length(const char *text, const char *gap, bool is_text)
{
    size_t length = 0, i = 0;
    bool is_quoted = false;
    for (; text[i] && (i < LINE_COLUMNS - 10 || length == 0); i++) {
        if (text[i] == '\\')
            i++;
        else if (text[i] == '"')
            is_quoted = !is_quoted;
        else if ((is_text || !is_quoted) && starts_with(text + i, gap))
            length = i + strlen(gap);
    }
    return text[i] ? length : i;
}

static void write_fact(struct writer *writer, const char *indent, const struct fact *fact)
{
    const char *source = fact->value.source;
    g_autofree char *comment =
        g_strconcat(cited(writer, source), fact->note ? ": " : NULL, fact->note, NULL);
    g_autoptr(GString) setting = g_string_new(NULL);
    g_string_printf(setting, "%s%s = ", indent, fact->value.name);
    value_write(&fact->value, setting);
    g_string_append_c(setting, ';');
    if (setting->len <= LINE_COLUMNS - COMMENT_COLUMN / 2) {
        add_line(writer, source, "%-*s # %s", COMMENT_COLUMN - 1, setting->str, comment);
        return;
    }
    add_line(writer, source, "%s# %s", indent, comment);
    bool is_text = fact->value.kind == VALUE_TEXT;
    const char *gap = !is_text && strstr(setting->str, "[[") ? "], " : ", "; /* rows stay whole */
    const char *quote = is_text ? "\"" : ""; /* texts that follow one another are joined */
    for (const char *rest = setting->str; *rest;) {
        size_t length = line_length(rest, gap, is_text);
        bool is_first = rest == setting->str;
        add_line(writer, source, "%s%s%.*s%s", is_first ? "" : "    ", is_first ? "" : quote,
                 (int)length, rest, rest[length] ? quote : "");
        rest += length;
    }
}

const char *path_from_output(struct survey *survey, const char *path)
{
    g_autofree char *way = path_seen_from(survey->request->output, path);
    const char *clean = way ? clean_text(survey->arena, way) : NULL;
    return g_strcmp0(clean, way) == 0 ? clean : NULL;
}

/* What says how big it is comes first, then Kafka's settings, and then what is still to be filled
 * in. */
static int place_of(const struct fact *fact)
{
    if (fact->is_kafkas)
        return 1;
    return fact->rank == RANK_ASSUMED && !g_str_equal(fact->value.name, "count") ? 2 : 0;
}

/* Such a one is only a comment, so that `run` still says that it is assumed, and a preset can
 * replace it. */
static bool stays_default(struct writer *writer, const struct part *part, const struct fact *fact)
{
    const struct section *section = &sections[part->section];
    const struct setting *row =
        fact->rank == RANK_ASSUMED ? section_find(section, fact->value.name, ANY_ROW) : NULL;
    if (!row || g_str_equal(row->name, "count") || g_strcmp0(row->fallback, fact->value.text) != 0)
        return false;
    g_hash_table_add(writer->survey->assumed_defaults,
                     arena_printf(writer->survey->arena, "%s.%s", section->scope, row->name));
    return true;
}

static void write_facts(struct writer *writer, const char *indent, const struct part *part)
{
    for (int place = 0; place <= 2; place++) {
        if (place == 1 && part->properties && !part_fact(part, "properties")) {
            struct fact file = stated(RANK_FILE, "read at each run", "properties",
                                      path_from_output(writer->survey, part->properties));
            write_fact(writer, indent, &file);
        }
        for (guint i = 0; i < part->facts->len; i++)
            if (!fact_at(part, i)->is_left_out && place_of(fact_at(part, i)) == place)
                write_fact(writer, stays_default(writer, part, fact_at(part, i)) ? "  # " : indent,
                           fact_at(part, i));
    }
}

static void write_section(struct writer *writer, enum section_id id)
{
    const GPtrArray *parts = writer->survey->parts[id];
    bool is_list = sections[id].form != FORM_SINGLE;
    add_line(writer, sections[id].key, "%s", "");
    for (guint i = 0; i < parts->len && !survey_is_over(writer->survey); i++) {
        const struct part *part = parts->pdata[i];
        const char *origin =
            g_str_equal(part->source, ASSUMED_SOURCE) ? sections[id].key : part->source;
        if (i == 0)
            add_line(writer, origin, "%s = %s{", sections[id].key, is_list ? "(" : "");
        else
            add_line(writer, origin, "}, {");
        if (part->remark)
            add_line(writer, part->source, "  # %s", part->remark);
        if (sections[id].form == FORM_NAMED)
            add_line(writer, part->source, "  name = \"%s\";", part->name);
        write_facts(writer, "  ", part);
    }
    add_line(writer, sections[id].key, is_list ? "});" : "};");
}

static char *shared_folder(const struct import_request *request)
{
    char *folder = g_strdup(request->paths[0]);
    for (size_t i = 0; request->paths[i]; i++) {
        size_t length = 0;
        for (size_t at = 0; folder[at] && folder[at] == request->paths[i][at]; at++)
            length = folder[at] == '/' ? at + 1 : length;
        folder[length] = '\0';
    }
    return folder;
}

const char *write_scenario_text(struct survey *survey, const GPtrArray *kinds, GPtrArray *origins)
{
    const struct import_request *request = survey->request;
    g_autofree char *folder = shared_folder(request);
    struct writer writer = {survey, g_string_new(NULL), origins, folder};
    add_line(&writer, request->output,
             "# Made by `brokersim import` from%s%s:", *folder ? " these, in " : "", folder);
    for (size_t i = 0; request->paths[i]; i++)
        add_line(&writer, request->output, "#   %s (%s)", cited(&writer, request->paths[i]),
                 (const char *)kinds->pdata[i]);
    add_line(&writer, request->output,
             "# They do not tell what is marked as assumed. Put your own figures there, with no # "
             "before them.");
    write_facts(&writer, "", scenario_part(survey));
    for (enum section_id id = SECTION_NETWORK; id < SECTION_COUNT; id++)
        if (survey->parts[id]->len > 0)
            write_section(&writer, id);
    return keep_text(survey->arena, g_string_free(writer.out, FALSE));
}
