#include "scenarios/reader/text/names.h"

#include <glib.h>

enum { COMPARED_LETTERS = 80 };

static int fold(char letter)
{
    return letter == '_' ? '.' : g_ascii_tolower(letter);
}

static size_t common_length(const char *left, const char *right)
{
    size_t length = 0;
    while (left[length] && fold(left[length]) == fold(right[length]))
        length++;
    return length;
}

bool names_match(const char *left, const char *right)
{
    size_t length = common_length(left, right);
    return !left[length] && !right[length];
}

const char *name_after(const char *name, const char *prefix)
{
    size_t length = common_length(name, prefix);
    return !prefix[length] && fold(name[length]) == '.' ? name + length + 1 : NULL;
}

/* Levenshtein's distance, one row at a time. */
static size_t count_edits(const char *from, const char *to)
{
    size_t from_length = strnlen(from, COMPARED_LETTERS);
    size_t to_length = strnlen(to, COMPARED_LETTERS);
    size_t row[COMPARED_LETTERS + 1] = {0};
    for (size_t j = 0; j <= to_length; j++)
        row[j] = j;
    for (size_t i = 0; i < from_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < to_length; j++) {
            size_t replaced = diagonal + (fold(from[i]) != fold(to[j]));
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, MIN(row[j], row[j + 1]) + 1);
        }
    }
    return row[to_length];
}

void nearest_offer(struct nearest *nearest, const char *candidate)
{
    size_t typed_length = strnlen(nearest->typed, COMPARED_LETTERS);
    size_t length = strnlen(candidate, COMPARED_LETTERS);
    if (nearest->name && MAX(length, typed_length) - MIN(length, typed_length) >= nearest->edits)
        return;
    size_t edits = count_edits(nearest->typed, candidate);
    if (!nearest->name || edits < nearest->edits) {
        nearest->name = candidate;
        nearest->edits = edits;
    }
}
