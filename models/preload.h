/* What the logs hold at time 0: a topic's history, then its backlog. */
#pragma once

#include "models/protocol/metadata.h"
#include "models/protocol/record_log.h"
#include "models/spec.h"

/* A log for every partition. */
struct record_log *preload_logs(struct sim *sim, const struct spec *spec,
                                const struct metadata *metadata);
