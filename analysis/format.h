/* Numbers for people: three significant digits, with every digit of a whole number kept. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Predictions err by tenths, so their third digit would mean nothing. */
enum { PREDICTED_DIGITS = 2, PLAIN_DIGITS = 3 };

/* Rounded to that many significant digits. */
double to_digits(double value, int digits);
/* The same, rounded down, so that a rate that is shown to hold does. */
double down_to_digits(double value, int digits);

/* Returned by value, so that `format_number(x).text` can be an argument to printf. */
struct formatted {
    char text[48];
};

/* "0.0123", "12.3", "1,234,567"; "-" for NAN. */
struct formatted format_number(double value);
/* For narrow columns: the same up to 999,999, and then "1.2M" or "330G". */
struct formatted format_compact(double value);
/* "1 rebalance", "2 rebalances" */
struct formatted format_count(double count, const char *noun);
/* "1 record/s", "12,300 batches/s" */
struct formatted format_rate(double per_s, const char *noun);
/* "0.4%", "85%" */
struct formatted format_percent(double ratio);
/* In decimal units: "10.3 MB". */
struct formatted format_bytes(double bytes);
/* "250 ms", "44.5 s", "3 min", "2.2 days" */
struct formatted format_duration(double seconds);

/* "run 3", "runs 3-7, 9" or "no run". Free it with g_free(). */
char *format_ids(const char *noun, const int64_t *ids, size_t count);
/* "2026-03-01 14:00", from a time as the database has it. */
struct formatted format_minute(const char *iso_8601);

/* Some of those to two digits, for predictions. What the scenario states keeps its three, and the
 * account of records is exact. */
struct formatted format_rough_count(double count, const char *noun);
struct formatted format_rough_rate(double per_s, const char *noun);
struct formatted format_rough_bytes(double bytes);
struct formatted format_rough_duration(double seconds);
/* An event's words, with its megabytes and seconds in those forms. Free it with g_free(). */
char *format_rough_quantities(const char *text);
