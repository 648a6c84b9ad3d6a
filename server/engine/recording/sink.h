/* Where a recording goes. A sink may work on a thread of its own, so the slow steps, cooking a mesh
 * and making a checksum, are left to it. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "sim/geometry/model.h"

/* A packed record that has no checksum yet, or a reference to a mesh that is still to be cooked. */
struct recording_entry {
    byte_array bytes;
    struct model *model;
};

/* Leaves the whole record in `bytes`. False if it is a mesh that is too large for the format. */
bool recording_entry_finish(struct recording_entry *entry);
void recording_entry_free(struct recording_entry *entry);

/* It writes the format's signature first, and then each entry. No call may wait for the disk. */
struct recording_sink {
    const char *name; /* for messages */
    /* Takes over the entry. */
    void (*put)(struct recording_sink *sink, struct recording_entry entry);
    /* Whether so much waits to be written that the recording should end. */
    bool (*is_behind)(struct recording_sink *sink);
    /* Why it can take no more, or NULL. */
    const char *(*failure)(struct recording_sink *sink);
};
