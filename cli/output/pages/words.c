#include <math.h>
#include <string.h>

#include "cli/output/pages/pages.h"
#include "cli/output/precision.h"

const char *capitalised(struct html *page, const char *text)
{
    return *text ? html_text(page, "%c%s", g_ascii_toupper(*text), text + 1) : text;
}

/* A measure of one entity or window stays as the user wrote it. */
const char *metric_words(struct html *page, const char *name)
{
    static const char *const rewordings[][2] = {
        {"_usd_per_month$", "$"},
        {"_bytes_per_s$", "$"},
        {"_per_s$", "$"},
        {"_max_ms$", ", longest$"},
        {"_max_s$", ", longest$"},
        {"_ms$", "$"},
        {"_s$", "$"},
        {"_max_records$", ", peak$"},
        {"_end_records$", " at the end$"},
        {"_avg_bytes$", ", mean$"},
        {"_avg$", ", mean$"},
        {"_max$", ", peak$"},
        {"catch_up_left", "time left to catch up"},
        {"under_replicated", "under-replicated"},
        {"_partition$", " partitions$"},
        {"e2e", "end-to-end"},
        {"p999", "p99.9"},
        {"cpu_busy", "broker CPU"},
        {"isr", "ISR"},
        {"cross_zone$", "cross-zone traffic$"},
        {"_", " "},
        {"$", ""},
    };
    if (!metric_find(name))
        return name;
    g_autoptr(GString) words = g_string_append_c(g_string_new(name), '$');
    for (size_t i = 0; i < G_N_ELEMENTS(rewordings); i++)
        g_string_replace(words, rewordings[i][0], rewordings[i][1], 0);
    return capitalised(page, words->str);
}

const char *quantity_words(struct html *page, double value, const char *unit)
{
    if (isnan(value))
        return "–";
    if (g_str_equal(unit, "ms") || g_str_equal(unit, "s"))
        return html_text(page, "%s",
                         format_rough_duration(*unit == 's' ? value : value / 1e3).text);
    if (g_str_equal(unit, "ratio"))
        return html_text(
            page, "%s%%",
            format_number(to_digits(100 * value, value < 1 ? PREDICTED_DIGITS : PLAIN_DIGITS))
                .text);
    if (g_str_equal(unit, "USD/month"))
        return html_text(page, "$%s a month", format_number(value).text);
    if (g_str_has_prefix(unit, "bytes"))
        return html_text(page, "%s%s", format_bytes(value).text, unit + strlen("bytes"));
    bool is_singular = value == 1 && g_str_has_suffix(unit, "s") && !strchr(unit, '/');
    return html_text(page, "%s %.*s", format_number(value).text, (int)strlen(unit) - is_singular,
                     unit);
}

const char *value_words(struct html *page, const struct variant *variant,
                        const struct metric *metric, struct measured value)
{
    const char *words = quantity_words(page, supported(variant, metric, value.value), metric->unit);
    return value.is_trusted || isnan(value.value) ? words
                                                  : html_text(page, "%s" TOO_LOW_MARK, words);
}

const char *mean_words(struct html *page, const struct variant *variant, struct measure measure)
{
    return value_words(page, variant, measure.metric, outcomes_mean(variant->outcomes, &measure));
}

const char *from_to_words(struct html *page, const char *before, const char *after)
{
    const char *unit = strchr(before, ' ');
    bool is_shared = unit && g_str_has_suffix(after, unit);
    return html_text(page, "%.*s → %s", (int)(is_shared ? (size_t)(unit - before) : strlen(before)),
                     before, after);
}

const char *standing_words(const struct variant *variant)
{
    return variant_only_misses(variant) ? "misses a requirement"
                                        : outcome_verdict(variant_worst_outcome(variant));
}

const char *standing_tone(const struct variant *variant)
{
    enum severity severity = outcome_severity(variant_worst_outcome(variant));
    if (variant_only_misses(variant))
        return "bad";
    return severity == SEVERITY_NOTE ? "good" : severities[severity].name;
}
