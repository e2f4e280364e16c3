/* Spring Boot and Compose both have parts that hold only under a profile. */
#include "scenarios/reader/import/formats/formats.h"

GHashTable *profiles_asked_for(struct survey *survey, const char *in_files)
{
    GHashTable **active =
        reading_memo(survey->reading, sizeof(GHashTable *), "profiles %p", (const void *)in_files);
    if (*active)
        return *active;
    g_autofree char *asked =
        survey->request->profiles ? g_strjoinv(",", survey->request->profiles) : NULL;
    *active = arena_table(survey->arena);
    for (char *rest = arena_text(survey->arena, asked ? asked : in_files);
         rest && *rest && tally(survey->reading, TALLY_LIST_ITEMS, NULL, 1);)
        g_hash_table_add(*active, strsep(&rest, ", "));
    return *active;
}

void note_inactive_profile(struct survey *survey, const char *source)
{
    note_assumption(survey->reading, source,
                    "this is passed over, as its profile is not active; --profile makes it so");
}
