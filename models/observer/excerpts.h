/* Measures the spec's excerpts exactly, whatever the tick is. */
#pragma once

#include "models/observer/observer.h"

void excerpts_start(struct observer *observer);
/* Once the last samples have been collected. */
void excerpts_finish(const struct observer *observer);
