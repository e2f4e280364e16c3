#include "scenarios/reader/text/pieces.h"

#include <string.h>

enum { NAMES_IN_A_PIECE = 8, BYTES_IN_A_PIECE = 512, NAME_BASE = 16 };

void pieces_init(struct pieces *pieces)
{
    *pieces = (struct pieces){
        .texts = g_string_new(NULL),
        .list = g_array_new(FALSE, FALSE, sizeof(struct piece)),
        .names = g_ptr_array_new(),
        .numbers = g_hash_table_new(g_str_hash, g_str_equal),
        .name_texts = g_string_chunk_new(4096),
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
    g_ptr_array_unref(pieces->names);
    g_hash_table_unref(pieces->numbers);
    g_string_chunk_free(pieces->name_texts);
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
    pieces->item_count++;
    if (value->uncut.count++ > 0)
        g_string_append_c(pieces->out, ',');
    for (; pieces->line < line; pieces->line++)
        g_string_append_c(pieces->out, '\n');
}

/* Its digits are the first sixteen letters, with the lowest first. */
guint pieces_add_name(struct pieces *pieces, const char *name, size_t length)
{
    GString *out = pieces->out;
    size_t start = out->len;
    const char *text = g_string_append_len(out, name, (gssize)length)->str + start;
    void *known = NULL;
    if (!g_hash_table_lookup_extended(pieces->numbers, text, NULL, &known)) {
        char *kept = g_string_chunk_insert(pieces->name_texts, text);
        known = GUINT_TO_POINTER(pieces->names->len);
        g_ptr_array_add(pieces->names, kept);
        g_hash_table_insert(pieces->numbers, kept, known);
    }
    g_string_append_c(g_string_truncate(out, start), NAME_MARK);
    for (guint rest = GPOINTER_TO_UINT(known); rest > 0; rest /= NAME_BASE)
        g_string_append_c(out, (char)('a' + rest % NAME_BASE));
    return GPOINTER_TO_UINT(known);
}

guint number_of_name(const char *written)
{
    guint number = 0;
    for (size_t i = strlen(written); i > 1; i--)
        number = NAME_BASE * number + (guint)(written[i - 1] - 'a');
    return number;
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
