/* The "ProducerConfig values:" blocks of a log, and those of consumers and brokers. Each line may
 * have any prefix, and several containers may share the log, as "NAME | ...". */
#include "scenarios/reader/import/formats/formats.h"

#include "scenarios/reader/text/names.h"

#define SUBSCRIPTION_SIGN "Subscribed to topic(s): "
#define GROUP_SIGN "groupId="

enum { LONGEST_LINE = 65536 }; /* of a setting */

/* "NAME = VALUE". Blocks repeat most of them, and in the same order. */
struct logged_setting {
    const char *text;
    size_t length;
    const struct fact *fact;     /* NULL if the name or the value is missing */
    struct logged_setting *next; /* as it was the last time; or NULL */
};

/* What one container has logged so far. */
struct container {
    struct part *block;          /* that is being read */
    struct logged_setting *last; /* in that block; or NULL */
    GPtrArray *starting;         /* the parts that are yet to log their version */
};

/* Pods of one application log the same, so all logs share this. */
struct logs {
    GHashTable *settings[SECTION_COUNT]; /* by their text */
    GHashTable *subscriptions;           /* a set: lines that have been read, from GROUP_SIGN on */
    GPtrArray *spare_blocks;             /* as a client may restart without end */
};

struct log {
    struct survey *survey;
    const struct lines *lines;
    struct logs *all;
    GHashTable *containers; /* that have logged a block */
    struct container *unnamed;
    GHashTable *clients; /* that have been counted */
    bool is_found;
};

static struct logs *logs_of(struct survey *survey)
{
    struct logs *logs = reading_memo(survey->reading, sizeof *logs, "logs");
    if (!logs->subscriptions) {
        logs->subscriptions = arena_table(survey->arena);
        logs->spare_blocks = arena_pointers(survey->arena);
        for (enum section_id id = 0; id < SECTION_COUNT; id++)
            logs->settings[id] = arena_table(survey->arena);
    }
    return logs;
}

static struct container *container_named(struct log *log, const char *name)
{
    struct container *container = g_hash_table_lookup(log->containers, name);
    if (!container) {
        container = ARENA_NEW(log->survey->arena, struct container, 1);
        container->starting = arena_pointers(log->survey->arena);
        g_hash_table_insert(log->containers, arena_text(log->survey->arena, name), container);
    }
    return container;
}

/* NULL if it has logged no block so far, and this line begins none. */
static struct container *container_of(struct log *log, const char *line, bool has_heading)
{
    if (!g_ascii_isalpha(*line) || !strchr(line, '|'))
        return log->unnamed;
    size_t length = strcspn(line, " \t|");
    bool is_named = line[length + strspn(line + length, " \t")] == '|';
    g_autofree char *name = g_strndup(line, is_named ? length : 0);
    return has_heading ? container_named(log, name) : g_hash_table_lookup(log->containers, name);
}

/* A member that restarts has its client.id again. */
static void count_member(struct log *log, const struct container *container, struct part *group,
                         const struct part *block)
{
    struct survey *survey = log->survey;
    const char *id = part_text(block, "client.id");
    if (!g_hash_table_add(log->clients,
                          arena_printf(survey->arena, "%p %p %s", (const void *)container,
                                       (void *)group, id ? id : "")))
        return;
    struct fact count = stated(RANK_HINTED, block->source, "count",
                               whole_text(survey->arena, part_number(group, "count", 0) + 1));
    count.note = "as many as were logged";
    part_add(survey, group, count);
}

static void begin_block(struct log *log, struct container *container, enum section_id section)
{
    GPtrArray *spares = log->all->spare_blocks;
    tally(log->survey->reading, TALLY_OPEN_BLOCKS, log->lines->input->file, spares->len == 0);
    container->block = spares->len > 0 ? g_ptr_array_steal_index(spares, spares->len - 1)
                                       : part_new(log->survey, section, NULL, NULL);
    container->last = NULL;
    part_reset(container->block, section, line_source(log->lines));
    tally(log->survey->reading, TALLY_HEADINGS, container->block->source, 1);
}

static void end_block(struct log *log, struct container *container)
{
    struct part *block = g_steal_pointer(&container->block);
    if (block)
        g_ptr_array_add(log->all->spare_blocks, block);
    if (!block || block->facts->len == 0)
        return;
    log->is_found = true;
    /* Without one, a broker's blocks are all taken for the same broker's, and so are a client's. */
    block->key = part_text(block, "client.id") ? part_text(block, "client.id")
                                               : sections[block->section].noun;
    struct part *part = enlist(log->survey, block);
    if (part && part->section == SECTION_CONSUMERS)
        count_member(log, container, part, block);
    if (part)
        g_ptr_array_add(container->starting,
                        part->section == SECTION_BROKERS ? scenario_part(log->survey) : part);
}

/* Lists are in brackets, with spaces after their commas, and classes are called so. */
static char *as_configured(char *logged)
{
    char *text = g_strstrip(logged), *end = text;
    bool is_list = *text == '[' && g_str_has_suffix(text, "]");
    for (const char *next = text + is_list; *next;) {
        if (*next == 'c' && starts_with(next, "class ")) {
            next += strlen("class ");
            continue;
        }
        *end++ = *next;
        next += next[0] == ',' && next[1] == ' ' ? 2 : 1;
    }
    *(end - is_list) = '\0';
    return text;
}

static struct logged_setting *setting_of(struct log *log, enum section_id section, char *setting,
                                         char *equals)
{
    struct survey *survey = log->survey;
    struct logged_setting *known = g_hash_table_lookup(log->all->settings[section], setting);
    if (known)
        return known;
    const char *source = line_source(log->lines);
    tally(survey->reading, TALLY_ROWS, source, 1);
    known = ARENA_NEW(survey->arena, struct logged_setting, 1);
    *known = (struct logged_setting){arena_text(survey->arena, setting), .length = strlen(setting)};
    g_hash_table_insert(log->all->settings[section], (char *)known->text, known);
    *equals = '\0';
    struct fact fact = configured(
        RANK_LOGGED,
        (struct value){.name = setting, .source = source, .text = as_configured(equals + 2)});
    fact.is_from_dump = true;
    if (*setting && !value_is_unset(&fact.value)) {
        fact = cleaned(survey, section, fact);
        known->fact = ARENA_COPY(survey->arena, &fact, 1);
    }
    return known;
}

/* NULL if the line ends with none. */
static struct logged_setting *setting_in(struct log *log, const struct container *container,
                                         char *line)
{
    struct logged_setting *likely = container->last ? container->last->next : NULL;
    size_t length = strlen(line);
    if (likely && length >= likely->length) {
        const char *start = line + length - likely->length;
        bool is_after_prefix =
            start == line || (!is_name_letter(start[-1]) && strchr(line, '=') > start);
        if (is_after_prefix && strcmp(start, likely->text) == 0)
            return likely;
    }
    char *equals = strstr(line, " =");
    if (!equals || length > LONGEST_LINE || (equals[2] && equals[2] != ' '))
        return NULL;
    char *name = equals;
    while (name > line && is_name_letter(name[-1]))
        name--;
    name +=
        name > line && g_str_has_prefix(name - 1, "#011") ? strlen("011") : 0; /* syslog's tab */
    return setting_of(log, container->block->section, name, equals);
}

static bool read_setting(struct log *log, struct container *container, char *line)
{
    struct logged_setting *setting = setting_in(log, container, line);
    if (!setting)
        return false;
    if (container->last)
        container->last->next = setting;
    container->last = setting;
    if (setting->fact) {
        struct fact fact = *setting->fact;
        fact.value.file = log->lines->input->file;
        fact.value.source = line_source(log->lines);
        if (tally(log->survey->reading, TALLY_LOGGED_LINES, fact.value.source, 1))
            part_add_cleaned(log->survey, container->block, fact);
    }
    return true;
}

static void read_version(struct log *log, struct container *container, const char *line)
{
    const char *release = capture(log->survey->arena, "Kafka version ?: ?([\\d.]{1,20})", line);
    const char *source = line_source(log->lines);
    for (guint i = 0; release && i < container->starting->len; i++)
        add_version(log->survey, container->starting->pdata[i], release, RANK_LOGGED, source);
    g_ptr_array_set_size(container->starting, 0);
}

/* A client may log this in a loop, so no regular expression is used. */
static void read_subscription(struct log *log, char *line)
{
    struct survey *survey = log->survey;
    const char *id = strstr(line, GROUP_SIGN);
    if (!id || g_hash_table_contains(log->all->subscriptions, id))
        return;
    g_autofree char *key =
        g_strndup(id + strlen(GROUP_SIGN), strcspn(id, "],") - strlen(GROUP_SIGN));
    struct part *group = g_hash_table_lookup(survey->by_key[SECTION_CONSUMERS], key);
    if (!group)
        return;
    const char *source = line_source(log->lines);
    char *topic = strstr(line, SUBSCRIPTION_SIGN) + strlen(SUBSCRIPTION_SIGN);
    if (id < topic)
        g_hash_table_add(log->all->subscriptions, arena_text(survey->arena, id));
    for (bool goes_on = true; goes_on && tally(survey->reading, TALLY_ROWS, source, 1);) {
        size_t length = name_length(topic);
        goes_on = length > 0 && starts_with(topic + length, ", ");
        topic[length] = '\0';
        part_subscribe(survey, group, topic, RANK_LOGGED, source);
        topic += goes_on ? length + strlen(", ") : 0;
    }
}

static void read_line(struct log *log, struct container *container, char *line,
                      bool may_have_heading)
{
    static const struct {
        const char *heading;
        enum section_id section;
    } headings[] = {{"ProducerConfig values:", SECTION_PRODUCERS},
                    {"ConsumerConfig values:", SECTION_CONSUMERS},
                    {"KafkaConfig values:", SECTION_BROKERS}};
    if (!*line || (container->block && read_setting(log, container, line)))
        return;
    tally(log->survey->reading, TALLY_OTHER_LINES, NULL, 1);
    end_block(log, container);
    for (size_t i = 0; may_have_heading && i < G_N_ELEMENTS(headings); i++)
        if (strstr(line, headings[i].heading))
            begin_block(log, container, headings[i].section);
    if (container->starting->len > 0 && strstr(line, "Kafka version"))
        read_version(log, container, line);
    else if (strstr(line, SUBSCRIPTION_SIGN))
        read_subscription(log, line);
}

/* The length of the escape for a line's end that the text begins with; or 0. */
static size_t escape_length(const char *text)
{
    if (text[0] == '\\' && (text[1] == 'n' || text[1] == 'r'))
        return strlen(starts_with(text, "\\n\\t") ? "\\n\\t" : "\\n");
    if (text[0] == '#' && text[1] == '0' && starts_with(text, "#012"))
        return strlen(starts_with(text, "#012#011") ? "#012#011" : "#012");
    return 0;
}

/* JSON and syslog keep a block on one line, with escapes for its line ends. */
static void read_escaped_lines(struct log *log, struct container *container, char *line)
{
    tally(log->survey->reading, TALLY_UNTIDY_BYTES, NULL, strlen(line));
    for (char *next = line; *next; next++) {
        size_t length = escape_length(next);
        if (length == 0)
            continue;
        if (!tally(log->survey->reading, TALLY_PRINTED_LINES, log->lines->input->file, 1))
            return;
        *next = '\0';
        read_line(log, container, g_strstrip(line), true);
        line = next + length;
        next = line - 1;
    }
    read_line(log, container, g_strstrip(line), true);
    end_block(log, container);
}

const char *read_log(struct survey *survey, const struct input *input)
{
    struct lines lines = {survey, .input = input};
    struct log log = {survey, &lines, logs_of(survey), arena_table(survey->arena),
                      .clients = arena_table(survey->arena)};
    log.unnamed = container_named(&log, "");
    while (next_line(&lines)) {
        char *line = lines.line->str;
        const char *heading = strchr(line, ':') ? strstr(line, "Config values:") : NULL;
        struct container *container = container_of(&log, line, heading);
        if (heading && strstr(heading, " = "))
            read_escaped_lines(&log, container, line);
        else if (container)
            read_line(&log, container, line, heading);
        else if (strstr(line, SUBSCRIPTION_SIGN))
            read_subscription(&log, line);
    }
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(log.containers), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next)
        end_block(&log, g_hash_table_lookup(log.containers, name->data));
    return log.is_found ? "log" : NULL;
}
