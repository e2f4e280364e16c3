/* A scenario's text, cut into short pieces for libconfig. That library compares each name with all
 * others in its braces, and is several times as slow once its tree outgrows the processor's cache.
 *
 * Each piece is one setting, whose value is a group or a list. Where one of those was too long, an
 * array stands for it, with the numbers of the pieces that hold its items. A name is a letter and
 * a number, which libconfig reads faster, and which may stand for one with dots. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "scenarios/reader/input_limits.h"

#define NAME_MARK 'n'

struct piece {
    size_t offset; /* in `texts` */
    int first_line;
    int count; /* of the items in its value */
};

struct open_value {
    bool is_group;
    int line;
    int room; /* for more items */
    size_t offset, first_cut;
    struct piece uncut;
};

struct pieces {
    GString *texts;
    GArray *list;        /* struct piece; once all is closed, the last stands for the whole */
    GPtrArray *names;    /* by number */
    GHashTable *numbers; /* the reverse */
    GStringChunk *name_texts;
    size_t item_count; /* of all groups and lists */

    GString *out;  /* what is not in a piece yet; values are added here */
    int line;      /* at the end of `out` */
    GString *cuts; /* the arrays of the open values */
    int depth;
    struct open_value open[MAX_NESTING + 1];
};

/* Opens the group that is the file. */
void pieces_init(struct pieces *pieces);
void pieces_clear(struct pieces *pieces);

/* Far past `most_items`, items are dropped: one too many is enough to be refused for. */
void pieces_open(struct pieces *pieces, bool is_group, int most_items);
/* Comes before each name of a group, and each item of a list. */
void pieces_begin_item(struct pieces *pieces, int line);
/* Returns its number, which is the same for the same name. */
guint pieces_add_name(struct pieces *pieces, const char *name, size_t length);
void pieces_close(struct pieces *pieces);

/* Of a name in a piece. */
guint number_of_name(const char *written);
