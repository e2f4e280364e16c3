/* The files of scenarios/, which the build puts in the program. */
#pragma once

struct example {
    const char *path; /* within that folder */
    const char *text;
};

/* Ends with a NULL path. */
extern const struct example examples[];
