/* Text for a terminal of 80 columns. Whatever passes through here is safe to show: control
 * characters and broken UTF-8 in a user's names come out as escapes. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

#include "analysis/printable.h"

enum { SCREEN_COLUMNS = 80, LABEL_COLUMNS = 12 };

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_GOOD, STYLE_CAUTION, STYLE_BAD };

bool is_interactive(FILE *stream);

/* The caller frees the results of these two. Lines after the first keep its indentation. */
G_GNUC_PRINTF(1, 0) char *printable_vprintf(const char *format, va_list arguments);
char **wrap(const char *printable_text, size_t columns);
size_t columns_of(const char *printable_text);

/* Styled only on a terminal, and not under NO_COLOR. */
void print_styled(enum style style, const char *printable_text);

G_GNUC_PRINTF(1, 2) void print_title(const char *format, ...);
/* Fills the left margin. */
void print_label(const char *label);
/* Wrapped, beside its label; with no margin if that is NULL. */
G_GNUC_PRINTF(2, 3) void print_paragraph(const char *label, const char *format, ...);

/* One line on standard error; complain() puts the program's name before it. */
G_GNUC_PRINTF(1, 2) void remark(const char *format, ...);
#define complain(...) remark("brokersim: " __VA_ARGS__)
