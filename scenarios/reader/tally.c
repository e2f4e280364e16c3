#include "scenarios/reader/tally.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/reading.h"
#include "sim/units.h"

#define SHORTER "give fewer or shorter ones"
#define LOG_STARTS "describe less, or give only the start of each log, where its settings are"
#define FEWER_TOPICS "describe fewer, with --topic-list or --broker-list"
#define ONLY_KAFKA "give only the part about Kafka"
#define OF_YAML " of YAML in all, with aliases expanded; " ONLY_KAFKA ", or of fewer topics"
#define OF_SERVICES " of services, with extends and env_file expanded; " ONLY_KAFKA

static const struct {
    int most;
    size_t unit;
    const char *what;
} limits[TALLY_COUNT] = {
    [TALLY_IMPORTED_BYTES] = {MAX_ALL_IMPORTED_MIB, MIB, "MiB in all files; " LOG_STARTS},
    [TALLY_DOCUMENT_BYTES] = {MAX_ALL_DOCUMENTS_MIB, MIB, "MiB in all such files; " SHORTER},
    [TALLY_DOCUMENT_LINES] = {MAX_LINES, 1, "lines in all such files; " SHORTER},
    [TALLY_INVALID_BYTES] = {MAX_INVALID_BYTES, 1,
                             "bytes that are not UTF-8; check the path, or save it as UTF-8"},
    [TALLY_PROPERTIES] = {MAX_ALL_PROPERTIES, 1, "properties in all files; " SHORTER},
    [TALLY_TITLE_CELLS] = {MAX_ALL_TITLE_CELLS, 1,
                           "cells in all titles and headers; give fewer files"},
    [TALLY_PRINTED_LINES] = {MAX_IMPORT_LINES, 1, "lines in all files; " LOG_STARTS},
    [TALLY_HEADINGS] = {MAX_IMPORT_HEADINGS, 1, "blocks and headings in all files; " SHORTER},
    [TALLY_OPEN_BLOCKS] = {MAX_BROKERS, 1,
                           "containers that log settings at once; give the logs of fewer"},
    [TALLY_ROWS] = {MAX_IMPORT_ROWS, 1, "settings and rows in all files; " SHORTER},
    [TALLY_LISTED_REPLICAS] = {MAX_REPLICAS, 1, "replicas; describe fewer, with --topic"},
    [TALLY_SIZED_REPLICAS] = {MAX_SIZED_REPLICAS, 1, "sizes of replicas; " FEWER_TOPICS},
    [TALLY_SIZED_PARTITIONS] = {MAX_PARTITIONS, 1, "partitions; " FEWER_TOPICS},
    [TALLY_OUTLINE_BYTES] = {MAX_FILE_MIB, MIB, "MiB beside the replicas; " FEWER_TOPICS},
    [TALLY_OUTLINE_VALUES] = {MAX_JSON_VALUES, 1, "values beside the replicas; " FEWER_TOPICS},
    [TALLY_YAML_BYTES] = {MAX_ALL_DOCUMENTS_MIB, MIB, "MiB" OF_YAML},
    [TALLY_YAML_VALUES] = {MAX_YAML_VALUES, 1, "values" OF_YAML},
    [TALLY_YAML_MERGES] = {MAX_YAML_MERGES, 1, "values that YAML merges; " ONLY_KAFKA},
    [TALLY_SERVICE_BYTES] = {MAX_FILE_MIB, MIB, "MiB" OF_SERVICES},
    [TALLY_SERVICE_VALUES] = {MAX_SERVICE_VALUES, 1, "values" OF_SERVICES},
    [TALLY_ENV_FILES] = {MAX_ENV_FILES, 1, "uses of an env_file; " ONLY_KAFKA},
    [TALLY_SUBSCRIPTIONS] = {MAX_SUBSCRIPTIONS, 1, "pairs of a client and a topic; import fewer"},
    [TALLY_COPIED_VALUES] = {MAX_VALUES, 1,
                             "values that brokers, topics or clients share; import fewer"},
    [TALLY_RESULT_VALUES] = {MAX_VALUES, 1, "values in all results of JSON; " SHORTER},
    [TALLY_COMMAND_OPTIONS] = {MAX_COMMAND_OPTIONS, 1,
                               "options in the logs' commands; give only the runs to fit on"},
};

/* For one of each: the time that the slowest input found takes, then and later, at about a
 * nanosecond a step, or the bytes that it keeps if those are more. docs/performance.md has the
 * method. */
static const double steps_for[TALLY_COUNT] = {
    [TALLY_IMPORTED_BYTES] = 1,
    [TALLY_DOCUMENT_BYTES] = 3,
    [TALLY_DOCUMENT_LINES] = 25,
    [TALLY_INVALID_BYTES] = 10,
    [TALLY_PROPERTIES] = 800,
    [TALLY_TITLE_CELLS] = 5500,
    [TALLY_PRINTED_LINES] = 20,
    [TALLY_HEADINGS] = 550,
    [TALLY_ROWS] = 250,
    [TALLY_LISTED_REPLICAS] = 40,
    [TALLY_SIZED_REPLICAS] = 115,
    [TALLY_SIZED_PARTITIONS] = 140,
    [TALLY_OUTLINE_BYTES] = 10,
    [TALLY_OUTLINE_VALUES] = 120,
    [TALLY_YAML_BYTES] = 2,
    [TALLY_YAML_VALUES] = 230,
    [TALLY_YAML_MERGES] = 170,
    [TALLY_SERVICE_BYTES] = 5,
    [TALLY_SERVICE_VALUES] = 100,
    [TALLY_ENV_FILES] = 500,
    [TALLY_SUBSCRIPTIONS] = 100,
    [TALLY_COPIED_VALUES] = 100,
    [TALLY_RESULT_VALUES] = 200,
    [TALLY_COMMAND_OPTIONS] = 200,
    [TALLY_FILES] = 13000,
    [TALLY_UNTIDY_BYTES] = 0.7,
    [TALLY_SCANNED_BYTES] = 0.15,
    [TALLY_SCANNED_LINES] = 12,
    [TALLY_LOGGED_LINES] = 95,
    [TALLY_OTHER_LINES] = 30,
    [TALLY_SPLIT_LINES] = 40,
    [TALLY_PARTS] = 1500,
    [TALLY_FAR_TOPICS] = 500,
    [TALLY_FACTS] = 150,
    [TALLY_SETTLED_FACTS] = 60,
    [TALLY_CLEANED_BYTES] = 12,
    [TALLY_YAML_NAMES] = 100,
    [TALLY_YAML_ANCHORS] = 350,
    [TALLY_PERF_TEST_LINES] = 260,
    [TALLY_CSV_ROWS] = 320,
    [TALLY_LOCAL_DATES] = 230,
    [TALLY_CSV_CELLS] = 35,
    [TALLY_MARKED_CELLS] = 35,
    [TALLY_SORTED_CELLS] = 150,
    [TALLY_MADE_POINTS] = 1000,
    [TALLY_SCENARIO_BYTES] = 16,
    [TALLY_WRITTEN_VALUES] = 260,
    [TALLY_QUOTED_COMMAS] = 100,
    [TALLY_ADDED_VALUES] = 140,
    [TALLY_PLAN_VALUES] = 235,
    [TALLY_ENTRIES] = 2000,
    [TALLY_OWN_SETTINGS] = 260,
    [TALLY_SAMPLE_BYTES] = 1,
    [TALLY_ASSIGNED_BYTES] = 5,
    [TALLY_PAIRS] = 60,
    [TALLY_PRESET_VALUES] = 1500,
    [TALLY_PATH_BYTES] = 1.5,
    [TALLY_PARSED_BYTES] = 65,
    [TALLY_MEANINGS] = 1500,
    [TALLY_LIST_ITEMS] = 400,
    [TALLY_EXTRA_COLONS] = 20,
    [TALLY_RESOURCES] = 2000,
    [TALLY_PERF_TEST_RESULTS] = 600,
    [TALLY_SEARCHED] = 6,
    [TALLY_REPLAYED_PRODUCERS] = 1000,
};

static void stop_at_limit(struct reading *reading, const char *source, int most, const char *what)
{
    note_mistake(reading, source, "over the limit of %d %s", most, what);
    reading->has_stopped = true;
}

bool within_limit(struct reading *reading, const char *source, size_t count, int most,
                  const char *what)
{
    if (count > (size_t)most)
        stop_at_limit(reading, source, most, what);
    return !reading_is_over(reading);
}

bool tally_has_room(struct reading *reading, enum tally id, const char *source, size_t count)
{
    if (limits[id].what && reading->tallies[id] + count > (size_t)limits[id].most * limits[id].unit)
        stop_at_limit(reading, source, limits[id].most, limits[id].what);
    return !reading_is_over(reading);
}

bool tally(struct reading *reading, enum tally id, const char *source, size_t count)
{
    reading->tallies[id] += count;
    reading->steps += steps_for[id] * (double)count;
    if (tally_has_room(reading, id, source, 0) && reading->steps > MAX_MILLION_STEPS * 1e6)
        stop_at_limit(reading, reading->last_file, MAX_MILLION_STEPS,
                      "million steps of reading, which all files share; " SHORTER);
    return !reading_is_over(reading);
}
