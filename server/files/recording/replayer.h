/* Runs a recording through a simulation of its own, a frame at a time. */
#pragma once

#include "sim/sim.h"

struct replayer;

/* A profile's setting, held at this value whatever the recording says. */
struct replayer_override {
    const char *profile;
    struct field field;
};

struct replayer_options {
    struct workers *workers;                   /* borrowed; NULL for the calling thread alone */
    const struct replayer_override *overrides; /* borrowed */
    size_t override_count;
    bool portable; /* as in sim_options */
};

struct recording_info {
    const char *world, *release;
    uint32_t sim_version;
    enum coordinates coordinates;
    size_t frame_count;
    const int64_t *times_us;   /* of each frame; they only go back after a restore */
    struct text_list profiles; /* that its frames define */
    bool has_restore;
    bool cut_short;      /* the file is cut or damaged part of the way through a record */
    const char *stopped; /* why the recorder gave up, or NULL */
    uint64_t good_bytes; /* how much of the file plays */
};

/* All that it points to lasts until the replayer next moves. */
struct played_frame {
    size_t index;
    struct frame frame;
    struct sim_result result;
    bool restored; /* the simulation went on from a checkpoint just before this frame */
    /* Against the recorded hashes. Both are false under overrides or another SIM_VERSION. */
    bool events_differ, state_differs;
    size_t recorded_event_count;
    const struct item *queries; /* what the host asked after this frame */
    size_t query_count;
};

/* Whether the file starts as a recording does, of any version. */
bool recording_recognise(const char *path);

/* Checks the whole file and stands before its first frame. `options` may be NULL. NULL on failure;
 * errors start with the path. */
struct replayer *replayer_open(const char *path, const struct replayer_options *options,
                               struct error *error);
/* NULL is allowed. */
void replayer_close(struct replayer *replayer);

const struct recording_info *replayer_info(const struct replayer *replayer);
/* How many frames have been played. */
size_t replayer_position(const struct replayer *replayer);
/* For queries and snapshots. It may be another one after the replayer moves. */
struct sim *replayer_sim(struct replayer *replayer);

/* Plays the next frame. Fails past the last one. */
bool replayer_step(struct replayer *replayer, struct played_frame *played, struct error *error);
/* Moves to where `position` frames have been played. Going back plays on from the nearest
 * state that an earlier seek kept. */
bool replayer_seek(struct replayer *replayer, size_t position, struct error *error);
/* The position just before the first frame that is later than `time_us`. */
size_t replayer_position_at(const struct replayer *replayer, int64_t time_us);
