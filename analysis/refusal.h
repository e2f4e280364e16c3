/* For what is wrong on the command line. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets an error in the use of options, and is false. */
#define REFUSE(error, ...) \
    (g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, __VA_ARGS__), false)
