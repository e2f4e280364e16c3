#include "cli/output/screenful.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "analysis/format.h"

enum { LEAST_SCREEN_LINES = 24 };

static struct passage *passage_at(const GArray *screen, guint index)
{
    return &g_array_index(screen, struct passage, index);
}

static void clear_passage(void *passage)
{
    g_ptr_array_unref(((struct passage *)passage)->lines);
}

GArray *screenful_new(void)
{
    GArray *screen = g_array_new(FALSE, FALSE, sizeof(struct passage));
    g_array_set_clear_func(screen, clear_passage);
    return screen;
}

struct passage *screenful_begin(GArray *screen, const char *label, const char *noun, int rank)
{
    struct passage passage = {label, noun, rank, .lines = g_ptr_array_new_with_free_func(g_free)};
    g_array_append_val(screen, passage);
    return passage_at(screen, screen->len - 1);
}

void screenful_add(GArray *screen, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = printable_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char **lines = wrap(text, SCREEN_COLUMNS - LABEL_COLUMNS);
    for (char **line = lines; *line; line++)
        g_ptr_array_add(passage_at(screen, screen->len - 1)->lines, *line);
}

int screen_lines(void)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size); /* a file or a pipe leaves it 0 */
    return MAX(size.ws_row - 1, LEAST_SCREEN_LINES);
}

int screenful_lines(const GArray *screen, int last_rank)
{
    guint lines = 0;
    for (guint i = 0; i < screen->len; i++)
        lines += passage_at(screen, i)->rank <= last_rank ? passage_at(screen, i)->lines->len : 0;
    return (int)lines;
}

static bool continues_section(const GArray *screen, guint index)
{
    return index > 0 &&
           g_str_equal(passage_at(screen, index - 1)->label, passage_at(screen, index)->label);
}

int screenful_fit(GArray *screen, int lines)
{
    lines -= screenful_lines(screen, G_MAXINT) > lines; /* to say what is left out */
    for (int rank = RANK_ESSENTIAL;
         screenful_lines(screen, rank - 1) < screenful_lines(screen, G_MAXINT); rank++) {
        for (guint i = 0; i < screen->len; i++) {
            struct passage *passage = passage_at(screen, i);
            if (passage->rank != rank)
                continue;
            bool is_next = !continues_section(screen, i) || passage[-1].is_shown;
            passage->is_shown =
                rank == RANK_ESSENTIAL || (is_next && (int)passage->lines->len <= lines);
            lines -= passage->is_shown ? (int)passage->lines->len : 0;
        }
    }
    return lines;
}

static void print_left_out(const GArray *screen)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0, count = 0; i < screen->len; i++) {
        const char *noun = passage_at(screen, i)->noun;
        count += !passage_at(screen, i)->is_shown;
        if (count == 0 ||
            (i + 1 < screen->len && g_str_equal(passage_at(screen, i + 1)->noun, noun)))
            continue;
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", format_count(count, noun).text);
        count = 0;
    }
    if (text->len > 0)
        print_paragraph("With --all", "%s", text->str);
}

void screenful_print(const GArray *screen)
{
    for (guint i = 0; i < screen->len; i++) {
        const struct passage *passage = passage_at(screen, i);
        for (guint line = 0; passage->is_shown && line < passage->lines->len; line++) {
            print_label(line > 0 || continues_section(screen, i) ? "" : passage->label);
            print_styled(passage->style, passage->lines->pdata[line]);
            putchar('\n');
        }
    }
    print_left_out(screen);
}
