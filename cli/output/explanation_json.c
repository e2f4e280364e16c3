#include "cli/output/explanation_json.h"

static json_t *breakdown_json(const void *item)
{
    const struct breakdown *breakdown = item;
    json_t *stages = json_array();
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        json_array_append_new(
            stages, JSON_OBJECT({"stage", text_json(stage_words[stage].name)},
                                {"average_ms", number_json(breakdown->average_ms[stage])},
                                {"slowest_ms", number_json(breakdown->slowest_ms[stage])}));
    return JSON_OBJECT({"path", text_json(path_names[breakdown->path])},
                       {"scope", text_json(scope_names[breakdown->scope])},
                       {"entity", text_json(breakdown->entity)},
                       {"records", number_json(breakdown->records)},
                       {"average_ms", number_json(stages_total_ms(breakdown->average_ms))},
                       {"slowest_ms", number_json(stages_total_ms(breakdown->slowest_ms))},
                       {"buffer_share", number_json(breakdown->buffer_share)}, {"stages", stages});
}

static json_t *forecast_json(const void *item)
{
    const struct forecast *forecast = item;
    return JSON_OBJECT({"kind", text_json(forecast->kind)}, {"entity", text_json(forecast->entity)},
                       {"value", number_json(forecast->value)},
                       {"message", text_json(forecast->message)});
}

static json_t *price_json(const void *item)
{
    const struct price *price = item;
    return JSON_OBJECT({"metric", text_json(price->metric->name)},
                       {"value_before", number_json(price->before)},
                       {"value_after", number_json(price->after)});
}

static json_t *advice_json(const struct advice *advice)
{
    const struct proposal *proposal = advice->proposal;
    return JSON_OBJECT(
        {"code", text_json(proposal_code(proposal))}, {"summary", text_json(proposal->action)},
        {"sets", texts_json(proposal->sets)},
        {"status", text_json(advice_status_name(advice->status))},
        {"symptom", text_json(proposal->symptom.name)},
        {"value_before", number_json(advice->effect.before)},
        {"value_after", number_json(advice->effect.after)},
        {"clears_finding", json_boolean(advice->clears_finding)},
        {"weakens_durability", json_boolean(advice->weakens_durability)},
        {"prices", list_json(advice->prices, price_json)}, {"caveat", text_json(proposal->caveat)},
        {"verdict", text_json(severities[advice->severity].verdict)},
        {"seeds", json_integer(advice->seeds)}, {"rerun_id", json_integer(advice->run_id)});
}

json_t *explanation_json(const struct explanation *explanation)
{
    json_t *helpful = json_array(), *dropped = json_array();
    for (guint i = 0; i < explanation->advice->len; i++) {
        const struct advice *advice = &g_array_index(explanation->advice, struct advice, i);
        json_array_append_new(advice->status == ADVICE_HELPS ? helpful : dropped,
                              advice_json(advice));
    }
    json_t *document = variant_json(explanation->variant);
    json_t *run = json_array_get(json_object_get(document, "runs"), 0);
    json_object_update(document, run);
    json_object_del(document, "runs");
    json_object_del(document, "variant");
    json_object_update_new(
        document, JSON_OBJECT({"breakdowns", list_json(explanation->breakdowns, breakdown_json)},
                              {"advice", helpful}, {"dropped", dropped},
                              {"forecasts", list_json(explanation->forecasts, forecast_json)}));
    return document;
}
