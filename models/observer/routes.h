/* Measures the traffic between each pair of zones. */
#pragma once

#include "models/observer/observer.h"

void routes_watch(struct observer *observer, const struct network *network);
