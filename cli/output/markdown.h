/* Users' text in Markdown, where it must stay text: no markup, link, mention or HTML. */
#pragma once

/* Numbers and plain words as they are, and anything else as code. Fit for a table's cell only if
 * its bars are then escaped. */
char *markdown_literal(const char *text);
/* A sentence, in which each word that could be markup becomes code. The caller frees both. */
char *markdown_prose(const char *text);
