#include "scenarios/reader/measured/jmx_names.h"

#include "scenarios/reader/text/patterns.h"

#include <glib.h>

#define P99 "99thPercentile|quantile\\W+0\\.990*(?!\\d)|(?<![a-z])p99(?![\\d.])"
#define OTHER_STATISTIC "Percentile|quantile|(?<![a-z])(p\\d\\d+|count|max|min|stddev)(?![a-z])"

/* A client's rates are of one instance, and gauges and counts of events are too brief. */
static bool is_comparable(const struct metric *metric)
{
    if (!metric->jmx_name || !g_str_has_prefix(metric->jmx_name, "kafka.") ||
        !metric_has_scope(metric, SCOPE_CLUSTER))
        return false;
    if (metric->formula == FORMULA_RATE)
        return strstr(metric->jmx_name, "PerSec");
    return metric->formula == FORMULA_RATIO || metric->formula == FORMULA_MEAN ||
           metric->formula == FORMULA_QUANTILE || metric->formula == FORMULA_IDLE;
}

static bool is_drawable(const struct metric *metric)
{
    return is_comparable(metric) ||
           (metric->jmx_name &&
            regex_matches("(?i)name=\\w+Partition(s|sCount|Count)$|,records-lag-max$",
                          metric->jmx_name));
}

/* As a whole word, with any or no mark between its parts. Exporters drop "PerSec". */
static char *pattern_of(const char *name)
{
    GString *pattern = g_string_new("(?i)(?<![a-z])");
    for (const char *letter = name; *letter && *letter != ','; letter++) {
        if (g_str_has_prefix(letter, "PerSec")) {
            g_string_append(pattern, "(\\W?per\\W?sec)?");
            break;
        }
        if (letter > name && !g_ascii_islower(*letter))
            g_string_append(pattern, "[-_. ]?");
        if (*letter != '-')
            g_string_append_c(pattern, *letter);
    }
    g_string_append(pattern, "(?![a-z])");
    return g_string_free(pattern, FALSE);
}

/* Up to a comma. */
static const char *name_of(const struct metric *metric)
{
    const char *name = strstr(metric->jmx_name, "name=");
    return name ? name + strlen("name=") : strrchr(metric->jmx_name, ',') + 1;
}

struct candidate {
    const struct metric *metric;
    const char *first_word; /* in lower case. Most headings lack it, which spares them match(). */
    const char *name_pattern, *request_pattern; /* the second may be NULL */
};

/* The length of the name by which the heading matches, or 0. */
static size_t match(const char *heading, const struct candidate *candidate)
{
    if (!regex_matches(candidate->name_pattern, heading) ||
        (candidate->request_pattern && !regex_matches(candidate->request_pattern, heading)))
        return 0;
    const char *name = name_of(candidate->metric);
    if (candidate->metric->formula == FORMULA_QUANTILE
            ? !regex_matches("(?i)" P99, heading)
            : strstr(name, "TimeMs") && regex_matches("(?i)" OTHER_STATISTIC "|Rate\\b", heading))
        return 0;
    return strcspn(name, ",");
}

static void *list_candidates(G_GNUC_UNUSED void *unused)
{
    GArray *candidates = g_array_new(TRUE, FALSE, sizeof(struct candidate));
    for (const struct metric *metric = metrics; metric < metrics + metric_count; metric++) {
        if (!is_drawable(metric))
            continue;
        const char *name = name_of(metric);
        const char *request = strstr(metric->jmx_name, "request=");
        struct candidate candidate = {
            metric, g_ascii_strdown(name, 1 + (gssize)strspn(name + 1, G_CSET_a_2_z)),
            pattern_of(name), request ? pattern_of(request + strlen("request=")) : NULL};
        g_array_append_val(candidates, candidate);
    }
    return g_array_free(candidates, FALSE);
}

const struct metric *metric_of_heading(const char *heading, bool takes_gauges)
{
    static GOnce listed = G_ONCE_INIT;
    g_autofree char *lower = g_ascii_strdown(heading, -1);
    const struct metric *best = NULL;
    size_t best_length = 0;
    for (const struct candidate *each = g_once(&listed, list_candidates, NULL); each->metric;
         each++) {
        const struct metric *metric = each->metric;
        size_t length = strstr(lower, each->first_word) && (takes_gauges || is_comparable(metric))
                            ? match(heading, each)
                            : 0;
        if (length > best_length) {
            best = metric;
            best_length = length;
        }
    }
    return best;
}
