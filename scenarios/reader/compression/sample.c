#include "scenarios/reader/compression/sample.h"

#include <stdbool.h>
#include <stdint.h>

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

/* 1 or 0. GCC would turn "or" into a test of bits, which it cannot do in vectors. */
static uint8_t is_line_end(char letter)
{
    return (uint8_t)((letter == '\n') + (letter == '\r') + (letter == '\0'));
}

/* 0 if it has no value. The loop has no branch, so that the compiler can use vectors. */
static double mean_line_bytes(const char *text)
{
    uint32_t bytes = 0, lines = 0;
    for (size_t i = 0, length = strlen(text); i < length; i++) {
        uint8_t is_within = is_line_end(text[i]) ^ 1;
        bytes += is_within;
        lines += is_within & is_line_end(text[i + 1]);
    }
    return (double)bytes / MAX(lines, 1);
}

struct sample *sample_new(GString *raw, const char *path, char **mistake)
{
    *mistake = check_lines(path, raw->str, raw->len);
    if (g_str_has_prefix(raw->str, BYTE_ORDER_MARK))
        g_string_erase(raw, 0, (gssize)strlen(BYTE_ORDER_MARK));
    struct sample *sample = g_new0(struct sample, 1);
    size_t length = raw->len;
    sample->bytes = g_realloc(g_string_free(raw, FALSE), length + 1); /* it had up to twice that */
    sample->mean_value_bytes = mean_line_bytes(sample->bytes);
    if (!*mistake && sample->mean_value_bytes == 0)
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
    g_free(sample->bytes);
    g_free(sample);
}

GArray *sample_values(const struct sample *sample)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(struct sample_value));
    for (const char *next = sample->bytes; *(next += strspn(next, LINE_ENDS));) {
        struct sample_value value = {.bytes = next, .length = strcspn(next, LINE_ENDS)};
        g_array_append_val(values, value);
        next += value.length;
    }
    return values;
}
