/* Prints docs/settings.md from the settings tables. */
#include <stdio.h>

#include "scenarios/reader/settings/sections.h"
#include "scenarios/reader/settings/tables.h"

static const char introduction[] =
    "# Settings\n\n"
    "Every name that a [scenario](scenarios.md) takes. `brokersim check` shows those in effect.\n"
    "A version in brackets gives the Kafka releases that have the setting. No measurement backs\n"
    "a default that is marked as assumed.\n\n"
    "This page is made from the tables in `scenarios/reader/settings/`. To bring it up to date, "
    "build the\ntests in `DIR` and run `DIR/tests/reader/settings_page > docs/settings.md`.\n";

static void print_name(struct arena *arena, const struct setting *row)
{
    printf("`%s`", row->name);
    if (row->alias)
        printf(" or `%s`", row->alias);
    if (row->since && row->removed)
        printf(" (from %s, before %s)", show_version(arena, row->since),
               show_version(arena, row->removed));
    else if (row->since)
        printf(" (from %s)", show_version(arena, row->since));
    else if (row->removed)
        printf(" (before %s)", show_version(arena, row->removed));
}

static void print_takes(struct arena *arena, const struct setting *row)
{
    if (row->type->takes)
        printf("%s", row->type->takes);
    if (row->max)
        printf(", %s to %s", row->min ? row->min : "0", row->max);
    else if (row->min)
        printf(", from %s", row->min);
    if (row->words)
        printf("%s%s", row->type->takes ? "; " : "", show_words(arena, row->words));
}

static void print_default(struct arena *arena, const struct setting *row)
{
    const char *first = row->fallback ? row->fallback : row->derived;
    printf("%s", first ? first : "");
    if (row->is_assumed)
        printf(" (assumed)");
    for (size_t i = 0; i < G_N_ELEMENTS(row->later) && row->later[i].fallback; i++)
        printf("; from %s, %s", show_version(arena, row->later[i].since), row->later[i].fallback);
}

static void print_applied(struct arena *arena, const struct section *section)
{
    printf("\n| Setting | Takes | Default | Meaning |\n|---|---|---|---|\n");
    for (struct row_walk walk = {.section = section}; next_row(&walk);) {
        if (walk.row->excuse)
            continue;
        printf("| ");
        print_name(arena, walk.row);
        printf(" | ");
        print_takes(arena, walk.row);
        printf(" | ");
        print_default(arena, walk.row);
        printf(" | %s |\n", walk.row->help);
    }
}

/* A name that several sections share is printed once. */
static void print_excused(struct arena *arena, enum excuse excuse)
{
    g_autoptr(GHashTable) printed = g_hash_table_new(g_str_hash, g_str_equal);
    printf("| %s: %s |", setting_status_name(excuses[excuse].status), excuses[excuse].remark);
    for (enum section_id id = 0; id < SECTION_COUNT; id++) {
        for (struct row_walk walk = {.section = &sections[id]}; next_row(&walk);) {
            if (walk.row->excuse != excuse || !g_hash_table_add(printed, (char *)walk.row->name))
                continue;
            printf(g_hash_table_size(printed) > 1 ? ", " : " ");
            print_name(arena, walk.row);
        }
    }
    printf(" |\n");
}

int main(void)
{
    struct arena arena = {0};
    printf("%s", introduction);
    for (enum section_id id = 0; id < SECTION_COUNT; id++) {
        printf("\n## %s\n", id == SECTION_SCENARIO ? "Top level" : sections[id].key);
        print_applied(&arena, &sections[id]);
    }
    printf(
        "\n## Known, but not applied\n\n"
        "These are accepted and reported, and change no result. One that is set to just what is\n"
        "simulated, such as `check.crcs = true`, counts as applied.\n\n"
        "| Why | Settings |\n|---|---|\n");
    for (enum excuse excuse = NO_EXCUSE + 1; excuse < EXCUSE_COUNT; excuse++)
        print_excused(&arena, excuse);
    arena_clear(&arena);
    return 0;
}
