/* A terminal log of kafka-producer-perf-test and kafka-consumer-perf-test. A line may have a
 * prefix, such as a prompt or a container's name, and lines that are not theirs are passed over. */
#include "scenarios/reader/measured/perf_test_options.h"

#include <math.h>

#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/patterns.h"

/* Java prints the decimal mark of its locale. */
#define NUMBER "(-?\\d+(?:[.,]\\d+)?)"
#define PRODUCER_LINE                                                                      \
    "(?<!\\d)(\\d+) records sent, " NUMBER " records/sec \\(" NUMBER " MB/sec\\), " NUMBER \
    " ms avg latency, " NUMBER " (?:ms )?max latency(?:, " NUMBER " ms 50th, " NUMBER      \
    " ms 95th, " NUMBER " ms 99th)?"
#define DECIMAL "(\\d+[.,]\\d{4})"
#define CONSUMER_LINE \
    "\\d, (\\d+|[^,]+), " DECIMAL ", " DECIMAL ", (\\d+), " DECIMAL ", (-?\\d+), (-?\\d+), "
#define TOOL_ENDING "[^ \t\n]{0,20}" /* as in .sh */
#define COMMAND_LINE                                                                        \
    "(?s)(?:producer-perf-test|ProducerPerformance|consumer-perf-test|ConsumerPerformance|" \
    "kafka-topics|TopicCommand|^[#$ "                                                       \
    "]*(?=--.*\\b(?:throughput|record-size|messages)\\b))" TOOL_ENDING "?[ \t]*(--\\w.*)"

enum { RECORDS = 1, RECORDS_PER_S, MIB_PER_S, MEAN_MS, MAX_MS, P50_MS, P95_MS, P99_MS };
enum { END_OR_THREAD = 1, CONSUMED_MIB, CONSUMED_RECORDS_IN_ALL = 4, FETCH_MS = 7 };

enum { LONGEST_LINE = 1 << 16 };
#define LEAST_DURATION_S 0.5
/* A window counts as the second half's if it begins after this share of the run. */
#define LATE_SHARE 0.4

static const struct guess no_command = {"there is no command line above this result",
                                        "paste the command, or "};

struct window {
    double records, seconds, mean_ms;
};

struct log {
    struct intake *intake;
    struct session session;
    const char *source;      /* of the current line */
    GArray *windows;         /* of the producer's run that is under way */
    struct printed consumed; /* likewise, from --show-detailed-stats */
    size_t results;
};

bool is_perf_test_log(const char *text)
{
    return regex_matches("records sent, |nMsg\\.sec|-perf-test" TOOL_ENDING "\\s+--|" CONSUMER_LINE,
                         text);
}

static double number_at(const GMatchInfo *match, int group)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return text && *text ? g_ascii_strtod(g_strdelimit(text, ",", '.'), NULL) : NAN;
}

static void pass_over(const struct log *log, const char *source, const char *why)
{
    note_warning(&log->intake->reading, source, "this run is passed over: %s", why);
}

/* The JVM has warmed up by then, and means are finer than percentiles. */
static void add_second_half(const struct log *log, double duration_s, struct measured_run *run)
{
    struct window late = {0};
    double begun_s = 0;
    for (guint i = 0; i < log->windows->len; i++) {
        const struct window *window = &g_array_index(log->windows, struct window, i);
        if (begun_s >= LATE_SHARE * duration_s)
            late = (struct window){late.records + window->records, late.seconds + window->seconds,
                                   late.mean_ms + window->mean_ms * window->records};
        begun_s += window->seconds;
    }
    if (begun_s > duration_s * (1 + LATE_SHARE / 10))
        return; /* some are another run's */
    add_figure(run, "produced_records_per_s", SPAN_SECOND_HALF, late.records / late.seconds, 0);
    add_figure(run, "send_latency_avg_ms", SPAN_SECOND_HALF, late.mean_ms / late.records, 0.1);
}

/* The size is also in the result itself, to the rounding of its MB/sec. */
static bool settle_record_size(const struct log *log, const GMatchInfo *match,
                               struct printed *printed)
{
    struct reading *reading = &log->intake->reading;
    double bytes_per_mib_per_s = MIB / number_at(match, RECORDS_PER_S);
    double implied = number_at(match, MIB_PER_S) * bytes_per_mib_per_s;
    double stated = command_number(reading, &log->session.producer, "record-size");
    printed->record_bytes = isnan(stated) ? round(implied) : stated;
    if (isnan(stated) || fabs(stated - implied) <= 0.01 * bytes_per_mib_per_s + 0.01 * stated)
        return true;
    note_mistake(reading, log->source,
                 "this result is of %.0f-byte records, but the command at %s sends %.0f; paste "
                 "each command above its own result",
                 implied, log->session.producer.source, stated);
    return false;
}

static void take_producer_total(const struct log *log, const GMatchInfo *match)
{
    struct intake *intake = log->intake;
    const struct command_line *command = &log->session.producer;
    struct printed printed = {
        .source = log->source,
        .records = number_at(match, RECORDS),
        .duration_s = number_at(match, RECORDS) / number_at(match, RECORDS_PER_S),
        .median_latency_ms = number_at(match, P50_MS),
    };
    if (printed.records < command_number(&intake->reading, command, "num-records")) {
        pass_over(log, log->source, "it sent fewer than --num-records, so some sends failed");
        return;
    }
    if (!(printed.duration_s >= LEAST_DURATION_S) || isinf(printed.duration_s)) {
        pass_over(log, log->source, "it is too short to show more than a JVM's start; run 30 s");
        return;
    }
    if (!settle_record_size(log, match, &printed))
        return;
    struct measured_run run = {.tool = TOOL_PRODUCER_PERF_TEST, .source = log->source};
    add_figure(&run, "produced_records_per_s", SPAN_WHOLE, number_at(match, RECORDS_PER_S), 0);
    add_figure(&run, "send_latency_p50_ms", SPAN_WHOLE, number_at(match, P50_MS), 1);
    add_figure(&run, "send_latency_p99_ms", SPAN_WHOLE, number_at(match, P99_MS), 1);
    /* That is mostly the tool's own first second, in which it loads its classes. */
    run.figures[run.figure_count - 1].is_only_shown = true;
    add_second_half(log, printed.duration_s, &run);
    struct replay replay = replay_producer_test(intake, &log->session, &printed);
    bool is_told = command_option(command, "throughput") || file_sets(intake, "rate");
    add_run(intake, run, &replay, is_told ? NULL : &no_command);
}

static void tally_result(const struct log *log, const struct command_line *command)
{
    struct reading *reading = &log->intake->reading;
    tally(reading, TALLY_PERF_TEST_RESULTS, log->source, 1);
    tally(reading, TALLY_SEARCHED, log->source, command->source ? command->options->len : 0);
}

static void take_producer_line(struct log *log, const GMatchInfo *match)
{
    tally_result(log, &log->session.producer);
    if (isnan(number_at(match, P50_MS))) {
        double records = number_at(match, RECORDS);
        struct window window = {records, records / number_at(match, RECORDS_PER_S),
                                number_at(match, MEAN_MS)};
        g_array_append_val(log->windows, window);
        return;
    }
    log->results++;
    take_producer_total(log, match);
    g_array_set_size(log->windows, 0);
}

static void finish_consumer_run(struct log *log)
{
    struct printed printed = log->consumed;
    log->consumed = (struct printed){0};
    if (!printed.source)
        return;
    log->results++;
    if (command_option(&log->session.consumer, "from-latest")) {
        pass_over(log, printed.source, "with --from-latest it only keeps pace with a producer");
    } else if (printed.duration_s < 0) {
        pass_over(log, printed.source, "its fetch.time.ms is negative, as some releases print it");
    } else if (printed.duration_s < LEAST_DURATION_S || printed.records < 1) {
        pass_over(log, printed.source, "it read too little to show more than a JVM's start");
    } else {
        struct measured_run run = {.tool = TOOL_CONSUMER_PERF_TEST, .source = printed.source};
        add_figure(&run, "consumed_records_per_s", SPAN_FETCHING,
                   printed.records / printed.duration_s, 0);
        struct replay replay = replay_consumer_test(log->intake, &log->session, &printed);
        char **sets = log->intake->file->sets;
        bool is_told = log->session.consumer.source || (sets && *sets);
        add_run(log->intake, run, &replay, is_told ? NULL : &no_command);
    }
}

/* A line of --show-detailed-stats has a thread's number where a total has its end, and counts
 * records from the start but time from the line before. */
static void take_consumer_line(struct log *log, const GMatchInfo *match, bool timed_out)
{
    tally_result(log, &log->session.consumer);
    g_autofree char *second = g_match_info_fetch(match, END_OR_THREAD);
    bool is_total = !g_str_equal(second, "0");
    double records = number_at(match, CONSUMED_RECORDS_IN_ALL);
    if (is_total || records < log->consumed.records)
        finish_consumer_run(log);
    if (is_total && timed_out) {
        log->results++;
        pass_over(log, log->source,
                  "it ran out of records, and its time includes the wait for more");
        return;
    }
    log->consumed = (struct printed){
        .source = log->source,
        .records = records,
        .record_bytes = round(number_at(match, CONSUMED_MIB) * MIB / records),
        .duration_s = log->consumed.duration_s + number_at(match, FETCH_MS) / 1000,
    };
    if (is_total)
        finish_consumer_run(log);
}

static void take_command(struct log *log, const GMatchInfo *match)
{
    struct arena *arena = log->intake->reading.arena;
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *options = g_match_info_fetch(match, 1);
    tally(&log->intake->reading, TALLY_PARSED_BYTES, log->source, strlen(options));
    struct command_line command =
        command_line_parse(arena, options, log->intake->file->path, log->source);
    tally(&log->intake->reading, TALLY_COMMAND_OPTIONS, log->source, command.options->len);
    finish_consumer_run(log);
    if (regex_matches("^(kafka-topics|TopicCommand)", whole)) {
        if (command_option(&command, "create") && command_option(&command, "topic"))
            g_hash_table_insert(log->session.created, (char *)command_option(&command, "topic"),
                                ARENA_COPY(arena, &command, 1));
        return;
    }
    bool is_consumer = g_ascii_strncasecmp(whole, "consumer", strlen("consumer")) == 0 ||
                       command_option(&command, "messages");
    *(is_consumer ? &log->session.consumer : &log->session.producer) = command;
    if (!is_consumer)
        g_array_set_size(log->windows, 0);
}

/* Joins a line with those that continue it, less the shell's prompts, and moves past them. */
static void take_line(char **rest, size_t *lines_taken, GString *line)
{
    g_string_truncate(line, 0);
    for (bool goes_on = true; goes_on && *rest; ++*lines_taken) {
        const char *part = g_strchomp(strsep(rest, "\n"));
        part += line->len > 0 ? strspn(part, "> \t") : 0;
        goes_on = g_str_has_suffix(part, "\\");
        g_string_append_len(line, part, (gssize)strlen(part) - goes_on);
        g_string_append_c(line, ' ');
    }
}

/* Any match has `sign` in it, which spares most lines the pattern. */
static bool matches(const char *sign, const GRegex *regex, const char *line, GMatchInfo **match)
{
    g_clear_pointer(match, g_match_info_free);
    return strstr(line, sign) && strlen(line) < LONGEST_LINE &&
           g_regex_match(regex, line, 0, match);
}

static void read_lines(struct log *log, char *rest)
{
    struct intake *intake = log->intake;
    bool timed_out = false;
    g_autoptr(GString) joined = g_string_new(NULL);
    const GRegex *producers = regex_for(PRODUCER_LINE, rest);
    const GRegex *consumers = regex_for(CONSUMER_LINE, rest);
    const GRegex *commands = regex_for(COMMAND_LINE, rest);
    for (size_t taken = 0;
         rest && tally(&intake->reading, TALLY_PERF_TEST_LINES, intake->file->path, 1);) {
        log->source = source_of_line(&intake->reading, intake->file->path, taken + 1);
        take_line(&rest, &taken, joined);
        const char *line = joined->str;
        g_autoptr(GMatchInfo) match = NULL;
        if (matches(" records sent, ", producers, line, &match)) {
            take_producer_line(log, match);
        } else if (matches(", ", consumers, line, &match)) {
            take_consumer_line(log, match, timed_out);
            timed_out = false;
        } else if (matches("--", commands, line, &match)) {
            take_command(log, match);
            timed_out = false;
        } else if (strstr(line, "Exiting before consuming")) {
            timed_out = true;
        }
    }
    finish_consumer_run(log);
}

void read_perf_test_log(struct intake *intake, const char *text)
{
    g_autoptr(GHashTable) created = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) windows = g_array_new(FALSE, FALSE, sizeof(struct window));
    g_autofree char *lines = g_strdup(text);
    struct log log = {intake, {.created = created}, .windows = windows};
    read_lines(&log, lines);
    if (log.results == 0)
        note_mistake(&intake->reading, intake->file->path,
                     "no run here has its total; let perf-test finish, and keep its last line, "
                     "which has the percentiles or the fetch.time.ms");
}
