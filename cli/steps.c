#include "cli/steps.h"

#include <sys/stat.h>

#include "analysis/experiments/requirements.h"
#include "analysis/trials.h"
#include "cli/output/notes.h"
#include "cli/output/pages/html_report.h"
#include "cli/output/progress_bar.h"
#include "cli/output/terminal.h"
#include "cli/output_file.h"

enum exit_status fail(const GError *error)
{
    g_auto(GStrv) lines = g_strsplit(error->message, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            complain("%s", *line);
    return g_error_matches(error, STORE_ERROR, STORE_ERROR_UNUSABLE) ? EXIT_COULD_NOT_RUN
                                                                     : EXIT_BAD_INPUT;
}

struct scenario_overrides overrides_from(const struct options *options)
{
    return (struct scenario_overrides){options->sets, options->requirements,
                                       .seed = options->has_seed ? &options->seed : NULL};
}

bool can_read_again(const char *path, GError **error)
{
    struct stat status;
    return stat(path, &status) != 0 || !S_ISFIFO(status.st_mode) ||
           REFUSE(error,
                  "%s is a pipe, and this command reads its scenario more than once; save its text "
                  "to a file",
                  path);
}

/* One in a file may be meant for another command, but a gate that was typed must not pass unseen.
 */
static bool can_check(const struct experiment *experiment, const struct options *options,
                      GError **error)
{
    if (experiment->variants->len == 0)
        return true;
    const GArray *requirements = variant_at(experiment, 0)->scenario->requirements;
    guint typed = options->requirements && !experiment->has_baseline
                      ? g_strv_length(options->requirements)
                      : 0;
    for (guint i = requirements->len - typed; i < requirements->len; i++) {
        const struct requirement *requirement = &g_array_index(requirements, struct requirement, i);
        if (requirement->is_relative)
            return REFUSE(
                error, "--require: there is no baseline for \"%s\"; use compare, or give a number",
                requirement->text);
    }
    return true;
}

static bool can_report(const struct experiment *experiment, const struct options *options,
                       GError **error)
{
    if (!options->report)
        return true;
    bool can = experiment->variants->len > 0 ||
               REFUSE(error, "this shard has no point to report; leave out --report");
    for (guint i = 0; can && i < experiment->variants->len; i++)
        can = may_replace(variant_at(experiment, i)->scenario, options, options->report, error);
    return can;
}

struct store *prepare(const struct experiment *experiment, const struct options *options,
                      GError **error)
{
    struct store *store =
        can_check(experiment, options, error) && can_report(experiment, options, error)
            ? store_open_to_write(options->database, error)
            : NULL;
    if (store && !options->quiet)
        note_settings(experiment);
    return store;
}

bool run_with_progress(struct experiment *experiment, struct store *store,
                       const struct options *options, GError **error)
{
    struct progress_bar bar = progress_bar_start(!options->quiet, experiment->trials->len);
    bool ok = experiment_run(experiment, store, (int64_t)options->jobs,
                             &(struct progress){progress_bar_report, &bar}, error);
    progress_bar_erase(&bar);
    return ok;
}

struct store *conduct(struct experiment *experiment, const struct options *options, GError **error)
{
    g_autoptr(store_handle) store = prepare(experiment, options, error);
    if (!store)
        return NULL;
    experiment->is_traced = options->report;
    if (!run_with_progress(experiment, store, options, error))
        return NULL;
    if (!options->quiet)
        note_thinning(experiment);
    return g_steal_pointer(&store);
}

enum exit_status conclude(const struct experiment *experiment, const struct options *options)
{
    enum exit_status status = EXIT_DONE;
    for (size_t v = 0; v < experiment->variants->len; v++) {
        const struct variant *variant = experiment->variants->pdata[v];
        const GArray *requirements = variant->scenario->requirements;
        for (guint i = 0; i < requirements->len; i++) {
            const struct requirement *requirement =
                &g_array_index(requirements, struct requirement, i);
            struct requirement_check check = variant_check(variant, i);
            if (!requirement_is_missed(check.status))
                continue;
            status = EXIT_REQUIREMENT_MISSED;
            if (options->quiet || options->json)
                complain("run %" G_GINT64_FORMAT " missed %s", check.outcome->run_id,
                         requirement->text);
        }
    }
    return status;
}

enum exit_status with_report(const struct experiment *experiment, const struct options *options,
                             enum exit_status status)
{
    if (!options->report)
        return status;
    g_autoptr(GError) error = NULL;
    g_autoptr(store_handle) store = store_open_to_read(options->database, &error);
    g_autoptr(recalled_handle) recalled =
        store ? recall_experiment(store, experiment->id, &error) : NULL;
    g_autofree char *html = recalled ? html_report(recalled, NULL, &error) : NULL;
    if (!html)
        return fail(error);
    if (write_file(options, options->report, html) != EXIT_DONE)
        return EXIT_COULD_NOT_RUN;
    fflush(stdout); /* so that the note comes last */
    if (!options->quiet)
        remark("note: wrote %s", options->report);
    return status;
}
