/* What a month costs: of the machines and disks that are there at the end, and of the traffic
 * between zones at its mean after the warm-up. */
#pragma once

#include "models/observer/observer.h"

/* Comes after the refreshers of routes and groups. */
void bill_watch(struct observer *observer);
