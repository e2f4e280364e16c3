#include "scenarios/reader/reading.h"

#include "scenarios/reader/input_limits.h"

const char *keep_text(struct arena *arena, char *text)
{
    const char *kept = arena_text(arena, text);
    g_free(text);
    return kept;
}

/* A note may quote a whole file that has no line end. Its cause and its fix are at the ends. */
static char *with_source(const char *source, const char *text)
{
    enum { LONGEST_NOTE = 2000, KEPT_AT_EACH_END = 200 };
    glong length = g_utf8_strlen(text, -1);
    if (length <= LONGEST_NOTE)
        return g_strdup_printf("%s: %s", source, text);
    return g_strdup_printf("%s: %.*s...%s", source,
                           (int)(g_utf8_offset_to_pointer(text, KEPT_AT_EACH_END) - text), text,
                           g_utf8_offset_to_pointer(text, length - KEPT_AT_EACH_END));
}

/* One --set or properties file may reach many entries, so the same note can come many times. */
G_GNUC_PRINTF(3, 0)
static void add_once(GPtrArray *notes, const char *source, const char *format, va_list arguments)
{
    if (notes->len >= MAX_MISTAKES_SHOWN)
        return;
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *note = with_source(source, text);
    if (!g_ptr_array_find_with_equal_func(notes, note, g_str_equal, NULL))
        g_ptr_array_add(notes, g_steal_pointer(&note));
}

bool reading_is_over(const struct reading *reading)
{
    enum { MOST_WITH_REPEATS = 5000 };
    return reading->has_stopped || reading->mistakes->len >= MAX_MISTAKES_SHOWN ||
           reading->mistake_count >= MOST_WITH_REPEATS;
}

void note_mistake(struct reading *reading, const char *source, const char *format, ...)
{
    if (reading_is_over(reading))
        return;
    reading->mistake_count++;
    va_list arguments;
    va_start(arguments, format);
    add_once(reading->mistakes, source, format, arguments);
    va_end(arguments);
}

void note_warning(struct reading *reading, const char *source, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_once(reading->warnings, source, format, arguments);
    va_end(arguments);
}

void note_assumption(struct reading *reading, const char *source, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_once(reading->assumptions, source, format, arguments);
    va_end(arguments);
}

bool add_values(struct reading *reading, const char *source, size_t count)
{
    reading->value_count += count;
    return within_limit(reading, source, reading->value_count, MAX_VALUES,
                        "values, with those that each entry takes from elsewhere; use count for "
                        "entries that are alike") &&
           tally(reading, TALLY_ADDED_VALUES, source, count);
}

bool may_suggest(struct reading *reading, size_t name_count)
{
    enum { MOST_NAMES_OFFERED = 250000 };
    bool may = reading->names_offered < MOST_NAMES_OFFERED && !reading_is_over(reading);
    reading->names_offered += name_count;
    return may;
}

void *reading_memo(struct reading *reading, size_t bytes, const char *key_format, ...)
{
    va_list arguments;
    va_start(arguments, key_format);
    g_autofree char *key = g_strdup_vprintf(key_format, arguments);
    va_end(arguments);
    if (!reading->memos)
        reading->memos = arena_table(reading->arena);
    void *memo = g_hash_table_lookup(reading->memos, key);
    if (!memo) {
        memo = arena_alloc(reading->arena, 1, bytes);
        g_hash_table_insert(reading->memos, arena_text(reading->arena, key), memo);
    }
    return memo;
}

/* The order of file names puts line 9 before line 10. */
static int compare_places(const void *left, const void *right)
{
    g_autofree char *left_key = g_utf8_collate_key_for_filename(*(char *const *)left, -1);
    g_autofree char *right_key = g_utf8_collate_key_for_filename(*(char *const *)right, -1);
    return strcmp(left_key, right_key);
}

void report_mistakes(struct reading *reading, GError **error)
{
    GPtrArray *mistakes = reading->mistakes;
    g_ptr_array_sort(mistakes, compare_places);
    if (reading_is_over(reading))
        g_ptr_array_add(mistakes, g_strdup("there may be more; fix these first"));
    g_ptr_array_add(mistakes, NULL);
    g_autofree char *message = g_strjoinv("\n", (char **)mistakes->pdata);
    g_set_error_literal(error, g_quark_from_static_string("scenario-error"), 0, message);
}
