/* How long a run will take to simulate, by arithmetic on its requests and batches. It is good for
 * telling minutes from hours; docs/performance.md has its errors. */
#pragma once

#include "models/spec.h"

/* Over the whole run. */
struct effort {
    double requests;      /* produce, fetch and heartbeat */
    double batches;       /* each time that one is sent or fetched */
    double bytes;         /* likewise */
    double keyed_records; /* which are placed one by one */
    double connections;
};

struct effort effort_estimate(const struct spec *spec);
/* On the machine of docs/performance.md. */
double effort_cpu_s(struct effort effort);
/* Says so with g_message(), if runs that take `cpu_s` in all will keep the user waiting. */
void note_long_wait(double cpu_s, size_t run_count, size_t jobs);
