/* Docker Compose: which services are brokers, and what each is started with. */
#include "scenarios/reader/import/formats/formats.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/syntax.h"

struct project {
    struct survey *survey;
    bool is_on_disk;
    struct environment outside; /* from .env */
    GHashTable *services;       /* the group of them in each file, by its path; or NULL */
    size_t values;              /* services share files and bases, which count each time */
    const char *dormant_source; /* of a broker whose profile is not active */
};

struct service {
    const struct value *layers[MAX_EXTENDS_DEPTH]; /* itself, and then those that it extends */
    size_t count;
};

static void count_values(struct project *project, size_t values, const char *source)
{
    project->values += values;
    if (project->values <= MAX_YAML_VALUES || project->survey->is_over_limit)
        return;
    project->survey->is_over_limit = true;
    note_mistake(project->survey->reading, source,
                 "over the limit of %d values, with extends and env_file expanded; give only the "
                 "part about Kafka",
                 MAX_YAML_VALUES);
}

static bool can_open(const struct project *project, const char *path)
{
    return project->is_on_disk && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static struct value filled_in(const struct project *project, struct value value)
{
    return filled(project->survey, configured(RANK_FILE, value), project->outside.by_name).value;
}

/* NULL if it has none, or too many. */
static const struct value *services_of(struct survey *survey, const struct value *document)
{
    const struct value *services = value_member(document, "services");
    if (!services || services->count <= MAX_BROKERS)
        return services && services->kind == VALUE_GROUP ? services : NULL;
    note_mistake(survey->reading, services->source,
                 "over the limit of %d services; give only those of Kafka", MAX_BROKERS);
    return NULL;
}

static const struct value *services_in(struct project *project, const char *path,
                                       const char *source)
{
    struct reading *reading = project->survey->reading;
    if (!g_hash_table_contains(project->services, path) && can_open(project, path)) {
        g_autofree char *text = read_plain_text(reading, path, source);
        const struct value *documents = text ? parse_yaml_syntax(reading, text, path, 1) : NULL;
        const struct value *services =
            documents && documents->count ? services_of(project->survey, documents->items) : NULL;
        g_hash_table_insert(project->services, (char *)path, (void *)services);
    }
    return g_hash_table_lookup(project->services, path);
}

/* NULL if it extends none, or one that cannot be found. */
static const struct value *base_of(struct project *project, const struct value *layer)
{
    const struct value *extends = value_member(layer, "extends");
    if (!extends)
        return NULL;
    struct value file = filled_in(project, value_at(extends, "file"));
    const char *name = *extends->text ? extends->text : value_at(extends, "service").text;
    const struct value *services = services_in(
        project, *file.text ? path_named_by(project->survey->arena, &file) : layer->file,
        extends->source);
    return services ? value_member(services, name) : NULL;
}

static struct service service_from(struct project *project, const struct value *own)
{
    struct service service = {0};
    for (const struct value *layer = own; layer; layer = base_of(project, layer)) {
        if (service.count == MAX_EXTENDS_DEPTH) {
            note_mistake(project->survey->reading, own->source,
                         "over the limit of %d services that extend one another; look for a circle",
                         MAX_EXTENDS_DEPTH);
            break;
        }
        service.layers[service.count++] = layer;
    }
    return service;
}

/* From the first layer that has it. */
static struct value service_value(const struct project *project, const struct service *service,
                                  const char *path)
{
    struct value value = value_at(service->layers[0], path);
    for (size_t i = 1; i < service->count && !*value.name; i++)
        value = value_at(service->layers[i], path);
    return filled_in(project, value);
}

/* Of an item of `env_file`. */
static struct value env_file_path(const struct project *project, const struct value *item)
{
    struct value file = item->kind == VALUE_GROUP ? value_at(item, "path") : *item;
    file.text = path_named_by(project->survey->arena, &file);
    return file;
}

static void count_layer(struct project *project, const struct value *layer, const char *source)
{
    struct survey *survey = project->survey;
    struct value named = value_at(layer, "env_file"), files = value_as_list(survey->arena, &named);
    count_values(project, layer->count + value_at(layer, "environment").count + named.count,
                 source);
    for (size_t i = 0; i < files.count && !survey->is_over_limit; i++) {
        struct value file = env_file_path(project, &files.items[i]);
        g_autofree char *text = can_open(project, file.text)
                                    ? read_plain_text(survey->reading, file.text, file.source)
                                    : NULL;
        if (text && *text)
            count_values(project, count_letters(text, "\n") + !g_str_has_suffix(text, "\n"),
                         file.source);
    }
}

/* Before any is read, which takes far longer. */
static void count_services(struct project *project, const struct value *services)
{
    for (size_t i = 0; i < services->count && !project->survey->is_over_limit; i++) {
        const struct service service = service_from(project, &services->items[i]);
        for (size_t k = 0; k < service.count; k++)
            count_layer(project, service.layers[k], services->items[i].source);
    }
}

static void add_env_files(struct project *project, struct environment *environment,
                          struct value named, bool is_kafkas)
{
    struct survey *survey = project->survey;
    struct value files = value_as_list(survey->arena, &named);
    for (size_t i = 0; i < files.count && !survey->is_over_limit; i++) {
        struct value file = env_file_path(project, &files.items[i]);
        if (can_open(project, file.text))
            environment_add_file(survey, environment, file.text, file.source);
        else if (is_kafkas)
            note_warning(survey->reading, file.source,
                         "this env_file is missing, and its settings with it; put it in place");
    }
}

/* Any `environment` wins over any `env_file`. */
static struct environment environment_of(struct project *project, const struct service *service,
                                         bool is_kafkas)
{
    struct environment environment = environment_new(project->survey->arena);
    for (size_t i = service->count; i-- > 0;)
        add_env_files(project, &environment, value_at(service->layers[i], "env_file"), is_kafkas);
    for (size_t i = service->count; i-- > 0;) {
        struct value variables = value_at(service->layers[i], "environment");
        environment_add(project->survey, &environment, &variables);
    }
    return environment;
}

/* Services that only run Kafka's tools have its image too, and a command. */
static bool is_broker(const struct project *project, const struct service *service,
                      const char *image, const struct environment *environment)
{
    return (is_kafkas_image(image) && !*service_value(project, service, "command").name &&
            !*service_value(project, service, "entrypoint").name) ||
           gives_a_brokers_role(environment);
}

/* One that has profiles starts only under one of them. */
static bool is_started(const struct project *project, const struct service *service)
{
    const struct value *beside = g_hash_table_lookup(project->outside.by_name, "COMPOSE_PROFILES");
    g_auto(GStrv) active = profiles_asked_for(project->survey, beside ? beside->text : "");
    struct value profiles = service_value(project, service, "profiles");
    for (size_t i = 0; i < profiles.count; i++)
        if (g_strv_contains((const char *const *)active, profiles.items[i].text))
            return true;
    return profiles.count == 0;
}

/* Compose's "2g" and "2gb" are both binary. */
static void add_resources(const struct project *project, const struct service *service,
                          struct part *broker)
{
    static const char *const paths[][2] = {
        {"cpus", "mem_limit"}, {"deploy/resources/limits/cpus", "deploy/resources/limits/memory"}};
    struct survey *survey = project->survey;
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        struct value cpus = service_value(project, service, paths[i][0]);
        struct value memory = service_value(project, service, paths[i][1]);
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

static void warn_of_other_settings(const struct project *project, const struct service *service)
{
    static const char *const places[][2] = {{"command", "--override"},
                                            {"entrypoint", "--override"},
                                            {"volumes", "(server|kafka)\\.properties|/config\\b"}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        struct value value = service_value(project, service, places[i][0]);
        if (matches(places[i][1], value_show(project->survey->arena, &value)))
            note_warning(project->survey->reading, value.source,
                         "settings that come by `%s` are not read; import the broker's log too",
                         places[i][0]);
    }
}

static void enlist_copies(const struct project *project, const struct service *service,
                          const char *key, const struct part *process)
{
    struct survey *survey = project->survey;
    int64_t count = whole_number(service_value(project, service, "deploy/replicas").text,
                                 whole_number(service_value(project, service, "scale").text, 1));
    for (int64_t i = 0; i < MIN(count, MAX_BROKERS + 1) && !survey->is_over_limit; i++)
        g_hash_table_insert(survey->by_key[SECTION_BROKERS], (char *)key, enlist(survey, process));
}

/* A later file may add to a service of an earlier one, with no more than its name. */
static bool read_service(struct project *project, const struct value *own)
{
    struct survey *survey = project->survey;
    const struct service service = service_from(project, own);
    const struct value *unmet = value_member(service.layers[service.count - 1], "extends");
    if (unmet)
        note_warning(survey->reading, unmet->source,
                     "the service that this extends is missing, and its settings with it; put its "
                     "file in place");
    const struct value image = service_value(project, &service, "image");
    const struct environment environment = environment_of(
        project, &service, matches("kafka|broker", own->name) || is_kafkas_image(image.text));
    const char *key = arena_printf(survey->arena, "service %s", own->name);
    struct part *earlier = g_hash_table_lookup(survey->by_key[SECTION_BROKERS], key);
    if (!earlier && !is_broker(project, &service, image.text, &environment))
        return false;
    if (!is_started(project, &service)) {
        project->dormant_source = own->source;
        note_inactive_profile(survey, own->source);
        return true;
    }
    struct part *process = part_new(survey, SECTION_BROKERS, own->name, own->source);
    process->is_configured = process->is_counted = true;
    add_resources(project, &service, process);
    start_image(survey, process, &image, &environment, project->outside.by_name);
    warn_of_other_settings(project, &service);
    if (earlier)
        part_absorb(survey, earlier, process, true);
    else
        enlist_copies(project, &service, key, process);
    return true;
}

const char *read_compose(struct survey *survey, const struct value *document, bool is_on_disk)
{
    struct project project = {survey, is_on_disk, environment_new(survey->arena),
                              .services = arena_table(survey->arena)};
    const char *beside =
        path_named_by(survey->arena, &(struct value){.file = document->file, .text = ".env"});
    if (can_open(&project, beside))
        environment_add_file(survey, &project.outside, beside, document->source);
    if (value_member(document, "include"))
        note_warning(survey->reading, value_at(document, "include").source,
                     "include is not followed; import those files too");
    const struct value *services = services_of(survey, document);
    g_hash_table_insert(project.services, (char *)document->file, (void *)services);
    if (services)
        count_services(&project, services);
    bool has_broker = false;
    for (size_t i = 0; services && i < services->count && !survey->is_over_limit; i++)
        has_broker |= read_service(&project, &services->items[i]);
    if (project.dormant_source && survey->parts[SECTION_BROKERS]->len == 0)
        note_mistake(survey->reading, project.dormant_source,
                     "no broker starts without one of its profiles; choose with --profile");
    return has_broker ? "Docker Compose" : NULL;
}
