#include "cli/output/calibration_report.h"

#include <math.h>

#include "cli/output/json.h"

/* In the unit that `unit` names. */
static json_t *amount_json(enum number_id id, double value)
{
    return number_json(hardware_numbers[id].dimension == DIMENSION_TIME ? value / NS_PER_MS
                                                                        : value);
}

static json_t *hardware_json(const struct calibration *calibration)
{
    static const char *const statuses[] = {[NUMBER_GIVEN] = "given",
                                           [NUMBER_FITTED] = "fitted",
                                           [NUMBER_BOUNDED] = "bounded",
                                           [NUMBER_UNFELT] = "not identified",
                                           [NUMBER_MISTAKEN] = "not identified"};
    static const char *const units[] = {
        [DIMENSION_NONE] = "ratio", [DIMENSION_TIME] = "ms", [DIMENSION_BYTE_RATE] = "bytes/s"};
    json_t *list = json_array();
    for (enum number_id id = 0; id < NUMBER_COUNT; id++) {
        const struct calibrated_number *number = &calibration->numbers[id];
        if (number->status == NUMBER_ABSENT)
            continue;
        bool has_range = number->status == NUMBER_FITTED;
        g_autofree char *remark = number_remark(calibration, id);
        json_array_append_new(
            list, JSON_OBJECT({"name", text_json(hardware_numbers[id].label)},
                              {"status", text_json(statuses[number->status])},
                              {"unit", text_json(units[hardware_numbers[id].dimension])},
                              {"before", amount_json(id, number->before)},
                              {"after", amount_json(id, number->after)},
                              {"low", amount_json(id, has_range ? number->low : NAN)},
                              {"high", amount_json(id, has_range ? number->high : NAN)},
                              {"remark", text_json(remark)}));
    }
    return list;
}

static json_t *run_json(const void *item)
{
    static const char *const spans[] = {
        [SPAN_WHOLE] = "whole", [SPAN_SECOND_HALF] = "second half", [SPAN_FETCHING] = "fetching"};
    const struct checked_run *checked = item;
    const struct measured_run *run = checked->run;
    json_t *figures = json_array();
    for (size_t i = 0; i < run->figure_count; i++) {
        const struct figure *figure = &run->figures[i];
        g_autofree char *name = figure_name(figure);
        json_array_append_new(
            figures,
            JSON_OBJECT({"metric", text_json(name)}, {"span", text_json(spans[figure->span])},
                        {"measured", number_json(figure->value)},
                        {"before", number_json(checked->before[i])},
                        {"after", number_json(checked->after[i])},
                        {"error_before", number_json(figure_error(figure, checked->before[i]))},
                        {"error_after", number_json(figure_error(figure, checked->after[i]))}));
    }
    return JSON_OBJECT({"source", text_json(run->source)}, {"label", text_json(run->label)},
                       {"throttled", json_boolean(run->is_throttled)},
                       {"left_out", json_boolean(checked->was_left_out)}, {"figures", figures});
}

static json_t *errors_json(const struct calibration *calibration, enum figure_kind kind)
{
    struct median_errors errors = calibration_errors(calibration, true, kind);
    return JSON_OBJECT({"figures", json_integer((json_int_t)errors.count)},
                       {"before", number_json(errors.before)},
                       {"after", number_json(errors.after)});
}

json_t *calibration_json(const struct calibration *calibration, const GPtrArray *notes,
                         const char *written)
{
    json_t *texts = json_array();
    for (guint i = 0; i < notes->len; i++)
        json_array_append_new(texts, text_json(notes->pdata[i]));
    json_t *errors = JSON_OBJECT(
        {"throughput", errors_json(calibration, FIGURE_THROUGHPUT)},
        {"unthrottled_throughput", errors_json(calibration, FIGURE_UNTHROTTLED)},
        {"median_latency", errors_json(calibration, FIGURE_MEDIAN_LATENCY)},
        {"all_but_throttled_throughput", errors_json(calibration, FIGURE_NOT_ASKED_FOR)});
    return JSON_OBJECT(
        {"name", text_json(calibration->cluster->spec.name)}, {"file", text_json(written)},
        {"hardware", hardware_json(calibration)}, {"runs", list_json(calibration->runs, run_json)},
        {"median_errors", errors}, {"refitted", json_boolean(calibration->is_refitted)},
        {"simulations", json_integer((json_int_t)calibration->simulation_count)}, {"notes", texts});
}
