/* The file formats. Each gives its values, or NULL after noting a mistake. */
#pragma once

#include "scenarios/reader/text/value.h"

/* `file` is NULL for text from --set. */
const struct value *parse_scenario_syntax(struct reading *reading, const char *text,
                                          const char *file);
/* Java's .properties format. A name may come more than once. */
const struct value *parse_properties_syntax(struct reading *reading, const char *text,
                                            const char *file);
/* The same for text within a file, whose first line is `first_line` there. */
const struct value *parse_properties_within(struct reading *reading, const char *text,
                                            const char *file, size_t first_line);
/* A list of the documents, with aliases and "<<" resolved. Text may be a whole file, so unlike the
 * others' it has not been through clean_text(). */
const struct value *parse_yaml_syntax(struct reading *reading, const char *text, const char *file,
                                      size_t first_line);
