/* What `kafka-configs --describe` prints of topics, brokers and quotas. */
#include "scenarios/reader/import/formats/formats.h"

#include "scenarios/reader/text/files.h"

enum { USUAL_HEADING_BYTES = 100 };

struct description {
    struct survey *survey;
    struct value place; /* of the current line */
    struct part *part;  /* whose settings follow; NULL if they are of no use */
    bool lists_all;
};

/* "NAME=VALUE" */
static void add_setting(const struct description *description, struct part *part, char *setting,
                        enum rank rank, bool is_from_dump)
{
    char *equals = strchr(setting, '=');
    if (!equals)
        return;
    *equals = '\0';
    struct fact fact = configured(rank, description->place);
    fact.value.name = setting;
    fact.value.text = equals + 1;
    fact.is_from_dump = is_from_dump;
    if (!value_is_unset(&fact.value) &&
        tally(description->survey->reading, TALLY_ROWS, fact.value.source, 1))
        part_add(description->survey, part, fact);
}

/* Cuts "NAME=VALUE" out of "{SOURCE:NAME=VALUE, SOURCE:...}". NULL if the list is cut short. */
static char *first_synonym(char *list)
{
    char *colon = strchr(list, ':'), *end = NULL;
    for (char *next = colon ? strchr(colon + 1, ':') : NULL; next && !end;
         next = strchr(next + 1, ':')) {
        char *source = next;
        while (g_ascii_isalpha(source[-1]) || source[-1] == '_')
            source--;
        end = source < next && source[-1] == ' ' && source[-2] == ',' ? source - 2 : NULL;
    }
    if (!end && colon && g_str_has_suffix(colon, "}"))
        end = strrchr(colon, '}');
    if (!end)
        return NULL;
    *end = '\0';
    return colon + 1;
}

/* A topic's value may be the brokers', which the first synonym then gives by their name for it. */
static void read_setting_line(const struct description *description, char *line)
{
    struct part *part = description->part;
    char *tail = strstr(line, " sensitive=");
    if (!tail || g_str_has_prefix(tail, " sensitive=true"))
        return;
    char *synonym = strchr(tail, '{');
    *tail = '\0';
    if (part->section == SECTION_BROKERS || !description->lists_all ||
        (synonym && g_str_has_prefix(synonym, "{DYNAMIC_TOPIC_CONFIG:"))) {
        add_setting(description, part, line, RANK_DESCRIBED,
                    part->section == SECTION_BROKERS && description->lists_all);
    } else if (synonym && !g_str_has_prefix(synonym, "{DEFAULT_CONFIG:")) {
        tally(description->survey->reading, TALLY_EXTRA_COLONS, description->place.source,
              count_letters(synonym, ":"));
        char *brokers = first_synonym(synonym);
        if (brokers)
            add_setting(description, description->survey->common[SECTION_BROKERS], brokers,
                        RANK_LOGGED, false);
    }
}

static struct part *quota_of(struct survey *survey, const char *client, const char *source)
{
    struct part *quota = g_hash_table_lookup(survey->quotas_by_name, client);
    if (quota)
        return quota;
    quota = part_new(survey, SECTION_BROKERS, client, source);
    g_ptr_array_add(survey->quotas, quota);
    g_hash_table_insert(survey->quotas_by_name, (char *)quota->name, quota);
    return quota;
}

/* Those of a user cannot be told to be a client's. */
static void read_quotas(struct description *description, const char *owner, char *list)
{
    struct survey *survey = description->survey;
    const char *client = capture(survey->arena, "client-id '([^']*)'", owner);
    struct part *part = survey->common[SECTION_BROKERS];
    if (client && !g_str_equal(client, "<default>")) {
        part = quota_of(survey, client, description->place.source);
    } else if (matches("user-principal '(?!<default>)", owner)) {
        note_assumption(survey->reading, description->place.source,
                        "a user's quota is passed over, as the files do not tell who its clients "
                        "are; give it with --set");
        return;
    }
    static const char *const names[] = {"producer_byte_rate", "consumer_byte_rate",
                                        "request_percentage", NULL};
    const char *source = description->place.source;
    while (list && tally(survey->reading, TALLY_ROWS, source, 1)) {
        char *value = g_strchug(strsep(&list, ",")), *typed = strsep(&value, "=");
        for (const char *const *name = names; value && *name; name++)
            if (g_ascii_strcasecmp(typed, *name) == 0)
                part_add(survey, part, stated(RANK_DESCRIBED, source, *name, value));
    }
}

static void read_heading(struct description *description, char *line)
{
    struct survey *survey = description->survey;
    struct arena *arena = survey->arena;
    const char *source = description->place.source;
    tally(survey->reading, TALLY_HEADINGS, source, 1);
    tally(survey->reading, TALLY_PARSED_BYTES, source,
          strlen(line) - MIN(strlen(line), USUAL_HEADING_BYTES));
    const char *topic = capture(arena, "for topic '?([^\\s']+)", line);
    int64_t broker =
        topic ? NO_ID : whole_number(capture(arena, "for brokers? '?(\\d+)", line), NO_ID);
    description->lists_all = g_ascii_strncasecmp(line, "All ", strlen("All ")) == 0;
    description->part = NULL;
    if (topic && !is_internal_topic(topic))
        description->part = topic_named(survey, topic, source);
    else if (broker != NO_ID)
        description->part = broker_with_id(survey, broker, source);
    else if (!topic && matches("for brokers ", line))
        description->part = survey->common[SECTION_BROKERS];
    else if (!topic && strstr(line, " are ") && matches("client-id|user-principal", line))
        read_quotas(description, line, strstr(line, " are ") + strlen(" are "));
}

const char *read_configs_description(struct survey *survey, const struct input *input)
{
    struct description description = {survey, .place.file = input->file};
    bool is_found = false;
    for (struct lines lines = {survey, .input = input}; next_line(&lines);) {
        char *line = lines.line->str;
        bool is_heading = *line != '#' && strstr(line, "onfigs for ") && strstr(line, " are");
        if (!is_heading && (!description.part || !strstr(line, " sensitive="))) {
            tally(survey->reading, TALLY_OTHER_LINES, NULL, 1);
            continue;
        }
        description.place.source = line_source(&lines);
        if (is_heading)
            read_heading(&description, line);
        else
            read_setting_line(&description, line);
        is_found = true;
    }
    return is_found ? "kafka-configs --describe" : NULL;
}
