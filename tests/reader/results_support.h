/* Reads results of real runs, written inline, against one small cluster. */
#pragma once

#include "scenarios/reader/measured/measured.h"
#include "tests/reader/support.h"

/* A name, a text, and so on, and then any KEY=VALUE for the last result. A name that ends with
 * ".properties" is only saved. */
#define FILES(...) ((const char *[]){__VA_ARGS__, NULL})

/* These fail the test if the results are refused. They last until the next are read. */
const struct measured_runs *read_results(void **state, const char *const *files);
const struct measured_run *read_one_run(void **state, const char *text);
/* Fails the test unless they are refused, with a message that holds `expected`. */
void assert_results_refused(const char *text, const char *expected);

/* NAN if the run has none. */
double figure_of(const struct measured_run *run, const char *metric_name, enum span span);
void assert_noted(void **state, const char *part);

int forget_results(void **state);
#define RESULTS_TEST(test) cmocka_unit_test_teardown(test, forget_results)
