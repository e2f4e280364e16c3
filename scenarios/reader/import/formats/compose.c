/* Docker Compose, with the images of Apache, Confluent and Bitnami. */
#include "scenarios/reader/import/formats/formats.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"

static const char image_sign[] =
    "(^|/)(kafka|kafka-native|cp-kafka|cp-server|cp-enterprise-kafka|confluent-local)([:@]|$)";
/* Variables that the images' scripts use themselves. */
static const char script_variables[] =
    "^KAFKA_(LOG4J_|JMX_|TOOLS_|(\\w+_)?OPTS$|VERSION$|HOME$|DEBUG$|LOG$|DATA_DIRS$|"
    "(KRAFT_)?CLUSTER_ID$|CREATE_TOPICS$|REST_|CONFLUENT_|\\w+_(FILENAME|CREDENTIALS)$)";

struct environment {
    GPtrArray *variables; /* struct value, in order */
    GHashTable *by_name;  /* the last of each name */
};

static struct environment environment_new(struct arena *arena)
{
    return (struct environment){arena_pointers(arena), arena_table(arena)};
}

static void add_variable(struct survey *survey, struct environment *environment,
                         struct value variable)
{
    struct value *kept = ARENA_COPY(survey->arena, &variable, 1);
    g_ptr_array_add(environment->variables, kept);
    g_hash_table_insert(environment->by_name, (char *)kept->name, kept);
}

/* "NAME=VALUE". A bare name takes its value from outside. */
static struct value split_assignment(struct arena *arena, struct value line)
{
    size_t length = strcspn(line.text, "=");
    line.name = g_strstrip(arena_printf(arena, "%.*s", (int)length, line.text));
    line.text = line.text[length] ? arena_printf(arena, "%s", line.text + length + 1)
                                  : arena_printf(arena, "${%s}", line.name);
    return line;
}

static void add_env_file(struct survey *survey, struct environment *environment, const char *path,
                         const char *source)
{
    g_autofree char *text = read_plain_text(survey->reading, path, source);
    const struct input input = {text ? text : "", path, .first_line = 1};
    for (struct lines lines = {survey, .input = &input}; next_line(&lines);) {
        const char *line = lines.line->str;
        if (*line == '#' || !strchr(line, '='))
            continue;
        line += g_str_has_prefix(line, "export ") ? strlen("export ") : 0;
        struct value variable = split_assignment(
            survey->arena,
            (struct value){.file = path, .source = line_source(&lines), .text = line});
        variable.text = capture(survey->arena, "\\A\\s*(?|\"([^\"]*)\"|'([^']*)'|(.*?)( #|\\z))",
                                variable.text);
        if (variable.text)
            add_variable(survey, environment, variable);
    }
}

static struct environment environment_of(struct survey *survey, const struct value *service,
                                         bool is_on_disk)
{
    struct environment environment = environment_new(survey->arena);
    struct value named = value_at(service, "env_file");
    struct value files = value_as_list(survey->arena, &named);
    for (size_t i = 0; i < files.count; i++) {
        struct value file =
            files.items[i].kind == VALUE_GROUP ? value_at(&files.items[i], "path") : files.items[i];
        const char *path = path_named_by(survey->arena, &file);
        if (is_on_disk && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            add_env_file(survey, &environment, path, file.source);
        else if (matches("kafka|broker", service->name) ||
                 matches(image_sign, value_at(service, "image").text))
            note_warning(survey->reading, file.source,
                         "this env_file is missing, and its settings with it; put it in place");
    }
    struct value listed = value_at(service, "environment");
    for (size_t i = 0; i < listed.count; i++)
        add_variable(survey, &environment,
                     listed.kind == VALUE_LIST ? split_assignment(survey->arena, listed.items[i])
                                               : listed.items[i]);
    return environment;
}

/* One underscore is a dot, two are an underscore, and three a dash. */
static const char *setting_name(struct arena *arena, const char *variable)
{
    g_autoptr(GString) name =
        g_string_ascii_down(g_string_new_len(variable, (gssize)strnlen(variable, LONGEST_NAME)));
    g_string_replace(name, "___", "-", 0);
    g_string_replace(name, "_", ".", 0);
    g_string_replace(name, "..", "_", 0);
    return arena_printf(arena, "%s", name->str);
}

/* Services that only run Kafka's tools have its image too, and a command. */
static bool is_broker(const struct value *service, const char *image,
                      const struct environment *environment)
{
    bool has_role = false;
    for (guint i = 0; i < environment->variables->len; i++) {
        const struct value *variable = environment->variables->pdata[i];
        has_role |=
            g_str_has_prefix(variable->name, "KAFKA_") && !g_str_equal(variable->text, "ignored") &&
            matches("^KAFKA_(CFG_)?(PROCESS_ROLES|(BROKER|NODE)_ID|(ADVERTISED_)?LISTENERS)$",
                    variable->name);
    }
    return has_role || (matches(image_sign, image) && !value_member(service, "command") &&
                        !value_member(service, "entrypoint"));
}

static void add_settings(struct survey *survey, struct part *broker,
                         const struct environment *environment, bool is_bitnamis,
                         GHashTable *outside)
{
    for (guint i = 0; i < environment->variables->len; i++) {
        struct value variable = *(struct value *)environment->variables->pdata[i];
        struct fact fact = filled(survey, configured(RANK_FILE, variable), outside);
        bool has_cfg = g_str_has_prefix(variable.name, "KAFKA_CFG_");
        if (g_str_equal(variable.name, "KAFKA_HEAP_OPTS"))
            add_heap(survey, broker, &fact.value);
        if (!g_str_has_prefix(variable.name, "KAFKA_") ||
            matches(script_variables, variable.name) || value_is_unset(&fact.value))
            continue;
        fact.value.name =
            setting_name(survey->arena, variable.name + strlen(has_cfg ? "KAFKA_CFG_" : "KAFKA_"));
        if (has_cfg || !is_bitnamis || g_str_equal(fact.value.name, "broker.id"))
            part_add(survey, broker, fact);
        else if (applied_row(SECTION_BROKERS, fact.value.name))
            survey_excuse(
                survey, SECTION_BROKERS, &variable,
                (struct standing){
                    SETTING_MISPLACED,
                    "Bitnami's image passes on only the variables that start with KAFKA_CFG_"});
    }
}

/* Compose's "2g" and "2gb" are both binary. */
static void add_resources(struct survey *survey, struct part *broker, const struct value *service,
                          GHashTable *outside)
{
    static const char *const paths[][2] = {
        {"cpus", "mem_limit"}, {"deploy/resources/limits/cpus", "deploy/resources/limits/memory"}};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        struct value cpus =
            filled(survey, configured(RANK_FILE, value_at(service, paths[i][0])), outside).value;
        struct value memory =
            filled(survey, configured(RANK_FILE, value_at(service, paths[i][1])), outside).value;
        const char *size = capture(survey->arena, "^([\\d.]+ ?[kmgt])i?b?$", memory.text);
        add_cores(survey, broker, &cpus);
        if (*memory.text)
            part_add(survey, broker,
                     stated(RANK_FILE, memory.source, "memory",
                            size ? arena_printf(survey->arena, "%siB",
                                                keep_text(survey->arena, g_ascii_strup(size, -1)))
                                 : memory.text));
    }
}

/* A later file may add to a service of an earlier one, with no more than its name. */
static bool read_service(struct survey *survey, const struct value *service, GHashTable *outside,
                         bool is_on_disk)
{
    const struct environment environment = environment_of(survey, service, is_on_disk);
    struct value image =
        filled(survey, configured(RANK_FILE, value_at(service, "image")), outside).value;
    const char *key = arena_printf(survey->arena, "service %s", service->name);
    struct part *earlier = g_hash_table_lookup(survey->by_key[SECTION_BROKERS], key);
    if (!earlier && !is_broker(service, image.text, &environment))
        return false;
    if (value_member(service, "extends"))
        note_warning(survey->reading, value_at(service, "extends").source,
                     "extends is not followed; import what `docker compose config` prints");
    struct part *process = part_new(survey, SECTION_BROKERS, service->name, service->source);
    process->is_configured = process->is_counted = true;
    add_settings(survey, process, &environment, matches("bitnami", image.text), outside);
    add_resources(survey, process, service, outside);
    const char *tag =
        capture(survey->arena, "^[^@]*:(?:2\\.1[123]-|[^/@]*kafka-)?(\\d[^/@]*)(@|$)", image.text);
    if (tag)
        add_version(survey, scenario_part(survey), tag, RANK_FILE, image.source);
    if (earlier) {
        part_absorb(survey, earlier, process, true);
        return true;
    }
    int64_t count = whole_number(value_at(service, "deploy/replicas").text,
                                 whole_number(value_at(service, "scale").text, 1));
    for (int64_t i = 0; i < MIN(count, MAX_BROKERS + 1) && !survey->is_over_limit; i++)
        g_hash_table_insert(survey->by_key[SECTION_BROKERS], (char *)key, enlist(survey, process));
    return true;
}

const char *read_compose(struct survey *survey, const struct value *document, bool is_on_disk)
{
    struct environment outside = environment_new(survey->arena);
    const char *beside =
        path_named_by(survey->arena, &(struct value){.file = document->file, .text = ".env"});
    if (is_on_disk && g_file_test(beside, G_FILE_TEST_IS_REGULAR))
        add_env_file(survey, &outside, beside, document->source);
    const struct value *services = value_member(document, "services");
    bool has_broker = false;
    for (size_t i = 0; services->kind == VALUE_GROUP && i < services->count; i++)
        has_broker |= read_service(survey, &services->items[i], outside.by_name, is_on_disk);
    return has_broker ? "Docker Compose" : NULL;
}
