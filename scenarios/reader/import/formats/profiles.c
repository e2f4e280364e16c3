/* Spring Boot and Compose both have parts that hold only under a profile. */
#include "scenarios/reader/import/formats/formats.h"

char **profiles_asked_for(const struct survey *survey, const char *in_files)
{
    g_autofree char *asked =
        survey->request->profiles ? g_strjoinv(",", survey->request->profiles) : NULL;
    return g_strsplit_set(asked ? asked : in_files, ", ", -1);
}

void note_inactive_profile(struct survey *survey, const char *source)
{
    note_assumption(survey->reading, source,
                    "this is passed over, as its profile is not active; --profile makes it so");
}
