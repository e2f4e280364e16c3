#pragma once

#include <stdbool.h>
#include <stdint.h>

/* It would reorder the text after it, numbers included. */
static inline bool overrides_direction(uint32_t character)
{
    return (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

/* Text that is safe to show: control characters, other than those `kept`, come out as escapes such
 * as \x1b, and broken UTF-8 is replaced. Free the result with g_free(). */
char *printable_keeping(const char *text, const char *kept);

static inline char *printable(const char *text)
{
    return printable_keeping(text, "");
}

/* Quoted only if a shell would not take it as it is. Free the result with g_free(). */
char *shell_word(const char *text);
