/* A walk along a log that lists each key as it first meets it, as a cleaner's map does. Records
 * draw their keys independently, so it serves in either direction. */
#pragma once

#include "models/protocol/keys.h"
#include "sim/random.h"

struct key_walk;

/* Free it with g_free. */
struct key_walk *key_walk_new(const struct key_population *population, struct stream stream);
/* The keys that it has listed after that many records in all. It cannot go back. */
double key_walk_to(struct key_walk *walk, int64_t records);
