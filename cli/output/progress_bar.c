#include "cli/output/progress_bar.h"

#include <math.h>

#include "analysis/format.h"
#include "cli/output/terminal.h"

#define ERASE_LINE "\r\033[K"
#define SHOWN_AFTER_S 0.5
#define BAR_COLUMNS 30

struct progress_bar progress_bar_start(bool wanted, size_t run_count)
{
    return (struct progress_bar){
        .enabled = wanted && is_interactive(stderr),
        .run_count = run_count,
        .started_us = g_get_monotonic_time(),
    };
}

void progress_bar_report(void *context, double fraction)
{
    struct progress_bar *bar = context;
    double elapsed_s = (double)(g_get_monotonic_time() - bar->started_us) / G_USEC_PER_SEC;
    if (!bar->enabled || elapsed_s < SHOWN_AFTER_S)
        return;

    g_autofree char *filled = g_strnfill((size_t)(fraction * BAR_COLUMNS), '#');
    g_autofree char *left = NULL;
    if (fraction > 0) {
        double left_s = fmax(1, ceil(elapsed_s * (1 - fraction) / fraction));
        left = g_strdup_printf(", %s left", format_duration(left_s).text);
    }
    fprintf(stderr, ERASE_LINE "Simulating %s [%-*s] %3.0f%%%s",
            format_count((double)bar->run_count, "run").text, BAR_COLUMNS, filled,
            floor(fraction * 100), left ? left : "");
    bar->drawn = true;
}

void progress_bar_erase(const struct progress_bar *bar)
{
    if (bar->drawn)
        fputs(ERASE_LINE, stderr);
}
