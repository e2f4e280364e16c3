#pragma once

#include "sim/random.h"

/* P15: doubles with each failure, varies by a fifth, and stops at the maximum. */
int64_t backoff_ns(struct stream *stream, int64_t first_ns, int64_t most_ns, int64_t failures);
