#include "cli/sides.h"

#include "cli/output/terminal.h"
#include "cli/steps.h"

static struct scenario *read_stored(const struct options *options, int64_t run_id,
                                    const char *origin, const struct scenario_overrides *overrides,
                                    GError **error)
{
    g_autoptr(store_handle) store = store_open_to_read(options->database, error);
    g_autofree char *version = NULL;
    g_autofree char *text = store ? store_read_scenario(store, run_id, &version, error) : NULL;
    if (!text)
        return NULL;
    if (!g_str_equal(version, BROKERSIM_VERSION) && !options->quiet)
        remark("note: run %" G_GINT64_FORMAT " was made by brokersim %s; only runs of this "
               "version are used, so its scenario is run anew",
               run_id, version);
    return scenario_read_text(text, origin, overrides, error);
}

static char *describe_origin(const char *argument, bool is_stored, char **sets)
{
    GString *origin = g_string_new(is_stored ? "run " : "");
    g_string_append(origin, argument);
    for (char **set = sets; set && *set; set++)
        g_string_append_printf(origin, " --set %s", *set);
    return g_string_free(origin, FALSE);
}

bool add_side(struct experiment *experiment, const struct options *options, const char *argument,
              char **sets, GError **error)
{
    struct scenario_overrides overrides = overrides_from(options);
    overrides.sets = sets;
    int64_t run_id = 0;
    bool is_stored = g_ascii_string_to_signed(argument, 10, 0, INT64_MAX, &run_id, NULL);
    g_autofree char *label = describe_origin(argument, is_stored, NULL);
    g_autofree char *origin = describe_origin(argument, is_stored, sets);
    struct scenario *scenario = is_stored ? read_stored(options, run_id, label, &overrides, error)
                                          : scenario_read_file(argument, &overrides, error);
    return scenario && experiment_add(experiment, scenario, origin, run_id, error);
}
