/* Checks on users' text. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Valid UTF-8 with no control characters. */
bool text_is_printable(const char *text);
/* Replaces each byte that is not with '?'. */
void text_make_printable(char *text);

/* Whether `text` fits `pattern`, in which * is any run and ? any one byte. Ignores ASCII case. */
bool text_matches(const char *pattern, const char *text);

/* Folds a text into a running hash. */
uint64_t text_hash(uint64_t hash, const char *text);

/* Finds the word that a misspelt one most likely meant. Start with {.wanted = word}. */
struct nearest {
    const char *wanted;
    char best[160]; /* empty while nothing is close */
    size_t distance;
};

void nearest_offer(struct nearest *nearest, const char *candidate);
