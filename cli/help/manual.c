#include "cli/help/manual.h"

#include "cli/command.h"

#define PURPOSE "simulates a Kafka cluster, to show what a change would do to it"
#define EXIT_STATUSES "0 done, 1 could not run or store, 2 bad input, 3 a requirement\nwas missed."

void print_usage(FILE *stream)
{
    fputs("brokersim " PURPOSE ".\n\nUsage:\n  brokersim COMMAND [OPTION...]\n\nCommands:\n",
          stream);
    for (size_t i = 0; commands[i]; i++)
        fprintf(stream, "  %-11s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nSee also `brokersim COMMAND --help` and `brokersim --version`.\n"
          "Exit status: " EXIT_STATUSES "\n",
          stream);
}

static const char opening[] =
    ".TH BROKERSIM 1 \"\" \"brokersim " BROKERSIM_VERSION "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\nbrokersim \\- " PURPOSE "\n"
    ".SH SYNOPSIS\n.B brokersim\n.I COMMAND\n.RI [ OPTION ...]\n.br\n"
    ".BR \"brokersim \\-\\-help\" \" | \" \\-\\-version\n"
    ".SH DESCRIPTION\n"
    "A scenario file describes brokers, topics, producers, consumer groups and what happens to\n"
    "them. brokersim plays it request by request, by Apache Kafka's own rules, and stores every\n"
    "tick in an SQLite database. It opens no network connection.\n"
    ".PP\nTo begin, write a scenario, run it, try a change and draw the result:\n"
    ".PP\n.RS 2\n.EX\n"
    "brokersim init\n"
    "brokersim run starter.cfg\n"
    "brokersim compare starter.cfg \\-\\-set linger.ms=20\n"
    "brokersim report\n"
    ".EE\n.RE\n";

static const char closing[] =
    ".SH EXIT STATUS\n" EXIT_STATUSES "\n"
    ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n"
    ".SH SEE ALSO\n.BR sqlite3 (1)\n.PP\n"
    "The full manual, with every setting and metric, starts at\n"
    ".I share/doc/brokersim/README.md\n"
    "under the prefix that brokersim was installed in, such as\n.IR /usr .\n"
    "Example scenarios and queries are beside it.\n";

/* So that roff takes none of it for a request, and a command can be pasted from the page. */
static void print_text(const char *before, const char *text, const char *after)
{
    static const char *const escapes[][2] = {
        {"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"\n.", "\n\\&."}};
    g_autoptr(GString) escaped = g_string_new(text);
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_string_replace(escaped, escapes[i][0], escapes[i][1], 0);
    printf("%s%s%s", before, escaped->str, after);
}

static void print_option(const struct option_row *option)
{
    puts(".TP");
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    print_text("\\fB\\-\\-", option->name, "\\fR");
    if (option->placeholder)
        print_text(" \\fI", option->placeholder, "\\fR");
    print_text("\n", option->help, "\n");
}

/* A paragraph with indented lines keeps its layout. */
static void print_paragraphs(const char *text)
{
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n\n", 0);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        bool is_laid_out = strstr(*paragraph, "\n ") != NULL;
        print_text(is_laid_out ? ".PP\n.EX\n" : ".PP\n", *paragraph,
                   is_laid_out ? "\n.EE\n" : "\n");
    }
}

static void print_command(const struct command *command)
{
    printf(".SS brokersim %s", command->name);
    if (command->arguments)
        print_text(" ", command->arguments, "");
    print_text("\n", command->summary, ".\n");
    print_paragraphs(command->examples);
    for (const struct option_row *option = option_rows; option->name; option++)
        if (option->sets && takes_option(command, option))
            print_option(option);
}

void print_man_page(void)
{
    printf("%s.SH OPTIONS\nEvery command takes these, besides its own.\n", opening);
    for (const struct option_row *option = option_rows; option->name; option++)
        if (!option->sets && option->help)
            print_option(option);
    puts(".SH COMMANDS");
    for (size_t i = 0; commands[i]; i++)
        print_command(commands[i]);
    fputs(closing, stdout);
}
