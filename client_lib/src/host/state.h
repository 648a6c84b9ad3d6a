/* What a percept_host is, and what the files that make up its API ask of one another.
 *
 *   draft -> submit.c, mesh.c -> outbox -> link -> receive.c -> pairing -> inbox
 */
#pragma once

#include "frame_builder.h"
#include "inbox.h"
#include "journal.h"
#include "mirror.h"
#include "outbox.h"
#include "proto/client_link/token.h"

#include <stdio.h>

enum {
    RELEASE_TEXT_BYTES = 32,
    UNANSWERED_MAX_BYTES = 1 << 30,
    ENVELOPE_BYTES = 128 /* covers all of a request but its items and a world's name */
};

enum recovery_stage {
    RECOVERY_NONE,
    RECOVERY_UNREPORTED, /* the game has yet to take its PERCEPT_EVENT_WORLD_LOST */
    RECOVERY_SETTING_UP
};

struct recovery {
    enum recovery_stage stage;
    struct journal journal;
    struct byte_queue latest; /* a whole checkpoint, or empty */
    int64_t latest_time_us;
    struct byte_queue arriving;
    bool is_arriving;
    struct byte_queue restoring; /* the game's last restore, until it has succeeded */
    int64_t restoring_serial;
    int64_t trusted_from; /* a checkpoint from before this serial is of no use */
};

struct percept_host {
    struct last_error error;
    struct frame_builder options, frame, queries;
    struct host_outbox outbox;
    struct link link;
    struct host_inbox inbox;
    struct mirror mirror;
    struct recovery recovery;

    char world[LINK_NAME_BYTES + 1];
    uint8_t match[LINK_MATCH_BYTES], resume_key[LINK_RESUME_KEY_BYTES];
    struct byte_queue daemon_options; /* HostLink__Field * */
    FILE *recording;

    bool welcomed;
    char release[RELEASE_TEXT_BYTES];
    char client_address[LINK_ADDRESS_TEXT_BYTES];
    size_t message_bytes;
    int64_t time_us; /* of the last frame or restore */
    size_t frames_in_flight;
    uint32_t meshes_building;
    bool awaits_meshes; /* until the next submit, after which they build in the background */
    size_t progress_due;

    uint64_t token_stamp;
    char token[TOKEN_TEXT_MAX];

    struct link_arena directory_arena;
    HostLink__Answer *directory; /* an inspector's */
};

static inline bool host_is_inspector(const percept_host *host)
{
    return host->link.role == HOST_LINK__ROLE__ROLE_INSPECTOR;
}

/* --- host.c --- */

/* Reads the options and starts the link. */
percept_status percept_host_start(percept_host *host, HostLink__Role role, const char *address,
                                  const char *world);
/* Why the link is not up, as the host's last failure. */
percept_status percept_host_link_error(percept_host *host);
/* Whether a host, as opposed to an inspector, can queue a request now. The link may be down. */
percept_status percept_host_can_send(percept_host *host);
/* Adds a refusal or a warning of the library's own, with a copy of the texts. */
void percept_host_notify(percept_host *host, percept_event_kind kind, const char *name, uint64_t id,
                         const char *text);

/* --- options.c --- */

percept_status percept_options_read(percept_host *host);

/* --- submit.c --- */

/* Queues a whole draft of the library's own, as frames whose events the game does not get. */
bool percept_submit_quietly(percept_host *host, const struct frame_builder *builder,
                            int64_t time_us);
void percept_submit_queries(percept_host *host);

/* --- receive.c --- */

/* Takes in what has come, without waiting. */
void percept_receive(percept_host *host);

/* --- recovery.c --- */

void percept_recovery_note_frame(percept_host *host, HostLink__Item *const *items, size_t count);
void percept_recovery_add_part(percept_host *host, const HostLink__CheckpointPart *part);
/* The game's restore with this serial has succeeded. */
void percept_recovery_restored(percept_host *host, int64_t serial, int64_t time_us);
/* The daemon has made the world anew, and the outbox is empty. */
void percept_recovery_lose_world(percept_host *host);
/* The game has taken its PERCEPT_EVENT_WORLD_LOST. */
void percept_recovery_begin_set_up(percept_host *host);
/* Call before a frame or a restore: after a loss, it queues the checkpoint and the journal. */
percept_status percept_recovery_prepare(percept_host *host, int64_t time_us);
void percept_recovery_free(struct recovery *recovery);

/* --- inspector.c --- */

bool percept_inspector_ask(percept_host *inspector, HostLink__Item *query);
/* Keeps the answer to an inspector's first request. */
void percept_inspector_keep_directory(percept_host *inspector, const HostLink__Answer *answer);
