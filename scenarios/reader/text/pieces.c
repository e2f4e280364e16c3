#include "scenarios/reader/text/pieces.h"

enum { NAMES_IN_A_PIECE = 8, BYTES_IN_A_PIECE = 512 };

void pieces_init(struct pieces *pieces)
{
    *pieces = (struct pieces){
        .texts = g_string_new(NULL),
        .list = g_array_new(FALSE, FALSE, sizeof(struct piece)),
        .out = g_string_new(NULL),
        .line = 1,
        .cuts = g_string_new(NULL),
        .depth = -1,
    };
    pieces_open(pieces, true, MAX_GROUP_SETTINGS);
}

void pieces_clear(struct pieces *pieces)
{
    g_string_free(pieces->texts, TRUE);
    g_array_unref(pieces->list);
    g_string_free(pieces->out, TRUE);
    g_string_free(pieces->cuts, TRUE);
}

void pieces_open(struct pieces *pieces, bool is_group, int most_items)
{
    pieces->open[++pieces->depth] = (struct open_value){
        .is_group = is_group,
        .line = pieces->line,
        .room = most_items,
        .offset = pieces->out->len,
        .first_cut = pieces->cuts->len,
        .uncut.first_line = pieces->line,
    };
    g_string_append_c(pieces->out, is_group ? '{' : '(');
}

static void end_value(struct pieces *pieces, const struct open_value *value)
{
    g_string_append_c(pieces->out, value->is_group ? '}' : ')');
}

/* It is `out` from that offset on. */
static void add_piece(struct pieces *pieces, size_t offset, struct piece piece)
{
    piece.offset = pieces->texts->len;
    g_array_append_val(pieces->list, piece);
    g_string_append(pieces->texts, "a=");
    g_string_append_len(pieces->texts, pieces->out->str + offset,
                        (gssize)(pieces->out->len - offset + 1));
}

static void cut(struct pieces *pieces, struct open_value *value)
{
    if (value->room >= 0) {
        g_string_append_printf(pieces->cuts, "%c%u",
                               pieces->cuts->len > value->first_cut ? ',' : '[', pieces->list->len);
        end_value(pieces, value);
        add_piece(pieces, value->offset, value->uncut);
        value->room -= value->uncut.count;
    }
    g_string_truncate(pieces->out, value->offset + 1);
    value->uncut = (struct piece){.first_line = pieces->line};
}

/* Line ends come after the comma, since libconfig gives an item the line of what follows it. */
void pieces_begin_item(struct pieces *pieces, int line)
{
    struct open_value *value = &pieces->open[pieces->depth];
    if (pieces->out->len - value->offset > BYTES_IN_A_PIECE ||
        (value->is_group && value->uncut.count == NAMES_IN_A_PIECE))
        cut(pieces, value);
    if (value->uncut.count++ > 0)
        g_string_append_c(pieces->out, ',');
    for (; pieces->line < line; pieces->line++)
        g_string_append_c(pieces->out, '\n');
}

void pieces_close(struct pieces *pieces)
{
    struct open_value *value = &pieces->open[pieces->depth--];
    if (pieces->cuts->len == value->first_cut) {
        end_value(pieces, value);
    } else {
        cut(pieces, value);
        g_string_truncate(pieces->out, value->offset);
        g_string_append_c(g_string_append(pieces->out, pieces->cuts->str + value->first_cut), ']');
        g_string_truncate(pieces->cuts, value->first_cut);
        pieces->line = value->line;
    }
    if (pieces->depth < 0)
        add_piece(pieces, 0, (struct piece){.first_line = 1});
}
