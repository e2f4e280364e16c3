#pragma once

/* Text that is safe to show: control characters, other than those `kept`, come out as escapes such
 * as \x1b, and broken UTF-8 is replaced. Free the result with g_free(). */
char *printable_keeping(const char *text, const char *kept);

static inline char *printable(const char *text)
{
    return printable_keeping(text, "");
}
