/* Records whose keys are already listed are skipped, by drawing the gap to the next that is not. */
#include "models/protocol/key_walk.h"

#include <glib.h>
#include <gsl/gsl_randist.h>

/* Once a class has this many keys both listed and unlisted, one leap takes several. They are so
 * small a share that the chance of a new key hardly changes within it. */
#define KEYS_PER_LEAPT_KEY 16

struct leap {
    double listed; /* before it */
    double keys, from, to;
};

struct key_walk {
    const struct key_population *population;
    struct stream stream;
    struct leap leaps[]; /* the present one of each class */
};

struct key_walk *key_walk_new(const struct key_population *population, struct stream stream)
{
    struct key_walk *walk =
        g_malloc0(sizeof *walk + (size_t)population->class_count * sizeof *walk->leaps);
    walk->population = population;
    walk->stream = stream;
    return walk;
}

/* The gap has a negative binomial's mean and variance, so new keys come at most one a record. */
static struct leap leap_on(struct key_walk *walk, const struct key_class *class, struct leap last)
{
    double listed = last.listed + last.keys, unlisted = class->count - listed;
    if (unlisted <= 0)
        return (struct leap){listed, 0, last.to, INFINITY};
    double keys = fmax(floor(fmin(listed, unlisted) / KEYS_PER_LEAPT_KEY), 1);
    double chance = fmin((unlisted - (keys - 1) / 2) * class->chance, 1);
    gsl_rng generator = stream_as_gsl(&walk->stream);
    double luck = (gsl_ran_gamma(&generator, keys, 1) - keys) * sqrt(1 - chance);
    return (struct leap){listed, keys, last.to, last.to + (keys + luck) / chance};
}

double key_walk_to(struct key_walk *walk, int64_t records)
{
    const struct key_population *population = walk->population;
    double place = (double)records, listed = population->unique_share * place;
    for (int32_t i = 0; i < population->class_count; i++) {
        struct leap *leap = &walk->leaps[i];
        while (leap->to <= place)
            *leap = leap_on(walk, &population->classes[i], *leap);
        listed += leap->listed + floor(leap->keys * (place - leap->from) / (leap->to - leap->from));
    }
    return listed;
}
