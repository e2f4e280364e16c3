/* web/report.js makes the same ticks when it zooms. */
#include "analysis/report/scale.h"

#include <math.h>

#define LOG_FROM_RATIO 30
/* Or the noise on an idle resource would fill its chart. */
#define LEAST_TOP_RATIO 0.005

enum { VALUE_STEPS = 5, TIME_STEPS = 7, MOST_DECADES = 6, MOST_NAMES = 8, LONGEST_NAME = 18 };

void extent_include(struct extent *extent, double value)
{
    if (!isfinite(value) || value <= 0)
        return;
    extent->greatest = fmax(extent->greatest, value);
    extent->least_above_0 = extent->least_above_0 > 0 ? fmin(extent->least_above_0, value) : value;
}

static void add_tick(struct html *page, struct scale *scale, double value, struct formatted label)
{
    scale->ticks[scale->tick_count++] = (struct tick){value, html_text(page, "%s", label.text)};
}

struct scale scale_of_values(struct html *page, struct extent extent, const char *unit)
{
    if (g_str_equal(unit, "ratio"))
        extent.greatest = fmax(extent.greatest, LEAST_TOP_RATIO);
    struct scale scale = {.is_log = g_str_equal(unit, "ms") &&
                                    extent.greatest > LOG_FROM_RATIO * extent.least_above_0};

    struct display_unit shown = display_unit_for(unit, scale.is_log ? 0 : extent.greatest);
    scale.unit = html_text(page, "%s", shown.name.text);
    scale.unit_size = shown.size;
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

struct scale scale_of_time(struct html *page, double duration_s)
{
    struct scale scale = {.high = duration_s, .unit = "s", .unit_size = 1};
    double step_s = time_step_s(duration_s / TIME_STEPS);
    for (int i = 0; i * step_s <= duration_s * (1 + 1e-9); i++)
        add_tick(page, &scale, i * step_s, format_moment(i * step_s, duration_s));
    return scale;
}

struct scale scale_of_names(struct html *page, const GPtrArray *names)
{
    struct scale scale = {.low = -0.5, .high = names->len - 0.5, .unit = "", .unit_size = 1};
    for (guint i = 0; i < names->len; i += 1 + (names->len - 1) / MOST_NAMES) {
        const char *name = html_keep(page, g_utf8_make_valid(names->pdata[i], -1));
        long excess = g_utf8_strlen(name, -1) - LONGEST_NAME;
        scale.ticks[scale.tick_count++] = (struct tick){
            i,
            excess > 0 ? html_text(page, "…%s", g_utf8_offset_to_pointer(name, excess + 1)) : name};
    }
    return scale;
}

double scale_share(const struct scale *scale, double value)
{
    if (scale->is_log)
        return log(fmax(value, scale->low) / scale->low) / log(scale->high / scale->low);
    return (value - scale->low) / (scale->high - scale->low);
}
