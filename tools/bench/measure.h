/* Clocks, samples and the lines that the benchmark prints. */
#pragma once

#include "base/array.h"
#include "base/compiler.h"

#include <jansson.h>
#include <stdbool.h>

double wall_ms(void);
/* Of the calling thread, so that other programs on the machine disturb it less. */
double cpu_ms(void);
double heap_mb(void);

typedef ARRAY(double) samples;

/* Sorts them. */
double percentile(samples *all, double percent);
/* Frees them. */
double take_median(samples *all);

/* Prints a row, as JSON or for people, and frees it. Its first member names it. */
void report(bool as_json, json_t *row);
/* For what leaves nothing to measure. */
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1, 2);
