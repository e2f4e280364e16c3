/* What a month costs: of the machines and disks that are there at the end, and of the traffic
 * between zones at its mean after the warm-up. */
#pragma once

#include "models/observer/observer.h"

void bill_watch(struct observer *observer);
/* What the brokers need for the total to be known, in words, or NULL. */
const char *bill_missing_price(const struct spec *spec);
