/* The types of setting, each with the C type of its field. */
#pragma once

#include "scenarios/reader/settings/setting.h"

extern const struct setting_type count_type, time_type, milliseconds_type;      /* int64_t */
extern const struct setting_type centiseconds_type, seconds_type;               /* int64_t, of ns */
extern const struct setting_type minutes_type, hours_type;                      /* likewise */
extern const struct setting_type size_type, bytes_type, version_type;           /* int64_t */
extern const struct setting_type tcp_memory_type;                               /* int64_t */
extern const struct setting_type seed_type;                                     /* uint64_t */
extern const struct setting_type number_type, byte_rate_type, bytes_per_s_type; /* double */
extern const struct setting_type boolean_type;                                  /* bool */
extern const struct setting_type choice_type;                                   /* an enum */
extern const struct setting_type text_type;                                     /* const char * */
extern const struct setting_type list_type, file_type;                          /* no field */

extern const struct setting_type fine_milliseconds_type; /* int64_t; it takes fractions */
extern const struct setting_type varying_bytes_type, varying_time_type; /* struct distribution */
extern const struct setting_type keys_type;                             /* struct keys_spec */
extern const struct setting_type rate_type;                             /* struct rate */
extern const struct setting_type arrivals_type;                         /* struct arrival_pattern */
extern const struct setting_type backlog_type;    /* struct records_or_bytes */
extern const struct setting_type assignment_type; /* struct topic_spec, once it is assembled */
extern const struct setting_type cleanup_type;    /* struct cleanup_policy */
extern const struct setting_type assignors_type, remote_assignor_type; /* struct assignors */
extern const struct setting_type reset_type;                           /* struct reset_policy */
extern const struct setting_type values_type;                          /* no field */
extern const struct setting_type sample_type;                          /* no field */

/* The sum of both: bytes become records once their size is known. */
struct rate_level {
    double records_per_s, bytes_per_s;
};

struct level_at {
    int64_t at_ns;
    struct rate_level level;
};

struct rate {
    struct rate_level steady; /* without points; INFINITY records for "max" */
    int32_t point_count;      /* these three are as in struct rate_shape */
    struct level_at *points;
    int64_t period_ns;
    const struct value *inlined; /* the points, if they came from a file */
};

struct arrival_pattern {
    enum arrivals spacing;
    struct bursts bursts;
};

/* One of the two is 0. */
struct records_or_bytes {
    int64_t records, bytes;
};

struct cleanup_policy {
    bool compacts, deletes;
};

/* Of a list of them. */
struct assignors {
    const char *names; /* NULL if it is empty */
    enum assignor first;
    bool is_custom; /* the first is none of Kafka's */
    bool any_custom, all_cooperate;
};

struct reset_policy {
    enum offset_reset kind;
    int64_t by_ns;
};

/* Notes "NAME = VALUE: PROBLEM", and returns false. */
bool refuse_value(struct reading *reading, const struct setting *setting, const struct value *value,
                  const char *format, ...) G_GNUC_PRINTF(4, 5);
/* One of the setting's words, or a quantity in its range. */
bool parse_quantity(struct reading *reading, const struct setting *setting,
                    const struct value *value, double *quantity);
const char *show_words(struct arena *arena, const struct word *words);
const char *show_version(struct arena *arena, int64_t version);

/* In any of the ways that Kafka's logs and files write one. */
bool is_empty_list(const struct value *value);

/* Records or bytes per second, from 0 up. */
bool read_rate_level(const char *text, struct rate_level *level);
