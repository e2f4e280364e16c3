#include "analysis/findings/finding.h"

const struct severity_words severities[SEVERITY_COUNT] = {
    [SEVERITY_OVERLOAD] = {"overload", "overloaded"},
    [SEVERITY_FAILURE] = {"failure", "failing"},
    [SEVERITY_BACKLOG] = {"backlog", "behind"},
    [SEVERITY_RISK] = {"risk", "at risk"},
    [SEVERITY_DISRUPTION] = {"disruption", "recovered"},
    [SEVERITY_LIMIT] = {"limit", "at its limit"},
    [SEVERITY_NOTE] = {"note", "healthy"},
};

const struct finding_kind finding_kinds[FINDING_CODE_COUNT] = {
#define KIND(constant, code, severity, remedy, meaning) [constant] = {code, severity, meaning},
#include "analysis/findings/kinds.inc"
#undef KIND
};

enum finding_code finding_code_find(const char *code)
{
    enum finding_code found = 0;
    while (found < FINDING_CODE_COUNT && !g_str_equal(finding_kinds[found].code, code))
        found++;
    return found;
}

void finding_restore_severity(struct finding *finding, const char *severity_name)
{
    for (enum finding_code code = 0; code < FINDING_CODE_COUNT; code++)
        if (g_str_equal(severities[finding_kinds[code].severity].name, severity_name))
            finding->ranks_as = code;
}

static void clear_finding(void *item)
{
    struct finding *finding = item;
    g_free(finding->entity);
    g_free(finding->message);
}

GArray *findings_new(void)
{
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(struct finding));
    g_array_set_clear_func(findings, clear_finding);
    return findings;
}

struct finding *findings_add(GArray *findings, enum finding_code code, const char *entity,
                             const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct finding finding = {code, code, g_strdup(entity),
                              .message = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(findings, finding);
    return &g_array_index(findings, struct finding, findings->len - 1);
}

struct finding *findings_find(const GArray *findings, enum finding_code code)
{
    for (guint i = 0; i < findings->len; i++)
        if (g_array_index(findings, struct finding, i).code == code)
            return &g_array_index(findings, struct finding, i);
    return NULL;
}

/* Neither a full disk nor a full network is a symptom of the other, so their loads decide. */
static int place_of(const struct finding *finding)
{
    return finding->ranks_as == FINDING_NETWORK_SATURATED ? FINDING_DISK_SATURATED
                                                          : (int)finding->ranks_as;
}

static int graver_first(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    if (place_of(a) != place_of(b))
        return place_of(a) - place_of(b);
    bool a_is_cause = a->code != a->ranks_as, b_is_cause = b->code != b->ranks_as;
    if (a_is_cause || b_is_cause)
        return a_is_cause == b_is_cause ? (int)a->code - (int)b->code : b_is_cause - a_is_cause;
    return (a->load < b->load) - (a->load > b->load);
}

void findings_rank(GArray *findings)
{
    g_array_sort(findings, graver_first);
}
