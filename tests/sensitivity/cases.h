#pragma once

#include <stddef.h>

struct sensitivity_case {
    const char *assignment; /* as for --set, with the section's name */
    const char *setup;      /* scenario text over base.cfg, in which the setting should matter */
};

struct exemption {
    const char *key, *reason;
};

/* Both end with a row of NULLs. */
extern const struct sensitivity_case cases[];
extern const struct exemption exemptions[];
