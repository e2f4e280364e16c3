/* Shared by the reader's tests. The scenario under test is always called "s.cfg". */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "scenarios/reader/scenario.h"

/* Whole scenarios, with more settings in one entry. */
#define TOPIC "topics = { name = \"t\"; partitions = 6; };"
#define MINIMAL TOPIC "producers = { name = \"p\"; };"
#define WITH_BROKERS(settings) MINIMAL "brokers = {" settings "};"
#define WITH_TOPIC(settings) "topics = { name = \"t\";" settings "}; producers = {};"
#define WITH_PRODUCER(settings) TOPIC "producers = { name = \"p\";" settings "};"
#define WITH_GROUP(settings) MINIMAL "consumers = { name = \"g\";" settings "};"
#define WITH_EVENT(settings) WITH_GROUP("count = 2;") "events = ({" settings "});"

#define SETS(...) (&(struct scenario_overrides){.sets = (char *[]){__VA_ARGS__, NULL}})

struct example {
    const char *text;
    const char *expected;
};

/* These fail the test if the scenario is refused. It lasts until the next one is read. */
const struct scenario *read_with(void **state, const char *text,
                                 const struct scenario_overrides *overrides);
const struct spec *read_spec(void **state, const char *text);
/* The first producer of WITH_PRODUCER(settings), and the group of WITH_GROUP(settings). */
#define PRODUCER_WITH(state, settings) (read_spec(state, WITH_PRODUCER(settings))->producers)
#define GROUP_WITH(state, settings) (read_spec(state, WITH_GROUP(settings))->groups)
/* Of a setting of the scenario that was read last. */
#define STATUS_OF(state, scope, name) (setting_of(*(state), scope, name)->status)
/* In `scenario`, FILE stands for a file that holds `text`, and is gone afterwards. NULL if the
 * scenario is refused. */
const struct scenario *read_with_file(void **state, const char *scenario, const char *text,
                                      GError **error);

int forget_scenario(void **state);
#define READER_TEST(test) cmocka_unit_test_teardown(test, forget_scenario)

/* Fails the test if the scenario is accepted. The caller frees the message. */
char *refusal_of(const char *text, const struct scenario_overrides *overrides);
/* Each must be refused, with a message that holds what is expected. */
void assert_refused(const struct example *examples, size_t count);
#define ASSERT_REFUSED(examples) assert_refused(examples, G_N_ELEMENTS(examples))

void assert_near(double actual, double expected, double tolerance);
void assert_contains(const char *text, const char *part);
/* Fails the test unless some warning holds the part. */
void assert_warned(const struct scenario *scenario, const char *part);
/* The first with this scope and name. Fails the test if there is none. */
const struct setting_in_effect *setting_of(const struct scenario *scenario, const char *scope,
                                           const char *name);
