/* The arena, GLib and GSL all abort when memory is refused. That is no bug, so it ends the program
 * as other failures do. A write under way is undone as after a kill. */
#include "cli/out_of_memory.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <unistd.h>

#include "analysis/experiments/runner.h"
#include "cli/command.h"

static void end_if_out_of_memory(void)
{
    static const char message[] =
        "brokersim: out of memory; finished runs are intact. Allow it more, or use fewer --jobs, "
        "a longer tick or a smaller scenario\n";
    if (errno != ENOMEM) /* NOLINT(bugprone-signal-handler,cert-msc54-cpp): POSIX allows it */
        return;
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_COULD_NOT_RUN);
}

static void on_abort(int number)
{
    end_if_out_of_memory();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

/* It must look first, since GLib's own handler changes errno. */
static void on_log(const char *domain, GLogLevelFlags level, const char *message, void *context)
{
    if (level & G_LOG_LEVEL_ERROR)
        end_if_out_of_memory();
    g_log_default_handler(domain, level, message, context);
}

void watch_for_lack_of_memory(void)
{
    static char signal_stack[SIGNAL_STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    const struct sigaction action = {.sa_handler = on_abort, .sa_flags = SA_ONSTACK};
    sigaction(SIGABRT, &action, NULL);
    sigaction(SIGTRAP, &action, NULL); /* as g_error() ends if it cannot even make its message */
    sigaction(SIGSEGV, &action, NULL);
    g_log_set_default_handler(on_log, NULL);
    json_set_alloc_funcs(g_malloc, g_free); /* or it would leave values out */
}
