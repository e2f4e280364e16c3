#include "cli/output/json.h"

#include <math.h>

#include "analysis/arithmetic/assumed.h"
#include "analysis/experiments/differences.h"
#include "analysis/experiments/requirements.h"

/* As many digits as the sqlite3 shell prints. */
enum { SIGNIFICANT_DIGITS = 15 };

json_t *object_json(const struct member *members)
{
    json_t *object = json_object();
    for (const struct member *member = members; member->key; member++)
        json_object_set_new(object, member->key, member->value);
    return object;
}

json_t *list_json(GArray *items, json_t *(*item_json)(const void *item))
{
    json_t *list = json_array();
    for (size_t i = 0; i < items->len; i++)
        json_array_append_new(list, item_json(items->data + i * g_array_get_element_size(items)));
    return list;
}

json_t *text_json(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *number_json(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

void print_json(json_t *document)
{
    json_dumpf(document, stdout,
               JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    putchar('\n');
    json_decref(document);
}

static json_t *finding_json(const void *item)
{
    const struct finding *finding = item;
    return JSON_OBJECT({"severity", text_json(severities[finding_severity(finding)].name)},
                       {"code", text_json(finding_kinds[finding->code].code)},
                       {"entity", text_json(finding->entity)},
                       {"message", text_json(finding->message)});
}

static json_t *outcome_json(const struct outcome *outcome)
{
    json_t *summary = json_object(), *unreliable = json_array();
    for (size_t i = 0; i < metric_count; i++) {
        if (!metric_has_scope(&metrics[i], SCOPE_CLUSTER))
            continue;
        json_object_set_new(summary, metrics[i].name, number_json(outcome->cluster[i]));
        if (!isnan(outcome->cluster[i]) && !outcome_can_trust(outcome, &metrics[i]))
            json_array_append_new(unreliable, text_json(metrics[i].name));
    }
    return JSON_OBJECT({"run_id", json_integer(outcome->run_id)},
                       {"seed", json_integer((json_int_t)outcome->seed)},
                       {"verdict", text_json(outcome_verdict(outcome))},
                       {"findings", list_json(outcome->findings, finding_json)},
                       {"summary", summary}, {"unreliable", unreliable});
}

static json_t *requirements_json(const struct variant *variant)
{
    const GArray *requirements = variant->scenario->requirements;
    json_t *list = json_array();
    for (guint i = 0; i < requirements->len; i++) {
        const struct requirement *requirement = &g_array_index(requirements, struct requirement, i);
        struct requirement_check check = variant_check(variant, i);
        json_array_append_new(
            list,
            JSON_OBJECT({"text", text_json(requirement->text)},
                        {"status", text_json(requirement_status_name(check.status))},
                        {"run_id", json_integer(check.outcome->run_id)},
                        {"value", number_json(check.value)}, {"bound", number_json(check.bound)}));
    }
    return list;
}

json_t *setting_json(const void *item)
{
    const struct setting_in_effect *setting = item;
    return JSON_OBJECT({"scope", text_json(setting->scope)}, {"entity", text_json(setting->entity)},
                       {"name", text_json(setting->name)}, {"value", text_json(setting->value)},
                       {"source", text_json(setting->source)},
                       {"status", text_json(setting_status_name(setting->status))},
                       {"remark", text_json(setting->remark)});
}

json_t *texts_json(const GPtrArray *texts)
{
    json_t *list = json_array();
    for (size_t i = 0; i < texts->len; i++)
        json_array_append_new(list, text_json(texts->pdata[i]));
    return list;
}

json_t *assumed_json(const struct scenario *scenario)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    add_assumed_names(scenario, names);
    return texts_json(names);
}

json_t *variant_json(const struct variant *variant)
{
    json_t *runs = json_array();
    for (size_t i = 0; i < variant->outcomes->len; i++)
        json_array_append_new(runs, outcome_json(variant->outcomes->pdata[i]));
    return JSON_OBJECT({"variant", text_json(variant->label)},
                       {"name", text_json(variant->scenario->spec.name)},
                       {"verdict", text_json(outcome_verdict(variant_worst_outcome(variant)))},
                       {"assumed", assumed_json(variant->scenario)},
                       {"requirements", requirements_json(variant)}, {"runs", runs});
}

static json_t *difference_json(const void *item)
{
    const struct difference *difference = item;
    return JSON_OBJECT({"scope", text_json(difference->setting->scope)},
                       {"entity", text_json(difference->setting->entity)},
                       {"name", text_json(difference->setting->name)},
                       {"status", text_json(setting_status_name(difference->setting->status))},
                       {"baseline_value", text_json(difference->before)},
                       {"variant_value", text_json(difference->after)});
}

static json_t *change_json(const void *item)
{
    const struct change *change = item;
    struct estimate difference = change->difference;
    return JSON_OBJECT({"variant", text_json(change->variant->label)},
                       {"metric", text_json(change->metric->name)},
                       {"baseline_mean", number_json(change->baseline.mean)},
                       {"variant_mean", number_json(change->changed.mean)},
                       {"change", number_json(difference.mean)},
                       {"change_low", number_json(difference.mean - difference.margin)},
                       {"change_high", number_json(difference.mean + difference.margin)},
                       {"reading", text_json(reading_name(change->reading))});
}

json_t *comparison_json(const struct comparison *comparison)
{
    const GPtrArray *variants = comparison->experiment->variants;
    const struct variant *baseline = variants->pdata[0];
    json_t *list = json_array();
    for (size_t i = 0; i < variants->len; i++) {
        const struct variant *variant = variants->pdata[i];
        g_autoptr(GArray) differences = differences_between(baseline->scenario, variant->scenario);
        json_t *object = variant_json(variant);
        json_object_set_new(object, "differences", list_json(differences, difference_json));
        json_array_append_new(list, object);
    }
    return JSON_OBJECT({"experiment_id", json_integer(comparison->experiment->id)},
                       {"variants", list},
                       {"comparisons", list_json(comparison->changes, change_json)});
}
