/* web/report.js makes the same ticks when it zooms. */
#include "analysis/report/scale.h"

#include <math.h>
#include <string.h>

#define LOG_FROM_RATIO 30
#define LONGEST_IN_SECONDS 600

enum { VALUE_STEPS = 4, TIME_STEPS = 7, MOST_DECADES = 6, MOST_NAMES = 8 };

void extent_include(struct extent *extent, double value)
{
    if (!isfinite(value) || value <= 0)
        return;
    extent->greatest = fmax(extent->greatest, value);
    extent->least_above_0 = extent->least_above_0 > 0 ? fmin(extent->least_above_0, value) : value;
}

/* The least 1, 2 or 5 times a power of ten that is as large. */
static double round_step(double at_least)
{
    double power = pow(10, floor(log10(at_least)));
    for (const double *factor = (const double[]){1, 2, 5, 10};; factor++)
        if (*factor * power >= at_least * (1 - 1e-9))
            return *factor * power;
}

static void choose_unit(struct html *page, struct scale *scale, const char *unit, double greatest)
{
    scale->unit = unit;
    scale->unit_size = 1;
    if (g_str_equal(unit, "ratio")) {
        scale->unit = "%";
        scale->unit_size = 0.01;
    } else if (g_str_equal(unit, "ms") && greatest >= 10000 && !scale->is_log) {
        scale->unit = "s";
        scale->unit_size = 1000;
    } else if (g_str_has_prefix(unit, "bytes") && greatest >= 1000) {
        int thousands = MIN((int)(log10(greatest) / 3), 4);
        scale->unit = html_text(page, "%cB%s", " kMGT"[thousands], unit + strlen("bytes"));
        scale->unit_size = pow(1000, thousands);
    }
}

static void add_tick(struct html *page, struct scale *scale, double value, struct formatted label)
{
    scale->ticks[scale->tick_count++] = (struct tick){value, html_text(page, "%s", label.text)};
}

struct scale scale_of_values(struct html *page, struct extent extent, const char *unit,
                             bool may_be_log)
{
    struct scale scale = {.is_log = may_be_log &&
                                    extent.greatest > LOG_FROM_RATIO * extent.least_above_0};
    choose_unit(page, &scale, unit, extent.greatest);
    double top = extent.greatest > 0 ? extent.greatest / scale.unit_size : 1;
    if (scale.is_log) {
        int first = (int)floor(log10(extent.least_above_0 / scale.unit_size));
        int last = (int)ceil(log10(top)), stride = 1 + (last - first - 1) / MOST_DECADES;
        scale.low = pow(10, first) * scale.unit_size;
        scale.high = pow(10, last) * scale.unit_size;
        for (int power = first; power <= last; power += stride)
            add_tick(page, &scale, pow(10, power) * scale.unit_size,
                     format_compact(pow(10, power)));
        return scale;
    }
    double step = round_step(top / VALUE_STEPS);
    int steps = (int)ceil(top / step - 1e-9);
    scale.high = steps * step * scale.unit_size;
    for (int i = 0; i <= steps; i++)
        add_tick(page, &scale, i * step * scale.unit_size, format_compact(i * step));
    return scale;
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

static double time_step_s(double at_least_s)
{
    static const double steps_s[] = {10,   20,   30,   60,   120,   300,   600,
                                     1200, 1800, 3600, 7200, 14400, 21600, 43200};
    for (size_t i = 0; at_least_s > 5 && i < G_N_ELEMENTS(steps_s); i++)
        if (steps_s[i] >= at_least_s)
            return steps_s[i];
    return at_least_s > 5 ? 86400 * round_step(fmax(1, at_least_s / 86400))
                          : round_step(at_least_s);
}

struct scale scale_of_time(struct html *page, double duration_s)
{
    struct scale scale = {.high = duration_s, .unit = "s", .unit_size = 1};
    double step_s = time_step_s(duration_s / TIME_STEPS);
    for (int i = 0; i * step_s <= duration_s * (1 + 1e-9); i++)
        add_tick(page, &scale, i * step_s, format_moment(i * step_s, duration_s));
    return scale;
}

struct scale scale_of_names(const GPtrArray *names)
{
    struct scale scale = {.low = -0.5, .high = names->len - 0.5, .unit = "", .unit_size = 1};
    for (guint i = 0; i < names->len; i += 1 + (names->len - 1) / MOST_NAMES)
        scale.ticks[scale.tick_count++] = (struct tick){i, names->pdata[i]};
    return scale;
}

double scale_share(const struct scale *scale, double value)
{
    if (scale->is_log)
        return log(fmax(value, scale->low) / scale->low) / log(scale->high / scale->low);
    return (value - scale->low) / (scale->high - scale->low);
}
