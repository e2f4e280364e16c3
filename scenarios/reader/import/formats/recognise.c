#include "scenarios/reader/import/formats/formats.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/measured/measured_parts.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/patterns.h"
#include "scenarios/reader/text/syntax.h"

/* What tools print may be pasted one after another, so a file may be of several of these kinds.
 * A sign that begins with fixed letters, and not with a choice, is found ten times as fast. */
static const struct {
    const char *sign;
    const char *(*read)(struct survey *survey, const struct input *input);
} printouts[] = {
    {"Config values:(?<=ProducerConfig values:|ConsumerConfig values:|KafkaConfig values:)",
     read_log},
    {"Topic: ?[^\\0- ]++(*SKIP)[ \t]+(TopicId|PartitionCount|Partition):", read_topics_description},
    {"configs for (topic|broker|client-id|user-principal|the default)", read_configs_description},
    {"^[ \t]*(GROUP[ \t]+)?(TOPIC[ \t]+PARTITION|CONSUMER-ID[ \t]|COORDINATOR \\()",
     read_groups_description},
    {"\"logDirs\"", read_log_dirs},
};

static const char template_sign[] =
    "^[^#\n]*\\{\\{[^}\n]{0,200}(\\.(Values|Release|Chart)|include )";
static const char scenario_sign[] = "^(brokers|producers) *= *[({]|^extends *= *\"";
static const char spring_sign[] = "^[ \t]*spring\\.(kafka|application|profiles|config|cloud)\\.";

#define TIME_CELL " *\"?(time|timestamp|date)\"? *([,;\t]|$)"
#define ABOVE_A_ROW "(?=.++(?<!\\\\)\n++(?![#!]|.*=)(?=.*\\d).*[,;\t])"
/* A header that has "=" before its Time could be a property, so the next line decides. */
static const char dashboard_sign[] =
    "^([^\n#=]*[,;\t])??" TIME_CELL "|^" ABOVE_A_ROW "[^\n#]*[,;\t]" TIME_CELL
    "|^(?![\\w. \t-]*[=:#])(?=.*[,;\t]).*(Messages|Bytes)InPerSec";

/* One pattern that looked ahead for them all would pass PCRE's own limit on a large file. */
static bool is_yaml(const char *text)
{
    return matches("^(apiVersion|kind|services|spring|driverClass|partitionsPerTopic) *:", text) ||
           matches("\\A\\s*\\{", text) ||
           (matches("^spring\\.[^\\s=]+:(\\s|$)", text) && !matches("^spring\\.[^\\s:]+ *=", text));
}

/* Adds a kind that is not NULL, once. */
static void add_kind(GString *kinds, const char *kind)
{
    if (kind && !strstr(kinds->str, kind))
        g_string_append_printf(kinds, "%s%s", kinds->len ? ", " : "", kind);
}

static void read_yaml(struct survey *survey, const struct input *input, GString *kinds)
{
    if (matches(template_sign, input->text)) {
        note_mistake(survey->reading, input->file,
                     "this is a Helm template; render it first, with `helm template`");
        return;
    }
    const struct value *documents =
        parse_yaml_syntax(survey->reading, input->text, input->file, input->first_line);
    for (size_t i = 0; documents && i < documents->count &&
                       tally(survey->reading, TALLY_RESOURCES, input->file, 1);
         i++) {
        const struct value *document = &documents->items[i];
        if (value_member(document, "kind"))
            add_kind(kinds, input->is_nested ? NULL : read_kubernetes(survey, document));
        else if (value_member(document, "services") && !value_member(document, "spring"))
            add_kind(kinds, read_compose(survey, document, input->is_on_disk));
        else if (value_member(document, "driverClass") ||
                 value_member(document, "partitionsPerTopic"))
            add_kind(kinds, read_benchmark(survey, document));
        else
            add_kind(kinds, gather_spring(survey, document));
    }
}

/* In Spring Boot's properties, a line of "#---" parts documents. */
static void read_spring_properties(struct survey *survey, struct input input, GString *kinds)
{
    g_auto(GStrv) documents = regex_split("(?m)^[#!]---$", input.text);
    for (char **text = documents; *text && tally(survey->reading, TALLY_RESOURCES, input.file, 1);
         text++) {
        const struct value *document =
            parse_properties_within(survey->reading, *text, input.file, input.first_line);
        add_kind(kinds, document ? gather_spring(survey, document) : NULL);
        input.first_line += count_letters(*text, "\n");
    }
}

static void read_dashboard(struct survey *survey, const struct input *input)
{
    const struct result_file file = {.path = input->file};
    struct intake intake = {*survey->reading, .file = &file, .columns = survey->columns};
    read_dashboard_columns(&intake, input->text);
    *survey->reading = intake.reading;
    survey->columns = intake.columns;
}

static void read_document(struct survey *survey, const struct input *input, GString *kinds)
{
    if (!input->is_nested && !count_text(survey->reading, input->text, input->file, input->file))
        return;
    if (matches(scenario_sign, input->text)) {
        note_mistake(survey->reading, input->file,
                     "this is a scenario already; leave it out, or give it to `brokersim run`");
    } else if (is_yaml(input->text)) {
        read_yaml(survey, input, kinds);
    } else if (matches(spring_sign, input->text)) {
        read_spring_properties(survey, *input, kinds);
    } else if (!input->is_nested && matches(dashboard_sign, input->text)) {
        read_dashboard(survey, input);
        add_kind(kinds, "Grafana CSV");
    } else {
        const struct value *properties =
            parse_properties_within(survey->reading, input->text, input->file, input->first_line);
        if (properties)
            add_kind(kinds, read_kafka_properties(survey, properties, input->is_on_disk));
    }
}

const char *read_input(struct survey *survey, const struct input *input)
{
    g_autoptr(GString) kinds = g_string_new(NULL);
    size_t bytes = strlen(input->text), lines = count_letters(input->text, "\n");
    bool is_counted = false;      /* once, however many kinds it is of */
    if (lines > MAX_IMPORT_LINES) /* too many for any kind */
        tally(survey->reading, TALLY_PRINTED_LINES, input->file, lines);
    for (size_t i = 0; i < G_N_ELEMENTS(printouts) && !input->is_nested && !survey_is_over(survey);
         i++) {
        if (!matches_within(printouts[i].sign, input->text, bytes))
            continue;
        tally(survey->reading, TALLY_PRINTED_LINES, input->file, is_counted ? 0 : lines);
        is_counted = true;
        if (tally(survey->reading, TALLY_SCANNED_BYTES, input->file, bytes) &&
            tally(survey->reading, TALLY_SCANNED_LINES, input->file, lines))
            add_kind(kinds, printouts[i].read(survey, input));
    }
    if (kinds->len == 0 && !survey_is_over(survey))
        read_document(survey, input, kinds);
    return kinds->len ? arena_printf(survey->arena, "%s", kinds->str) : NULL;
}
