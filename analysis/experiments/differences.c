#include "analysis/experiments/differences.h"

/* The scenario's own settings match whatever it is called. */
static const char *owner_of(const struct setting_in_effect *setting)
{
    return g_str_equal(setting->scope, "scenario") ? "" : setting->entity;
}

static guint hash_setting(const void *item)
{
    const struct setting_in_effect *setting = item;
    return g_str_hash(setting->name) * 31 + g_str_hash(owner_of(setting));
}

static gboolean same_setting(const void *left, const void *right)
{
    const struct setting_in_effect *a = left, *b = right;
    return g_str_equal(a->scope, b->scope) && g_str_equal(owner_of(a), owner_of(b)) &&
           g_str_equal(a->name, b->name);
}

static GHashTable *index_settings(const struct scenario *scenario)
{
    GHashTable *index = g_hash_table_new(hash_setting, same_setting);
    for (size_t i = 0; i < scenario->settings->len; i++)
        g_hash_table_add(index, setting_at(scenario, i));
    return index;
}

static bool is_worth_listing(const struct difference *difference)
{
    static const char *const labels[] = {"name", "description", "seed", NULL};
    const struct setting_in_effect *setting = difference->setting;
    if (g_str_equal(setting->scope, "scenario") && g_strv_contains(labels, setting->name))
        return false;
    if (!difference->before || !difference->after)
        return !g_str_equal(setting->source, "default");
    return !g_str_equal(difference->before, difference->after);
}

static void add(GArray *differences, struct difference difference)
{
    if (is_worth_listing(&difference))
        g_array_append_val(differences, difference);
}

GArray *differences_between(const struct scenario *baseline, const struct scenario *changed)
{
    g_autoptr(GHashTable) in_baseline = index_settings(baseline);
    g_autoptr(GHashTable) in_changed = index_settings(changed);
    GArray *differences = g_array_new(FALSE, FALSE, sizeof(struct difference));
    for (size_t i = 0; i < changed->settings->len; i++) {
        const struct setting_in_effect *after = setting_at(changed, i);
        const struct setting_in_effect *before = g_hash_table_lookup(in_baseline, after);
        add(differences, (struct difference){after, before ? before->value : NULL, after->value});
    }
    for (size_t i = 0; i < baseline->settings->len; i++) {
        const struct setting_in_effect *before = setting_at(baseline, i);
        if (!g_hash_table_contains(in_changed, before))
            add(differences, (struct difference){before, before->value, NULL});
    }
    return differences;
}
