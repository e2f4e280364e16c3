/* cmocka, and assertions whose tolerance comes from the statistics of the samples. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

/* The chance that a statistical check rejects correct code for some other seed. */
#define FALSE_ALARM 1e-5

void assert_near(const char *what, double found, double expected, double tolerance);
/* The samples must be independent, and enough to show an error of 5% in `theory`. */
void assert_mean(const char *what, const double *samples, size_t count, double theory);
/* Kolmogorov and Smirnov's test. Sorts the samples. */
void assert_distributed(double *samples, size_t count, double (*cdf)(double));
void assert_uncorrelated(const double *first, const double *second, size_t count);
