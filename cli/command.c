#include "cli/command.h"

const struct command *const commands[] = {&run_command,     &compare_command,   &check_command,
                                          &explain_command, &sweep_command,     &capacity_command,
                                          &tune_command,    &calibrate_command, &report_command,
                                          &plot_command,    &export_command,    &merge_command,
                                          &runs_command,    &delete_command,    &machines_command,
                                          &init_command,    &import_command,    NULL};

const struct command *command_find(const char *name)
{
    for (size_t i = 0; commands[i]; i++)
        if (g_str_equal(name, commands[i]->name))
            return commands[i];
    return NULL;
}
