#include "cli/picked_runs.h"

struct store *open_results(const struct options *options, GError **error)
{
    g_autoptr(store_handle) store = store_open_to_read(options->database, error);
    if (!store || store_has_tables(store))
        return g_steal_pointer(&store);
    g_set_error(error, STORE_ERROR, STORE_ERROR_NO_SUCH_RUN,
                "there are no runs in %s; `brokersim run` makes one, and --db names another file",
                options->database);
    return NULL;
}

static bool add_range(struct store *store, const char *word, GArray *runs, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(word, "-", 2);
    int64_t first = 0, last = 0;
    if (!ends[0] || !g_ascii_string_to_signed(ends[0], 10, 0, INT64_MAX, &first, NULL) ||
        !g_ascii_string_to_signed(ends[ends[1] != NULL], 10, first, INT64_MAX - 1, &last, NULL))
        return REFUSE(
            error,
            "\"%s\" is not a run; give a number, or a range such as 3-7. `brokersim runs` "
            "lists them",
            word);
    return store_append_runs(store, first, last, runs, error);
}

static void drop_repeats(GArray *runs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < runs->len;) {
        if (g_hash_table_add(seen,
                             GSIZE_TO_POINTER(g_array_index(runs, struct stored_run, i).run_id)))
            i++;
        else
            g_array_remove_index(runs, i);
    }
}

GArray *pick_runs(struct store *store, char **words, GError **error)
{
    g_autoptr(GArray) runs = stored_runs_new();
    if (!words || !*words) {
        int64_t run_id = store_last_asked_run(store, NULL);
        if (!run_id)
            (void)REFUSE(error, "name a run; `brokersim runs` lists them");
        return run_id && store_append_runs(store, run_id, run_id, runs, error)
                   ? g_steal_pointer(&runs)
                   : NULL;
    }
    for (char **word = words; *word; word++)
        if (!add_range(store, *word, runs, error))
            return NULL;
    drop_repeats(runs);
    return g_steal_pointer(&runs);
}
