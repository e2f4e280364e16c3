/* Aligned columns that fit the screen: if they would not, the widest wrap. */
#pragma once

#include "cli/output/terminal.h"

struct table;

/* A letter for each column: 'l' or 'r', for the side that it is aligned to. */
struct table *table_new(const char *alignments);
/* One that stands beside a label, as a paragraph does. */
struct table *table_with_margin(const char *label, const char *alignments);
/* These take a text for each column. */
G_GNUC_NULL_TERMINATED void table_add_heading(struct table *table, ...);
G_GNUC_NULL_TERMINATED void table_add_row(struct table *table, ...);
void table_add_cells(struct table *table, enum style style, const char *const *texts);
/* A line that runs across the columns. */
G_GNUC_PRINTF(2, 3) void table_add_line(struct table *table, const char *format, ...);
void table_style_last_cell(struct table *table, enum style style);
void table_print_and_free(struct table *table);
/* Its first row of cells must be its heading, and its lines come after it. */
void table_print_markdown_and_free(struct table *table);
