#include "analysis/report/html.h"

#include <string.h>

#include "analysis/printable.h"
#include "analysis/report/assets.h"

#define PART_START "<!-- "
#define CONTENT_MARK "{...}"

enum { CONTROL_PICTURES = 0x2400, REPLACEMENT_CHARACTER = 0xfffd };

struct html {
    GString *text;
    GHashTable *parts;   /* name -> markup */
    GPtrArray *closings; /* of the parts that are open, the innermost last */
    GPtrArray *texts;
};

/* Each follows a comment that starts with its name. */
static GHashTable *read_parts(void)
{
    GHashTable *parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) pieces = g_strsplit(parts_html, PART_START, -1);
    for (char **piece = pieces + 1; *piece; piece++)
        g_hash_table_insert(parts, g_strndup(*piece, strcspn(*piece, ": ")),
                            g_strdup(g_strstrip(strstr(*piece, "-->") + strlen("-->"))));
    return parts;
}

/* HTML allows no control characters, even escaped, so each is shown as its picture. */
static void append_escaped(GString *html, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) visible = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if ((g_unichar_iscntrl(letter) && letter != '\n') || overrides_direction(letter))
            letter = letter < ' ' ? CONTROL_PICTURES + letter : REPLACEMENT_CHARACTER;
        g_string_append_unichar(visible, letter);
    }
    g_autofree char *escaped = g_markup_escape_text(visible->str, -1);
    g_string_append(html, escaped);
}

void html_put(struct html *page, const char *const *part_and_texts)
{
    const char *markup = g_hash_table_lookup(page->parts, part_and_texts[0]);
    int text_count = (int)g_strv_length((char **)part_and_texts) - 1;
    g_assert(markup);
    GString *to = page->text;
    for (const char *at = markup; *at; at++) {
        if (*at != '{') {
            g_string_append_c(to, *at);
            continue;
        }
        if (g_str_has_prefix(at, CONTENT_MARK)) {
            to = g_string_new(NULL);
        } else {
            g_assert(g_ascii_digit_value(at[1]) <= text_count);
            append_escaped(to, part_and_texts[g_ascii_digit_value(at[1])]);
        }
        at = strchr(at, '}');
    }
    g_string_append_c(to, '\n');
    if (to != page->text)
        g_ptr_array_add(page->closings, g_string_free(to, FALSE));
}

void html_close(struct html *page)
{
    g_autofree char *closing = g_ptr_array_steal_index(page->closings, page->closings->len - 1);
    g_string_append(page->text, closing);
}

bool html_has(const struct html *page, const char *text)
{
    return strstr(page->text->str, text);
}

void html_put_row(struct html *page, const char *part, const char *kinds, const char *const *texts)
{
    PUT(page, "row", "");
    for (size_t i = 0; kinds[i]; i++)
        PUT(page, part, (char[]){kinds[i], '\0'}, texts[i]);
    html_close(page);
}

/* By which the content security policy allows that text, and nothing else. */
static const char *hash_of(struct html *page, const char *asset)
{
    guint8 digest[32];
    gsize size = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)asset, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return html_keep(page, g_base64_encode(digest, size));
}

static void put_asset(struct html *page, const char *part, const char *asset)
{
    PUT(page, part);
    g_string_append(page->text, asset);
    html_close(page);
}

struct html *html_new(const char *title)
{
    struct html *page = g_new(struct html, 1);
    *page = (struct html){g_string_new(NULL), read_parts(), g_ptr_array_new(),
                          g_ptr_array_new_with_free_func(g_free)};
    PUT(page, "head", title, hash_of(page, report_css), hash_of(page, report_js));
    put_asset(page, "style", report_css);
    put_asset(page, "script", report_js);
    html_close(page);
    PUT(page, "body");
    return page;
}

char *html_finish(struct html *page)
{
    html_close(page);
    g_assert(page->closings->len == 0);
    char *html = g_string_free(page->text, FALSE);
    g_hash_table_unref(page->parts);
    g_ptr_array_unref(page->closings);
    g_ptr_array_unref(page->texts);
    g_free(page);
    return html;
}

const char *html_keep(struct html *page, char *text)
{
    g_ptr_array_add(page->texts, text);
    return text;
}

const char *html_text(struct html *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return html_keep(page, text);
}

const char *html_length(struct html *page, double share)
{
    return html_text(page, "%.5g%%", 100 * share);
}
