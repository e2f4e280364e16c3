/* Rounds of compaction can be hours apart, so a run may see none. When it ends, a broker's logs,
 * disks and cleaners are simulated by themselves through many rounds, at the rates that it saw. */
#pragma once

#include "models/broker/broker.h"

/* Has the observer do that at the run's end, for lasting_disk_demand and lasting_cleaner_busy. */
void long_runs_watch(struct observer *observer, struct broker **brokers, int32_t count);
