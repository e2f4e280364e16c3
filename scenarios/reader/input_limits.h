/* Limits on a scenario as a whole. Those on one setting are in its row. */
#pragma once

#define LOWEST_RECORDS_PER_S 1e-6

enum {
    MAX_FILE_MIB = 16, /* these two are of a file, with those that it names */
    MAX_LINES = 2000000,
    MAX_ALL_DOCUMENTS_MIB = 32, /* of those that a command is given */
    MAX_MILLION_STEPS = 800,    /* see tally.h */
    MAX_GIVEN_FILES = 10000,
    MAX_INVALID_BYTES = 10000000, /* that are not UTF-8; each becomes three */
    MAX_ALL_SAMPLES_MIB = 256,
    MAX_VALUES = 2000000,      /* in a scenario, a plan or a benchmark's result */
    MAX_GROUP_SETTINGS = 2000, /* within one pair of braces */
    MAX_TITLE_ROWS = 100,
    MAX_ALL_TITLE_CELLS = 50000, /* with those of headers */
    MAX_REQUIREMENTS = 1000,
    MAX_NESTING = 16,
    MAX_EXTENDS_DEPTH = 16,
    MAX_PROPERTIES = 1000,
    MAX_ALL_PROPERTIES = 500000,
    MAX_ENTRIES = 20000, /* in one section */
    MAX_MISTAKES_SHOWN = 100,

    MAX_IMPORT_MIB = 128,       /* of a log, or of what a tool printed */
    MAX_ALL_IMPORTED_MIB = 256, /* from here on, of all files together */
    MAX_IMPORT_LINES = 4000000,
    MAX_IMPORT_HEADINGS = 250000,
    MAX_IMPORT_ROWS = 1000000,
    MAX_SIZED_REPLICAS = 1500000,
    MAX_IMPORT_SETTINGS = 250000, /* of all entries, once those that are alike are one */
    MAX_YAML_NESTING = 64,
    MAX_YAML_VALUES = 2000000, /* once aliases are expanded */
    MAX_YAML_MERGES = 1000000,
    MAX_SERVICE_VALUES = 1000000,
    MAX_ENV_FILES = 100000,
    MAX_YAML_TAG_BYTES = 1000,
    MAX_JSON_VALUES = 1000000, /* of kafka-log-dirs, apart from its replicas */

    MAX_ZONES = 100,
    MAX_BROKERS = 2000,
    MAX_LISTENERS = 32, /* of a broker */
    MAX_TOPICS = 100000,
    MAX_PARTITIONS = 1000000,
    MAX_REPLICAS = 5000000,
    MAX_CLIENTS = 100000,
    MAX_SUBSCRIPTIONS = 2000000, /* pairs of a client entry and a topic */
    MAX_GROUP_PARTITIONS = 10000000,
    MAX_PRODUCER_TOPICS = 50000000,
    MAX_TICKS = 100000,
    MAX_TICK_ROWS = 10000000, /* of a run, in the tables that are never thinned */
    MAX_EVENT_REPEATS = 100000,
    MAX_ALL_EVENT_REPEATS = 1000000,
    MAX_RATE_POINTS = 50000,
    MAX_MEASURED_RUNS = 100,
    MAX_COMMAND_OPTIONS = 100000, /* in the logs of perf-test */
    MAX_DASHBOARD_COLUMNS = 2000,
    MAX_RECORDS_PER_S = 100000000,
    MAX_GIGABYTES_PER_S = 100,
    /* Of history and backlog. With every replica counted, this is still far from 2^63. */
    MAX_PAST_TRILLION_RECORDS = 10,
    MAX_PAST_TERABYTES = 10000,
};
