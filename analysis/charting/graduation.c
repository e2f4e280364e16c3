#include "analysis/charting/graduation.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define LONGEST_IN_SECONDS 600

struct display_unit display_unit_for(const char *unit, double greatest)
{
    if (g_str_equal(unit, "ratio"))
        return (struct display_unit){{"%"}, 0.01};
    if (g_str_equal(unit, "ms") && greatest >= 10000)
        return (struct display_unit){{"s"}, 1000};
    struct display_unit shown = {.size = 1};
    g_strlcpy(shown.name.text, unit, sizeof shown.name.text);
    if (g_str_has_prefix(unit, "bytes") && greatest >= 1000) {
        int thousands = MIN((int)(log10(greatest) / 3), 4);
        g_snprintf(shown.name.text, sizeof shown.name.text, "%cB%s", " kMGT"[thousands],
                   unit + strlen("bytes"));
        shown.size = pow(1000, thousands);
    }
    return shown;
}

double round_step(double at_least)
{
    double power = pow(10, floor(log10(at_least)));
    for (const double *factor = (const double[]){1, 2, 5, 10};; factor++)
        if (*factor * power >= at_least * (1 - 1e-9))
            return *factor * power;
}

struct formatted format_moment(double time_s, double duration_s)
{
    static const struct {
        const char *name;
        double size_s;
    } units[] = {{"d", 86400}, {"h", 3600}, {"min", 60}};
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; duration_s > LONGEST_IN_SECONDS && i < G_N_ELEMENTS(units); i++) {
        double whole = floor(time_s / units[i].size_s);
        if (whole > 0)
            g_string_append_printf(text, " %.0f %s", whole, units[i].name);
        time_s -= whole * units[i].size_s;
    }
    if (time_s > 0 || text->len == 0)
        g_string_append_printf(text, " %g s", round(time_s * 1000) / 1000);
    struct formatted moment;
    g_strlcpy(moment.text, text->str + 1, sizeof moment.text);
    return moment;
}

double time_step_s(double at_least_s)
{
    static const double steps_s[] = {10,   20,   30,   60,   120,   300,   600,
                                     1200, 1800, 3600, 7200, 14400, 21600, 43200};
    for (size_t i = 0; at_least_s > 5 && i < G_N_ELEMENTS(steps_s); i++)
        if (steps_s[i] >= at_least_s)
            return steps_s[i];
    return at_least_s > 5 ? 86400 * round_step(fmax(1, at_least_s / 86400))
                          : round_step(at_least_s);
}
