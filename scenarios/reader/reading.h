/* What every stage of the reader shares. A stage that meets a mistake notes it, carries on with a
 * safe value, and so lets the user see all the mistakes in one go. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "scenarios/reader/tally.h"
#include "sim/arena.h"

struct text_size {
    size_t bytes, lines;
};

struct reading {
    struct arena *arena; /* the scenario's: it owns every string and value */
    GPtrArray *mistakes, *warnings, *assumptions, *assumed_names;
    bool has_met_huge_file;     /* so no more are opened: many entries may name the same one */
    struct text_size text_read; /* of a file that the user gave, and of those that it names */
    size_t value_count;         /* in a scenario and those that it extends, and from add_values() */
    int mistake_count;          /* with repeats */
    size_t names_offered;       /* see may_suggest() */
    bool has_stopped;           /* at a limit past which going on would take long */
    size_t tallies[TALLY_COUNT];
    double steps;          /* that the tallies come to */
    const char *last_file; /* to blame for those, as a value may have none */
    GHashTable *memos;
};

/* `source` is "FILE:LINE" or the like, and the text is "cause; fix". */
void note_mistake(struct reading *reading, const char *source, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void note_warning(struct reading *reading, const char *source, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void note_assumption(struct reading *reading, const char *source, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* No further mistake would be shown, so nothing more needs to be looked for. */
bool reading_is_over(const struct reading *reading);

/* Counts values that an entry takes from a file or a shared key. They are written out when a run is
 * stored, and a short text could stand for billions. False once there are too many. */
bool add_values(struct reading *reading, const char *source, size_t count);

/* Whether the nearest of so many names may be looked for. That stops before it takes long. */
bool may_suggest(struct reading *reading, size_t name_count);

/* For work that many entries ask for. Memory that is zero at first, and the same for the same key.
 */
void *reading_memo(struct reading *reading, size_t bytes, const char *key_format, ...)
    G_GNUC_PRINTF(3, 4);

/* Sets `error` to the mistakes, in order of file and line. */
void report_mistakes(struct reading *reading, GError **error);

/* Moves a string from GLib's heap to the arena. */
const char *keep_text(struct arena *arena, char *text);
