/* The command line of one of Kafka's tools, as a terminal log holds it. It is never run. */
#pragma once

#include "scenarios/reader/text/value.h"

struct command_line {
    const char *source; /* NULL if there is no command */
    const char *file;
    GArray *options; /* struct value: the option's name, with one for each word that follows it */
};

/* `text` starts at the first option. What follows a pipe, a redirection or a comment is dropped. */
struct command_line command_line_parse(struct arena *arena, const char *text, const char *file,
                                       const char *source);
/* The first word after the last such option: "" for a flag, and NULL if it is absent. */
const char *command_option(const struct command_line *command, const char *name);
/* A plain number, or NAN if it is absent. Anything else is a mistake. */
double command_number(struct reading *reading, const struct command_line *command,
                      const char *name);
/* The file that an option names, where the command found it or beside the log. NULL if the option
 * is absent, or, with a note that ends in `consequence`, if the file is. */
const char *command_file(struct reading *reading, const struct command_line *command,
                         const char *name, const char *consequence);
/* Adds the KEY=VALUE words of an option to an array of struct value. */
void command_add_properties(struct arena *arena, const struct command_line *command,
                            const char *name, GArray *properties);
