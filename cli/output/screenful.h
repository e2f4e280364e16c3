/* Paragraphs that compete for the lines of one screen. */
#pragma once

#include "cli/output/terminal.h"

/* A passage of this rank is shown whether or not it fits. Higher ranks matter less. */
enum { RANK_ESSENTIAL };

/* Paragraphs that are shown together or not at all. */
struct passage {
    const char *label; /* of its section, whose passages follow each other */
    const char *noun;  /* for counting it among those that are left out */
    int rank;
    enum style style;
    GPtrArray *lines;
    bool is_shown;
};

/* An array of struct passage. */
GArray *screenful_new(void);
/* Begins a passage, to which the next adds a paragraph. The result is valid until the next. */
struct passage *screenful_begin(GArray *screen, const char *label, const char *noun, int rank);
G_GNUC_PRINTF(2, 3) void screenful_add(GArray *screen, const char *format, ...);

/* The terminal's height less a line for the prompt, and at least 24. */
int screen_lines(void);
/* Of the passages up to that rank. */
int screenful_lines(const GArray *screen, int last_rank);
/* Chooses passages by rank, but none after one of its section that is left out. Returns the lines
 * that are still free. */
int screenful_fit(GArray *screen, int lines);
/* With a last line that counts what is left out. */
void screenful_print(const GArray *screen);
