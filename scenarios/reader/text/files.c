#include "scenarios/reader/text/files.h"

#include <errno.h>
#include <stdio.h>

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

char *read_plain_text(struct reading *reading, const char *path, const char *source)
{
    const size_t room = MAX_FILE_MIB * MIB + 1;
    char *raw = g_malloc0(room);
    char *text = NULL;
    gssize length = read_at_most(path, raw, room);
    if (length < 0)
        note_mistake(reading, source, "cannot read the file: %s; check the path %s",
                     g_strerror(errno), path);
    else if ((size_t)length == room)
        note_mistake(reading, source, "%s is over the limit of %d MiB; check the path", path,
                     MAX_FILE_MIB);
    else if (strlen(raw) != (size_t)length)
        note_mistake(reading, source, "%s is UTF-16, or not text; save it as UTF-8", path);
    else
        text = plain_text(raw);
    g_free(raw);
    return text;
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
