/* Takes a recording's records off the world's thread: checksums, cooking and the disk. */
#pragma once

#include "engine/recording/record.h"
#include "sim/geometry/model.h"

struct writer;

/* With a NULL path there is no thread, and the bytes wait for writer_take. NULL on failure. */
struct writer *writer_open(const char *path, size_t queue_bytes, struct error *error);
/* False if it stopped, and writer_report has not said so. */
bool writer_close(struct writer *writer, struct error *error);

/* Neither waits. Past the queue's limit the writer stops, and from then on drops all. */
void writer_put(struct writer *writer, const Recording__Record *record);
void writer_put_mesh(struct writer *writer, struct model *model);

void writer_take(struct writer *writer, byte_array *bytes);
bool writer_running(struct writer *writer);
/* True once, after it has stopped. */
bool writer_report(struct writer *writer, struct error *why);
