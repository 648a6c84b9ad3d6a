/* What a checkpoint must not undo. The game's set-up says again what exists, but not what has gone;
 * so this keeps the removals since the latest checkpoint, and each client's standing for good. */
#pragma once

#include "frame_builder.h"

enum {
    JOURNAL_REMOVALS_MAX = 1 << 20
};

/* A zeroed one is empty. */
struct journal {
    struct byte_queue removals; /* in the order of their frames */
    struct byte_queue clients;  /* in order of id */
};

/* Notes an item of the frame with this serial. False if memory has run out. */
bool percept_journal_note(struct journal *journal, const HostLink__Item *item, int64_t serial);
size_t percept_journal_removals(const struct journal *journal);
/* Forgets the removals of frames up to this serial. */
void percept_journal_trim(struct journal *journal, int64_t serial);
/* The removals have been sent again, and are done once this serial is. */
void percept_journal_resent(struct journal *journal, int64_t serial);
void percept_journal_free(struct journal *journal);

/* Each adds items that say it all again. */
void percept_journal_write_removals(const struct journal *journal, struct frame_builder *builder);
void percept_journal_write_revocations(const struct journal *journal,
                                       struct frame_builder *builder);
void percept_journal_write_grants(const struct journal *journal, struct frame_builder *builder);
