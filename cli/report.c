#include "cli/command.h"
#include "cli/output/terminal.h"

static enum exit_status execute(G_GNUC_UNUSED const struct options *options)
{
    complain("report is not built yet");
    return EXIT_COULD_NOT_RUN;
}

const struct command report_command = {
    .name = "report",
    .arguments = "[RUN...]",
    .summary = "Write stored results as one HTML file with charts",
    .examples = "Examples:\n  brokersim report -o orders.html",
    .max_arguments = SIZE_MAX,
    .option_sets = OPTIONS_DATABASE | OPTIONS_OUTPUT | OPTIONS_MEASURED,
    .execute = execute,
};
