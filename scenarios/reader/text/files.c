#include "scenarios/reader/text/files.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "scenarios/reader/input_limits.h"
#include "sim/units.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

char *plain_text(const char *raw)
{
    if (g_str_has_prefix(raw, BYTE_ORDER_MARK))
        raw += strlen(BYTE_ORDER_MARK);
    char *text = g_utf8_make_valid(raw, -1);
    char *end = text;
    for (const char *next = text; *next; next++) {
        if (*next != '\r')
            *end++ = *next;
        else if (next[1] != '\n')
            *end++ = '\n';
    }
    *end = '\0';
    return text;
}

/* Stops at `room`, since a pipe or a device has no size to check first. -1 sets errno. */
static gssize read_at_most(const char *path, char *buffer, size_t room)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return -1;
    size_t length = fread(buffer, 1, room, file);
    bool failed = ferror(file);
    (void)fclose(file);
    return failed ? -1 : (gssize)length;
}

static bool is_pipe(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

/* It may be an address, with a password in it. */
static void refuse_path(struct reading *reading, const char *path, const char *source)
{
    const char *cause = g_strerror(errno);
    g_autofree char *shown = without_secrets(path);
    note_mistake(reading, g_str_equal(source, path) ? shown : source,
                 "cannot read the file: %s; check the path %s", cause, shown);
}

char *read_text_up_to(struct reading *reading, const char *path, const char *source, int most_mib)
{
    if (reading->has_met_huge_file)
        return NULL;
    const size_t room = (size_t)most_mib * MIB + 1;
    char *raw = g_malloc0(room);
    char *text = NULL;
    gssize length = read_at_most(path, raw, room);
    if (length < 0)
        refuse_path(reading, path, source);
    else if ((size_t)length == room)
        note_mistake(reading, source, "%s is over the limit of %d MiB; check the path", path,
                     most_mib);
    else if (strlen(raw) != (size_t)length)
        note_mistake(reading, source, "%s is UTF-16, or not text; save it as UTF-8", path);
    else if (length == 0 && is_pipe(path))
        note_mistake(reading, source,
                     "the pipe %s is empty, or this command has read it once already; save its "
                     "text to a file",
                     path);
    else
        text = plain_text(raw);
    reading->has_met_huge_file = (size_t)length == room;
    g_free(raw);
    return text;
}

size_t count_letters(const char *text, const char *letters)
{
    size_t count = 0;
    for (; *letters; letters++)
        for (const char *next = text; *next; next++)
            count += *next == *letters;
    return count;
}

bool check_json_size(struct reading *reading, const char *text, const char *path)
{
    bool fits = count_letters(text, ",[{") <= MAX_VALUES;
    if (!fits)
        note_mistake(reading, path, "over the limit of %d values; check the path", MAX_VALUES);
    return fits;
}

char *read_plain_text(struct reading *reading, const char *path, const char *source)
{
    g_autofree char *text = read_text_up_to(reading, path, source, MAX_FILE_MIB);
    if (!text || count_letters(text, "\n") <= MAX_LINES)
        return g_steal_pointer(&text);
    note_mistake(reading, source, "%s is over the limit of %d lines; check the path", path,
                 MAX_LINES);
    reading->has_met_huge_file = true;
    return NULL;
}

const char *path_named_by(struct arena *arena, const struct value *value)
{
    if (!value->file || g_path_is_absolute(value->text))
        return value->text;
    g_autofree char *folder = g_path_get_dirname(value->file);
    if (g_str_equal(folder, "."))
        return value->text;
    return keep_text(arena, g_build_filename(folder, value->text, NULL));
}
