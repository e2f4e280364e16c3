#include "analysis/experiments/differences.h"
#include "cli/output/search_reports.h"
#include "cli/output/sections.h"
#include "cli/output/terminal.h"

char *tuned_scenario(const struct tuning *tuning)
{
    const struct variant *choice = tuning_choice(tuning);
    const struct goal *goal = goal_at(tuning->campaign, 0);
    g_autofree char *changes = printable(*choice->origin ? choice->origin : "none was better");
    return g_strdup_printf("# Tuned by brokersim for the %s %s.\n# Changes: %s\n%s",
                           goal->prefer == PREFER_LOWER ? "lowest" : "highest", goal->measure.text,
                           changes, choice->scenario->resolved_text);
}

/* Only what was chosen, and not the defaults that follow from it. */
char *tuned_properties(const struct tuning *tuning)
{
    g_autoptr(GArray) differences =
        differences_between(tuning->baseline->scenario, tuning_choice(tuning)->scenario);
    GString *text = g_string_new(NULL);
    g_autofree char *last_owner = NULL;
    for (guint i = 0; i < differences->len; i++) {
        const struct difference *each = &g_array_index(differences, struct difference, i);
        if (!each->after || !each->setting->is_kafkas ||
            !g_str_equal(each->setting->source, "--set"))
            continue;
        char *owner = setting_owner(each->setting);
        if (g_strcmp0(owner, last_owner) != 0)
            g_string_append_printf(text, "# %s\n", owner);
        g_free(last_owner);
        last_owner = owner;
        g_string_append_printf(text, "%s=%s\n", each->setting->name, each->after);
    }
    return g_string_free(text, FALSE);
}
