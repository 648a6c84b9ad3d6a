/* Writes JSON straight into a buffer. The engine has no JSON library, and a snapshot is made
 * between a world's frames, where building a tree first would hold up the match. Keys are NULL in a
 * list. */
#pragma once

#include "base/array.h"
#include "base/facts.h"

#include <stdint.h>

enum {
    JSON_ID_BYTES = sizeof "\"18446744073709551615\""
};

/* An id as JSON: a number while a double holds it exactly, and above 2^53 a decimal string. Every
 * line and explanation that Percept prints takes its ids from here. Gives `text`. */
const char *json_id_text(uint64_t id, char text[JSON_ID_BYTES]);

/* `bracket` is one of { [ or, to close, } ]. */
void write_open(byte_array *json, const char *key, char bracket);
void write_close(byte_array *json, char bracket);

void write_bool(byte_array *json, const char *key, bool value);
/* Rounded to `decimals` places, at most 6. What is too large or not finite is null. */
void write_number(byte_array *json, const char *key, double value, int decimals);
/* To a thousandth. */
void write_vector(byte_array *json, const char *key, struct vec3 value);
/* Always a string, for the viewer's page, which uses ids as keys. */
void write_id(byte_array *json, const char *key, uint64_t id);
/* `text` is UTF-8. */
void write_text(byte_array *json, const char *key, const char *text);
/* A whole tree. Numbers have 12 significant digits, and one that is not finite is null. */
void write_facts(byte_array *json, const char *key, const struct fact *facts);
