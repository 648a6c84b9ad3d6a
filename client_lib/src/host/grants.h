/* Each client's standing, kept by the host so that no crash or older checkpoint can undo it. It
 * follows the items that the host sends by the same rules as the world's own grant table. */
#pragma once

#include "byte_queue.h"
#include "frame_builder.h"

/* A zeroed one is empty. */
struct grant_journal {
    struct byte_queue clients; /* in order of id */
    struct byte_queue players; /* the grants that a removal would end, in order of entity */
    size_t prune_at;           /* the count of clients at which to drop old revocations */
};

/* Notes any item of a frame that has been sent. False if memory has run out. */
bool percept_grants_note(struct grant_journal *journal, const HostLink__Item *item);
/* Adds items that say it all again: the revocations, and then the grants. */
void percept_grants_write(const struct grant_journal *journal, struct frame_builder *builder);
void percept_grants_free(struct grant_journal *journal);
