#include "scenarios/reader/compression/sample.h"

#include <stdbool.h>

#include "sim/units.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define LINE_ENDS "\r\n"

/* Drops the line that the limit cut short. False if there is no other. */
static bool keep_whole_lines(char *text, size_t length)
{
    while (length > 0 && !strchr(LINE_ENDS, text[length - 1]))
        length--;
    text[length] = '\0';
    return length > 0;
}

/* Cuts `text` to the limit, or returns a mistake. */
static char *check_lines(const char *path, char *text, size_t length)
{
    const size_t limit = MAX_SAMPLE_MIB * MIB;
    if (strlen(text) != length)
        return g_strdup_printf("%s is UTF-16, or not text; save it as UTF-8 with one record a "
                               "line, or state compression_ratio instead",
                               path);
    if (length > limit && !keep_whole_lines(text, limit))
        return g_strdup_printf("%s has no line end in its first %d MiB; put one record a line",
                               path, MAX_SAMPLE_MIB);
    return NULL;
}

/* False if there are none. */
static bool find_values(struct sample *sample)
{
    size_t total_bytes = 0;
    const char *next = sample->bytes;
    if (g_str_has_prefix(next, BYTE_ORDER_MARK))
        next += strlen(BYTE_ORDER_MARK);
    while (*next) {
        struct sample_value value = {.bytes = next, .length = strcspn(next, LINE_ENDS)};
        if (value.length > 0)
            g_array_append_val(sample->values, value);
        total_bytes += value.length;
        next += value.length + strspn(next + value.length, LINE_ENDS);
    }
    sample->mean_value_bytes = (double)total_bytes / MAX(sample->values->len, 1);
    return total_bytes > 0;
}

struct sample *sample_new(GString *raw, const char *path, char **mistake)
{
    *mistake = check_lines(path, raw->str, raw->len);
    struct sample *sample = g_new0(struct sample, 1);
    sample->bytes = g_string_free(raw, FALSE);
    sample->values = g_array_new(FALSE, FALSE, sizeof(struct sample_value));
    if (!*mistake && !find_values(sample))
        *mistake = g_strdup_printf("%s has no records; put one record a line", path);
    if (!*mistake)
        return sample;
    sample_free(sample);
    return NULL;
}

void sample_free(struct sample *sample)
{
    if (!sample)
        return;
    g_array_unref(sample->values);
    g_free(sample->bytes);
    g_free(sample);
}
