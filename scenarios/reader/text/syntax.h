/* The two file formats. Each gives a group of values, or NULL after noting a mistake. */
#pragma once

#include "scenarios/reader/text/value.h"

/* `file` is NULL for text from --set. */
const struct value *parse_scenario_syntax(struct reading *reading, const char *text,
                                          const char *file);
/* Java's .properties format. A name may come more than once. */
const struct value *parse_properties_syntax(struct reading *reading, const char *text,
                                            const char *file);
