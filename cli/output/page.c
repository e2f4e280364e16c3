#include "cli/output/page.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "analysis/format.h"

enum { LEAST_SCREEN_LINES = 24 };

static struct passage *passage_at(const GArray *page, guint index)
{
    return &g_array_index(page, struct passage, index);
}

static void clear_passage(void *passage)
{
    g_ptr_array_unref(((struct passage *)passage)->lines);
}

GArray *page_new(void)
{
    GArray *page = g_array_new(FALSE, FALSE, sizeof(struct passage));
    g_array_set_clear_func(page, clear_passage);
    return page;
}

struct passage *page_begin(GArray *page, const char *label, const char *noun, int rank)
{
    struct passage passage = {label, noun, rank, .lines = g_ptr_array_new_with_free_func(g_free)};
    g_array_append_val(page, passage);
    return passage_at(page, page->len - 1);
}

void page_add(GArray *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = printable_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char **lines = wrap(text, SCREEN_COLUMNS - LABEL_COLUMNS);
    for (char **line = lines; *line; line++)
        g_ptr_array_add(passage_at(page, page->len - 1)->lines, *line);
}

int screen_lines(void)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size); /* a file or a pipe leaves it 0 */
    return MAX(size.ws_row - 1, LEAST_SCREEN_LINES);
}

int page_lines(const GArray *page, int last_rank)
{
    guint lines = 0;
    for (guint i = 0; i < page->len; i++)
        lines += passage_at(page, i)->rank <= last_rank ? passage_at(page, i)->lines->len : 0;
    return (int)lines;
}

static bool continues_section(const GArray *page, guint index)
{
    return index > 0 &&
           g_str_equal(passage_at(page, index - 1)->label, passage_at(page, index)->label);
}

int page_fit(GArray *page, int lines)
{
    lines -= page_lines(page, G_MAXINT) > lines; /* to say what is left out */
    for (int rank = RANK_ESSENTIAL; page_lines(page, rank - 1) < page_lines(page, G_MAXINT);
         rank++) {
        for (guint i = 0; i < page->len; i++) {
            struct passage *passage = passage_at(page, i);
            if (passage->rank != rank)
                continue;
            bool is_next = !continues_section(page, i) || passage[-1].is_shown;
            passage->is_shown =
                rank == RANK_ESSENTIAL || (is_next && (int)passage->lines->len <= lines);
            lines -= passage->is_shown ? (int)passage->lines->len : 0;
        }
    }
    return lines;
}

static void print_left_out(const GArray *page)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0, count = 0; i < page->len; i++) {
        const char *noun = passage_at(page, i)->noun;
        count += !passage_at(page, i)->is_shown;
        if (count == 0 || (i + 1 < page->len && g_str_equal(passage_at(page, i + 1)->noun, noun)))
            continue;
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", format_count(count, noun).text);
        count = 0;
    }
    if (text->len > 0)
        print_paragraph("With --all", "%s", text->str);
}

void page_print(const GArray *page)
{
    for (guint i = 0; i < page->len; i++) {
        const struct passage *passage = passage_at(page, i);
        for (guint line = 0; passage->is_shown && line < passage->lines->len; line++) {
            print_label(line > 0 || continues_section(page, i) ? "" : passage->label);
            print_styled(passage->style, passage->lines->pdata[line]);
            putchar('\n');
        }
    }
    print_left_out(page);
}
