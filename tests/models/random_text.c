#include "tests/models/random_text.h"

void append_choices(GString *text, struct stream *stream, const char *pattern)
{
    g_auto(GStrv) pieces = g_strsplit_set(pattern, "<>", -1);
    for (int i = 0; pieces[i]; i++) {
        g_auto(GStrv) choices = g_strsplit(pieces[i], "|", i % 2 ? -1 : 1);
        if (choices[0])
            g_string_append(text, choices[stream_below(stream, (int32_t)g_strv_length(choices))]);
    }
}

uint64_t count_trials(uint64_t usual)
{
    const char *trials = g_getenv("BROKERSIM_TRIALS");
    return trials ? g_ascii_strtoull(trials, NULL, 10) : usual;
}
