/* What compaction asks of a broker's disks once logs have reached their lasting size. Its rounds
 * can be hours apart, so a short run may see none. */
#pragma once

#include "analysis/arithmetic/traffic.h"

/* Read and written, for the cleaners to keep to their topics' settings. */
double cleaning_bytes_per_s(const struct traffic *traffic, int32_t broker,
                            double appended_bytes_per_s);
