/* A crowd that walks round the yard, run and recorded in this process. */
#pragma once

#include "engine/recording/recorder.h"
#include "files/recording/replayer.h"
#include "files/recording/writer.h"
#include "integration/host/game.h"

struct match {
    struct sim *sim;
    struct recording_sink *file;
    struct recorder *recorder;
    struct model *yard;
    size_t agents, frames;
    size_t event_count;
};

/* `queue_bytes` is as for writer_open. */
struct match match_start(const char *path, size_t agents, size_t queue_bytes);
void match_play(struct match *match, size_t frames);
/* False if the recording stopped early and recorder_stopped has not yet said so. */
bool match_end(struct match *match, struct error *error);

/* A whole match; gives the file's path. */
const char *match_recorded(size_t agents, size_t frames);
struct replayer *opened(const char *path);
/* Plays on to the end, and fails the test if a frame differs. Gives the number of frames. */
size_t play_to_end(struct replayer *replayer);
/* Fails the test on any status but 0. */
struct outcome succeeded(struct outcome outcome);
