#include "cli/output/calibration_report.h"

#include "analysis/format.h"
#include "scenarios/reader/text/files.h"

static void append_line(GString *text, const char *key, const char *value)
{
    g_string_append_printf(text, "%s = ", key);
    value_write(&(struct value){.text = value}, text);
    g_string_append_c(text, ';');
}

static void append_number(GString *text, const struct calibration *calibration, enum number_id id)
{
    const struct calibrated_number *number = &calibration->numbers[id];
    g_autofree char *before = number_text(id, number->before);
    g_autofree char *after = number_text(id, number->after);
    g_autofree char *remark = number_remark(calibration, id);
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func(g_free);
    number_add_sets(calibration->cluster, id, calibration->hardware.shifts[id], sets);
    if (sets->len == 0)
        g_string_append_printf(text, "# %s is %s, but no entry of the scenario has it.\n",
                               hardware_numbers[id].label, after);
    for (guint i = 0; i < sets->len; i++) {
        g_auto(GStrv) parts = g_strsplit(sets->pdata[i], "=", 2);
        append_line(text, parts[0], parts[1]);
        if (i == 0)
            g_string_append_printf(text, "  # %s; was %s", remark, before);
        g_string_append_c(text, '\n');
    }
}

static void append_summary(GString *text, const struct calibration *calibration)
{
    struct median_errors fitted = calibration_errors(calibration, false, FIGURE_NOT_ASKED_FOR);
    struct median_errors errors = calibration_errors(calibration, true, FIGURE_NOT_ASKED_FOR);
    g_string_append(text, "# Hardware fitted to real runs by `brokersim calibrate`.\n");
    g_string_append_printf(text, "# The median error %s went from %s to %s.\n",
                           errors.count ? "on runs left out" : "of the one run",
                           format_percent(errors.count ? errors.before : fitted.before).text,
                           format_percent(errors.count ? errors.after : fitted.after).text);
}

char *calibrated_file(const struct calibration *calibration, const char *scenario_path,
                      const char *path)
{
    GString *text = g_string_new(NULL);
    g_autofree char *base = path_seen_from(path, scenario_path);
    if (!base)
        base = g_canonicalize_filename(scenario_path, NULL);
    append_summary(text, calibration);
    append_line(text, "extends", base);
    g_string_append_printf(text, "\n%s\n", calibration->cluster->set_text);
    for (enum number_id id = 0; id < NUMBER_COUNT; id++)
        if (is_changed(&calibration->numbers[id]))
            append_number(text, calibration, id);
    g_string_append(text, "\n# Not identified, and left as they were:\n");
    for (enum number_id id = 0; id < NUMBER_COUNT; id++) {
        g_autofree char *remark = number_remark(calibration, id);
        if (is_left(&calibration->numbers[id]))
            g_string_append_printf(text, "#   %s: %s\n", hardware_numbers[id].label, remark);
    }
    return g_string_free(text, FALSE);
}
