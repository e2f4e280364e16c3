/* Lists of assignors, and auto.offset.reset. */
#include "scenarios/reader/settings/types.h"

#include "scenarios/reader/text/patterns.h"

/* By their classes without "Assignor", which are also librdkafka's and the brokers' names. */
static const struct {
    const char *name;
    enum assignor assignor;
    bool cooperates;
} known[] = {
    {"range", ASSIGNOR_RANGE, false},    {"roundrobin", ASSIGNOR_ROUND_ROBIN, false},
    {"sticky", ASSIGNOR_STICKY, false},  {"cooperative-sticky", ASSIGNOR_STICKY, true},
    {"uniform", ASSIGNOR_STICKY, false},
};

/* Kafka's logs put brackets around a list and "class " before a name, and people paste it back.
 * Returns the number of known ones if it is none of them. */
static size_t find_assignor(const char *name)
{
    static const char pattern[] =
        "(?i)^\\[?(?:class )?(?:org\\.apache\\.kafka\\.[\\w.]+\\.)?"
        "(?:(range)|(round[-_]?robin)|(sticky)|(cooperative[-_]?sticky)|(uniform))" /* as above */
        "(?:assignor)?\\]?$";
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex_for(pattern, name), name, 0, &match))
        return G_N_ELEMENTS(known);
    return (size_t)g_match_info_get_match_count(match) - 2; /* the whole, and up to its group */
}

bool is_empty_list(const struct value *value)
{
    return value->kind == VALUE_LIST ? value->count == 0
                                     : value_is_unset(value) || g_str_equal(value->text, "[]");
}

static bool parse_assignors(struct reading *reading, const struct setting *setting,
                            const struct value *value, void *field)
{
    if (is_empty_list(value))
        return true;
    if (!tally(reading, TALLY_LIST_ITEMS, value->source, value_weight(value)))
        return false;
    struct value list = value_as_list(reading->arena, value);
    struct assignors assignors = {.all_cooperate = true};
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < list.count; i++) {
        const char *name = list.items[i].text;
        size_t place = find_assignor(name);
        bool is_known = place < G_N_ELEMENTS(known);
        bool is_class = strchr(name, '.') || g_str_has_suffix(name, "Assignor");
        if (!is_known && !is_class && setting->type == &assignors_type)
            return refuse_value(reading, setting, value,
                                "no such assignor; use a class, or one of: range, roundrobin, "
                                "sticky, cooperative-sticky, uniform");
        if (i == 0 && is_known)
            assignors.first = known[place].assignor;
        assignors.is_custom |= i == 0 && !is_known;
        assignors.any_custom |= !is_known;
        assignors.all_cooperate &= is_known && known[place].cooperates;
        g_string_append_printf(names, "%s%s", i ? "," : "", is_known ? known[place].name : name);
    }
    assignors.names = arena_text(reading->arena, names->str);
    if (list.count > 0)
        *(struct assignors *)field = assignors;
    return true;
}

static const char *show_assignors(struct arena *arena G_GNUC_UNUSED,
                                  const struct setting *setting G_GNUC_UNUSED, const void *field)
{
    const struct assignors *assignors = field;
    return assignors->names ? assignors->names : "";
}

const struct setting_type assignors_type = {
    .takes = "list of assignors", .parse = parse_assignors, .show = show_assignors};
/* A custom assignor of the brokers is asked for by a name of its own choosing, not by its class. */
const struct setting_type remote_assignor_type = {
    .takes = "assignor", .parse = parse_assignors, .show = show_assignors};

/* As Java's Duration has them, such as P1DT2H30M. */
static bool parse_duration(const char *text, int64_t *ns)
{
    static const double units_s[] = {86400, 3600, 60, 1};
    const GRegex *form = regex_for(
        "(?i)^P(?=.)(?:(\\d+)D)?(?:T(?=.)(?:(\\d+)H)?(?:(\\d+)M)?(?:(\\d+(?:\\.\\d+)?)S)?)?$",
        text);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, text, 0, &match))
        return false;
    double total_s = 0;
    for (int i = 1; i < g_match_info_get_match_count(match); i++) {
        g_autofree char *digits = g_match_info_fetch(match, i);
        total_s += g_ascii_strtod(digits, NULL) * units_s[i - 1];
    }
    *ns = ns_from_double(total_s * NS_PER_S);
    return true;
}

static bool parse_reset(struct reading *reading, const struct setting *setting,
                        const struct value *value, void *field)
{
    struct reset_policy *policy = field;
    if (!choice_type.parse(reading, setting, value, &policy->kind))
        return false;
    return policy->kind != OFFSET_RESET_BY_TIME ||
           parse_duration(strchr(value->text, ':') + 1, &policy->by_ns) ||
           refuse_value(reading, setting, value,
                        "not an ISO 8601 duration; write it as by_duration:PT1H30M");
}

static const char *show_reset(struct arena *arena, const struct setting *setting, const void *field)
{
    const struct reset_policy *policy = field;
    return policy->kind == OFFSET_RESET_BY_TIME ? NULL
                                                : choice_type.show(arena, setting, &policy->kind);
}

const struct setting_type reset_type = {.parse = parse_reset, .show = show_reset};
