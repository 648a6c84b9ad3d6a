/* Which senses the game has been told are active, and which the daemon holds to be. The two differ
 * only after a restore or a lost world; reconciling them keeps the game's events paired. */
#pragma once

#include "inbox.h"

/* A zeroed one is empty. */
struct mirror {
    struct mirror_entry *slots; /* open addressing */
    size_t count, capacity;
    struct byte_queue names; /* char *: each sense's, kept for the life of the host */
    bool diverged;
    bool out_of_memory;
};

/* Records an event from the daemon, and returns whether to pass it to the game. It is held back if
 * it is `quiet`, or if it would start or end a sense for the second time. */
bool percept_mirror_note(struct mirror *mirror, const percept_event *event, bool quiet);
/* Replaces the set of senses that are active in the world. NULL means none. */
void percept_mirror_replace(struct mirror *mirror, const HostLink__Events *active);
/* Tells the game of each difference that remains: the ends, and then the starts. */
void percept_mirror_reconcile(struct mirror *mirror, struct host_inbox *inbox, int64_t time_us);
void percept_mirror_free(struct mirror *mirror);
