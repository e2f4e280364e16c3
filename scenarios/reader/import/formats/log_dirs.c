/* What `kafka-log-dirs --describe` prints: the size of each replica. Jansson would take seconds
 * for a million. They are flat, so they are scanned in the text, and it gets only the rest. */
#include "scenarios/reader/import/formats/formats.h"

#include <jansson.h>
#include <math.h>

#include "scenarios/reader/import/formats/replica_sizes.h"
#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/names.h"
#include "sim/units.h"

struct listing {
    struct survey *survey;
    const char *source;
    GPtrArray *replica_lists; /* where each begins in the text; the outline has its index instead */
    struct replica_sizes sizes;
    GString *name; /* of the current replica */
};

/* Cuts "TOPIC-PARTITION" down to its topic. NO_ID for what is no such name, or is Kafka's own. */
static int64_t cut_partition(char *name)
{
    char *dash = is_internal_topic(name) ? NULL : strrchr(name, '-');
    if (!dash)
        return NO_ID;
    *dash = '\0';
    return whole_number(dash + 1, NO_ID);
}

struct replica {
    const char *name, *name_end; /* within its quotes; or NULL */
    double bytes;
    bool is_future;
};

static const char *skip_blanks(const char *text)
{
    while (*text <= ' ' && g_ascii_isspace(*text)) /* the first test is quicker */
        text++;
    return text;
}

/* These three give what follows, less blanks. They give NULL for other text, and for NULL. */
static const char *after_mark(const char *text, char mark)
{
    return text && *text == mark ? skip_blanks(text + 1) : NULL;
}

/* A number, a word, or a string without escapes. */
static const char *after_scalar(const char *text)
{
    if (!text)
        return NULL;
    const char *end = text + (*text == '"');
    if (*text == '"') {
        static const bool ends_it[UCHAR_MAX + 1] = {
            ['\0'] = true, ['"'] = true, ['\\'] = true, ['\n'] = true};
        while (!ends_it[(guchar)*end])
            end++;
        return after_mark(end, '"');
    }
    while (g_ascii_isalnum(*end) || *end == '.' || *end == '-' || *end == '+')
        end++;
    return end == text ? NULL : skip_blanks(end);
}

static const char *after_replica(const char *text, struct replica *replica)
{
    for (const char *key = after_mark(text, '{'); key; key = after_mark(text, ',')) {
        const char *value = after_mark(after_scalar(key), ':');
        text = after_scalar(value);
        if (!text)
            break;
        if (starts_with(key, "\"partition\"") && *value == '"') {
            replica->name = value + 1;
            for (replica->name_end = text - 1; *replica->name_end != '"';)
                replica->name_end--;
        } else if (starts_with(key, "\"isFuture\"")) {
            replica->is_future = starts_with(value, "true");
        } else if (starts_with(key, "\"size\"")) {
            replica->bytes = number_at_start(value, &value);
            if (skip_blanks(value) != text || !isfinite(replica->bytes))
                break;
        }
        if (*text == '}')
            return after_mark(text, '}');
    }
    return NULL;
}

static void add_replica(struct listing *listing, const struct part *broker, struct replica replica)
{
    char *name = g_string_append_len(g_string_truncate(listing->name, 0), replica.name,
                                     replica.name_end - replica.name)
                     ->str;
    int32_t partition = (int32_t)cut_partition(name);
    if (partition != NO_ID && !replica.is_future)
        replica_sizes_add(&listing->sizes, name,
                          (struct replica_size){broker, replica.bytes, .partition = partition});
}

static void refuse_text(const struct listing *listing)
{
    note_mistake(listing->survey->reading, listing->source,
                 "this is not whole JSON as kafka-log-dirs prints it; give all of that, unchanged");
}

static void read_replicas(struct listing *listing, const struct part *broker, const json_t *index)
{
    size_t place = (size_t)json_integer_value(index);
    if (!json_is_integer(index) || place >= listing->replica_lists->len)
        return;
    const char *next = after_mark(listing->replica_lists->pdata[place], '[');
    while (next && *next != ']' &&
           tally(listing->survey->reading, TALLY_SIZED_REPLICAS, listing->source, 1)) {
        struct replica replica = {0};
        next = after_replica(next, &replica);
        if (next && replica.name)
            add_replica(listing, broker, replica);
        if (next && *next != ']')
            next = after_mark(next, ',');
    }
    if (!next)
        refuse_text(listing);
}

static void read_broker(struct listing *listing, const json_t *described)
{
    struct survey *survey = listing->survey;
    const json_t *directories = json_object_get(described, "logDirs");
    const json_t *id = json_object_get(described, "broker");
    if (!json_is_integer(id) || json_integer_value(id) < 0 || json_integer_value(id) > INT32_MAX)
        return;
    struct part *broker = broker_with_id(survey, json_integer_value(id), listing->source);
    broker->is_seen = true;
    if (json_array_size(directories) > 0)
        part_add(survey, broker,
                 stated(RANK_DESCRIBED, listing->source, "disks.count",
                        whole_text(survey->arena, (int64_t)json_array_size(directories))));
    for (size_t i = 0; i < json_array_size(directories); i++) {
        const json_t *replicas = json_object_get(json_array_get(directories, i), "partitions");
        read_replicas(listing, broker, json_array_get(replicas, 0));
    }
}

/* Just past the closing quote, or at the end of the text. */
static const char *end_of_string(const char *quote)
{
    const char *next = quote + 1;
    while (*(next += strcspn(next, "\"\\")) == '\\')
        next += next[1] ? 2 : 1;
    return next + (*next == '"');
}

/* Copies the list of brokers without their replicas. Returns what follows it, or NULL if it is cut
 * short or too long. */
static const char *write_outline(struct listing *listing, const char *next, GString *outline)
{
    const size_t most_bytes = MAX_FILE_MIB * MIB;
    for (int depth = 0; *next && outline->len <= most_bytes;) {
        const char *end = *next == '"' ? end_of_string(next) : next + 1;
        const char *replicas =
            starts_with(next, "\"partitions\"") ? after_mark(skip_blanks(end), ':') : NULL;
        if (replicas && *replicas == '[') {
            end = strchr(replicas, ']');
            if (!end)
                break;
            end++;
            g_string_append_printf(outline, "\"partitions\":[%u]", listing->replica_lists->len);
            g_ptr_array_add(listing->replica_lists, (char *)replicas);
        } else {
            g_string_append_len(outline, next, end - next);
            depth += (*next == '[') - (*next == ']');
        }
        next = end;
        if (depth == 0)
            return next;
    }
    return NULL;
}

/* Returns what follows the list, or NULL after a mistake. */
static const char *read_brokers(struct listing *listing, const char *list)
{
    struct survey *survey = listing->survey;
    g_autoptr(GString) outline = g_string_new(NULL);
    const char *rest = write_outline(listing, list, outline);
    if (!tally(survey->reading, TALLY_OUTLINE_BYTES, listing->source, outline->len) ||
        !tally(survey->reading, TALLY_OUTLINE_VALUES, listing->source,
               count_json_values(outline->str)))
        return NULL;
    json_auto_t *brokers = rest ? json_loads(outline->str, 0, NULL) : NULL;
    if (!brokers)
        refuse_text(listing);
    for (size_t i = 0; i < json_array_size(brokers) && !survey_is_over(survey); i++)
        read_broker(listing, json_array_get(brokers, i));
    return brokers ? rest : NULL;
}

/* NULL if no further list of brokers begins. */
static const char *next_list(const char *text)
{
    const char *key = strstr(text, "\"brokers\"");
    return key ? strchr(key, '[') : NULL;
}

const char *read_log_dirs(struct survey *survey, const struct input *input)
{
    const char *list = next_list(input->text);
    if (!list)
        return NULL;
    size_t line = input->first_line;
    for (const char *letter = input->text; letter < list; letter++)
        line += *letter == '\n';
    const char *source = source_of_line(survey->reading, input->file, line);
    g_autoptr(GString) name = g_string_new(NULL);
    struct listing listing = {survey, source, arena_pointers(survey->arena),
                              replica_sizes_begin(survey, source), name};
    /* There are several if the tool was run for each broker. */
    for (const char *sign = list; list && !survey_is_over(survey);) {
        const char *rest = read_brokers(&listing, list);
        if (rest && sign < rest)
            sign = strstr(rest, "\"logDirs\"");
        list = rest && sign ? next_list(rest) : NULL;
    }
    replica_sizes_end(&listing.sizes);
    return "kafka-log-dirs";
}
