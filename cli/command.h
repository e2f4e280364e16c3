/* A command is one file that defines one of these. */
#pragma once

#include "cli/options.h"

enum exit_status {
    EXIT_DONE = 0,
    EXIT_COULD_NOT_RUN = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_REQUIREMENT_MISSED = 3,
};

struct command {
    const char *name;
    const char *arguments; /* as the usage line shows them */
    const char *summary;
    const char *examples;
    size_t min_arguments, max_arguments;
    unsigned option_sets; /* enum option_set */
    uint64_t default_replications;
    enum exit_status (*execute)(const struct options *options);
};

extern const struct command import_command, init_command;
extern const struct command calibrate_command, explain_command, machines_command, report_command;
extern const struct command sweep_command, merge_command, capacity_command, tune_command;
extern const struct command run_command, compare_command, check_command, runs_command;
extern const struct command export_command, plot_command, delete_command;

/* In the order of the help. Ends with NULL. */
extern const struct command *const commands[];

/* NULL if there is none. */
const struct command *command_find(const char *name);
