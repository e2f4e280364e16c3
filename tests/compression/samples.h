/* Samples for the tests, each read from a file that is removed again. */
#pragma once

#include "scenarios/reader/compression/sample.h"
#include "tests/sim/checks.h"

/* As sample_read. A `length` of -1 means up to the first zero byte. */
struct sample *sample_of_bytes(const char *bytes, gssize length, char **mistake);
struct sample *sample_of_text(const char *text);
/* JSON events of about 150 bytes. */
struct sample *sample_of_events(int records);
/* Letters that are each one of 16, so that only entropy coding gains: at best a half. */
struct sample *sample_of_noise(int records, int value_bytes);
