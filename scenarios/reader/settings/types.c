#include "scenarios/reader/settings/types.h"

#include "scenarios/reader/text/patterns.h"

#include <inttypes.h>
#include <math.h>

bool refuse_value(struct reading *reading, const struct setting *setting, const struct value *value,
                  const char *format, ...)
{
    if (reading_is_over(reading))
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *start = g_strndup(value_show(reading->arena, value), 60);
    g_autofree char *shown = g_utf8_make_valid(start, -1);
    note_mistake(reading, value->source, "%s = \"%s\": %s", setting->name, shown, problem);
    return false;
}

static bool is_single(struct reading *reading, const struct setting *setting,
                      const struct value *value)
{
    return value->kind == VALUE_TEXT ||
           refuse_value(reading, setting, value, "it takes one value; remove the brackets");
}

/* Words */

static const struct word *find_word(const struct word *words, const char *text)
{
    for (const struct word *word = words; word && word->text; word++) {
        size_t length = strlen(word->text);
        bool is_stem = length > 0 && word->text[length - 1] == '*';
        if (g_ascii_strncasecmp(word->text, text, is_stem ? length - 1 : length + 1) == 0)
            return word;
    }
    return NULL;
}

static const char *word_for(const struct word *words, double value)
{
    for (const struct word *word = words; word && word->text; word++)
        if ((double)word->value == value)
            return word->text;
    return NULL;
}

const char *show_words(struct arena *arena, const struct word *words)
{
    GString *out = g_string_new(NULL);
    for (const struct word *word = words; word->text; word++)
        g_string_append_printf(out, "%s%s", out->len ? ", " : "", word->text);
    return keep_text(arena, g_string_free(out, FALSE));
}

static bool parse_choice(struct reading *reading, const struct setting *setting,
                         const struct value *value, void *field)
{
    const struct word *word = find_word(setting->words, value->text);
    if (!word)
        return refuse_value(reading, setting, value, "no such choice; use one of: %s",
                            show_words(reading->arena, setting->words));
    *(int *)field = (int)word->value;
    return true;
}

static const char *show_choice(struct arena *arena G_GNUC_UNUSED, const struct setting *setting,
                               const void *field)
{
    return word_for(setting->words, *(const int *)field);
}

static bool parse_boolean(struct reading *reading, const struct setting *setting,
                          const struct value *value, void *field)
{
    const struct word *word = find_word(setting->words, value->text);
    bool is_true = word ? word->value : g_ascii_strcasecmp(value->text, "true") == 0;
    if (!word && !is_true && g_ascii_strcasecmp(value->text, "false") != 0)
        return refuse_value(reading, setting, value, "not a boolean; write true or false");
    *(bool *)field = is_true;
    return true;
}

static const char *show_boolean(struct arena *arena G_GNUC_UNUSED,
                                const struct setting *setting G_GNUC_UNUSED, const void *field)
{
    return *(const bool *)field ? "true" : "false";
}

/* Quantities */

static double bound(const char *text, enum dimension dimension, double otherwise)
{
    double quantity = otherwise;
    if (text && quantity_parse(text, dimension, &quantity))
        g_error("a settings table has the bad bound %s", text);
    return quantity;
}

bool parse_quantity(struct reading *reading, const struct setting *setting,
                    const struct value *value, double *quantity)
{
    if (!is_single(reading, setting, value))
        return false;
    const struct word *word = find_word(setting->words, value->text);
    if (word) {
        *quantity = (double)word->value;
        return true;
    }
    enum dimension dimension = setting->type->dimension;
    double parsed = 0;
    const char *problem = quantity_parse(value->text, dimension, &parsed);
    if (problem)
        return refuse_value(reading, setting, value, "%s", problem);
    if (parsed < bound(setting->min, dimension, 0))
        return refuse_value(reading, setting, value, "too low; use at least %s",
                            setting->min ? setting->min : "0");
    if (parsed > bound(setting->max, dimension, INFINITY))
        return refuse_value(reading, setting, value, "over the limit; use at most %s",
                            setting->max);
    *quantity = parsed;
    return true;
}

static bool parse_real(struct reading *reading, const struct setting *setting,
                       const struct value *value, void *field)
{
    return parse_quantity(reading, setting, value, field);
}

static const char *show_real(struct arena *arena, const struct setting *setting, const void *field)
{
    double quantity = *(const double *)field;
    const char *word = word_for(setting->words, quantity);
    return word ? word : quantity_show(arena, quantity, setting->type->dimension);
}

/* Saturates, because people write Java's largest long for "no limit". */
static bool parse_integer(struct reading *reading, const struct setting *setting,
                          const struct value *value, void *field)
{
    double quantity = 0;
    if (!parse_quantity(reading, setting, value, &quantity))
        return false;
    if (setting->type == &count_type && quantity != floor(quantity))
        return refuse_value(reading, setting, value, "not a whole number; round it");
    int64_t whole = llround(fmin(quantity, (double)SIM_NEVER));
    int64_t unit = (int64_t)quantity_bare_unit(setting->type->dimension);
    if (setting->type != &fine_milliseconds_type && unit > 1 && whole > 0 && quantity < 0x1p53 &&
        whole % unit)
        return refuse_value(reading, setting, value, "it takes whole %s; round it",
                            setting->type->takes);
    *(int64_t *)field = whole;
    return true;
}

static const char *show_integer(struct arena *arena, const struct setting *setting,
                                const void *field)
{
    double quantity = (double)*(const int64_t *)field;
    return show_real(arena, setting, &quantity);
}

/* Linux gives "minimum default maximum". Only the maximum limits a window. */
static bool parse_tcp_memory(struct reading *reading, const struct setting *setting,
                             const struct value *value, void *field)
{
    struct value maximum = value->count > 0 ? value->items[value->count - 1] : *value;
    for (const char *letter = maximum.text; *letter; letter++)
        if (g_ascii_isspace(*letter) && g_ascii_isdigit(letter[1]))
            maximum.text = letter + 1;
    return parse_integer(reading, setting, &maximum, field);
}

/* Others */

static bool parse_seed(struct reading *reading, const struct setting *setting,
                       const struct value *value, void *field)
{
    return g_ascii_string_to_unsigned(value->text, 10, 0, UINT64_MAX, field, NULL) ||
           refuse_value(reading, setting, value, "not a seed; write a whole number from 0");
}

static const char *show_seed(struct arena *arena, const struct setting *setting G_GNUC_UNUSED,
                             const void *field)
{
    return arena_printf(arena, "%" PRIu64, *(const uint64_t *)field);
}

const char *show_version(struct arena *arena, int64_t version)
{
    return arena_printf(arena, "%" PRId64 ".%" PRId64, version / 100, version % 100);
}

/* A patch number is allowed, and changes nothing. */
static bool parse_version(struct reading *reading, const struct setting *setting,
                          const struct value *value, void *field)
{
    const char *text = value->text;
    bool is_release = regex_matches("^(2\\.[0-8]|[3-9]\\.\\d)(\\.\\d+)?$", text);
    int64_t version = is_release ? KAFKA_VERSION(text[0] - '0', text[2] - '0') : 0;
    if (version < OLDEST_KAFKA || version > NEWEST_KAFKA)
        return refuse_value(
            reading, setting, value, "not a known release; use one from \"%s\" to \"%s\"",
            show_version(reading->arena, OLDEST_KAFKA), show_version(reading->arena, NEWEST_KAFKA));
    *(int64_t *)field = version;
    return true;
}

static const char *show_version_field(struct arena *arena,
                                      const struct setting *setting G_GNUC_UNUSED,
                                      const void *field)
{
    return show_version(arena, *(const int64_t *)field);
}

static bool parse_text(struct reading *reading, const struct setting *setting,
                       const struct value *value, void *field)
{
    if (!is_single(reading, setting, value))
        return false;
    if (!value_is_unset(value))
        *(const char **)field = value->text;
    return true;
}

static const char *show_text(struct arena *arena G_GNUC_UNUSED,
                             const struct setting *setting G_GNUC_UNUSED, const void *field)
{
    const char *text = *(const char *const *)field;
    return text ? text : "";
}

#define INTEGER_TYPE(what, of) \
    {.takes = (what), .dimension = (of), .parse = parse_integer, .show = show_integer}

const struct setting_type count_type = INTEGER_TYPE("whole number", DIMENSION_NONE);
const struct setting_type time_type = INTEGER_TYPE("time", DIMENSION_TIME);
const struct setting_type milliseconds_type = INTEGER_TYPE("milliseconds", DIMENSION_MILLISECONDS);
const struct setting_type fine_milliseconds_type =
    INTEGER_TYPE("milliseconds", DIMENSION_MILLISECONDS);
const struct setting_type centiseconds_type = INTEGER_TYPE("centiseconds", DIMENSION_CENTISECONDS);
const struct setting_type seconds_type = INTEGER_TYPE("seconds", DIMENSION_SECONDS);
const struct setting_type minutes_type = INTEGER_TYPE("minutes", DIMENSION_MINUTES);
const struct setting_type hours_type = INTEGER_TYPE("hours", DIMENSION_HOURS);
const struct setting_type size_type = INTEGER_TYPE("size", DIMENSION_SIZE);
const struct setting_type bytes_type = INTEGER_TYPE("size", DIMENSION_BYTES);
const struct setting_type tcp_memory_type = {.takes = "size, or Linux's three",
                                             .dimension = DIMENSION_BYTES,
                                             .parse = parse_tcp_memory,
                                             .show = show_integer};
const struct setting_type number_type = {.takes = "number", .parse = parse_real, .show = show_real};
const struct setting_type byte_rate_type = {
    .takes = "byte rate", .dimension = DIMENSION_BYTE_RATE, .parse = parse_real, .show = show_real};
const struct setting_type bytes_per_s_type = {.takes = "byte rate",
                                              .dimension = DIMENSION_BYTES_PER_S,
                                              .parse = parse_real,
                                              .show = show_real};
const struct setting_type version_type = {
    .takes = "Kafka release", .parse = parse_version, .show = show_version_field};
const struct setting_type seed_type = {
    .takes = "whole number", .parse = parse_seed, .show = show_seed};
const struct setting_type boolean_type = {
    .takes = "true, false", .parse = parse_boolean, .show = show_boolean};
const struct setting_type choice_type = {.parse = parse_choice, .show = show_choice};
const struct setting_type text_type = {.takes = "text", .parse = parse_text, .show = show_text};
const struct setting_type list_type = {.takes = "list"};
const struct setting_type file_type = {.takes = "path"};
const struct setting_type sample_type = {.takes = "path", .has_parameters = true};
const struct setting_type values_type = {.takes = "settings", .has_parameters = true};
