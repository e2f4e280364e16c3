/* Whether a change makes it likelier that records are lost or repeated. */
#pragma once

#include "models/spec.h"

/* Static text for the first way in which it does, such as "acks", or NULL. The specs are of one
 * file, so their entries pair up; topics that only one has are left out. */
const char *durability_weakened(const struct spec *before, const struct spec *after);
