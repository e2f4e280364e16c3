/* Changes that may cure a run's findings, worked out from its evidence and not yet tried. */
#pragma once

#include "analysis/advice/symptom.h"

struct evidence;

struct proposal {
    const struct finding *finding; /* NULL for a missed requirement */
    const char *action;            /* in a few words */
    const char *caveat;            /* a price that no metric shows, or NULL */
    GPtrArray *sets;               /* "KEY=VALUE", as --set takes them; ends with NULL */
    struct symptom symptom;
};

static inline const char *proposal_code(const struct proposal *proposal)
{
    return proposal->finding ? finding_kinds[proposal->finding->code].code : "requirement";
}

/* An array of struct proposal, which the reader accepts: by the rank of their findings, and for
 * each the simplest first. The evidence is that of a traced run of the variant. */
GArray *proposals_make(const struct variant *variant, const struct evidence *evidence);

/* The scenario with the proposal's changes, or NULL as the reader gives it. */
struct scenario *proposal_apply(const struct proposal *proposal, const struct scenario *scenario,
                                GError **error);
