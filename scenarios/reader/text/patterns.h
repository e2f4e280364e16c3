/* Regular expressions over bytes. Compiling one costs far more than using it, so each is kept until
 * its thread ends: a pattern must never come from the user. Any thread may call these.
 * Some bytes of UTF-8 pass for \s or \w, so spell those out where a user's text can have them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* To match much of this text, whole or piece by piece, in this thread. */
const GRegex *regex_for(const char *pattern, const char *text);
bool regex_matches(const char *pattern, const char *text);
bool regex_matches_within(const char *pattern, const char *text, size_t length);
/* As g_regex_split(), so with the groups of each match. The caller frees it. */
GStrv regex_split(const char *pattern, const char *text);
