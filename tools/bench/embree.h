/* Embree 3 or 4 in its ROBUST mode: the baseline's ray caster, and the tests' second opinion. */
#pragma once

#include "bench/soup.h"

enum {
    EMBREE_STREAM_MAX = 256
};

struct embree;

/* NULL if Embree does not start. */
struct embree *embree_create(const struct soup *soup);
void embree_destroy(struct embree *embree);
const char *embree_version(void);

bool embree_blocks(const struct embree *embree, struct vec3 from, struct vec3 to);

/* Embree 4 dropped the stream call. */
bool embree_has_streams(void);
void embree_blocks_stream(const struct embree *embree, struct vec3 from, const struct vec3 *to,
                          size_t count, bool *blocked);
