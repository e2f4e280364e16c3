/* What a run showed, in words. Every kind of finding is one row of kinds.inc. */
#pragma once

#include <glib.h>

#include "models/observer/metrics.h"

/* The gravest first. A run's verdict is that of its gravest finding. */
enum severity {
    SEVERITY_OVERLOAD,
    SEVERITY_FAILURE,
    SEVERITY_BACKLOG,
    SEVERITY_RISK,
    SEVERITY_DISRUPTION,
    SEVERITY_LIMIT,
    SEVERITY_NOTE,
    SEVERITY_COUNT
};

struct severity_words {
    const char *name, *verdict;
};

extern const struct severity_words severities[SEVERITY_COUNT];

/* In order of rank. */
enum finding_code {
#define KIND(constant, ...) constant,
#include "analysis/findings/kinds.inc"
#undef KIND
    FINDING_CODE_COUNT
};

struct finding_kind {
    const char *code;
    enum severity severity;
    const char *meaning;
};

extern const struct finding_kind finding_kinds[FINDING_CODE_COUNT];

struct finding {
    enum finding_code code;
    enum finding_code ranks_as; /* its own code, or that of the symptom which it explains */
    char *entity, *message;

    /* What the rule examined. A finding that was read back from a database lacks these. */
    enum scope scope;
    size_t index;
    const struct resource_kind *resource; /* NULL unless it is about a load */
    double load;
};

/* The cause takes that symptom's severity and comes just before it, unless it ranks higher. */
static inline void finding_explains(struct finding *cause, enum finding_code symptom)
{
    cause->ranks_as = MIN(cause->ranks_as, symptom);
}

static inline enum severity finding_severity(const struct finding *finding)
{
    return finding_kinds[finding->ranks_as].severity;
}

/* FINDING_CODE_COUNT if there is none. */
enum finding_code finding_code_find(const char *code);

/* For a stored finding, whose severity may be that of a symptom. */
void finding_restore_severity(struct finding *finding, const char *severity_name);

/* An array of struct finding. */
GArray *findings_new(void);
/* The result is valid until the next is added. */
G_GNUC_PRINTF(4, 5)
struct finding *findings_add(GArray *findings, enum finding_code code, const char *entity,
                             const char *format, ...);
/* The first with that code, or NULL. */
struct finding *findings_find(const GArray *findings, enum finding_code code);
void findings_rank(GArray *findings);
