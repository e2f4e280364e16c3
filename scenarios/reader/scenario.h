/* Reads a scenario: text in, a checked spec out, with where each value came from. */
#pragma once

#include <glib.h>

#include "models/observer/metrics.h"
#include "models/spec.h"

enum setting_status {
    SETTING_APPLIED,
    SETTING_NOT_MODELLED, /* it matters in real Kafka, but not in the results */
    SETTING_IRRELEVANT,   /* to performance */
    SETTING_MISPLACED,    /* it belongs to another scope */
    SETTING_REMOVED,      /* or not yet added, in this Kafka version */
    SETTING_NOT_KAFKAS,   /* an unknown name in a properties file */
};

/* The source of a preset's value is "preset NAME", and then the mark if it is a guess. */
#define PRESET_SOURCE "preset "
#define ASSUMED_MARK " (assumed)"

/* One for each applied setting of each entry, defaults included, and one for everything else
 * that the user gave. Secrets are never among the values. */
struct setting_in_effect {
    const char *scope;  /* "scenario", "network", "broker", "topic", "producer", "group", "event" */
    const char *entity; /* the entry's name */
    const char *name;   /* dotted */
    const char *value;  /* in Kafka's own unit */
    const char *source; /* "default", "FILE:LINE", "--set" or a preset */
    enum setting_status status;
    const char *remark; /* why it is not applied, and the nearest real name; else NULL */
    bool is_kafkas;     /* applied, and a line that its .properties file takes */
};

enum comparator { BELOW, AT_MOST, EQUAL, NOT_EQUAL, AT_LEAST, ABOVE };

enum { NO_EXCERPT = -1 };

/* A number that a run gives, as in "billing.lag_max_records[60s:120s]". */
struct measure {
    const char *text; /* equal measures have equal text */
    const struct metric *metric;
    int32_t excerpt; /* among the spec's; NO_EXCERPT for the cluster's summary */
};

struct requirement {
    const char *text;
    struct measure measure;
    enum comparator comparator;
    double bound;
    bool is_relative; /* then this many times the baseline's value is added to the bound */
    double baseline_factor;
};

struct scenario {
    struct spec spec;
    GArray *settings;       /* struct setting_in_effect */
    GArray *requirements;   /* struct requirement */
    GArray *measures;       /* struct measure: one for each of the spec's excerpts */
    GPtrArray *warnings;    /* text: settings that run but conflict, each with its place and fix */
    GPtrArray *assumptions; /* text, likewise: guesses that the results depend on */
    GPtrArray *assumed_names;  /* of the settings that would replace those guesses */
    const char *resolved_text; /* needs no other file, and reads back to the same spec */
    const char *set_text;      /* what --set gave, as lines for a file that extends this one */
    struct scenario_storage *storage;
};

/* From the command line. Both lists end with NULL and may be NULL. */
struct scenario_overrides {
    char **sets; /* "KEY=VALUE" */
    char **requirements;
    const uint64_t *seed;        /* NULL keeps the scenario's */
    const struct replay *replay; /* NULL keeps its traffic; else it comes before the others */
    /* That it took to make a text. With 0 it is one that was accepted before, and has no limit. */
    double steps_before;
};

/* On bad input these return NULL, and the error's message has a line for each mistake:
 * "FILE:LINE: cause; fix". `overrides` may be NULL. `label` stands for the file in messages. */
struct scenario *scenario_read_file(const char *path, const struct scenario_overrides *overrides,
                                    GError **error);
struct scenario *scenario_read_text(const char *text, const char *label,
                                    const struct scenario_overrides *overrides, GError **error);
void scenario_free(struct scenario *scenario);
/* That its file took to read. */
double scenario_steps(const struct scenario *scenario);
/* Has the scenario's runs take one more measure. `source` stands for the text in messages. */
bool scenario_add_measure(struct scenario *scenario, const char *text, const char *source,
                          struct measure *measure, GError **error);

static inline struct setting_in_effect *setting_at(const struct scenario *scenario, size_t index)
{
    return &g_array_index(scenario->settings, struct setting_in_effect, index);
}

/* The first with that scope, entity and name, or NULL. A NULL entity or name stands for any. */
const struct setting_in_effect *scenario_setting(const struct scenario *scenario, const char *scope,
                                                 const char *entity, const char *name);

/* "applied", "not modelled", ... */
const char *setting_status_name(enum setting_status status);
