/* An HTML page, put together from the parts in web/parts.html. Every text is escaped on its way
 * in, so a user's names stay text. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct html;

struct html *html_new(const char *title);
/* Frees the page, and returns its HTML. */
char *html_finish(struct html *page);

/* A part's name, then the texts for its {1}, {2}, ... One that has {...} holds what is put after
 * it, until html_close(). */
#define PUT(page, ...) html_put(page, (const char *const[]){__VA_ARGS__, NULL})
void html_put(struct html *page, const char *const *part_and_texts);
void html_close(struct html *page);

/* Whether what has been put so far has that text. */
bool html_has(const struct html *page, const char *text);

/* A row of a table, with a letter for each cell: l is text, r a number, c code and p prose. */
#define PUT_HEADINGS(page, kinds, ...) \
    html_put_row(page, "heading", kinds, (const char *const[]){__VA_ARGS__})
#define PUT_CELLS(page, kinds, ...) \
    html_put_row(page, "cell", kinds, (const char *const[]){__VA_ARGS__})
void html_put_row(struct html *page, const char *part, const char *kinds, const char *const *texts);

/* These texts last as long as the page. html_keep() takes one from GLib's heap, or NULL. */
const char *html_keep(struct html *page, char *text);
G_GNUC_PRINTF(2, 3) const char *html_text(struct html *page, const char *format, ...);
/* A share from 0 to 1, as a length in SVG. */
const char *html_length(struct html *page, double share);
