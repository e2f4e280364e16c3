/* Files, as text that the parsers can trust. */
#pragma once

#include "scenarios/reader/text/value.h"

/* Sets `raw` to all of a file, or to a little over `mib` of a longer one: a pipe has no size to
 * check first. False after a mistake at `source`. */
bool read_bytes_past(struct reading *reading, const char *path, const char *source, int mib,
                     GString *raw);
/* Valid UTF-8 with "\n" line ends and no byte-order mark. The caller frees it. */
char *plain_text(const char *raw);
/* The same for a file. False after a mistake. */
bool read_text_up_to(struct reading *reading, const char *path, const char *source, int most_mib,
                     GString *text);
/* Adds to the reading's `text_read`. False after a mistake. */
bool count_text(struct reading *reading, const char *text, const char *path, const char *source);
/* Both of those, for a file that another names, and for one that begins a count of its own.
 * NULL after a mistake. The caller frees it. */
char *read_plain_text(struct reading *reading, const char *path, const char *source);
char *read_given_file(struct reading *reading, const char *path);
/* So that the last of several files is refused before the first is read. `paths` ends with NULL.
 * Returns the bytes of the largest that is within its limit. */
size_t check_files_on_disk(struct reading *reading, char *const *paths, int each_mib,
                           enum tally all);
/* Drops what terminals and web pages add: colours, no-break spaces and Markdown's fences. */
void tidy_pasted(char *text);
/* How often any of `letters` is in the text. It stops once past the highest limit of lines. */
size_t count_letters(const char *text, const char *letters);
/* Nearly, and without loading it. */
size_t count_json_values(const char *text);
/* "FILE:LINE"; perhaps only the file once the reading is over. */
const char *source_of_line(struct reading *reading, const char *file, size_t line);
/* The file that a value names, which is relative to the file that the value is in. */
const char *path_named_by(struct arena *arena, const struct value *value);
/* The other way: how `file` can name `target`. NULL if either's folder does not exist. The caller
 * frees it. */
char *path_seen_from(const char *file, const char *target);
