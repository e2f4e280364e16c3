/* The options that commands share. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "analysis/refusal.h"

struct command;

/* Which options a command takes, beyond --json, --quiet and --help. */
enum option_set {
    OPTIONS_DATABASE = 1 << 0,
    OPTIONS_SETTINGS = 1 << 1,
    OPTIONS_EXPERIMENT = 1 << 2,
    OPTIONS_ALL_SETTINGS = 1 << 3,
    OPTIONS_REQUIREMENTS = 1 << 4,
    OPTIONS_SCENARIO = OPTIONS_SETTINGS | OPTIONS_REQUIREMENTS,
    OPTIONS_CALIBRATION = 1 << 5,
    OPTIONS_REPORT = 1 << 6,
    OPTIONS_MEASURED = 1 << 7,
    OPTIONS_OUTPUT = 1 << 8,
    OPTIONS_SEARCH = 1 << 9,
    OPTIONS_SWEEP = 1 << 10,
    OPTIONS_TUNE = 1 << 11,
    OPTIONS_CAPACITY = 1 << 12,
    OPTIONS_EXPORT = 1 << 13,
    OPTIONS_PLOT = 1 << 14,
    OPTIONS_MARKDOWN = 1 << 15,
    OPTIONS_IMPORT = 1 << 16,
    OPTIONS_DELETE = 1 << 17,
};

/* Parsing, --help, the man page and the shells' completion all come from these rows. */
struct option_row {
    unsigned sets; /* 0 for every command */
    const char *name;
    char letter;
    GOptionArg kind;
    size_t offset;
    const char *help;        /* NULL for the row that takes the arguments */
    const char *placeholder; /* NULL for a flag */
};

/* Ends with a NULL name. */
extern const struct option_row option_rows[];

bool takes_option(const struct command *command, const struct option_row *option);

struct options {
    char **arguments; /* ends with NULL, as `sets` and `requirements` do where given */
    size_t argument_count;
    char *database;
    char **sets, **requirements;
    bool has_seed;
    uint64_t seed;
    uint64_t replications, jobs;
    gboolean json, markdown, quiet, all_settings;
    char *output, **varied, **minimized, **maximized, **shown, **producers, **held_out;
    char *report, **measured;
    char *format, *start, **labels;
    char **entities, *from, *to;
    uint64_t shard_number, shard_count, budget;
    gboolean force, weaken_durability;
    char **profiles;
    char *help; /* the command's help, if it was asked for */
    struct {
        char *seed, *replications, *jobs, *shard, *budget;
        gboolean help;
    } typed; /* what the members above of those names are made from */
};

/* `words` starts with the command's name. Clear the options whether or not this succeeds. */
bool options_parse(struct options *options, const struct command *command, char **words,
                   GError **error);
void options_clear(struct options *options);
