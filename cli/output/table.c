#include "cli/output/table.h"

#include <string.h>

#include "cli/output/markdown.h"

enum { MAX_COLUMNS = 26, GAP_COLUMNS = 2 };

struct row {
    char *line; /* if it runs across the columns; else it has cells */
    char *cells[MAX_COLUMNS];
    enum style styles[MAX_COLUMNS];
};

struct table {
    const char *label; /* for the margin of the next line; NULL if there is no margin */
    const char *alignments;
    size_t column_count;
    size_t widths[MAX_COLUMNS];
    GArray *rows;
};

static void clear_row(void *item)
{
    struct row *row = item;
    g_free(row->line);
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        g_free(row->cells[i]);
}

struct table *table_new(const char *alignments)
{
    struct table *table = g_new0(struct table, 1);
    table->alignments = alignments;
    table->column_count = strlen(alignments);
    g_assert(table->column_count <= MAX_COLUMNS);
    table->rows = g_array_new(FALSE, FALSE, sizeof(struct row));
    g_array_set_clear_func(table->rows, clear_row);
    return table;
}

struct table *table_with_margin(const char *label, const char *alignments)
{
    struct table *table = table_new(alignments);
    table->label = label;
    return table;
}

void table_add_cells(struct table *table, enum style style, const char *const *texts)
{
    struct row row = {0};
    for (size_t i = 0; i < table->column_count; i++) {
        row.cells[i] = printable(texts[i]);
        row.styles[i] = style;
        table->widths[i] = MAX(table->widths[i], columns_of(row.cells[i]));
    }
    g_array_append_val(table->rows, row);
}

static void add_cells(struct table *table, enum style style, va_list arguments)
{
    const char *texts[MAX_COLUMNS];
    for (size_t i = 0; i < table->column_count; i++)
        texts[i] = va_arg(arguments, const char *);
    table_add_cells(table, style, texts);
}

void table_add_heading(struct table *table, ...)
{
    va_list texts;
    va_start(texts, table);
    add_cells(table, STYLE_BOLD, texts);
    va_end(texts);
}

void table_add_row(struct table *table, ...)
{
    va_list texts;
    va_start(texts, table);
    add_cells(table, STYLE_PLAIN, texts);
    va_end(texts);
}

void table_add_line(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct row row = {.line = printable_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(table->rows, row);
}

void table_style_last_cell(struct table *table, enum style style)
{
    struct row *row = &g_array_index(table->rows, struct row, table->rows->len - 1);
    row->styles[table->column_count - 1] = style;
}

/* Of what is not a heading. */
static size_t body_width(const struct table *table, size_t column)
{
    size_t width = 0;
    for (size_t i = 0; i < table->rows->len; i++) {
        const struct row *row = &g_array_index(table->rows, struct row, i);
        if (row->cells[column] && row->styles[column] != STYLE_BOLD)
            width = MAX(width, columns_of(row->cells[column]));
    }
    return width;
}

/* Headings wrap before values do. */
static void narrow_to_screen(struct table *table)
{
    enum { NARROWEST_HEADING = sizeof "Records/s" - 1 };
    size_t total = (table->label ? LABEL_COLUMNS : 0) + GAP_COLUMNS * (table->column_count - 1);
    size_t needed[MAX_COLUMNS];
    for (size_t i = 0; i < table->column_count; i++) {
        total += table->widths[i];
        needed[i] = MAX(body_width(table, i), NARROWEST_HEADING);
    }
    for (; total > SCREEN_COLUMNS; total--) {
        size_t widest = 0, most = 0;
        for (size_t i = 0; i < table->column_count; i++) {
            size_t claim = table->widths[i] + (table->widths[i] > needed[i] ? G_MAXINT : 0);
            if (claim >= most) {
                widest = i;
                most = claim;
            }
        }
        if (table->widths[widest] > 1)
            table->widths[widest]--;
    }
}

/* Spaces are printed only before text, so that no line ends in them. */
static void print_texts(const struct table *table, const struct row *row, const char **texts)
{
    size_t cursor = 0, column_start = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        size_t width = columns_of(texts[i]);
        size_t slack = table->widths[i] - MIN(width, table->widths[i]);
        size_t start = MAX(cursor, column_start + (table->alignments[i] == 'r' ? slack : 0));
        if (width > 0) {
            printf("%*s", (int)(start - cursor), "");
            print_styled(row->styles[i], texts[i]);
            cursor = start + width;
        }
        column_start += table->widths[i] + GAP_COLUMNS;
    }
    putchar('\n');
}

static void print_cells(struct table *table, const struct row *row)
{
    char **lines[MAX_COLUMNS];
    size_t height = 1;
    for (size_t i = 0; i < table->column_count; i++) {
        lines[i] = wrap(row->cells[i], table->widths[i]);
        height = MAX(height, g_strv_length(lines[i]));
    }
    for (size_t line = 0; line < height; line++) {
        const char *texts[MAX_COLUMNS];
        for (size_t i = 0; i < table->column_count; i++)
            texts[i] = line < g_strv_length(lines[i]) ? lines[i][line] : "";
        if (table->label) {
            print_label(table->label);
            table->label = "";
        }
        print_texts(table, row, texts);
    }
    for (size_t i = 0; i < table->column_count; i++)
        g_strfreev(lines[i]);
}

static void table_free(struct table *table)
{
    g_array_unref(table->rows);
    g_free(table);
}

void table_print_and_free(struct table *table)
{
    narrow_to_screen(table);
    for (size_t i = 0; i < table->rows->len; i++) {
        const struct row *row = &g_array_index(table->rows, struct row, i);
        if (row->line)
            print_paragraph(table->label, "%s", row->line);
        else
            print_cells(table, row);
    }
    table_free(table);
}

static void print_markdown_cells(const struct table *table, const struct row *row)
{
    for (size_t i = 0; i < table->column_count; i++) {
        g_autofree char *literal = markdown_literal(g_strchug(row->cells[i]));
        g_autoptr(GString) cell = g_string_new(literal);
        g_string_replace(cell, "|", "\\|", 0);
        bool stands_out = row->styles[i] > STYLE_BOLD;
        printf(stands_out ? "| **%s** " : "| %s ", cell->str);
    }
    puts("|");
}

void table_print_markdown_and_free(struct table *table)
{
    for (size_t i = 0; i < table->rows->len; i++) {
        const struct row *row = &g_array_index(table->rows, struct row, i);
        if (row->line) {
            g_autofree char *prose = markdown_prose(g_strchug(row->line));
            printf("%s%s%s\n", i > 0 ? "\n" : "", *prose == '*' ? "\\" : "", prose);
            continue;
        }
        print_markdown_cells(table, row);
        for (size_t column = 0; i == 0 && column < table->column_count; column++)
            printf("|---%s%s", table->alignments[column] == 'r' ? ":" : "",
                   column + 1 == table->column_count ? "|\n" : "");
    }
    putchar('\n');
    table_free(table);
}
