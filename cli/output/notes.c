#include "cli/output/notes.h"

#include "cli/output/terminal.h"

enum { NAMES_IN_A_NOTE = 3, ASSUMPTIONS_NOTED = 2 };

/* Takes `text`. Variants mostly share their notes, and each is given once. */
static void add_once(GPtrArray *texts, char *text)
{
    if (g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_free(text);
    else
        g_ptr_array_add(texts, text);
}

/* A real properties file has dozens without effect, so those share one note. A likely mistake,
 * or a setting that is the point of this very command, gets a note of its own. */
static bool deserves_own_note(const struct setting_in_effect *setting)
{
    return setting->status == SETTING_MISPLACED || setting->status == SETTING_NOT_KAFKAS ||
           g_str_equal(setting->source, "--set");
}

static void collect_notes(const struct scenario *scenario, GPtrArray *names, GPtrArray *notes)
{
    for (size_t i = 0; i < scenario->settings->len; i++) {
        const struct setting_in_effect *setting = setting_at(scenario, i);
        if (setting->status == SETTING_APPLIED)
            continue;
        if (deserves_own_note(setting))
            add_once(notes, g_strdup_printf("note: %s: %s has no effect: %s", setting->source,
                                            setting->name, setting->remark));
        else if (setting->status != SETTING_IRRELEVANT)
            add_once(names, g_strdup(setting->name));
    }
    for (size_t i = 0; i < MIN(scenario->assumptions->len, ASSUMPTIONS_NOTED); i++)
        add_once(notes, g_strconcat("note: ", scenario->assumptions->pdata[i], NULL));
    if (scenario->assumptions->len > ASSUMPTIONS_NOTED)
        add_once(notes, g_strdup("note: more is assumed; see `brokersim check`"));
    for (size_t i = 0; i < scenario->warnings->len; i++)
        add_once(notes, g_strconcat("warning: ", scenario->warnings->pdata[i], NULL));
}

/* From the last: those of clients and topics say more than a broker's stock settings do. */
static void note_without_effect(const GPtrArray *names)
{
    if (names->len == 0)
        return;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 1; i <= MIN(names->len, NAMES_IN_A_NOTE); i++)
        g_string_append_printf(list, "%s%s", i > 1 ? ", " : "",
                               (const char *)names->pdata[names->len - i]);
    if (names->len > NAMES_IN_A_NOTE)
        g_string_append_printf(list, " and %u more", names->len - NAMES_IN_A_NOTE);
    remark("note: not modelled: %s; see `brokersim check`", list->str);
}

void note_settings(const struct experiment *experiment)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < experiment->variants->len; i++) {
        const struct variant *variant = experiment->variants->pdata[i];
        collect_notes(variant->scenario, names, notes);
    }
    note_without_effect(names);
    for (size_t i = 0; i < notes->len; i++)
        remark("%s", (const char *)notes->pdata[i]);
}

void note_thinning(const struct experiment *experiment)
{
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        int64_t most = 1;
        for (size_t i = 0; i < experiment->trials->len; i++) {
            const struct trial *trial = &g_array_index(experiment->trials, struct trial, i);
            most = MAX(most, trial->outcome->ticks_per_row[scope]);
        }
        if (most > 1)
            remark("note: %s_ticks would be very large, so each row covers %" G_GINT64_FORMAT
                   " ticks",
                   scope_names[scope], most);
    }
}
