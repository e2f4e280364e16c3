#include "analysis/format.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

struct unit {
    const char *name;
    double size, used_below;
};

G_GNUC_PRINTF(1, 2) static struct formatted formatted(const char *format, ...)
{
    struct formatted result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

double to_digits(double value, int digits)
{
    return isfinite(value) ? g_ascii_strtod(formatted("%.*e", digits - 1, value).text, NULL)
                           : value;
}

double down_to_digits(double value, int digits)
{
    double unit = pow(10, floor(log10(value)) + 1 - digits);
    return value > 0 ? floor(value / unit + 1e-9) * unit : 0;
}

/* Where %g would turn to an exponent. */
static struct formatted tiny_number(double value)
{
    if (fabs(value) < 1e-12)
        return formatted("0");
    struct formatted result = formatted("%.*f", 2 - (int)floor(log10(fabs(value))), value);
    for (char *last = result.text + strlen(result.text) - 1; *last == '0'; last--)
        *last = '\0';
    return result;
}

struct formatted format_number(double value)
{
    if (isnan(value))
        return formatted("-");
    if (fabs(value) < 1e-4 && value != 0)
        return tiny_number(value);
    if (fabs(value) < 100 || fabs(value) >= 1e18)
        return formatted("%.3g", value == 0 ? 0 : value); /* never "-0" */

    g_autoptr(GString) digits = g_string_new(formatted("%.0f", fabs(value)).text);
    for (gssize at = (gssize)digits->len - 3; at > 0; at -= 3)
        g_string_insert_c(digits, at, ',');
    return formatted("%s%s", value < 0 ? "-" : "", digits->str);
}

struct formatted format_compact(double value)
{
    if (!(fabs(value) >= 1e6 && fabs(value) < 1e15))
        return format_number(value);
    int millions_on = (int)(log10(fabs(value)) / 3) - 2;
    return formatted("%s%c", format_number(value / pow(1000, millions_on + 2)).text,
                     "MGTP"[millions_on]);
}

struct formatted format_count(double count, const char *noun)
{
    struct formatted number = format_number(count);
    const char *plural = g_str_has_suffix(noun, "ch") ? "es" : "s";
    return formatted("%s %s%s", number.text, noun, g_str_equal(number.text, "1") ? "" : plural);
}

struct formatted format_rate(double per_s, const char *noun)
{
    return formatted("%s/s", format_count(to_digits(per_s, PLAIN_DIGITS), noun).text);
}

struct formatted format_percent(double ratio)
{
    double percent = ratio * 100;
    if (fabs(percent) < 9.95)
        return formatted("%.1f%%", percent);
    return formatted("%s%%", format_number(round(percent)).text);
}

/* With 0 `digits`, as many as format_number() gives. */
static struct formatted in_best_unit(double value, const struct unit *units, size_t unit_count,
                                     int digits)
{
    const struct unit *unit = units;
    while (unit < &units[unit_count - 1] && fabs(value) >= unit->used_below)
        unit++;
    double number = value / unit->size;
    return formatted("%s %s", format_number(digits ? to_digits(number, digits) : number).text,
                     unit->name);
}

static struct formatted in_byte_unit(double bytes, int digits)
{
    static const struct unit units[] = {
        {"B", 1, 1e3},     {"kB", 1e3, 1e6},       {"MB", 1e6, 1e9},
        {"GB", 1e9, 1e12}, {"TB", 1e12, INFINITY},
    };
    return in_best_unit(bytes, units, G_N_ELEMENTS(units), digits);
}

struct formatted format_bytes(double bytes)
{
    return in_byte_unit(bytes, 0);
}

static struct formatted in_time_unit(double seconds, int digits)
{
    static const struct unit units[] = {
        {"ms", 1e-3, 1},           {"s", 1, 120}, {"min", 60, 2 * 3600}, {"h", 3600, 2 * 86400},
        {"days", 86400, INFINITY},
    };
    return in_best_unit(seconds, units, G_N_ELEMENTS(units), digits);
}

struct formatted format_duration(double seconds)
{
    return in_time_unit(seconds, 0);
}

char *format_ids(const char *noun, const int64_t *ids, size_t count)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s%s%s", count ? "" : "no ", noun, count > 1 ? "s" : "");
    for (size_t i = 0; i < count; i++) {
        const int64_t *id = &ids[i];
        bool follows = i > 0 && id[-1] == *id - 1;
        if (!follows)
            g_string_append_printf(text, "%s %" G_GINT64_FORMAT, i ? "," : "", *id);
        else if (i + 1 == count || id[1] != *id + 1)
            g_string_append_printf(text, "-%" G_GINT64_FORMAT, *id);
    }
    return g_string_free(text, FALSE);
}

struct formatted format_minute(const char *iso_8601)
{
    struct formatted minute = formatted("%.*s", (int)strlen("2000-01-01T00:00"), iso_8601);
    g_strdelimit(minute.text, "T", ' ');
    return minute;
}

struct formatted format_rough_count(double count, const char *noun)
{
    return format_count(to_digits(count, PREDICTED_DIGITS), noun);
}

struct formatted format_rough_rate(double per_s, const char *noun)
{
    return format_rate(to_digits(per_s, PREDICTED_DIGITS), noun);
}

struct formatted format_rough_bytes(double bytes)
{
    return in_byte_unit(bytes, PREDICTED_DIGITS);
}

struct formatted format_rough_duration(double seconds)
{
    return in_time_unit(seconds, PREDICTED_DIGITS);
}

static gboolean append_rough_quantity(const GMatchInfo *match, GString *text,
                                      G_GNUC_UNUSED void *context)
{
    g_autofree char *quantity = g_match_info_fetch(match, 0);
    double number = g_ascii_strtod(quantity, NULL);
    g_string_append(text, g_str_has_suffix(quantity, "MB") ? format_rough_bytes(number * 1e6).text
                                                           : format_rough_duration(number).text);
    return FALSE;
}

char *format_rough_quantities(const char *text)
{
    g_autoptr(GRegex) quantity = g_regex_new("(?<= )[0-9.]+ (MB|s)\\b", 0, 0, NULL);
    return g_regex_replace_eval(quantity, text, -1, 0, 0, append_rough_quantity, NULL, NULL);
}
