#include "cli/output_file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/output/terminal.h"

bool is_same_file(const char *one, const char *other)
{
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool may_write(const struct options *options, const char *path, GError **error)
{
    for (char **input = options->arguments; *input; input++)
        if (is_same_file(*input, path))
            return REFUSE(error, "%s is an input; give -o a new file", path);
    if (!options->force && g_file_test(path, G_FILE_TEST_EXISTS))
        return REFUSE(error, "%s exists; give -o another name, or add --force", path);
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(folder, W_OK) != 0)
        return REFUSE(error, "cannot write %s: %s; check its folder", path, g_strerror(errno));
    return true;
}

enum exit_status write_file(const struct options *options, const char *path, const char *text)
{
    FILE *file = fopen(path, options->force ? "w" : "wx");
    bool is_written = file && fputs(text, file) >= 0;
    if (file && fclose(file) == 0 && is_written)
        return EXIT_DONE;
    complain("cannot write %s: %s", path, g_strerror(errno));
    return EXIT_COULD_NOT_RUN;
}
