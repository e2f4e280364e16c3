#include "analysis/calibration/fit.h"

#include <math.h>

#include "analysis/calibration/descent.h"
#include "analysis/calibration/leaps.h"

enum { MOST_ROUNDS = 3, MOST_STEPS = 8 };

/* A number that moved on the way goes back to the scenario's value, unless the runs speak against
 * that. Returns whether it did. */
static bool restore(const struct objective *objective, struct hardware *hardware, enum number_id id)
{
    double cost = objective_cost(objective, hardware);
    struct hardware restored = objective_move(objective, *hardware, id, 0);
    if (objective_cost(objective, &restored) > cost + TELLING_COST / 2.0)
        restored = descend(objective, restored,
                           sensitivity_at(objective, &restored).distinct & ~(1U << id), MOST_STEPS);
    bool is_as_good = objective_cost(objective, &restored) <= cost + TELLING_COST;
    *hardware = is_as_good ? restored : *hardware;
    return is_as_good;
}

/* The other numbers start afresh, since they have made up for `id`. */
static struct hardware without(const struct hardware *hardware, enum number_id id)
{
    struct hardware fresh = {0};
    for (enum number_id other = 0; other < NUMBER_COUNT; other++)
        if (is_limit(other) && other != id)
            fresh.shifts[other] = hardware->shifts[other];
    return fresh;
}

/* A limit can stand in for another number, as a client's network does for a disk or a slow CPU.
 * Takes the one that fits best, and notes those that the runs cannot tell from it. */
static void weigh_rivals(const struct objective *objective, struct fit *fit, enum number_id id)
{
    const struct hardware fresh = without(&fit->hardware, id);
    unsigned others = fit->sensitivity.distinct & ~(is_limit(id) ? 1U << id : 0);
    double costs[NUMBER_COUNT];
    for (enum number_id other = 0; other < NUMBER_COUNT; other++)
        costs[other] = other == id ? objective_cost(objective, &fit->hardware) : INFINITY;
    enum number_id best = id;
    for (enum number_id limit = 0; limit < NUMBER_COUNT; limit++) {
        if (limit == id || !is_limit(limit) || !has_number(objective->numbers, limit) ||
            fresh.shifts[limit] != 0)
            continue;
        struct hardware rival =
            objective_move(objective, fresh, limit, binding_shift(objective, &fresh, limit));
        if (objective_cost(objective, &rival) > objective_cost(objective, &fresh) - TELLING_COST)
            continue;
        rival = descend(objective, rival, others | 1U << limit, MOST_STEPS);
        costs[limit] = objective_cost(objective, &rival);
        if (costs[limit] < costs[best] - (is_limit(best) ? 1 : TELLING_COST)) {
            best = limit;
            fit->hardware = rival;
        }
    }
    for (enum number_id other = 0; other < NUMBER_COUNT; other++)
        if (other != best && costs[other] < costs[best] + TELLING_COST)
            fit->stands_in[other] = best;
}

/* NUMBER_COUNT if nothing has moved, or a limit has been lowered. */
static enum number_id furthest_moved(const struct hardware *hardware)
{
    enum number_id furthest = NUMBER_COUNT;
    double distance = 0;
    for (enum number_id id = 0; id < NUMBER_COUNT; id++) {
        if (is_limit(id) && hardware->shifts[id] < 0)
            return NUMBER_COUNT;
        if (!is_limit(id) && fabs(tempered_shift(id, hardware->shifts[id])) > distance) {
            furthest = id;
            distance = fabs(tempered_shift(id, hardware->shifts[id]));
        }
    }
    return furthest;
}

/* A number that has moved and is not identified, or NUMBER_COUNT. */
static enum number_id next_unfounded(const struct fit *fit, unsigned tried)
{
    enum number_id id = 0;
    while (id < NUMBER_COUNT && (is_limit(id) || fit->hardware.shifts[id] == 0 ||
                                 has_number(tried | fit->sensitivity.identified, id)))
        id++;
    return id;
}

static void simplify(const struct objective *objective, struct fit *fit)
{
    const struct hardware found = fit->hardware;
    for (enum number_id id = NUMBER_COUNT; id-- > 0;)
        if (is_limit(id) && found.shifts[id] != 0 && !restore(objective, &fit->hardware, id) &&
            found.shifts[id] < 0)
            weigh_rivals(objective, fit, id);
    if (furthest_moved(&fit->hardware) != NUMBER_COUNT)
        weigh_rivals(objective, fit, furthest_moved(&fit->hardware));
    fit->sensitivity = sensitivity_at(objective, &fit->hardware);
    /* Restoring one number moves others, and so changes what is identified. */
    unsigned tried = 0;
    for (enum number_id id = 0; (id = next_unfounded(fit, tried)) < NUMBER_COUNT; tried |= 1U << id)
        if (restore(objective, &fit->hardware, id))
            fit->sensitivity = sensitivity_at(objective, &fit->hardware);
    for (enum number_id id = 0; id < NUMBER_COUNT; id++)
        if (fit->stands_in[id] == NUMBER_COUNT && !has_number(fit->sensitivity.one_sided, id))
            fit->stands_in[id] = fit->sensitivity.likest[id];
}

struct fit fit_hardware(const struct objective *objective)
{
    struct fit fit = {0};
    for (enum number_id id = 0; id < NUMBER_COUNT; id++)
        fit.stands_in[id] = NUMBER_COUNT;
    leap(objective, &fit.hardware, 0);
    fit.sensitivity = sensitivity_at(objective, &fit.hardware);
    for (int round = 0;; round++) {
        unsigned tried = fit.sensitivity.distinct;
        fit.hardware = descend(objective, fit.hardware, tried, MOST_STEPS);
        /* With misses no larger than usual, a leap has nothing to gain. */
        bool has_leapt = round < MOST_ROUNDS &&
                         objective_cost(objective, &fit.hardware) > TELLING_COST &&
                         leap(objective, &fit.hardware, tried);
        fit.sensitivity = sensitivity_at(objective, &fit.hardware);
        if (round == MOST_ROUNDS || (!has_leapt && !(fit.sensitivity.distinct & ~tried)))
            break;
    }
    simplify(objective, &fit);
    return fit;
}
