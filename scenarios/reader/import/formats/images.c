/* What the container images of Apache, Confluent and Bitnami make of their variables. */
#include "scenarios/reader/import/formats/formats.h"

#include "sim/units.h"

/* Variables that the images' scripts use themselves. */
static const char script_variables[] =
    "^KAFKA_(LOG4J_|JMX_|TOOLS_|(\\w+_)?OPTS$|VERSION$|HOME$|DEBUG$|LOG$|DATA_DIRS$|"
    "(KRAFT_)?CLUSTER_ID$|CREATE_TOPICS$|REST_|CONFLUENT_|\\w+_(FILENAME|CREDENTIALS)$)";

bool is_kafkas_image(const char *image)
{
    return matches(
        "(^|/)(kafka|kafka-native|cp-kafka|cp-server|cp-enterprise-kafka|confluent-local)([:@]|$)",
        image);
}

bool gives_a_brokers_role(const GPtrArray *environment)
{
    for (guint i = 0; i < environment->len; i++) {
        const struct value *variable = environment->pdata[i];
        if (g_str_has_prefix(variable->name, "KAFKA_") && !g_str_equal(variable->text, "ignored") &&
            matches("^KAFKA_(CFG_)?(PROCESS_ROLES|(BROKER|NODE)_ID|(ADVERTISED_)?LISTENERS)$",
                    variable->name))
            return true;
    }
    return false;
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

/* Of a KAFKA_ variable; empty if it is no setting. Many services have the same variables. */
static const char *setting_of(struct survey *survey, const char *variable, bool has_cfg)
{
    const char **name = reading_memo(survey->reading, sizeof *name, "variable %s", variable);
    if (!*name)
        *name =
            matches(script_variables, variable)
                ? ""
                : setting_name(survey->arena, variable + strlen(has_cfg ? "KAFKA_CFG_" : "KAFKA_"));
    return *name;
}

static void add_variable(struct survey *survey, struct part *broker, struct fact fact,
                         bool is_bitnamis)
{
    const struct value variable = fact.value;
    bool has_cfg = g_str_has_prefix(variable.name, "KAFKA_CFG_");
    if (g_str_equal(variable.name, "KAFKA_HEAP_OPTS"))
        add_heap(survey, broker, &variable);
    fact.value.name = setting_of(survey, variable.name, has_cfg);
    if (!*fact.value.name || value_is_unset(&variable))
        return;
    if (has_cfg || !is_bitnamis || g_str_equal(fact.value.name, "broker.id"))
        part_add(survey, broker, fact);
    else if (applied_row(SECTION_BROKERS, fact.value.name))
        survey_excuse(
            survey, SECTION_BROKERS, &variable,
            (struct standing){
                SETTING_MISPLACED,
                "Bitnami's image passes on only the variables that start with KAFKA_CFG_"});
}

/* These images start from Kafka's sample file, which is meant for one broker. */
static void hint_at_sample_file(struct survey *survey, struct part *broker, const char *source)
{
    static const char *const ones[] = {"offsets.topic.replication.factor",
                                       "transaction.state.log.replication.factor",
                                       "transaction.state.log.min.isr"};
    for (size_t i = 0; i < G_N_ELEMENTS(ones); i++)
        part_add(survey, broker, implied(source, ones[i], "1", "the image's default"));
}

static void hint_at_listeners(struct survey *survey, struct part *broker)
{
    const struct fact *advertised = part_fact(broker, "advertised.listeners");
    if (advertised && g_ascii_isalpha(*advertised->value.text))
        part_add(survey, broker,
                 implied(advertised->value.source, "listeners", advertised->value.text,
                         "the image opens those that it advertises"));
}

/* That of Kafka's start script, unless it would not fit. */
static void hint_at_heap(struct survey *survey, struct part *broker, const char *source)
{
    const char *memory = part_text(broker, "memory");
    double bytes = 0;
    struct fact heap = stated(RANK_HINTED, source, "heap", "1GiB");
    heap.note = "the image's default";
    if (!memory || (!quantity_parse(memory, DIMENSION_SIZE, &bytes) && bytes > GIB))
        part_add(survey, broker, heap);
}

void start_image(struct survey *survey, struct part *broker, const struct value *image,
                 const GPtrArray *environment, GHashTable *outside)
{
    bool is_bitnamis = matches("bitnami", image->text);
    for (guint i = 0; i < environment->len && !survey_is_over(survey); i++) {
        const struct value *variable = environment->pdata[i];
        if (g_str_has_prefix(variable->name, "KAFKA_"))
            add_variable(survey, broker, filled(survey, configured(RANK_FILE, *variable), outside),
                         is_bitnamis);
    }
    if (matches("bitnami|wurstmeister", image->text))
        hint_at_sample_file(survey, broker, image->source);
    if (matches("apache/|confluent", image->text))
        hint_at_listeners(survey, broker);
    if (is_kafkas_image(image->text))
        hint_at_heap(survey, broker, image->source);
    g_autofree char *without_digest = g_strndup(image->text, strcspn(image->text, "@"));
    const char *colon = strrchr(without_digest, ':');
    const char *tag = colon && !strchr(colon, '/')
                          ? capture(survey->arena, "\\A:(?:2\\.1[123]-|.*kafka-)?(\\d.*)", colon)
                          : NULL;
    if (tag)
        add_version(survey, scenario_part(survey), tag, RANK_FILE, image->source);
}
