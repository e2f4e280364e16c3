/* The forms that `arrivals` takes. */
#include "scenarios/reader/settings/parameters.h"

#include "scenarios/reader/settings/tables.h"

#define PATTERN(field) offsetof(struct arrival_pattern, field)

enum { IN_BURSTS = -1 };

static const struct word arrival_words[] = {
    {.text = "poisson", .value = ARRIVALS_POISSON},
    {.text = "even", .value = ARRIVALS_EVEN},
    {.text = "bursts", .value = IN_BURSTS},
    {0},
};

static const struct setting no_rows[] = {{0}};
static const struct setting burst_rows[] = {
    {.name = "every",
     .type = &time_type,
     .offset = PATTERN(bursts.every_ns),
     .min = "1ms",
     .max = LONGEST_RUN},
    {.name = "for",
     .type = &time_type,
     .offset = PATTERN(bursts.for_ns),
     .min = "10us",
     .max = LONGEST_RUN},
    {0},
};

static bool parse_arrivals(struct reading *reading, const struct setting *setting,
                           const struct value *value, void *field)
{
    static const struct setting kind_row = {
        .name = "shape", .fallback = "bursts", .words = arrival_words};
    int kind = ARRIVALS_POISSON;
    struct arrival_pattern pattern = {0};
    if (!parse_kind(reading, setting, value, &kind_row, &kind) ||
        !parse_parameters(reading, setting, value, kind == IN_BURSTS ? burst_rows : no_rows,
                          &pattern))
        return false;
    if (pattern.bursts.for_ns > pattern.bursts.every_ns)
        return refuse_value(reading, setting, value,
                            "a burst outlasts its period; make every longer than for");
    pattern.spacing = kind == ARRIVALS_EVEN ? ARRIVALS_EVEN : ARRIVALS_POISSON;
    *(struct arrival_pattern *)field = pattern;
    return true;
}

static const char *show_arrivals(struct arena *arena G_GNUC_UNUSED,
                                 const struct setting *setting G_GNUC_UNUSED, const void *field)
{
    const struct arrival_pattern *pattern = field;
    return pattern->bursts.every_ns > 0 ? NULL : arrival_words[pattern->spacing].text;
}

const struct setting_type arrivals_type = {.takes = "poisson, even, bursts",
                                           .has_parameters = true,
                                           .parse = parse_arrivals,
                                           .show = show_arrivals};
