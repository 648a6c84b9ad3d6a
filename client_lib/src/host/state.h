/* The state of a percept_host, and the few helpers that every part of its API uses.
 *
 * Data flows:   frame builder -> outbox -> link -> mirror -> inbox
 * Calls go one way:   inspector.c -> host.c -> submit.c, receive.c -> backlog.c
 *                     -> recovery.c -> requests.c -> state.c
 */
#pragma once

#include "frame_builder.h"
#include "grants.h"
#include "inbox.h"
#include "journal.h"
#include "mirror.h"
#include "outbox.h"
#include "proto/client_link/token.h"

#include <stdio.h>

enum {
    RELEASE_TEXT_BYTES = 32,
    UNANSWERED_MAX_BYTES = 1 << 30,
    ENVELOPE_BYTES = 128 /* the most that a request adds to its items and world name */
};

enum recovery_stage {
    RECOVERY_NONE,
    RECOVERY_UNREPORTED, /* the game has yet to take its PERCEPT_EVENT_WORLD_LOST */
    RECOVERY_SETTING_UP
};

struct recovery {
    enum recovery_stage stage;
    struct journal journal;
    struct grant_journal grants;
    bool needs_listing;       /* the next frame is to ask for the world's whole state */
    struct byte_queue latest; /* the last complete checkpoint; may be empty */
    int64_t latest_time_us;
    struct byte_queue arriving;
    bool is_arriving;
    struct byte_queue restoring; /* the game's last restore, until it has succeeded */
    int64_t restoring_serial;
    int64_t trusted_from; /* checkpoints from before this serial are ignored */
};

struct backlog {
    struct item_log log;
    size_t dropped_moments;
    bool is_untimed; /* its frames go at the time of the submit */
};

struct percept_host {
    struct last_error error;
    struct frame_builder options, frame, queries;
    struct host_outbox outbox;
    struct link link;
    struct host_inbox inbox;
    struct mirror mirror;
    struct recovery recovery;
    struct backlog backlog;
    struct verb_rules rules;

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

/* Makes the reason why the link is not up the host's last error, and returns its status. */
percept_status percept_host_link_error(percept_host *host);
/* Checks that a host, as opposed to an inspector, can queue a request now. The link may be down. */
percept_status percept_host_can_send(percept_host *host);
/* Gives the game a refusal or a warning from the library itself. The texts are copied. */
void percept_host_notify(percept_host *host, percept_event_kind kind, const char *name, uint64_t id,
                         const char *text);
