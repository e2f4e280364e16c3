/* Counts that run on through all the files of a reading, so that its time and memory are bounded
 * however many there are. Each also takes steps from one allowance, so that they are bounded for
 * any mix too. Past a limit, the reading stops. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum tally {
    TALLY_IMPORTED_BYTES,
    TALLY_DOCUMENT_BYTES, /* of any file but a printout, which is a log or a tool's output */
    TALLY_DOCUMENT_LINES,
    TALLY_INVALID_BYTES,
    TALLY_PROPERTIES,
    TALLY_TITLE_CELLS,
    TALLY_PRINTED_LINES,
    TALLY_HEADINGS,
    TALLY_OPEN_BLOCKS,
    TALLY_ROWS,
    TALLY_LISTED_REPLICAS,
    TALLY_SIZED_REPLICAS,
    TALLY_SIZED_PARTITIONS,
    TALLY_OUTLINE_BYTES,
    TALLY_OUTLINE_VALUES,
    TALLY_YAML_BYTES,
    TALLY_YAML_VALUES,
    TALLY_YAML_MERGES, /* a member is copied again by each "<<" that it is within */
    TALLY_SERVICE_BYTES,
    TALLY_SERVICE_VALUES,
    TALLY_ENV_FILES,
    TALLY_SUBSCRIPTIONS,
    TALLY_COPIED_VALUES, /* written once and taken many times; see value_weight() */
    TALLY_RESULT_VALUES,
    TALLY_COMMAND_OPTIONS,
    /* These have no limit of their own, and only take steps, so their source may be NULL. */
    TALLY_FILES,
    TALLY_PATH_BYTES,    /* of a long one, for each line that cites it */
    TALLY_UNTIDY_BYTES,  /* that are gone through letter by letter, as for CRLF */
    TALLY_SCANNED_BYTES, /* these two are of printouts, once for each kind that is in them */
    TALLY_SCANNED_LINES,
    TALLY_LOGGED_LINES, /* that have a setting */
    TALLY_OTHER_LINES,  /* that a kind's reader looks through, and mostly passes over */
    TALLY_SPLIT_LINES,  /* of tools' output, that are cut into fields */
    TALLY_PARTS,
    TALLY_FAR_TOPICS, /* looked up among more than the processor's cache holds */
    TALLY_FACTS,
    TALLY_SETTLED_FACTS, /* of all parts, before those that are alike are one */
    TALLY_CLEANED_BYTES,
    TALLY_PARSED_BYTES, /* of headings, legends and commands */
    TALLY_MEANINGS,     /* see meaning_of() */
    TALLY_LIST_ITEMS,   /* of a setting's text, each time that it is split */
    TALLY_EXTRA_COLONS,
    TALLY_RESOURCES, /* documents, services, containers and the like */
    TALLY_YAML_ANCHORS,
    TALLY_YAML_NAMES, /* that are new to their file */
    TALLY_PERF_TEST_LINES,
    TALLY_PERF_TEST_RESULTS,
    TALLY_SEARCHED, /* settings, options, zones or words that are gone through for one */
    TALLY_REPLAYED_PRODUCERS,
    TALLY_CSV_ROWS,
    TALLY_LOCAL_DATES, /* in any form but ISO 8601's */
    TALLY_CSV_CELLS,
    TALLY_MARKED_CELLS, /* with a unit, grouped digits, or perhaps a decimal comma */
    TALLY_SORTED_CELLS,
    TALLY_MADE_POINTS, /* of rates that import writes */
    TALLY_SCENARIO_BYTES,
    TALLY_WRITTEN_VALUES,
    TALLY_QUOTED_COMMAS, /* at which a text may be split */
    TALLY_ADDED_VALUES,  /* see add_values() */
    TALLY_PRESET_VALUES,
    TALLY_PLAN_VALUES,
    TALLY_ENTRIES,
    TALLY_OWN_SETTINGS, /* that are written within an entry */
    TALLY_PAIRS,        /* of a client and a topic, or of a group and a --set */
    TALLY_SAMPLE_BYTES,
    TALLY_ASSIGNED_BYTES, /* of an assignment in Kafka's notation */
    TALLY_COUNT
};

struct reading;

/* Each is false if a limit is passed, or if the reading was over before. */
bool tally(struct reading *reading, enum tally id, const char *source, size_t count);
/* The same without adding to the count or taking steps. */
bool tally_has_room(struct reading *reading, enum tally id, const char *source, size_t count);
/* For a count that is kept elsewhere. `what` is "things; fix". */
bool within_limit(struct reading *reading, const char *source, size_t count, int most,
                  const char *what);
