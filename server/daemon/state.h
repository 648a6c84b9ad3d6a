/* The loop thread's data. No other thread may touch it. */
#pragma once

#include "daemon/runner.h"
#include "daemon/shared_config.h"
#include "engine/wire/handshake.h"
#include "net/client_link/client_link.h"
#include "net/host_link/counters.h"
#include "net/host_link/resend_buffer.h"
#include "net/host_link/stream.h"
#include "proto/host_link/framing.h"

struct daemon {
    uv_loop_t *loop;
    struct shared_config *config, *first_config;
    struct link_keys keys;
    union socket listener;
    char address[ADDRESS_TEXT_BYTES];
    struct client_link *clients;
    struct monitor *monitor;
    uv_timer_t tick;
    struct level_cache *levels;
    bool stopping;
    uint64_t stopping_since_ms;

    ARRAY(struct peer *) peers;
    ARRAY(struct hosted_world *) worlds; /* ending ones too */
    struct link_arena arena;             /* for the message in hand */
    struct host_counters counters;
    uint64_t last_ticket;
    unsigned log_tokens; /* how many more lines peers may cause just now */
};

enum peer_role {
    PEER_STRANGER,
    PEER_HOST,
    PEER_INSPECTOR
};

struct peer {
    struct daemon *daemon;
    struct stream *stream;
    enum peer_role role;
    struct handshake handshake;
    uint64_t since_ms; /* when it connected; for an inspector, when it last took a packet */
    struct hosted_world *world; /* a host's */
    uint64_t ticket;            /* of the answer that an inspector awaits, or 0 */
};

struct hosted_world {
    struct daemon *daemon;
    char name[LINK_NAME_BYTES + 1];
    uint8_t match[LINK_MATCH_BYTES], resume_key[LINK_RESUME_KEY_BYTES];
    uint64_t instance;
    struct world_options options;
    struct shared_config *config;
    struct runner *runner;
    struct mailbox *clients;
    bool ending;         /* its name is free, but its thread has yet to finish */
    uint64_t abandon_ms; /* when an ending world has had long enough */

    struct peer *host; /* or NULL */
    uint64_t hostless_since_ms;
    enum host_pace pace;
    /* This connection has had every part so far of the checkpoint that is under way. */
    bool host_has_parts;
    struct resend_buffer resend_buffer;
    uint64_t received;           /* the last request's sequence */
    uint64_t inherited;          /* that, when the present host took the world over from another */
    bool missed_acknowledgement; /* the last request could not be read */
};

static inline const struct daemon_limits *daemon_limits(const struct daemon *daemon)
{
    return &daemon->config->values.limits;
}
