/* A text file of the user's own record values, one a line. */
#pragma once

#include <glib.h>

/* Of a longer file, only the whole lines in this much are read. */
enum { MAX_SAMPLE_MIB = 4 };

struct sample {
    char *bytes;
    double mean_value_bytes;
};

struct sample_value {
    const char *bytes;
    size_t length;
};

/* Takes the bytes of the file at `path`. NULL if they are unusable, with a "cause; fix" in
 * `*mistake` for the caller to g_free. */
struct sample *sample_new(GString *raw, const char *path, char **mistake);
void sample_free(struct sample *sample);
/* Of struct sample_value: at least one, and none is empty. The caller frees it. */
GArray *sample_values(const struct sample *sample);
