/* A stored run, comparison or search as one HTML file. */
#pragma once

#include "analysis/store/recall.h"
#include "scenarios/reader/measured/dashboard.h"

/* "run", "comparison", "sweep", "capacity" or "tuning". */
const char *report_kind(const struct recalled *recalled);
/* `measured` may be NULL, and is not drawn for a search. The caller frees the result. */
char *html_report(const struct recalled *recalled, const struct dashboard *measured,
                  GError **error);
