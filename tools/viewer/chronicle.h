/* What happens anywhere in a recording: who detects whom, and which entities there ever are. It is
 * read a little at a time, between the page's other requests. */
#pragma once

#include "base/id_map.h"
#include "files/recording/replayer.h"

struct chronicled_detection {
    size_t frame;
    uint64_t observer, target;
    const char *observer_name, *target_name, *cause;
};

struct chronicled_entity {
    uint64_t id;
    const char *name;
    size_t frame; /* the first in which it has this name */
};

/* A zeroed one has read nothing. */
struct chronicle {
    struct replayer *replayer;
    ARRAY(struct chronicled_detection) detections;
    size_t omitted; /* detections beyond the limit */
    ARRAY(struct chronicled_entity) entities;
    struct id_map named;                   /* hashes of an id with a name */
    struct id_map detected, were_detected; /* hashes of pairs, in this frame and the last */
    belief_view_array beliefs;
    struct arena texts;
};

/* Reads on until the deadline, by uv_hrtime. */
bool chronicle_read(struct chronicle *chronicle, const char *path, uint64_t deadline_ns,
                    struct error *error);
/* The detections from this index on, as JSON, and whether there will be more. */
void chronicle_write_detections(const struct chronicle *chronicle, uint64_t from, byte_array *json);
/* The entities so far that fit a search, as JSON. */
void chronicle_write_search(const struct chronicle *chronicle, const char *text, byte_array *json);
void chronicle_free(struct chronicle *chronicle);
