#include "scenarios/reader/text/files.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/names.h"
#include "scenarios/reader/text/quantity.h"
#include "sim/units.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define FIRSTS_OF_PASTED "\x1b\xc2`" /* the first bytes of what tidy_pasted() drops */

/* It stops once past the limit. */
static size_t count_invalid_bytes(const char *text)
{
    size_t count = 0;
    for (; count <= MAX_INVALID_BYTES && !g_utf8_validate(text, -1, &text); text++)
        count++;
    return count;
}

/* In place, so that a large file is not copied. */
static void make_plain(GString *text, bool is_valid)
{
    if (starts_with(text->str, BYTE_ORDER_MARK))
        g_string_erase(text, 0, (gssize)strlen(BYTE_ORDER_MARK));
    if (!is_valid) {
        g_autofree char *valid = g_utf8_make_valid(text->str, -1);
        g_string_assign(text, valid);
    }
    char *end = strchr(text->str, '\r');
    if (!end)
        return;
    for (const char *next = end; *next; next++) {
        if (*next != '\r')
            *end++ = *next;
        else if (next[1] != '\n')
            *end++ = '\n';
    }
    g_string_truncate(text, (size_t)(end - text->str));
}

char *plain_text(const char *raw)
{
    GString *text = g_string_new(raw);
    make_plain(text, g_utf8_validate(raw, -1, NULL));
    return g_string_free(text, FALSE);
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

bool read_bytes_past(struct reading *reading, const char *path, const char *source, int mib,
                     GString *raw)
{
    enum { CHUNK_BYTES = 65536 };
    char chunk[CHUNK_BYTES]; /* reading straight into `raw` is slower on some processors */
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (file && fstat(fileno(file), &status) == 0) {
        size_t bytes = MIN((size_t)status.st_size, (size_t)mib * MIB + CHUNK_BYTES);
        prefer_huge_pages(g_string_set_size(raw, bytes)->str, bytes);
    }
    g_string_truncate(raw, 0);
    while (file && raw->len <= (size_t)mib * MIB && !feof(file) && !ferror(file))
        g_string_append_len(raw, chunk, (gssize)fread(chunk, 1, sizeof chunk, file));
    bool has_failed = !file || ferror(file);
    if (has_failed)
        refuse_path(reading, path, source);
    if (file)
        (void)fclose(file);
    return !has_failed;
}

/* False after a mistake. */
static bool check_size(struct reading *reading, const char *path, const char *source, size_t bytes,
                       int most_mib)
{
    bool fits = bytes <= (size_t)most_mib * MIB;
    if (!fits)
        note_mistake(reading, source, "%s is over the limit of %d MiB; check the path", path,
                     most_mib);
    reading->has_met_huge_file |= !fits;
    return fits;
}

size_t check_files_on_disk(struct reading *reading, char *const *paths, int each_mib,
                           enum tally all)
{
    size_t bytes = 0, count = 0, largest_bytes = 0;
    for (; *paths && within_limit(reading, *paths, ++count, MAX_GIVEN_FILES, "files; give fewer");
         paths++) {
        struct stat status;
        if (stat(*paths, &status) != 0 ||
            !check_size(reading, *paths, *paths, (size_t)status.st_size, each_mib))
            continue;
        bytes += (size_t)status.st_size;
        largest_bytes = MAX(largest_bytes, (size_t)status.st_size);
        tally_has_room(reading, all, *paths, bytes);
    }
    return largest_bytes;
}

bool read_text_up_to(struct reading *reading, const char *path, const char *source, int most_mib,
                     GString *text)
{
    if (reading->has_met_huge_file || !read_bytes_past(reading, path, source, most_mib, text) ||
        !check_size(reading, path, source, text->len, most_mib))
        return false;
    if (strlen(text->str) != text->len) {
        note_mistake(reading, source, "%s is UTF-16, or not text; save it as UTF-8", path);
        return false;
    }
    if (text->len == 0 && is_pipe(path)) {
        note_mistake(reading, source,
                     "the pipe %s is empty, or this command has read it once already; save its "
                     "text to a file",
                     path);
        return false;
    }
    size_t invalid = count_invalid_bytes(text->str);
    size_t untidy = strpbrk(text->str, "\r" FIRSTS_OF_PASTED) ? text->len : 0;
    reading->last_file = path;
    if (!tally(reading, TALLY_FILES, source, 1) ||
        !tally(reading, TALLY_INVALID_BYTES, source, invalid) ||
        !tally(reading, TALLY_UNTIDY_BYTES, source, untidy))
        return false;
    make_plain(text, invalid == 0);
    return true;
}

void tidy_pasted(char *text)
{
    char *end = text + strcspn(text, FIRSTS_OF_PASTED);
    for (const char *next = end; *next;) {
        if (next[0] == '\x1b' && next[1] == '[') {
            for (next += 2; g_ascii_isdigit(*next) || *next == ';';)
                next++;
            next += g_ascii_isalpha(*next) ? 1 : 0;
        } else if (next[0] == '\xc2' && next[1] == '\xa0') {
            next += 2;
            *end++ = ' ';
        } else if (*next == '`' && (end == text || end[-1] == '\n') &&
                   strncmp(next, "```", 3) == 0) {
            next += strcspn(next, "\n");
        } else {
            *end++ = *next++;
        }
    }
    *end = '\0';
}

size_t count_letters(const char *text, const char *letters)
{
    size_t count = 0;
    for (; *letters; letters++)
        for (const char *next = strchr(text, *letters); next && count <= MAX_IMPORT_LINES;
             next = strchr(next + 1, *letters))
            count++;
    return count;
}

size_t count_json_values(const char *text)
{
    return count_letters(text, ",[{");
}

bool count_text(struct reading *reading, const char *text, const char *path, const char *source)
{
    const struct text_size size = {strlen(text), count_letters(text, "\n")};
    struct text_size *read = &reading->text_read;
    bool is_first = read->bytes == 0;
    *read = (struct text_size){read->bytes + size.bytes, read->lines + size.lines};
    if (read->bytes <= MAX_FILE_MIB * MIB && read->lines <= MAX_LINES)
        return tally(reading, TALLY_DOCUMENT_BYTES, source, size.bytes) &&
               tally(reading, TALLY_DOCUMENT_LINES, source, size.lines);
    note_mistake(reading, source, "%s is over the limit of %d MiB or %d lines%s", path,
                 MAX_FILE_MIB, MAX_LINES,
                 is_first
                     ? "; check the path"
                     : ", with the files that were read before it; name fewer or shorter ones");
    reading->has_met_huge_file = true;
    return false;
}

char *read_plain_text(struct reading *reading, const char *path, const char *source)
{
    GString *text = g_string_new(NULL);
    bool is_read = read_text_up_to(reading, path, source, MAX_FILE_MIB, text) &&
                   count_text(reading, text->str, path, source);
    return g_string_free(text, !is_read);
}

char *read_given_file(struct reading *reading, const char *path)
{
    reading->text_read = (struct text_size){0};
    return read_plain_text(reading, path, path);
}

const char *source_of_line(struct reading *reading, const char *file, size_t line)
{
    enum { USUAL_PATH_BYTES = 32 };
    size_t length = strlen(file);
    if (length > USUAL_PATH_BYTES &&
        !tally(reading, TALLY_PATH_BYTES, file, length - USUAL_PATH_BYTES))
        return file;
    return text_with_number(reading->arena, file, ":", line, "");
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

char *path_seen_from(const char *file, const char *target)
{
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *target_folder = g_path_get_dirname(target);
    g_autofree char *name = g_path_get_basename(target);
    g_autofree char *from = realpath(folder, NULL), *to = realpath(target_folder, NULL);
    if (!from || !to)
        return NULL;
    g_auto(GStrv) ups = g_strsplit(from + 1, "/", -1), downs = g_strsplit(to + 1, "/", -1);
    size_t shared = 0;
    while (ups[shared] && g_strcmp0(ups[shared], downs[shared]) == 0)
        shared++;
    GString *way = g_string_new(shared == 0 ? "/" : "");
    for (size_t i = shared; shared > 0 && ups[i]; i++)
        g_string_append(way, "../");
    for (size_t i = shared; downs[i]; i++)
        g_string_append_printf(way, "%s/", downs[i]);
    return g_string_free(g_string_append(way, name), FALSE);
}
