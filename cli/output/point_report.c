#include <math.h>
#include <string.h>

#include "analysis/format.h"
#include "cli/output/search_reports.h"
#include "cli/output/sections.h"
#include "cli/output/terminal.h"

json_t *point_json(const struct variant *variant)
{
    if (!variant)
        return json_null();
    json_t *settings = json_object(), *measures = json_object(), *details = variant_json(variant);
    for (char **each = variant->point.assignments; *each; each++) {
        g_autofree char *valid = g_utf8_make_valid(*each, -1);
        g_auto(GStrv) parts = g_strsplit(valid, "=", 2);
        json_object_set_new(settings, parts[0], text_json(parts[1]));
    }
    for (guint i = 0; i < variant->scenario->measures->len; i++) {
        const struct measure *measure =
            &g_array_index(variant->scenario->measures, struct measure, i);
        json_object_set_new(measures, measure->text,
                            number_json(outcomes_mean(variant->outcomes, measure).value));
    }
    json_t *point =
        JSON_OBJECT({"point", json_integer(variant->point.number)},
                    {"stage", text_json(variant->point.stage)}, {"settings", settings},
                    {"holds", json_boolean(variant_holds(variant))}, {"measures", measures});
    json_object_update_new(point, details);
    return point;
}

char *point_value(const struct variant *variant, struct measure measure)
{
    struct measured mean = outcomes_mean(variant->outcomes, &measure);
    return starred(variant, measure.metric, mean.value, mean.is_trusted);
}

char *point_objection(const struct variant *variant)
{
    const struct finding *trouble = variant_first_trouble(variant);
    const struct requirement *missed = variant_first_miss(variant);
    if (trouble || !missed)
        return g_strdup(trouble ? trouble->message : NULL);
    struct requirement_check check = check_as_shown(variant, missed);
    return g_strdup_printf("It misses %s (%s%s).", missed->text, format_number(check.value).text,
                           check.status == REQUIREMENT_UNRELIABLE ? "*" : "");
}

void print_campaign_title(const struct campaign *campaign, const char *noun, const char *database)
{
    print_title("%s of %s: experiment %" G_GINT64_FORMAT " in %s", noun, campaign->base->spec.name,
                campaign->experiment->id, database);
}
