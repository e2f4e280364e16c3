/* Names as people type them: letter case does not count, and "_" stands for ".". */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define NAME_LETTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-"

static inline bool is_name_letter(char letter)
{
    return g_ascii_isalnum(letter) || letter == '.' || letter == '_' || letter == '-';
}

/* As strspn() with NAME_LETTERS, which is slow with so many. */
size_t name_length(const char *text);

bool names_match(const char *left, const char *right);
/* With names_match(), it makes a table of names. */
guint name_hash(const void *name);
/* The pattern may end with ".*", which stands for any last parts. */
bool name_fits(const char *name, const char *pattern);
/* What follows "PREFIX." in `name`, or NULL if it does not begin so. */
const char *name_after(const char *name, const char *prefix);

/* Finds the name that a mistyped one was meant to be. Set `typed`, then offer each candidate. */
struct nearest {
    const char *typed;
    const char *name; /* NULL until one is offered */
    size_t edits;
};

void nearest_offer(struct nearest *nearest, const char *candidate);

/* For long texts, as from GLib 2.76 g_str_has_prefix() measures the whole; and for inner loops. */
static inline bool starts_with(const char *text, const char *start)
{
    while (*start && *start == *text++)
        start++;
    return !*start;
}

/* Whether `length` letters of the text are the word, in any case. Its own is far quicker. */
static inline bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length &&
           (memcmp(text, word, length) == 0 || g_ascii_strncasecmp(text, word, length) == 0);
}
