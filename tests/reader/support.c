#include "tests/reader/support.h"

#include <glib/gstdio.h>
#include <math.h>

int forget_scenario(void **state)
{
    scenario_free(g_steal_pointer(state));
    return 0;
}

const struct scenario *read_with(void **state, const char *text,
                                 const struct scenario_overrides *overrides)
{
    g_autoptr(GError) error = NULL;
    struct scenario *scenario = scenario_read_text(text, "s.cfg", overrides, &error);
    if (!scenario)
        fail_msg("%s\nwas refused: %s", text, error->message);
    scenario_free(*state);
    *state = scenario;
    return scenario;
}

const struct spec *read_spec(void **state, const char *text)
{
    return &read_with(state, text, NULL)->spec;
}

const struct scenario *read_with_file(void **state, const char *scenario, const char *text,
                                      GError **error)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autoptr(GString) whole = g_string_new(scenario);
    g_string_replace(whole, "FILE", path, 0);
    scenario_free(*state);
    *state = scenario_read_text(whole->str, "s.cfg", NULL, error);
    (void)g_remove(path);
    return *state;
}

char *refusal_of(const char *text, const struct scenario_overrides *overrides)
{
    g_autoptr(GError) error = NULL;
    if (scenario_read_text(text, "s.cfg", overrides, &error))
        fail_msg("%s\nwas accepted", text);
    return g_strdup(error->message);
}

void assert_refused(const struct example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *message = refusal_of(examples[i].text, NULL);
        assert_contains(message, examples[i].expected);
        assert_contains(message, "; "); /* before the fix */
    }
}

void assert_near(double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%.10g is not within %g of %.10g", actual, tolerance, expected);
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in: %s", part, text);
}

void assert_warned(const struct scenario *scenario, const char *part)
{
    for (guint i = 0; i < scenario->warnings->len; i++)
        if (strstr(scenario->warnings->pdata[i], part))
            return;
    fail_msg("no warning holds \"%s\"", part);
}

const struct setting_in_effect *setting_of(const struct scenario *scenario, const char *scope,
                                           const char *name)
{
    for (guint i = 0; i < scenario->settings->len; i++) {
        const struct setting_in_effect *setting =
            &g_array_index(scenario->settings, struct setting_in_effect, i);
        if (g_str_equal(setting->scope, scope) && g_str_equal(setting->name, name))
            return setting;
    }
    fail_msg("no %s has the setting %s", scope, name);
    return NULL;
}
