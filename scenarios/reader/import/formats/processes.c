/* What is the same for a broker or a client, whichever kind of file describes it. */
#include "scenarios/reader/import/formats/formats.h"

#include <math.h>

#include "scenarios/reader/settings/types.h"

static struct part *enlist_broker(struct survey *survey, const struct part *process)
{
    const char *roles = part_text(process, "process.roles");
    if (roles && !matches("broker", roles)) {
        note_assumption(survey->reading, process->source,
                        "this is passed over: it is a controller, and no broker");
        return NULL;
    }
    const struct fact *protocol = part_fact(process, "inter.broker.protocol.version");
    if (protocol)
        add_version(survey, scenario_part(survey), protocol->value.text, RANK_HINTED,
                    protocol->value.source);
    int64_t id = part_number(process, "node.id", part_number(process, "broker.id", process->id));
    return id == NO_ID ? part_for(survey, SECTION_BROKERS, process->key, process->source)
                       : broker_with_id(survey, id, process->source);
}

struct part *enlist_copy(struct survey *survey, const struct part *process, int64_t number)
{
    const char *key =
        part_text(process, process->section == SECTION_PRODUCERS ? "client.id" : "group.id");
    struct part *part =
        process->section == SECTION_BROKERS
            ? enlist_broker(survey, process)
            : part_for(survey, process->section, key ? key : process->key, process->source);
    if (!part)
        return NULL;
    (number == 0 ? part_absorb : part_share)(survey, part, process, true);
    part->is_configured |= process->is_configured;
    part->is_counted |= process->is_counted;
    part->is_singled_out |= process->is_configured && part->section == SECTION_PRODUCERS;
    if (!part->key)
        part->name = process->name;
    return part;
}

struct part *enlist(struct survey *survey, const struct part *process)
{
    return enlist_copy(survey, process, 0);
}

void add_heap(struct survey *survey, struct part *broker, const struct value *option)
{
    const char *size = capture(survey->arena, "(?:^|-Xmx)(\\d+[kmgt]?)\\b", option->text);
    if (size)
        part_add(survey, broker,
                 stated(RANK_FILE, option->source, "heap",
                        arena_printf(survey->arena, "%s%s",
                                     keep_text(survey->arena, g_ascii_strup(size, -1)),
                                     g_ascii_isdigit(size[strlen(size) - 1]) ? "" : "iB")));
}

/* Confluent's 6.0 is Kafka 2.6, its 7.x is 3.x, and its 8.x is 4.x. Without a minor number, a tag
 * stands for the last of its series. */
static int64_t apaches_version(int major, int minor)
{
    enum { LAST_OF_2 = 8, LAST_MINOR = 9 };
    minor = MIN(minor, LAST_MINOR);
    if (major == 5 || major == 6)
        return KAFKA_VERSION(2, MIN(minor + (major == 6 ? 6 : 0), LAST_OF_2));
    return major == 2 ? KAFKA_VERSION(2, MIN(minor, LAST_OF_2))
                      : KAFKA_VERSION(major > 6 ? major - 4 : major, minor);
}

void add_version(struct survey *survey, struct part *part, const char *release, enum rank rank,
                 const char *source)
{
    if (!g_ascii_isdigit(release[0]) || g_ascii_isalnum(release[1]) || release[1] == '_')
        return;
    int major = g_ascii_digit_value(release[0]);
    bool has_minor = release[1] == '.' && g_ascii_isdigit(release[2]);
    int64_t minor = has_minor ? MIN(g_ascii_strtoll(release + 2, NULL, 10), INT32_MAX) : INT32_MAX;
    int64_t version = apaches_version(major, (int)minor);
    struct fact fact =
        stated(rank, source, "kafka_version",
               show_version(survey->arena, CLAMP(version, OLDEST_KAFKA, NEWEST_KAFKA)));
    if (major >= 5)
        fact.note = "Confluent's release has this Kafka";
    if (version < OLDEST_KAFKA || (version > NEWEST_KAFKA && minor != INT32_MAX)) {
        fact.note = "the nearest that is simulated";
        note_assumption(survey->reading, source, "Kafka %s is not simulated, so %s stands for it",
                        show_version(survey->arena, version), fact.value.text);
    }
    part_add(survey, part, fact);
}

void add_cores(struct survey *survey, struct part *broker, const struct value *limit)
{
    char *unit = NULL;
    double cores = g_ascii_strtod(limit->text, &unit);
    cores /= g_str_equal(unit, "m") ? 1000 : 1;
    if (!(cores > 0 && cores < INT32_MAX))
        return;
    struct fact fact =
        stated(RANK_FILE, limit->source, "cores", whole_text(survey->arena, llround(ceil(cores))));
    fact.note = cores < ceil(cores) ? "rounded up" : NULL;
    part_add(survey, broker, fact);
}

void hint_at_shape(struct survey *survey, struct part *topic, int64_t partitions, int64_t replicas,
                   const char *source)
{
    const char *const names[] = {"partitions", "replication_factor"};
    const int64_t least[] = {partitions, replicas};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (least[i] == 0 || least[i] <= part_number(topic, names[i], 0))
            continue;
        struct fact fact =
            stated(RANK_HINTED, source, names[i], whole_text(survey->arena, least[i]));
        fact.note = "as many as were seen";
        part_add_cleaned(survey, topic, fact);
    }
}
