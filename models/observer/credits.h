#pragma once

#include "models/hardware/io_queue.h"
#include "models/observer/observer.h"

/* Has the timeline say when credit runs out. `entity` and `part` must last for the run. */
void credit_watch(struct observer *observer, struct credit *credit, const char *entity,
                  const char *part);
void io_queue_watch_credits(struct observer *observer, struct io_queue *queue, const char *entity,
                            const char *part);
