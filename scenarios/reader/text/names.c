#include "scenarios/reader/text/names.h"

#include <stdint.h>

enum { COMPARED_LETTERS = 80 };

static int fold(char letter)
{
    if (letter == '_')
        return '.';
    return g_ascii_isupper(letter) ? letter - 'A' + 'a' : letter;
}

static size_t common_length(const char *left, const char *right)
{
    size_t length = 0;
    while (left[length] && fold(left[length]) == fold(right[length]))
        length++;
    return length;
}

size_t name_length(const char *text)
{
    size_t length = 0;
    while (is_name_letter(text[length]))
        length++;
    return length;
}

bool names_match(const char *left, const char *right)
{
    size_t length = common_length(left, right);
    return !left[length] && !right[length];
}

guint name_hash(const void *name)
{
    guint hash = 0;
    for (const char *letter = name; *letter; letter++)
        hash = 33 * hash + (guint)fold(*letter);
    return hash;
}

bool name_fits(const char *name, const char *pattern)
{
    size_t length = common_length(name, pattern);
    return pattern[length] == '*' || (!name[length] && !pattern[length]);
}

const char *name_after(const char *name, const char *prefix)
{
    size_t length = common_length(name, prefix);
    return !prefix[length] && fold(name[length]) == '.' ? name + length + 1 : NULL;
}

/* Levenshtein's distance, one row at a time. It gives up, and returns `too_many`, at that many. */
static size_t count_edits(const char *from, const char *to, size_t too_many)
{
    size_t from_length = strnlen(from, COMPARED_LETTERS);
    size_t to_length = strnlen(to, COMPARED_LETTERS);
    if (MAX(from_length, to_length) - MIN(from_length, to_length) >= too_many)
        return too_many;
    size_t row[COMPARED_LETTERS + 1];
    int letters[COMPARED_LETTERS];
    row[0] = 0;
    for (size_t j = 0; j < to_length; j++) {
        row[j + 1] = j + 1;
        letters[j] = fold(to[j]);
    }
    for (size_t i = 0; i < from_length; i++) {
        size_t diagonal = row[0]++;
        int letter = fold(from[i]);
        for (size_t j = 0; j < to_length; j++) {
            size_t replaced = diagonal + (letter != letters[j]);
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, MIN(row[j], row[j + 1]) + 1);
        }
        /* Counts never fall along a diagonal, and this one ends in the answer. */
        size_t letters_left = from_length - i - 1;
        if (letters_left <= to_length && row[to_length - letters_left] >= too_many)
            return too_many;
    }
    return row[to_length];
}

void nearest_offer(struct nearest *nearest, const char *candidate)
{
    size_t too_many = nearest->name ? nearest->edits : SIZE_MAX;
    size_t edits = count_edits(nearest->typed, candidate, too_many);
    if (edits < too_many) {
        nearest->name = candidate;
        nearest->edits = edits;
    }
}
