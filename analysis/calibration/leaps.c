#include "analysis/calibration/leaps.h"

#include <math.h>

#include "analysis/calibration/descent.h"

/* As a power of a number's doubt. */
#define LEAP 1.2
enum { STEPS_AFTER_PLATEAU = 3, MOST_FURTHER_LEAPS = 4 };

/* How many times its predicted throughput the real run had; 1 if it does not say. */
static double real_pace(const struct measured_run *run, const struct prediction *prediction)
{
    for (size_t i = 0; i < run->figure_count; i++)
        if (run->figures[i].metric->formula == FORMULA_RATE && prediction->values[i] > 0)
            return run->figures[i].value / prediction->values[i];
    return 1;
}

double binding_shift(const struct objective *objective, const struct hardware *hardware,
                     enum number_id id)
{
    g_autofree struct query *queries = objective_predict(objective, hardware, 1);
    double fullness = 0;
    for (const struct query *query = queries; query < queries + objective->runs->len; query++) {
        const struct measured_run *run = measured_run_at(objective->measured, query->run);
        fullness =
            fmax(fullness, query->prediction->fullness[id] * real_pace(run, query->prediction));
    }
    return hardware->shifts[id] + (fullness > 0 ? log(fullness) : 0);
}

struct leap {
    enum number_id id;
    double length;
    struct hardware hardware; /* where it lands */
    double cost;
};

static struct leap leap_from(const struct objective *objective, const struct hardware *from,
                             enum number_id id, double length)
{
    return (struct leap){
        id, length, .hardware = objective_move(objective, *from, id, from->shifts[id] + length)};
}

static size_t list_leaps(const struct objective *objective, const struct hardware *from,
                         struct leap *leaps)
{
    size_t count = 0;
    for (enum number_id id = 0; id < NUMBER_COUNT; id++) {
        if (!has_number(objective->numbers, id) || id == NUMBER_GC_PAUSE || id == NUMBER_COLD_START)
            continue;
        double length = is_limit(id) ? binding_shift(objective, from, id) - from->shifts[id]
                                     : LEAP * log(hardware_numbers[id].doubt);
        leaps[count++] = leap_from(objective, from, id, length);
        if (!is_limit(id))
            leaps[count++] = leap_from(objective, from, id, -length);
    }
    struct hardware landings[2 * NUMBER_COUNT] = {*from};
    double costs[2 * NUMBER_COUNT];
    for (size_t i = 0; i < count; i++)
        landings[i] = leaps[i].hardware;
    objective_costs(objective, landings, MAX(count, 1), costs);
    for (size_t i = 0; i < count; i++)
        leaps[i].cost = costs[i];
    return count;
}

static struct leap leap_again(const struct objective *objective, const struct leap *leap)
{
    struct leap further = leap_from(objective, &leap->hardware, leap->id, leap->length);
    further.cost = objective_cost(objective, &further.hardware);
    return further;
}

/* A scenario can be wrong by far more than one leap, so it goes on while that gains, and once more
 * if nothing has changed. Then the `others` take a step to make up for it. */
static struct leap follow_through(const struct objective *objective, struct leap leap,
                                  double present_cost, unsigned others)
{
    unsigned own = 1U << leap.id;
    bool was_flat = !is_limit(leap.id) && fabs(leap.cost - present_cost) <= TELLING_COST;
    if (was_flat && others)
        leap = leap_again(objective, &leap);
    for (int i = 0; !is_limit(leap.id) && leap.cost < present_cost && i < MOST_FURTHER_LEAPS; i++) {
        struct leap further = leap_again(objective, &leap);
        if (further.cost >= leap.cost)
            break;
        leap = further;
    }
    if (fabs(leap.cost - present_cost) <= TELLING_COST)
        return leap;
    /* Any other would only slide back to where it came from. */
    bool moves_too = is_limit(leap.id) || was_flat;
    leap.hardware = descend(objective, leap.hardware, moves_too ? others | own : others & ~own,
                            was_flat ? STEPS_AFTER_PLATEAU : 1);
    leap.cost = objective_cost(objective, &leap.hardware);
    return leap;
}

bool leap(const struct objective *objective, struct hardware *hardware, unsigned others)
{
    struct leap leaps[2 * NUMBER_COUNT];
    size_t count = list_leaps(objective, hardware, leaps);
    double present = objective_cost(objective, hardware), lowest = present - TELLING_COST;
    for (size_t i = 0; i < count; i++) {
        struct leap landed = follow_through(objective, leaps[i], present, others);
        if (landed.cost < lowest) {
            lowest = landed.cost;
            *hardware = landed.hardware;
        }
    }
    return lowest < present - TELLING_COST;
}
