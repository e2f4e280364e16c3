/* Numbers for people: three significant digits, with every digit of a whole number kept. */
#pragma once

/* Returned by value, so that `format_number(x).text` can be an argument to printf. */
struct formatted {
    char text[48];
};

/* "0.0123", "12.3", "1,234,567"; "-" for NAN. */
struct formatted format_number(double value);
/* "1 rebalance", "2 rebalances" */
struct formatted format_count(double count, const char *noun);
/* "1 record/s", "2 batches/s" */
struct formatted format_rate(double per_s, const char *noun);
/* "0.4%", "85%" */
struct formatted format_percent(double ratio);
/* In decimal units: "10.3 MB". */
struct formatted format_bytes(double bytes);
/* "250 ms", "44.5 s", "3 min", "2.2 days" */
struct formatted format_duration(double seconds);
