/* Writes JSON straight into a buffer. A snapshot is made between a world's frames, where building
 * and printing a tree of Jansson's would hold up the match. Keys are ours, and NULL in a list. */
#pragma once

#include "base/array.h"
#include "base/vec.h"

#include <stdint.h>

/* `bracket` is one of { [ or, to close, } ]. */
void write_open(byte_array *json, const char *key, char bracket);
void write_close(byte_array *json, char bracket);

void write_bool(byte_array *json, const char *key, bool value);
/* Rounded to `decimals` places, at most 6. What is too large or not finite is null. */
void write_number(byte_array *json, const char *key, double value, int decimals);
/* To a thousandth. */
void write_vector(byte_array *json, const char *key, struct vec3 value);
/* As a string, since JavaScript's numbers cannot hold every id. */
void write_id(byte_array *json, const char *key, uint64_t id);
/* `text` is UTF-8. */
void write_text(byte_array *json, const char *key, const char *text);
