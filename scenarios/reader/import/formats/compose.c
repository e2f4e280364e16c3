/* Docker Compose: which services are brokers, and what each is started with. */
#include "scenarios/reader/import/formats/formats.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/syntax.h"

struct project {
    struct survey *survey;
    bool is_on_disk;
    const char *file;
    GHashTable *outside;        /* the variables of .env; or NULL */
    GHashTable *services;       /* by name */
    const char *dormant_source; /* of a broker whose profile is not active */
};

struct service {
    const struct value *layers[MAX_EXTENDS_DEPTH]; /* itself, and then those that it extends */
    size_t count;
};

static struct value filled_in(const struct project *project, struct value value)
{
    return filled(project->survey, configured(RANK_FILE, value), project->outside).value;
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

static GHashTable *index_services(struct arena *arena, const struct value *services)
{
    GHashTable *by_name = arena_table(arena);
    for (size_t i = 0; services && i < services->count; i++)
        g_hash_table_insert(by_name, (char *)services->items[i].name, (void *)&services->items[i]);
    return by_name;
}

/* By name. A file is read once, however its path is spelt. */
static GHashTable *services_in(struct project *project, const char *path, const char *source)
{
    struct reading *reading = project->survey->reading;
    if (g_str_equal(path, project->file))
        return project->services;
    if (!project->is_on_disk || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autofree char *whole_path = g_canonicalize_filename(path, NULL);
    GHashTable **known = reading_memo(reading, sizeof(GHashTable *), "services %s", whole_path);
    if (*known)
        return *known;
    g_autofree char *text = read_plain_text(reading, path, source);
    const struct value *documents = text ? parse_yaml_syntax(reading, text, path, 1) : NULL;
    const struct value *services =
        documents && documents->count ? services_of(project->survey, documents->items) : NULL;
    return *known = index_services(reading->arena, services);
}

/* NULL if it extends none, or one that cannot be found. */
static const struct value *base_of(struct project *project, const struct value *layer)
{
    const struct value *extends = value_member(layer, "extends");
    if (!extends)
        return NULL;
    struct value file = filled_in(project, value_at(extends, "file"));
    const char *name = *extends->text ? extends->text : value_at(extends, "service").text;
    GHashTable *services = services_in(
        project, *file.text ? path_named_by(project->survey->arena, &file) : layer->file,
        extends->source);
    return services ? g_hash_table_lookup(services, name) : NULL;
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

/* NULL if it is missing. */
static const struct env_file *env_file_named(const struct project *project,
                                             const struct value *item)
{
    struct value file = item->kind == VALUE_GROUP ? value_at(item, "path") : *item;
    return project->is_on_disk
               ? env_file_at(project->survey, path_named_by(project->survey->arena, &file),
                             file.source)
               : NULL;
}

static bool count_shared(const struct project *project, const char *source, size_t values,
                         size_t bytes)
{
    return tally(project->survey->reading, TALLY_SERVICE_VALUES, source, values) &&
           tally(project->survey->reading, TALLY_SERVICE_BYTES, source, bytes);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_YAML_NESTING */
static void count_within(const struct project *project, const struct value *value,
                         const char *source)
{
    size_t bytes = strlen(value->text) + (value->name ? strlen(value->name) : 0);
    if (count_shared(project, source, value->count, bytes))
        for (size_t i = 0; i < value->count; i++)
            count_within(project, &value->items[i], source);
}

/* Services share files and bases, which count each time. */
static void count_layer(struct project *project, const struct value *layer, const char *source)
{
    struct value named = value_at(layer, "env_file");
    struct value files = value_as_list(project->survey->arena, &named);
    count_within(project, layer, source);
    tally(project->survey->reading, TALLY_ENV_FILES, source, files.count);
    for (size_t i = 0; i < files.count && !survey_is_over(project->survey); i++) {
        const struct env_file *file = env_file_named(project, &files.items[i]);
        if (file)
            count_shared(project, source, file->variables->len, file->bytes);
    }
}

/* Before any is read, which takes far longer. */
static void count_services(struct project *project, const struct value *services)
{
    for (size_t i = 0; i < services->count && !survey_is_over(project->survey); i++) {
        const struct service service = service_from(project, &services->items[i]);
        for (size_t k = 0; k < service.count; k++)
            count_layer(project, service.layers[k], services->items[i].source);
    }
}

static void add_env_files(struct project *project, GPtrArray *environment, struct value named,
                          bool is_kafkas)
{
    struct value files = value_as_list(project->survey->arena, &named);
    for (size_t i = 0; i < files.count; i++) {
        const struct env_file *file = env_file_named(project, &files.items[i]);
        if (file)
            g_ptr_array_extend(environment, file->variables, NULL, NULL);
        else if (is_kafkas)
            note_warning(project->survey->reading, files.items[i].source,
                         "this env_file is missing, and its settings with it; put it in place");
    }
}

/* Any `environment` wins over any `env_file`. The caller frees it. */
static GPtrArray *environment_of(struct project *project, const struct service *service,
                                 bool is_kafkas)
{
    GPtrArray *environment = g_ptr_array_new();
    for (size_t i = service->count; i-- > 0;)
        add_env_files(project, environment, value_at(service->layers[i], "env_file"), is_kafkas);
    for (size_t i = service->count; i-- > 0;) {
        struct value variables = value_at(service->layers[i], "environment");
        environment_add(project->survey->arena, environment, &variables);
    }
    return environment;
}

/* Services that only run Kafka's tools have its image too, and a command. */
static bool is_broker(const struct project *project, const struct service *service,
                      const char *image, const GPtrArray *environment)
{
    return (is_kafkas_image(image) && !*service_value(project, service, "command").name &&
            !*service_value(project, service, "entrypoint").name) ||
           gives_a_brokers_role(environment);
}

/* One that has profiles starts only under one of them. */
static bool is_started(const struct project *project, const struct service *service)
{
    const struct value *beside =
        project->outside ? g_hash_table_lookup(project->outside, "COMPOSE_PROFILES") : NULL;
    GHashTable *active = profiles_asked_for(project->survey, beside ? beside->text : "");
    struct value profiles = service_value(project, service, "profiles");
    for (size_t i = 0; i < profiles.count; i++)
        if (g_hash_table_contains(active, profiles.items[i].text))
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

static int64_t replicas_of(const struct project *project, const struct service *service,
                           int64_t otherwise)
{
    return whole_number(service_value(project, service, "deploy/replicas").text,
                        whole_number(service_value(project, service, "scale").text, otherwise));
}

/* Returns the brokers that it makes; NULL if there are none. */
static GPtrArray *enlist_copies(struct survey *survey, const struct part *process, int64_t count)
{
    GPtrArray *brokers = arena_pointers(survey->arena);
    for (int64_t i = 0; i < count && !survey_is_over(survey); i++) {
        struct part *broker = enlist_copy(survey, process, i);
        if (broker)
            g_ptr_array_add(brokers, broker);
        if (!broker || broker->id != NO_ID) /* further copies would be the same one */
            break;
    }
    return brokers->len > 0 ? brokers : NULL;
}

static void override_copies(struct survey *survey, const GPtrArray *brokers,
                            const struct part *process, int64_t count)
{
    for (guint i = 0; i < brokers->len; i++)
        if (tally(survey->reading, TALLY_COPIED_VALUES, process->source, 1))
            part_share(survey, brokers->pdata[i], process, true);
    if (count != brokers->len)
        note_warning(survey->reading, process->source,
                     "a later file's count of replicas is not read; give --set brokers.count");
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
    g_autoptr(GPtrArray) environment = environment_of(
        project, &service, matches("kafka|broker", own->name) || is_kafkas_image(image.text));
    GPtrArray **brokers =
        reading_memo(survey->reading, sizeof(GPtrArray *), "service %s", own->name);
    if (!*brokers && !is_broker(project, &service, image.text, environment))
        return false;
    if (!is_started(project, &service)) {
        project->dormant_source = own->source;
        note_inactive_profile(survey, own->source);
        return true;
    }
    struct part *process = part_new(survey, SECTION_BROKERS, own->name, own->source);
    process->is_configured = process->is_counted = true;
    add_resources(project, &service, process);
    start_image(survey, process, &image, environment, project->outside);
    warn_of_other_settings(project, &service);
    if (*brokers)
        override_copies(survey, *brokers, process, replicas_of(project, &service, (*brokers)->len));
    else
        *brokers = enlist_copies(survey, process, replicas_of(project, &service, 1));
    return true;
}

const char *read_compose(struct survey *survey, const struct value *document, bool is_on_disk)
{
    const struct value beside = {
        .file = document->file, .source = document->source, .text = ".env"};
    const struct value *services = services_of(survey, document);
    struct project project = {survey, is_on_disk, document->file,
                              .services = index_services(survey->arena, services)};
    const struct env_file *outside = env_file_named(&project, &beside);
    project.outside = outside ? outside->by_name : NULL;
    if (value_member(document, "include"))
        note_warning(survey->reading, value_at(document, "include").source,
                     "include is not followed; import those files too");
    if (services)
        count_services(&project, services);
    bool has_broker = false;
    for (size_t i = 0; services && i < services->count &&
                       tally(survey->reading, TALLY_RESOURCES, services->source, 1);
         i++)
        has_broker |= read_service(&project, &services->items[i]);
    if (project.dormant_source && survey->parts[SECTION_BROKERS]->len == 0)
        note_mistake(survey->reading, project.dormant_source,
                     "no broker starts without one of its profiles; choose with --profile");
    return has_broker ? "Docker Compose" : NULL;
}
