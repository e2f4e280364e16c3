/* Strimzi's Kafka, KafkaNodePool and KafkaTopic. */
#include "scenarios/reader/import/formats/formats.h"

#include <math.h>

#include "scenarios/reader/input_limits.h"
#include "sim/units.h"

static void add_config(struct survey *survey, struct part *part, struct value config)
{
    for (size_t i = 0; config.kind == VALUE_GROUP && i < config.count; i++) {
        struct value setting = config.items[i];
        setting.text = value_show(survey->arena, &setting);
        setting.kind = VALUE_TEXT;
        part_add(survey, part, filled(survey, configured(RANK_FILE, setting), NULL));
    }
}

static void add_stated(struct survey *survey, struct part *part, const char *name,
                       struct value value)
{
    if (*value.text)
        part_add(survey, part,
                 filled(survey, stated(RANK_FILE, value.source, name, value.text), NULL));
}

/* To Kubernetes, "100G" is decimal. */
static struct value as_size(struct arena *arena, struct value size)
{
    if (*size.text && matches("\\d[kMGT]i?$", size.text))
        size.text = arena_printf(arena, "%sB", size.text);
    return size;
}

static void add_storage(struct survey *survey, struct part *broker, struct value storage)
{
    struct value volumes = value_at(&storage, "volumes");
    const struct value *smallest = &storage;
    double least_bytes = INFINITY;
    for (size_t i = 0;
         i < volumes.count && tally(survey->reading, TALLY_RESOURCES, volumes.source, 1); i++) {
        double bytes = 0;
        const char *size = as_size(survey->arena, value_at(&volumes.items[i], "size")).text;
        if (!quantity_parse(size, DIMENSION_SIZE, &bytes) && bytes < least_bytes) {
            least_bytes = bytes;
            smallest = &volumes.items[i];
        }
    }
    if (storage.kind == VALUE_GROUP)
        part_add(survey, broker,
                 stated(RANK_FILE, volumes.source, "disks.count",
                        whole_text(survey->arena, (int64_t)MAX(volumes.count, 1))));
    add_stated(survey, broker, "disks.capacity",
               as_size(survey->arena, value_at(smallest, "sizeLimit")));
    add_stated(survey, broker, "disks.capacity",
               as_size(survey->arena, value_at(smallest, "size")));
}

/* Without -Xmx, Strimzi gives the heap half of the memory, up to 5 GiB. */
static void imply_heap(struct survey *survey, struct part *broker)
{
    const struct fact *memory = part_fact(broker, "memory");
    double bytes = 0;
    if (!memory || quantity_parse(memory->value.text, DIMENSION_SIZE, &bytes))
        return;
    struct fact heap =
        stated(RANK_HINTED, memory->value.source, "heap",
               quantity_show(survey->arena, floor(fmin(bytes / 2, 5 * GIB)), DIMENSION_SIZE));
    heap.note = "Strimzi's default for that memory";
    part_add(survey, broker, heap);
}

static void add_hardware(struct survey *survey, struct part *broker, const struct value *spec)
{
    static const char *const bounds[] = {"resources/requests", "resources/limits"};
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++) {
        struct value bound = value_at(spec, bounds[i]);
        struct value cpu = value_at(&bound, "cpu"), memory = value_at(&bound, "memory");
        if (*cpu.text)
            part_forget(broker, "cores");
        if (*memory.text)
            part_forget(broker, "memory");
        add_cores(survey, broker, &cpu);
        add_stated(survey, broker, "memory", as_size(survey->arena, memory));
    }
    struct value heap = value_at(spec, "jvmOptions/-Xmx");
    if (*heap.text)
        add_heap(survey, broker, &heap);
    imply_heap(survey, broker);
    add_storage(survey, broker, value_at(spec, "storage"));
}

/* Each listener has network threads of its own. Strimzi adds one for followers, with TLS. */
static void add_listeners(struct survey *survey, struct part *brokers, struct value listeners)
{
    g_autoptr(GString) list = g_string_new("REPLICATION://:9091");
    bool all_encrypt = listeners.count > 0;
    for (size_t i = 0;
         i < listeners.count && tally(survey->reading, TALLY_RESOURCES, listeners.source, 1); i++) {
        int64_t port = whole_number(value_at(&listeners.items[i], "port").text, 9092);
        g_string_append_printf(list, ",CLIENTS-%zu://:%" G_GINT64_FORMAT, i + 1, port);
        all_encrypt &= matches("^true$", value_at(&listeners.items[i], "tls").text);
    }
    part_add(survey, brokers, implied(listeners.source, "listeners", list->str, NULL));
    part_add(survey, brokers,
             implied(listeners.source, "security.inter.broker.protocol", "SSL",
                     "Strimzi always encrypts replication"));
    if (all_encrypt)
        part_add(survey, brokers, stated(RANK_FILE, listeners.source, "tls", "true"));
}

static void pass_over_quotas(struct survey *survey, const struct value *spec)
{
    const struct value *quotas = value_member(spec, "quotas");
    if (quotas)
        note_warning(survey->reading, quotas->source,
                     "these quotas are not read; give them with --set, as in "
                     "producers.producer_byte_rate=1MB/s");
}

static void read_cluster(struct survey *survey, const struct value *resource)
{
    struct part *brokers = survey->common[SECTION_BROKERS];
    struct value kafka = value_at(resource, "spec/kafka");
    struct value version = value_at(&kafka, "version");
    add_version(survey, scenario_part(survey), version.text, RANK_FILE, version.source);
    add_stated(survey, brokers, "count", value_at(&kafka, "replicas"));
    add_hardware(survey, brokers, &kafka);
    add_listeners(survey, brokers, value_at(&kafka, "listeners"));
    add_config(survey, brokers, value_at(&kafka, "config"));
    pass_over_quotas(survey, &kafka);
    if (value_member(&kafka, "rack"))
        part_assume(survey, brokers, "zones", "a,b,c");
}

static void read_pool(struct survey *survey, const struct value *resource)
{
    struct value spec = value_at(resource, "spec");
    struct value roles = value_at(&spec, "roles"), replicas = value_at(&spec, "replicas");
    struct value ids = value_at(resource, "status/nodeIds");
    if (!matches("broker", value_show(survey->arena, &roles)))
        return;
    int64_t count =
        whole_number(filled(survey, configured(RANK_FILE, replicas), NULL).value.text, NO_ID);
    if (count == NO_ID)
        note_mistake(survey->reading, replicas.source,
                     "replicas is not a whole number; write one, as in 3");
    struct part *process = part_new(survey, SECTION_BROKERS,
                                    value_at(resource, "metadata/name").text, replicas.source);
    process->is_configured = process->is_counted = true;
    add_hardware(survey, process, &spec);
    for (int64_t i = 0; i < MIN(count, MAX_BROKERS + 1) && !survey_is_over(survey); i++) {
        process->id = (size_t)i < ids.count ? whole_number(ids.items[i].text, NO_ID) : NO_ID;
        enlist_copy(survey, process, i);
    }
}

static void read_topic(struct survey *survey, const struct value *resource)
{
    struct value spec = value_at(resource, "spec");
    struct value name = value_member(&spec, "topicName") ? value_at(&spec, "topicName")
                                                         : value_at(resource, "metadata/name");
    if (is_internal_topic(name.text))
        return;
    struct part *topic = topic_named(survey, name.text, name.source);
    topic->is_configured = true;
    add_stated(survey, topic, "partitions", value_at(&spec, "partitions"));
    add_stated(survey, topic, "replication_factor", value_at(&spec, "replicas"));
    add_config(survey, topic, value_at(&spec, "config"));
}

static void check_cluster(struct survey *survey, struct value name)
{
    if (!*name.text)
        return;
    if (survey->kubernetes_cluster && !g_str_equal(survey->kubernetes_cluster, name.text))
        note_mistake(survey->reading, name.source,
                     "this is another Kafka cluster than the one before; import one at a time");
    survey->kubernetes_cluster = name.text;
}

const char *read_strimzi(struct survey *survey, const struct value *resource)
{
    const char *kind = value_at(resource, "kind").text;
    struct value labels = value_at(resource, "metadata/labels");
    const struct value *cluster = value_member(&labels, "strimzi.io/cluster");
    if (g_ascii_strcasecmp(kind, "Kafka") == 0) {
        check_cluster(survey, value_at(resource, "metadata/name"));
        read_cluster(survey, resource);
    } else if (g_ascii_strcasecmp(kind, "KafkaNodePool") == 0) {
        read_pool(survey, resource);
    } else if (g_ascii_strcasecmp(kind, "KafkaTopic") == 0) {
        read_topic(survey, resource);
    } else if (g_ascii_strcasecmp(kind, "KafkaUser") == 0) {
        struct value spec = value_at(resource, "spec");
        pass_over_quotas(survey, &spec);
        return NULL;
    } else {
        return NULL;
    }
    if (cluster)
        check_cluster(survey, *cluster);
    survey->first_broker_id = 0;
    return "Strimzi";
}
