/* The hardware numbers that calibration may change. */
#pragma once

#include "scenarios/reader/scenario.h"
#include "scenarios/reader/text/quantity.h"

enum number_id {
    NUMBER_BROKER_CPU,
    NUMBER_PRODUCER_CPU,
    NUMBER_CONSUMER_CPU,
    NUMBER_RTT,
    NUMBER_CROSS_ZONE_RTT,
    NUMBER_DISK_THROUGHPUT,
    NUMBER_DISK_LATENCY,
    NUMBER_BROKER_NIC,
    NUMBER_PRODUCER_NIC,
    NUMBER_CONSUMER_NIC,
    NUMBER_TLS,
    NUMBER_GC_PAUSE,
    NUMBER_COLD_START,
    NUMBER_COUNT
};

struct hardware_number {
    const char *label;   /* as --set would name it */
    const char *setting; /* its name in an entry */
    enum dimension dimension;
    unsigned sections; /* a bit for each enum section_id that has it */
    double least, most;
    double offset; /* added before scaling, so that 0 can grow. Without it, 0 means "absent". */
    double doubt;  /* the factor by which a scenario's value is often wrong */
    const char
        *companions[3]; /* settings that scale with it, where a preset or the user gave them */
    bool (*is_used)(const struct spec *spec); /* NULL if it always is */
    const char *shown_by;                     /* what measurement would identify it */
    /* For a limit, which does nothing until it binds: the metrics that say how full it is. */
    const char *fullness[2];
    enum scope scope;
};

extern const struct hardware_number hardware_numbers[NUMBER_COUNT];

static inline bool is_limit(enum number_id id)
{
    return hardware_numbers[id].fullness[0];
}

/* For each number, the logarithm of the factor by which it differs from the scenario's. */
struct hardware {
    double shifts[NUMBER_COUNT];
};

/* In the first entry that has it; NAN if none does. */
double number_in(const struct scenario *scenario, enum number_id id);
bool number_is_used(const struct scenario *scenario, enum number_id id);
/* Whether --set gave it, which says that it is known. */
bool number_is_given(const struct scenario *scenario, enum number_id id);

/* Within the number's range, and rounded to three digits. */
double number_shifted(enum number_id id, double value, double shift);
/* With its unit, as a scenario takes it. Free the result with g_free(). */
char *number_text(enum number_id id, double value);
/* Adds "KEY=VALUE" for every entry that has the number, or one for a section whose entries agree.
 */
void number_add_sets(const struct scenario *scenario, enum number_id id, double shift,
                     GPtrArray *sets);
