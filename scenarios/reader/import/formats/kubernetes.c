/* Kubernetes resources: files within a ConfigMap, and those of Strimzi. */
#include "scenarios/reader/import/formats/formats.h"

#include "scenarios/reader/input_limits.h"

/* Its "retries=5" is no setting. */
static bool is_script(const struct value *file)
{
    return g_str_has_prefix(file->text, "#!") || matches("\\.(sh|bash|py)$", file->name);
}

/* Its values are whole files, or else single settings. One such as "_example" is only shown. */
static const char *read_config_map(struct survey *survey, const struct value *resource)
{
    struct value data = value_at(resource, "data");
    g_autoptr(GArray) settings = g_array_new(FALSE, FALSE, sizeof(struct value));
    bool is_of_use = false;
    if (data.count > MAX_PROPERTIES) {
        note_mistake(survey->reading, data.source,
                     "over the limit of %d keys; give only those about Kafka", MAX_PROPERTIES);
        return NULL;
    }
    for (size_t i = 0; data.kind == VALUE_GROUP && i < data.count &&
                       tally(survey->reading, TALLY_RESOURCES, data.source, 1);
         i++) {
        const struct input input = input_within(&data.items[i]);
        if (*data.items[i].name == '_' || is_script(&data.items[i]))
            continue;
        if (!strchr(input.text, '\n') && !g_str_has_suffix(data.items[i].name, ".properties"))
            g_array_append_vals(settings, &data.items[i], 1);
        else if (matches("^[ \t]*(spring[.:]|[a-z.]+[ \t]*[=:])", input.text))
            is_of_use |= read_input(survey, &input) != NULL;
    }
    const struct value single = {
        .kind = VALUE_GROUP, .count = settings->len, .items = (struct value *)settings->data};
    is_of_use |= read_kafka_properties(survey, &single, false) != NULL;
    return is_of_use ? "ConfigMap" : NULL;
}

/* A chart's start-up scripts decide which of its pods are brokers, and with what settings. */
static void pass_over_pods(struct survey *survey, const struct value *resource)
{
    struct value containers = value_at(resource, "spec/template/spec/containers");
    for (size_t i = 0;
         i < containers.count && tally(survey->reading, TALLY_RESOURCES, containers.source, 1); i++)
        if (is_kafkas_image(value_at(&containers.items[i], "image").text))
            note_warning(survey->reading, containers.source,
                         "a StatefulSet's replicas, resources and variables are not read; import "
                         "a broker's log too, and give --set brokers.count");
}

static const char *read_resource(struct survey *survey, const struct value *resource)
{
    const char *kind = value_at(resource, "kind").text;
    if (g_ascii_strcasecmp(kind, "StatefulSet") == 0)
        pass_over_pods(survey, resource);
    return g_ascii_strcasecmp(kind, "ConfigMap") == 0 ? read_config_map(survey, resource)
                                                      : read_strimzi(survey, resource);
}

const char *read_kubernetes(struct survey *survey, const struct value *document)
{
    const char *kind = read_resource(survey, document);
    struct value listed = value_at(document, "items");
    for (size_t i = 0;
         i < listed.count && tally(survey->reading, TALLY_RESOURCES, listed.source, 1); i++)
        kind = read_resource(survey, &listed.items[i]) ? "Kubernetes list" : kind;
    return kind;
}
