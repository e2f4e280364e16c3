/* What the files say of a cluster, and how sure each statement is. */
#pragma once

#include "scenarios/reader/draft/draft.h"
#include "scenarios/reader/import/import.h"

#define ASSUMED_SOURCE "assumed"

enum { NO_ID = -1, FACT_CHAINS = 128 };

/* Where two disagree, the higher wins. Of equals, the later does. */
enum rank {
    RANK_ASSUMED,
    RANK_HINTED, /* a bound, or a framework's default: it gives way without a word */
    RANK_FILE,
    RANK_LOGGED,
    RANK_DESCRIBED,
    RANK_SET,
};

struct fact {
    struct value value; /* with its name */
    enum rank rank;
    guint name_hash;     /* once it is cleaned or in a part; it speeds the search */
    guint16 chain;       /* in a part: 1 + the index of the fact before it in its chain; or 0 */
    const char *note;    /* for its comment */
    const char *missing; /* a placeholder in it that has no value */
    bool is_kafkas;    /* so it may be misspelt, misplaced and so on; else it is a scenario's key */
    bool is_stray;     /* its name is not Kafka's, so it must not pass for a scenario's key */
    bool is_from_dump; /* among all the values in effect, defaults included */
    bool was_rewritten;   /* its file does not have it as it is */
    bool must_be_written; /* even if it is a default: something else would take its place */
    bool is_left_out;     /* of the text; see sift() */
};

/* A broker, a topic, a producer or a group, and in the end an entry of the scenario. */
struct part {
    enum section_id section;
    const char *key; /* what files know it by; NULL if they do not name it */
    const char *name, *source;
    const char *remark;     /* for a comment above it */
    const char *properties; /* the `file` of those facts that are referred to, not copied */
    GArray *facts;
    guint16 chains[FACT_CHAINS]; /* by the hash of a name: 1 + the index of the last such fact */
    bool is_configured;          /* by a file of its own, as against being seen at work */

    int64_t id;      /* of a broker */
    bool is_counted; /* a broker from a file that lists them all */
    bool is_seen;    /* a broker that the cluster named as a holder of replicas */
    GArray *sizes;   /* of a topic: double, the bytes of each partition; or NULL */
    const char *sizes_source;
    int64_t least_partitions; /* of a topic, as far as groups have needed to know */
    GArray *columns;          /* of a topic: struct column, its rates; or NULL */
    GArray
        *replicas; /* of a topic: int32_t, partition by partition; NULL unless they are regular */
    GHashTable *topics;  /* of a client: those in its list; or NULL */
    GHashTable *members; /* of a group: the ids that the cluster named; or NULL */
    GHashTable *holders; /* of a topic: the brokers that have its partition 0 on disk; or NULL */
    const char *members_source;
    struct value assignor; /* that a group was seen to use; its text may be NULL */
    double lag;            /* of a group, in records */
    double weight;         /* of a topic: how busy it is, against the others */
    bool is_busy;        /* a topic whose traffic is known well enough for a producer of its own */
    bool is_singled_out; /* it stays an entry of its own */
    GPtrArray *alike;    /* the parts that this entry stands for, itself first */
};

struct survey {
    struct reading *reading; /* its assumptions are the notes */
    struct arena *arena;
    const struct import_request *request;
    GPtrArray *parts[SECTION_COUNT];
    GHashTable *by_key[SECTION_COUNT];
    struct part *common[SECTION_COUNT]; /* what holds for each part, unless it has better */
    GArray *settings;                   /* struct setting_in_effect: those that the text lacks */
    GHashTable *assumed_defaults;       /* "SCOPE.NAME" of those that the text has as comments */
    GHashTable *clean_texts;            /* a set */
    GPtrArray *quotas;                  /* parts whose name is a client.id */
    GHashTable *quotas_by_name;
    GArray *columns;          /* of dashboards; or NULL */
    double first_us, last_us; /* that they span */
    bool has_topic_rates;
    bool brokers_compact;     /* the topics that have no policy of their own */
    GArray *spring_documents; /* struct value: groups of flat names */
    const char *kubernetes_cluster;
    int64_t first_broker_id;
    int64_t described_partitions; /* by kafka-topics */
};

/* A file, or one within it. */
struct input {
    const char *text, *file;
    size_t first_line;
    bool is_on_disk, is_nested;
};

void survey_init(struct survey *survey, struct reading *reading,
                 const struct import_request *request);

/* Whether there is room for so many, beside those that have been excused. */
bool check_settings(struct survey *survey, const char *source, size_t count);

/* One that is in no list. */
struct part *part_new(struct survey *survey, enum section_id section, const char *name,
                      const char *source);
/* Makes it as new, with no name. */
void part_reset(struct part *part, enum section_id section, const char *source);
/* Adds it if it is new, or if `key` is NULL. */
struct part *part_for(struct survey *survey, enum section_id section, const char *key,
                      const char *source);
/* Notes a mistake if Kafka would not take the name. */
struct part *topic_named(struct survey *survey, const char *name, const char *source);
struct part *broker_with_id(struct survey *survey, int64_t id, const char *source);
/* Takes the facts that outrank its own, and with `wins_ties` those that equal them. */
void part_absorb(struct survey *survey, struct part *part, const struct part *other,
                 bool wins_ties);
/* The same from one that many parts take, within the limit on that. */
void part_share(struct survey *survey, struct part *part, const struct part *other, bool wins_ties);

/* These give NULL if the part has no such fact. */
struct fact *part_fact(const struct part *part, const char *name);
const char *part_text(const struct part *part, const char *name);
/* `otherwise` unless it is a whole number. */
int64_t part_number(const struct part *part, const char *name, int64_t otherwise);
void part_forget(struct part *part, const char *name);
/* For a fact of another part, which this one lacks. */
void part_append(struct part *part, const struct fact *fact);
void part_put_first(struct part *part, struct fact fact);

/* All text that comes from a file goes through this, and so through clean_text(). */
void part_add(struct survey *survey, struct part *part, struct fact fact);
/* Its two steps, for a fact that many parts of one section take. */
struct fact cleaned(struct survey *survey, enum section_id section, struct fact fact);
void part_add_cleaned(struct survey *survey, struct part *part, struct fact fact);
/* A key of a scenario. */
struct fact stated(enum rank rank, const char *source, const char *name, const char *text);
/* A setting of Kafka's. */
struct fact configured(enum rank rank, struct value setting);
/* One that a framework or an image chooses, as the note says. */
struct fact implied(const char *source, const char *name, const char *text, const char *note);
void part_assume(struct survey *survey, struct part *part, const char *name, const char *text);
/* Adds to a list of text that may not exist yet. */
void part_list(struct survey *survey, struct part *part, struct fact item);

/* Adds a topic to the survey, and to those of the client. */
void part_subscribe(struct survey *survey, struct part *client, const char *topic, enum rank rank,
                    const char *source);
/* Whether Kafka or Confluent keeps the topic for itself. */
bool is_internal_topic(const char *name);

/* For a setting that a format's own rules make useless. */
void survey_excuse(struct survey *survey, enum section_id section, const struct value *setting,
                   struct standing standing);

/* The row of a setting of Kafka's that is simulated there; else NULL. */
const struct setting *applied_row(enum section_id section, const char *name);
/* As the models would see it; as it is, if that cannot be told. */
const char *meaning_of(struct survey *survey, enum section_id section, const struct setting *row,
                       const char *text);
/* As "all" and "-1" do for acks. */
bool mean_the_same(struct survey *survey, enum section_id section, const struct setting *row,
                   const char *one, const char *other);

/* Past a limit, so that nothing more is read or settled. */
static inline bool survey_is_over(const struct survey *survey)
{
    return reading_is_over(survey->reading);
}

static inline struct fact *fact_at(const struct part *part, guint index)
{
    return &g_array_index(part->facts, struct fact, index);
}

static inline bool is_referred_to(const struct part *part, const struct fact *fact)
{
    return part->properties && fact->value.file == part->properties && !fact->was_rewritten;
}

static inline struct part *scenario_part(const struct survey *survey)
{
    return survey->common[SECTION_SCENARIO];
}

/* scanning.c */

/* Letter case does not count, and ^ and $ match at each line. */
bool matches(const char *pattern, const char *text);
bool matches_within(const char *pattern, const char *text, size_t length);
/* The first group of the first match; or NULL. */
const char *capture(struct arena *arena, const char *pattern, const char *text);
const char *whole_text(struct arena *arena, int64_t number);
/* Follows names that are parted by "/". Gives an empty text, from the last place, if it cannot. */
struct value value_at(const struct value *group, const char *path);
/* The lines of a text value, which is in a file. */
struct input input_within(const struct value *value);

/* Set the first two, and call next_line() until it returns false: at the end, or past a limit. */
struct lines {
    struct survey *survey;
    const struct input *input;
    GString *line; /* without the spaces around it; the caller may change it */
    const char *rest;
    size_t count;
};

bool next_line(struct lines *lines);
const char *line_source(const struct lines *lines);
/* The next space or tab, or the end. For a short word it is quicker than strcspn(). */
char *end_of_word(char *text);
/* Cuts the text at spaces and tabs. Returns how many words there are, up to `room`. */
size_t split_words(char *text, char **words, size_t room);
