/* What the Tab key offers. The shells' scripts in packaging/ only pass words to and fro. */
#pragma once

/* `words` follow the program's name, and the last is being typed. Prints a line for each thing that
 * it may become or, if it has an "=", that what follows the last may become. A tab and a
 * description may follow. Where nothing is printed, the shell offers file names. */
void print_completions(char **words);
