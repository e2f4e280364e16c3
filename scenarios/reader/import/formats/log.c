/* The "ProducerConfig values:" blocks of a log, and those of consumers and brokers. Each line may
 * have any prefix, and several containers may share the log, as "NAME | ...". */
#include "scenarios/reader/import/formats/formats.h"

#include "scenarios/reader/text/patterns.h"

enum { LONGEST_LINE = 65536 }; /* of a setting */

/* What one container has logged so far. */
struct container {
    struct part *block;  /* that is being read */
    GPtrArray *starting; /* the parts that are yet to log their version */
};

struct log {
    struct survey *survey;
    const struct lines *lines;
    GHashTable *containers;
    struct container *unnamed;
    GHashTable *clients;              /* that have been counted */
    GHashTable *facts[SECTION_COUNT]; /* by "NAME = VALUE", as blocks repeat most of them */
    bool is_found;
};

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

static struct container *container_of(struct log *log, const char *line)
{
    if (!g_ascii_isalpha(*line) || !strchr(line, '|'))
        return log->unnamed;
    size_t length = strcspn(line, " \t|");
    bool is_named = line[length + strspn(line + length, " \t")] == '|';
    g_autofree char *name = g_strndup(line, is_named ? length : 0);
    return container_named(log, name);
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

static void end_block(struct log *log, struct container *container)
{
    struct part *block = g_steal_pointer(&container->block);
    if (!block || block->facts->len == 0)
        return;
    log->is_found = true;
    /* Without one, a broker's blocks are all taken for the same broker's, and so are a client's. */
    block->key = part_text(block, "client.id") ? part_text(block, "client.id")
                                               : sections[block->section].noun;
    struct part *part = enlist(log->survey, block);
    if (part && part->section == SECTION_CONSUMERS)
        count_member(log, container, part, block);
    g_free(g_array_steal(block->facts, NULL)); /* a client may restart without end */
    if (part)
        g_ptr_array_add(container->starting,
                        part->section == SECTION_BROKERS ? scenario_part(log->survey) : part);
}

/* Of "NAME = VALUE"; NULL if either is missing. Lists are in brackets, and classes are called so.
 */
static const struct fact *fact_of(struct log *log, enum section_id section, char *setting,
                                  char *equals)
{
    struct survey *survey = log->survey;
    void *known = NULL;
    if (g_hash_table_lookup_extended(log->facts[section], setting, NULL, &known))
        return known;
    char *key = arena_text(survey->arena, setting);
    *equals = '\0';
    g_autoptr(GString) text = g_string_new(g_strstrip(equals + 2));
    if (*text->str == '[' && text->str[text->len - 1] == ']')
        g_string_erase(g_string_truncate(text, text->len - 1), 0, 1);
    g_string_replace(text, "class ", "", 0);
    g_string_replace(text, ", ", ",", 0);
    struct fact fact = configured(
        RANK_LOGGED,
        (struct value){.name = setting, .file = log->lines->input->file, .text = text->str});
    fact.is_from_dump = true;
    if (*setting && !value_is_unset(&fact.value)) {
        fact = cleaned(survey, section, fact);
        known = ARENA_COPY(survey->arena, &fact, 1);
    }
    g_hash_table_insert(log->facts[section], key, known);
    return known;
}

static bool read_setting(struct log *log, struct part *block, char *line)
{
    char *equals = strstr(line, " =");
    if (!equals || strlen(line) > LONGEST_LINE || (equals[2] && equals[2] != ' '))
        return false;
    char *name = equals;
    while (name > line && (g_ascii_isalnum(name[-1]) || strchr("._-", name[-1])))
        name--;
    name +=
        name > line && g_str_has_prefix(name - 1, "#011") ? strlen("011") : 0; /* syslog's tab */
    const struct fact *known = fact_of(log, block->section, name, equals);
    if (known) {
        struct fact fact = *known;
        fact.value.source = line_source(log->lines);
        part_add_cleaned(log->survey, block, fact);
    }
    return true;
}

static void read_version(struct log *log, struct container *container, const char *line)
{
    const char *release = capture(log->survey->arena, "Kafka version ?: ?(\\S+)", line);
    const char *source = line_source(log->lines);
    for (guint i = 0; release && i < container->starting->len; i++)
        add_version(log->survey, container->starting->pdata[i], release, RANK_LOGGED, source);
    g_ptr_array_set_size(container->starting, 0);
}

static void read_subscription(struct log *log, const char *line)
{
    struct survey *survey = log->survey;
    const char *id = capture(survey->arena, "groupId=([^\\],]+)", line);
    const char *list = capture(survey->arena, "topic\\(s\\): ([\\w.-]+(, [\\w.-]+)*+)", line);
    struct part *group = id ? g_hash_table_lookup(survey->by_key[SECTION_CONSUMERS], id) : NULL;
    g_auto(GStrv) topics = g_strsplit(group && list ? list : "", ", ", -1);
    for (char **topic = topics; *topic; topic++)
        part_subscribe(survey, group, *topic, RANK_LOGGED, line_source(log->lines));
}

static void read_line(struct log *log, struct container *container, char *line)
{
    static const struct {
        const char *heading;
        enum section_id section;
    } headings[] = {{"ProducerConfig values:", SECTION_PRODUCERS},
                    {"ConsumerConfig values:", SECTION_CONSUMERS},
                    {"KafkaConfig values:", SECTION_BROKERS}};
    if (!*line || (container->block && read_setting(log, container->block, line)))
        return;
    end_block(log, container);
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        if (strstr(line, headings[i].heading))
            container->block =
                part_new(log->survey, headings[i].section, NULL, line_source(log->lines));
    if (strstr(line, "Kafka version"))
        read_version(log, container, line);
    else if (strstr(line, "Subscribed to topic(s): "))
        read_subscription(log, line);
}

/* JSON and syslog keep a block on one line, with escapes for its line ends. */
static void read_escaped_lines(struct log *log, struct container *container, const char *line)
{
    g_auto(GStrv) pieces = regex_split("\\\\n(?:\\\\t)?|\\\\r|#012(?:#011)?", line);
    for (char **piece = pieces; *piece; piece++)
        read_line(log, container, g_strstrip(*piece));
    end_block(log, container);
}

const char *read_log(struct survey *survey, const struct input *input)
{
    struct lines lines = {survey, .input = input};
    struct log log = {survey, &lines, arena_table(survey->arena),
                      .clients = arena_table(survey->arena)};
    log.unnamed = container_named(&log, "");
    for (enum section_id id = 0; id < SECTION_COUNT; id++)
        log.facts[id] = arena_table(survey->arena);
    while (next_line(&lines)) {
        char *line = lines.line->str;
        const char *heading = strstr(line, "Config values:");
        if (heading && strstr(heading, " = "))
            read_escaped_lines(&log, container_of(&log, line), line);
        else
            read_line(&log, container_of(&log, line), line);
    }
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(log.containers), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next)
        end_block(&log, g_hash_table_lookup(log.containers, name->data));
    return log.is_found ? "log" : NULL;
}
