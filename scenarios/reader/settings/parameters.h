/* Values that are a group, such as { shape = "ramp"; from = 0; ... }: one member names a kind, and
 * the others are its parameters, each with a row of its own. */
#pragma once

#include "scenarios/reader/settings/types.h"

/* Whether the group says what kind it is, and so owes nothing to an earlier one. */
bool names_its_kind(const struct value *group);
/* From the member that `row` names, or from the value itself if that is a word. */
bool parse_kind(struct reading *reading, const struct setting *setting, const struct value *value,
                const struct setting *row, void *kind);
/* `rows` end with a NULL name. One with no default must be given. */
bool parse_parameters(struct reading *reading, const struct setting *setting,
                      const struct value *group, const struct setting *rows, void *fields);

/* Turns weights into `count` shares that sum to 1, and are equal if no weight is listed. `things`
 * is what they are shares of. NULL after a mistake. */
double *parse_shares(struct reading *reading, const struct setting *row,
                     const struct value *weights, size_t count, const char *things);

/* A parameter that is a list of at least one item, kept as a struct value. */
extern const struct setting_type items_type;
