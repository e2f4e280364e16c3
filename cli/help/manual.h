/* What the program says of itself as a whole, from the tables of commands and options. */
#pragma once

#include <stdio.h>

void print_usage(FILE *stream);

/* In roff, as the build installs it. */
void print_man_page(void);
