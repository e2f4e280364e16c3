#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "cli/command.h"
#include "cli/help/completion.h"
#include "cli/help/manual.h"
#include "cli/out_of_memory.h"
#include "cli/output/progress_bar.h"
#include "cli/output/terminal.h"
#include "scenarios/reader/secrets.h"
#include "scenarios/reader/text/names.h"

/* What the floors below say with g_message(). */
static void show_note(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                      const char *message, void *options)
{
    if (((const struct options *)options)->quiet)
        return;
    progress_bar_erase(&(struct progress_bar){.drawn = is_interactive(stderr)});
    remark("note: %s", message);
}

static enum exit_status execute(const struct command *command, char **words)
{
    struct options options;
    g_autoptr(GError) error = NULL;
    enum exit_status status = EXIT_DONE;
    if (!options_parse(&options, command, words, &error)) {
        g_autofree char *message = without_secrets(error->message);
        complain("%s; see `brokersim %s --help`", message, command->name);
        status = EXIT_BAD_INPUT;
    } else if (options.help) {
        printf("%s\n", g_strchomp(options.help));
    } else {
        g_log_set_handler(NULL, G_LOG_LEVEL_MESSAGE, show_note, &options);
        status = command->execute(&options);
    }
    options_clear(&options);
    return status;
}

static enum exit_status refuse_unknown(const char *word)
{
    struct nearest nearest = {.typed = word};
    for (size_t i = 0; commands[i]; i++)
        nearest_offer(&nearest, commands[i]->name);
    if (g_str_has_suffix(word, ".cfg"))
        complain("a command comes first: try `brokersim run %s`", word);
    else if (word[0] == '-')
        complain("a command comes before \"%s\"; see `brokersim --help`", word);
    else
        complain("there is no command \"%s\"; the nearest is \"%s\"", word, nearest.name);
    return EXIT_BAD_INPUT;
}

static enum exit_status dispatch(char **words)
{
    static const char *const help_words[] = {"--help", "-h", "help", NULL};
    if (!words[0]) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    const struct command *command = command_find(words[0]);
    if (command)
        return execute(command, words);
    if (g_strv_contains(help_words, words[0]))
        print_usage(stdout);
    else if (g_str_equal(words[0], "--version"))
        puts("brokersim " BROKERSIM_VERSION);
    else if (g_str_equal(words[0], "--man-page"))
        print_man_page();
    else if (g_str_equal(words[0], "--complete"))
        print_completions(words + 1);
    else
        return refuse_unknown(words[0]);
    return EXIT_DONE;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    watch_for_lack_of_memory();
    (void)signal(SIGXFSZ, SIG_IGN); /* so that `ulimit -f` is an error, as a full disk is */
    enum exit_status status = dispatch(argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write to standard output: %s", g_strerror(errno));
        return EXIT_COULD_NOT_RUN;
    }
    return (int)status;
}
