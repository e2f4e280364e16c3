/* The readers of each kind of file. One that returns text gives what it took the input for, or
 * NULL if it found nothing of its kind. */
#pragma once

#include "scenarios/reader/import/formats/environment.h"

/* Tells the kind from the text. */
const char *read_input(struct survey *survey, const struct input *input);

const char *read_kafka_properties(struct survey *survey, const struct value *properties,
                                  bool is_on_disk);
const char *read_compose(struct survey *survey, const struct value *document, bool is_on_disk);
const char *read_kubernetes(struct survey *survey, const struct value *document);
const char *read_strimzi(struct survey *survey, const struct value *resource);
const char *read_benchmark(struct survey *survey, const struct value *document);
const char *read_topics_description(struct survey *survey, const struct input *input);
const char *read_configs_description(struct survey *survey, const struct input *input);
const char *read_groups_description(struct survey *survey, const struct input *input);
const char *read_log_dirs(struct survey *survey, const struct input *input);
const char *read_log(struct survey *survey, const struct input *input);

/* Spring Boot's files override one another, so they are gathered first. */
const char *gather_spring(struct survey *survey, const struct value *document);
void read_spring(struct survey *survey);

/* processes.c: one broker or client, whose settings are gathered in a part that is in no list. */

/* Adds it to the one with its id. NULL for a controller that is no broker. */
struct part *enlist(struct survey *survey, const struct part *process);
/* The same for one of several replicas, which are numbered from 0. */
struct part *enlist_copy(struct survey *survey, const struct part *process, int64_t number);
/* From a Java option such as -Xmx6G. */
void add_heap(struct survey *survey, struct part *broker, const struct value *option);
/* From a limit such as 1.5 or 4000m. */
void add_cores(struct survey *survey, struct part *broker, const struct value *limit);
/* `release` starts with a number of Apache's or Confluent's. */
void add_version(struct survey *survey, struct part *part, const char *release, enum rank rank,
                 const char *source);

/* The topic has at least so many of each. */
void hint_at_shape(struct survey *survey, struct part *topic, int64_t partitions, int64_t replicas,
                   const char *source);

/* images.c */

bool is_kafkas_image(const char *image);
bool gives_a_brokers_role(const GPtrArray *environment);
/* Gives the broker its settings, with placeholders filled from `outside`, and the image's own. */
void start_image(struct survey *survey, struct part *broker, const struct value *image,
                 const GPtrArray *environment, GHashTable *outside);

/* profiles.c */

/* The set of those of --profile, or else of those in the list, which lasts as the survey does. */
GHashTable *profiles_asked_for(struct survey *survey, const char *in_files);
void note_inactive_profile(struct survey *survey, const char *source);

/* placeholders.c */

/* Fills ${NAME}, ${NAME:-DEFAULT} and the like from `variables`, which maps names to struct value
 * and may be NULL. Sets the fact's note, or what it is missing. */
struct fact filled(struct survey *survey, struct fact fact, GHashTable *variables);
