/* The JSON that kafka-reassign-partitions takes and prints. */
#pragma once

#include "scenarios/reader/text/value.h"

struct plan_json {
    const char *path;
    size_t value_count; /* that its moves come to, known before the slow work of parsing */
    char *text;         /* until then */
    struct value moves;
};

/* Fills a plan that is all zero. */
void open_plan_json(struct reading *reading, const struct value *file, struct plan_json *plan);
/* A list of groups, as a scenario has them. NULL after a mistake. */
const struct value *moves_of_plan_json(struct reading *reading, struct plan_json *plan);
