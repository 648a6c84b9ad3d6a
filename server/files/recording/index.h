/* What one pass over a recording finds, so that playing meets no surprise. */
#pragma once

#include "files/recording/reader.h"
#include "files/recording/replayer.h"

struct indexed_mesh {
    uint64_t offset;
    size_t last_frame; /* that it is needed for */
};

struct recording_index {
    struct recording_info info;
    struct world_limits limits;
    uint64_t start; /* just after the header */
    ARRAY(int64_t) times_us;
    ARRAY(size_t) query_counts; /* that directly follow each frame */
    ARRAY(struct indexed_mesh) meshes;
    ARRAY(const char *) profiles;
    struct arena arena;
};

/* Fails only if the header is bad; anything later just ends the recording there. Free it even
 * then. */
bool recording_index_read(struct record_reader *reader, struct recording_index *index,
                          struct error *error);
void recording_index_free(struct recording_index *index);
