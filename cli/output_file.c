#include "cli/output_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/ending_signals.h"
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

/* Of the file itself, if the path is a link to one. */
static char *folder_of(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return g_path_get_dirname(real ? real : path);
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
    g_autofree char *folder = folder_of(path);
    g_autofree char *inside = g_build_filename(folder, ".", NULL);
    if (access(exists ? path : inside, W_OK) != 0)
        return REFUSE(error, "cannot write %s: %s; check its folder", path, g_strerror(errno));
    return true;
}

bool may_replace(const struct scenario *scenario, const struct options *options, const char *path,
                 GError **error)
{
    for (guint i = 0; i < scenario->settings->len; i++) {
        const char *source = setting_at(scenario, i)->source;
        const char *colon = strrchr(source, ':');
        g_autofree char *file = colon ? g_strndup(source, (size_t)(colon - source)) : NULL;
        if (file && is_same_file(file, path))
            return REFUSE(error, "%s is an input; give %s another name", path,
                          option_for(options, path));
    }
    return may_write(options, path, error);
}

/* Whether a new file of that name would be the same to everyone who uses the old one. */
static bool can_swap(const char *path, const struct stat *old)
{
    g_autofree char *folder = folder_of(path);
    return S_ISREG(old->st_mode) && old->st_nlink == 1 &&
           (geteuid() == 0 || geteuid() == old->st_uid) && access(folder, W_OK) == 0 &&
           !is_same_file(path, "/dev/stdout");
}

/* A link stays a link, and the new file has the old one's owner and permissions. */
static FILE *open_beside(struct output_file *file, const struct stat *old)
{
    file->replaced = realpath(file->path, NULL);
    g_autofree char *folder = folder_of(file->path);
    file->created = g_build_filename(folder, "brokersim-partial-XXXXXX", NULL);
    int descriptor = file->replaced ? g_mkstemp(file->created) : -1;
    if (descriptor < 0)
        return NULL;
    /* Some file systems have neither. */
    G_GNUC_UNUSED int status = fchown(descriptor, old->st_uid, old->st_gid);
    (void)fchmod(descriptor, old->st_mode & ACCESSPERMS);
    return fdopen(descriptor, "w");
}

static void forget_names(struct output_file *file)
{
    g_free(file->created);
    g_free(file->replaced);
}

/* Signals belong to the process, which writes one file at a time. */
static struct ending_signals signals;
static const char *volatile unfinished_path;

static void remove_unfinished(int number)
{
    if (unfinished_path)
        unlink(unfinished_path);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

bool output_file_open(struct output_file *file, const struct options *options, const char *path)
{
    *file = (struct output_file){.path = path};
    struct stat old;
    if (!options->force || stat(path, &old) != 0) {
        file->stream = fopen(path, options->force ? "w" : "wx");
        file->created = file->stream ? realpath(path, NULL) : NULL;
    } else {
        file->stream = can_swap(path, &old) ? open_beside(file, &old) : fopen(path, "w");
    }
    if (!file->stream) {
        complain("cannot write %s: %s", path, g_strerror(errno));
        forget_names(file);
        return false;
    }
    unfinished_path = file->created;
    ending_signals_catch(&signals, remove_unfinished);
    return true;
}

/* Returns errno, or 0. The old file goes only once the new one is on the disk. */
static int finish_writing(const struct output_file *file)
{
    bool is_written = fflush(file->stream) == 0 && !ferror(file->stream) &&
                      (!file->replaced || fsync(fileno(file->stream)) == 0);
    int cause = errno;
    if (fclose(file->stream) != 0)
        return errno;
    return is_written ? 0 : cause;
}

enum exit_status output_file_close(struct output_file *file, bool is_whole)
{
    int cause = finish_writing(file);
    if (!cause && is_whole && file->replaced && rename(file->created, file->replaced) != 0)
        cause = errno;
    if ((cause || !is_whole) && file->created)
        unlink(file->created);
    ending_signals_release(&signals);
    if (cause)
        complain("cannot write %s: %s%s", file->path, g_strerror(cause),
                 file->replaced ? "; the old file is as it was" : "");
    forget_names(file);
    return cause ? EXIT_COULD_NOT_RUN : EXIT_DONE;
}

enum exit_status write_file(const struct options *options, const char *path, const char *text)
{
    struct output_file file;
    if (!output_file_open(&file, options, path))
        return EXIT_COULD_NOT_RUN;
    fputs(text, file.stream);
    return output_file_close(&file, true);
}
