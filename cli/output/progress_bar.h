/* A bar on standard error, drawn only on a terminal and only once the work has proved long. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct progress_bar {
    bool enabled, drawn;
    size_t run_count;
    int64_t started_us;
};

struct progress_bar progress_bar_start(bool wanted, size_t run_count);
/* For struct progress, with the bar as its context. */
void progress_bar_report(void *context, double fraction);
void progress_bar_erase(const struct progress_bar *bar);
