#include "scenarios/reader/text/quantity.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

#include "scenarios/reader/text/names.h"

struct unit {
    const char *name;
    double scale;
};

static const struct unit time_units[] = {
    {"ns", 1},   {"us", 1e3},   {"µs", 1e3},   {"ms", 1e6},    {"s", 1e9}, {"sec", 1e9},
    {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}, {"d", 86400e9}, {NULL, 0},
};

static const struct unit prefixes[] = {
    {"", 1},    {"k", 1e3},     {"Ki", 0x1p10}, {"M", 1e6},     {"Mi", 0x1p20},
    {"G", 1e9}, {"Gi", 0x1p30}, {"T", 1e12},    {"Ti", 0x1p40}, {NULL, 0},
};

static const struct {
    enum dimension kind; /* one of the first four */
    double bare_unit;
} dimensions[] = {
    [DIMENSION_NONE] = {DIMENSION_NONE, 1},
    [DIMENSION_TIME] = {DIMENSION_TIME, 0},
    [DIMENSION_SIZE] = {DIMENSION_SIZE, 1},
    [DIMENSION_BYTE_RATE] = {DIMENSION_BYTE_RATE, 1},
    [DIMENSION_MILLISECONDS] = {DIMENSION_TIME, 1e6},
    [DIMENSION_CENTISECONDS] = {DIMENSION_TIME, 1e7},
    [DIMENSION_SECONDS] = {DIMENSION_TIME, 1e9},
    [DIMENSION_MINUTES] = {DIMENSION_TIME, 60e9},
    [DIMENSION_HOURS] = {DIMENSION_TIME, 3600e9},
    [DIMENSION_BYTES] = {DIMENSION_SIZE, 1},
    [DIMENSION_BYTES_PER_S] = {DIMENSION_BYTE_RATE, 1},
};

double quantity_bare_unit(enum dimension dimension)
{
    return dimensions[dimension].bare_unit;
}

/* These functions give 0 for a unit that they do not know. */
static double scale_in(const struct unit *units, const char *name, size_t length)
{
    for (const struct unit *unit = units; unit->name; unit++)
        if (is_word(name, length, unit->name))
            return unit->scale;
    return 0;
}

static double prefixed_scale(const char *name, const char *base)
{
    size_t length = strlen(name);
    if (length < strlen(base) || g_ascii_strcasecmp(name + length - strlen(base), base) != 0)
        return 0;
    return scale_in(prefixes, name, length - strlen(base));
}

/* "6G" is decimal to Kubernetes and binary to Java, so it is refused. "6Gi" is clear. */
static double size_scale(const char *name)
{
    bool is_binary = g_ascii_tolower(name[strlen(name) - 1]) == 'i';
    return prefixed_scale(name, is_binary ? "" : "B");
}

/* Letter case is all that tells bits from bytes in "Mb/s", and people mix them up. */
static double byte_rate_scale(const char *name)
{
    if (strstr(name, "B/"))
        return prefixed_scale(name, "B/s");
    return prefixed_scale(name, g_str_has_suffix(name, "bps") ? "bps" : "bit/s") / 8;
}

static double scale_of(const char *name, enum dimension dimension)
{
    if (!*name)
        return quantity_bare_unit(dimension);
    switch (dimensions[dimension].kind) {
    case DIMENSION_TIME:
        return scale_in(time_units, name, strlen(name));
    case DIMENSION_SIZE:
        return size_scale(name);
    case DIMENSION_BYTE_RATE:
        return byte_rate_scale(name);
    default:
        return 0;
    }
}

static const char *how_to_write(enum dimension dimension)
{
    switch (dimensions[dimension].kind) {
    case DIMENSION_TIME:
        return "not a time; write a number and one of ns, us, ms, s, m, h and d, as in \"5ms\"";
    case DIMENSION_SIZE:
        return "not a size; write bytes, or a number and one of kB, MB, GB, TB, KiB, MiB, GiB and "
               "TiB";
    case DIMENSION_BYTE_RATE:
        return "not a clear rate; write bytes as in \"250MB/s\", or bits as in \"10Gbit/s\"";
    default:
        return "not a number; write digits alone, as in 1000 or 0.5";
    }
}

size_t count_digits(const char *text)
{
    size_t count = 0;
    while (g_ascii_isdigit(text[count]))
        count++;
    return count;
}

/* Returns what follows them. */
static const char *add_digits(const char *text, uint64_t *number)
{
    for (; *text >= '0' && *text <= '9'; text++)
        *number = 10 * *number + (uint64_t)(*text - '0');
    return text;
}

/* So few digits are exact, as is a power of ten, so their quotient is rounded as strtod()'s is. */
double number_at_start(const char *text, const char **rest)
{
    static const double scales[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    uint64_t digits = 0;
    const char *point = add_digits(text, &digits), *fraction = point + (*point == '.');
    const char *end = add_digits(fraction, &digits);
    if (point == text || (size_t)(end - text) >= G_N_ELEMENTS(scales) || *end == 'e' ||
        *end == 'E' || *end == 'x' || *end == 'X')
        return g_ascii_strtod(text, (char **)rest);
    *rest = end;
    return (double)(int64_t)digits / scales[end - fraction];
}

const char *quantity_parse(const char *text, enum dimension dimension, double *quantity)
{
    const char *unit = NULL;
    double number = number_at_start(text, &unit);
    if (unit == text || !isfinite(number))
        return how_to_write(dimension);
    if (*unit == ',' && g_ascii_isdigit(unit[1]))
        return "a comma in a number is ambiguous; write it as in 1000 or 0.5";
    unit += strspn(unit, " ");
    double scale = scale_of(unit, dimension);
    if (scale == 0 && (*unit || number != 0))
        return *unit ? how_to_write(dimension) : "a time needs a unit; add one, as in \"30s\"";
    *quantity = number * scale;
    return NULL;
}

const char *text_with_number(struct arena *arena, const char *before, const char *gap,
                             uint64_t number, const char *after)
{
    size_t digits = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        digits++;
    char *text = arena_alloc(arena, strlen(before) + strlen(gap) + digits + strlen(after) + 1, 1);
    char *first_digit = stpcpy(stpcpy(text, before), gap);
    stpcpy(first_digit + digits, after);
    for (; digits > 0; number /= 10)
        first_digit[--digits] = (char)('0' + number % 10);
    return text;
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each digit */
void append_digits(GString *out, uint64_t number)
{
    if (number >= 10)
        append_digits(out, number / 10);
    g_string_append_c(out, (char)('0' + number % 10));
}

static const char *show_in(struct arena *arena, double quantity, struct unit unit,
                           const char *suffix)
{
    double number = quantity / unit.scale;
    if (!signbit(number) && number < 1e15 && number == floor(number) && !*suffix)
        return text_with_number(arena, "", "", (uint64_t)number, unit.name);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", number);
    return arena_printf(arena, "%s%s%s", digits, unit.name, suffix);
}

static struct unit largest_whole_prefix(double bytes)
{
    struct unit largest = prefixes[0];
    for (const struct unit *prefix = prefixes; prefix->name; prefix++)
        if (bytes >= prefix->scale && fmod(bytes, prefix->scale) == 0)
            largest = *prefix;
    return largest;
}

const char *quantity_show(struct arena *arena, double quantity, enum dimension dimension)
{
    switch (dimension) {
    case DIMENSION_TIME:
        return quantity < 1e9 ? show_in(arena, quantity, (struct unit){"ms", 1e6}, "")
                              : show_in(arena, quantity, (struct unit){"s", 1e9}, "");
    case DIMENSION_SIZE:
        return show_in(arena, quantity, largest_whole_prefix(quantity), "B");
    case DIMENSION_BYTE_RATE:
        return show_in(arena, quantity, (struct unit){"MB", 1e6}, "/s");
    default:
        return show_in(arena, quantity, (struct unit){"", quantity_bare_unit(dimension)}, "");
    }
}

int64_t whole_number(const char *text, int64_t otherwise)
{
    enum { MOST_DIGITS = 32 }; /* with zeros in front */
    const char *digits = text ? text + (*text == '+') : "";
    int64_t number = 0;
    size_t count = 0;
    for (; count < MOST_DIGITS && number <= INT32_MAX && g_ascii_isdigit(digits[count]); count++)
        number = 10 * number + (digits[count] - '0');
    return count > 0 && !digits[count] && number <= INT32_MAX ? number : otherwise;
}
