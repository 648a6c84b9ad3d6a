/* The loop thread's state, which the daemon's files share. Nothing else may touch it. */
#pragma once

#include "daemon/daemon.h"
#include "daemon/runner.h"
#include "engine/wire/handshake.h"
#include "net/host_link/counters.h"
#include "net/host_link/resend_buffer.h"
#include "net/host_link/stream.h"
#include "proto/host_link/framing.h"

/* A world keeps the config that it began with, through any reload. */
struct shared_config {
    struct daemon_config values;
    size_t references;
};

struct daemon {
    uv_loop_t *loop;
    struct shared_config *config, *first_config;
    struct link_keys keys;
    union socket listener;
    char address[ADDRESS_TEXT_BYTES];
    struct client_link *clients;
    struct monitor *monitor;
    uv_timer_t tick;
    bool stopping;

    ARRAY(struct peer *) peers;
    ARRAY(struct hosted_world *) worlds; /* ending ones too */
    struct link_arena arena;             /* for the message in hand */
    struct host_counters counters;
    uint64_t last_ticket;
    unsigned log_allowance;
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
    struct client_world *clients;
    bool ending; /* its name is free, but its thread has yet to finish */

    struct peer *host; /* or NULL */
    uint64_t hostless_since_ms;
    enum host_pace pace;
    struct resend_buffer resend_buffer;
    uint64_t received;           /* the last request's sequence */
    uint64_t inherited;          /* that, when the present host took the world over from another */
    bool missed_acknowledgement; /* the last request could not be read */
};

static inline const struct daemon_limits *daemon_limits(const struct daemon *daemon)
{
    return &daemon->config->values.limits;
}

/* daemon.c */
void shared_config_release(struct shared_config *config);
/* Whether there is room in the log for a line that any peer can cause. */
bool daemon_may_log(struct daemon *daemon);
/* Finishes stopping, if that waited for this world. */
void daemon_world_ended(struct daemon *daemon);

/* peer.c. After peer_close or peer_refuse the peer is freed. */
void peer_accept(struct daemon *daemon);
void peer_close(struct peer *peer);
void peer_say_goodbye(struct peer *peer, HostLink__Cause cause, const char *message);
/* Also adds 1 to `counter`, and logs it. */
void peer_refuse(struct peer *peer, uint64_t *counter, HostLink__Cause cause, const char *format,
                 ...) PRINTF_LIKE(4, 5);
/* NULL once it has refused the peer. */
const HostLink__Request *peer_unpack(struct peer *peer, const uint8_t *bytes, size_t size);
void peer_heartbeat(struct peer *peer, uint64_t token);
void peer_tick(struct peer *peer);

/* host.c. Any of these may close the peer. */
void host_log_in(struct peer *peer, const HostLink__Login *login, HostLink__Welcome *welcome);
void host_message(struct peer *peer, const uint8_t *bytes, size_t size);
/* Matches reading from the host, and the world's work, to what waits in each direction. */
void host_regulate(struct peer *peer);

/* inspector.c. Any of these may close the peer. */
void inspector_log_in(struct peer *peer, HostLink__Welcome *welcome);
void inspector_message(struct peer *peer, const uint8_t *bytes, size_t size);
void inspector_wrote(struct peer *peer);
void inspector_deliver(struct daemon *daemon, uint64_t ticket, struct packet *answer);

/* hosted.c */
struct hosted_world *hosted_find(const struct daemon *daemon, const char *name);
/* NULL if the system grants no thread. */
struct hosted_world *hosted_create(struct daemon *daemon, const HostLink__Login *login,
                                   const struct world_options *options);
/* `host` may be NULL. */
void hosted_set_host(struct hosted_world *world, struct peer *host);
/* Holds the world while its host is behind with its reading. */
void hosted_update_pace(struct hosted_world *world);
void hosted_end(struct hosted_world *world, bool do_requests, const char *why);
void hosted_tick(struct hosted_world *world);

#define CAUSE(name) HOST_LINK__CAUSE__CAUSE_##name
