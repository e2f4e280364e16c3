#include "tests/reader/results_support.h"

#include <glib/gstdio.h>
#include <math.h>

#define CLUSTER                                                                                \
    "topics = ({ name = orders; partitions = 12; backlog = 100; }, { name = logs; count = 3; " \
    "partitions = "                                                                            \
    "2; });"                                                                                   \
    "producers = { name = web; topic = orders; count = 4; rate = 8000; record_size = 500;"     \
    "              keys = uniform; linger.ms = 30; cpu_speed = 2; };"                          \
    "consumers = { name = billing; topic = orders; count = 3; nic = 1Gbit/s; };"               \
    "events = { at = 20s; action = crash; consumer = billing-1; };"

enum { MOST_FILES = 4 };

int forget_results(void **state)
{
    g_clear_pointer((struct measured_runs **)state, measured_runs_free);
    return 0;
}

static struct measured_runs *try_results(const char *const *words, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    struct result_file files[MOST_FILES] = {0};
    size_t count = 0;
    for (; *words && !strchr(*words, '='); words += 2) {
        char *path = g_build_filename(folder, words[0], NULL);
        g_ptr_array_add(paths, path);
        assert_true(g_file_set_contents_full(path, words[1], -1, 0, 0600, NULL));
        if (!g_str_has_suffix(path, ".properties"))
            files[count++].path = path;
    }
    files[count - 1].sets = (char **)words;
    struct scenario *cluster = scenario_read_text(CLUSTER, "s.cfg", NULL, NULL);
    struct measured_runs *measured = measured_runs_read(cluster, files, count, error);
    scenario_free(cluster);
    for (guint i = 0; i < paths->len; i++)
        (void)g_remove(paths->pdata[i]);
    (void)g_rmdir(folder);
    return measured;
}

const struct measured_runs *read_results(void **state, const char *const *files)
{
    g_autoptr(GError) error = NULL;
    forget_results(state);
    *state = try_results(files, &error);
    if (error)
        fail_msg("%s\nwas refused: %s", files[1], error->message);
    return *state;
}

const struct measured_run *read_one_run(void **state, const char *text)
{
    const struct measured_runs *measured = read_results(state, FILES("result", text));
    assert_int_equal(measured->runs->len, 1);
    return measured_run_at(measured, 0);
}

void assert_results_refused(const char *text, const char *expected)
{
    g_autoptr(GError) error = NULL;
    if (try_results(FILES("result", text), &error))
        fail_msg("%s\nwas accepted", text);
    assert_contains(error->message, expected);
}

double figure_of(const struct measured_run *run, const char *metric_name, enum span span)
{
    for (size_t i = 0; i < run->figure_count; i++)
        if (run->figures[i].metric == metric_find(metric_name) && run->figures[i].span == span)
            return run->figures[i].value;
    return NAN;
}

void assert_noted(void **state, const char *part)
{
    const struct measured_runs *measured = *state;
    for (guint i = 0; i < measured->notes->len; i++)
        if (strstr(measured->notes->pdata[i], part))
            return;
    fail_msg("no note has \"%s\"", part);
}
