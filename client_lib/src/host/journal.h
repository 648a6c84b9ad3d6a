/* What the game has sent since the latest checkpoint. After a crash it is played on top of that
 * checkpoint, so that nothing the game began or ended since is undone. */
#pragma once

#include "merge.h"

enum {
    JOURNAL_MAX_BYTES = 256 << 20,
    JOURNAL_RECENT_POSES = 4
};

/* A zeroed one is empty. */
struct journal {
    struct item_log log;
    /* Every subject that the world may hold now, unless a restore has brought in others. */
    struct hash_map existing;
    bool was_restored;
    struct journal_poses {
        uint64_t form;
        int64_t time_us;
    } recent_poses[JOURNAL_RECENT_POSES];
};

struct sent_frame {
    HostLink__Item *const *items;
    size_t count;
    int64_t serial, time_us;
    bool is_logged; /* false if no checkpoint will ever come to play it on */
};

/* Each returns false if memory has run out. `start_us` is the checkpoint's time. */
bool percept_journal_note_frame(struct journal *journal, const struct verb_rules *rules,
                                const struct sent_frame *frame, int64_t start_us);
/* Makes the log ready to read, and sets `*end_us` to the time of its last frame. */
bool percept_journal_merge(struct journal *journal, int64_t start_us, int64_t *end_us);

/* The log has been sent again, and is done once this serial is. */
void percept_journal_resent(struct journal *journal, int64_t serial);
/* For merge_options.existing. */
const struct hash_map *percept_journal_existing(const struct journal *journal);
void percept_journal_free(struct journal *journal);
