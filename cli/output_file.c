#include "cli/output_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/output/terminal.h"

bool is_same_file(const char *one, const char *other)
{
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* Whether or not it exists yet. */
static bool is_same_place(const char *one, const char *other)
{
    g_autofree char *a = g_canonicalize_filename(one, NULL);
    g_autofree char *b = g_canonicalize_filename(other, NULL);
    return g_str_equal(a, b) || is_same_file(one, other);
}

static bool is_among(char **files, const char *path)
{
    for (char **file = files; file && *file; file++)
        if (is_same_file(*file, path))
            return true;
    return false;
}

static const char *option_for(const struct options *options, const char *path)
{
    return path == options->report ? "--report" : "-o";
}

bool may_write(const struct options *options, const char *path, GError **error)
{
    const char *option = option_for(options, path);
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (is_among(options->arguments, path) || is_among(options->measured, path))
        return REFUSE(error, "%s is an input; give %s a new file", path, option);
    if (is_same_place(options->database, path))
        return REFUSE(error, "%s is the database; give %s another name", path, option);
    if (options->report && path != options->report && is_same_place(options->report, path))
        return REFUSE(error, "%s would be written twice; give --report another name", path);
    if (!*path || g_str_has_suffix(path, "/") || g_file_test(path, G_FILE_TEST_IS_DIR))
        return REFUSE(error, "\"%s\" is not a file's name; give %s one", path, option);
    if (!options->force && (exists || g_file_test(path, G_FILE_TEST_IS_SYMLINK)))
        return REFUSE(error, "%s exists; give %s another name, or add --force", path, option);
    /* With the dot, a folder that is really a file fails too. */
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *inside = g_build_filename(folder, ".", NULL);
    if (access(exists ? path : inside, W_OK) != 0)
        return REFUSE(error, "cannot write %s: %s; check its folder", path, g_strerror(errno));
    return true;
}

bool may_replace(const struct scenario *scenario, const struct options *options, const char *path,
                 GError **error)
{
    for (guint i = 0; i < scenario->settings->len; i++) {
        const char *source = g_array_index(scenario->settings, struct setting_in_effect, i).source;
        const char *colon = strrchr(source, ':');
        g_autofree char *file = colon ? g_strndup(source, (size_t)(colon - source)) : NULL;
        if (file && is_same_file(file, path))
            return REFUSE(error, "%s is an input; give %s another name", path,
                          option_for(options, path));
    }
    return may_write(options, path, error);
}

FILE *create_file(const struct options *options, const char *path)
{
    FILE *file = fopen(path, options->force ? "w" : "wx");
    if (!file)
        complain("cannot write %s: %s", path, g_strerror(errno));
    return file;
}

enum exit_status close_file(FILE *file, const char *path)
{
    bool is_written = !ferror(file);
    if (fclose(file) == 0 && is_written)
        return EXIT_DONE;
    complain("cannot write %s: %s", path, g_strerror(errno));
    return EXIT_COULD_NOT_RUN;
}

enum exit_status write_file(const struct options *options, const char *path, const char *text)
{
    FILE *file = create_file(options, path);
    if (!file)
        return EXIT_COULD_NOT_RUN;
    fputs(text, file);
    return close_file(file, path);
}
