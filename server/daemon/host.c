#include "daemon/host.h"

#include "daemon/hosted.h"
#include "daemon/log.h"
#include "daemon/pace.h"
#include "daemon/peer.h"
#include "engine/wire/rules.h"

#include <inttypes.h>
#include <sodium.h>

enum {
    /* Only numbered requests may be larger, so that the loop never unpacks much. */
    UNNUMBERED_BYTES = 4 << 20
};

static struct hosted_world *create(struct peer *peer, const HostLink__Login *login,
                                   const struct world_options *options)
{
    struct daemon *daemon = peer->daemon;
    size_t live = 0;
    array_for(world, &daemon->worlds)
        live += !(*world)->ending;
    uint32_t most = daemon_limits(daemon)->worlds;
    struct hosted_world *world = live < most ? hosted_create(daemon, login, options) : NULL;
    if (!world)
        peer_refuse(peer, &daemon->counters.over_worlds, CAUSE(UNAVAILABLE),
                    "the daemon can hold no more than its %zu worlds; limits.worlds is %u", live,
                    most);
    return world;
}

/* NULL once it has refused the peer. */
static struct hosted_world *resume(struct peer *peer, struct hosted_world *world,
                                   const HostLink__Login *login,
                                   const struct world_options *options)
{
    struct host_counters *counters = &peer->daemon->counters;
    struct resend_buffer *resend_buffer = &world->resend_buffer;
    bool has_history = login->instance == world->instance;
    if (options->coordinates != world->options.coordinates) {
        peer_refuse(peer, &counters->refused_logins, CAUSE(DENIED),
                    "world \"%s\" has the coordinates %s", world->name,
                    coordinates_names[world->options.coordinates]);
        return NULL;
    }
    if (has_history && (login->acknowledged < resend_buffer->acknowledged ||
                        !resend_buffer_acknowledge(resend_buffer, login->acknowledged))) {
        peer_refuse(peer, &counters->refused_logins, CAUSE(DENIED),
                    "another host has taken over world \"%s\"", world->name);
        return NULL;
    }
    if (world->host)
        peer_say_goodbye(world->host, CAUSE(DENIED),
                         "a connection with the world's resume key has replaced this one");
    if (!has_history && world->received > 0) {
        resend_buffer_acknowledge(resend_buffer, resend_buffer_last_number(resend_buffer));
        world->inherited = world->received;
        runner_post(world->runner, JOB_NEW_HOST, 0, NULL, 0);
    }
    counters->resumes++;
    log_info(world->name, "resumed from %s", stream_origin(peer->stream));
    return world;
}

/* NULL once it has refused the peer. */
static struct hosted_world *claim(struct peer *peer, const HostLink__Login *login)
{
    uint64_t *refused = &peer->daemon->counters.refused_logins;
    struct world_options options;
    struct error error;
    if (!world_options_read(login, &options, &error)) {
        peer_refuse(peer, refused, CAUSE(DENIED), "%s", error.message);
        return NULL;
    }
    struct hosted_world *world = hosted_find(peer->daemon, login->world);
    if (!world)
        return create(peer, login, &options);
    if (sodium_memcmp(world->resume_key, login->resume_key.data, LINK_RESUME_KEY_BYTES) == 0)
        return resume(peer, world, login, &options);
    if (world->host) {
        peer_refuse(peer, refused, CAUSE(DENIED), "world \"%s\" already has a host", world->name);
        return NULL;
    }
    /* A game that crashed and started again must not wait for its old world to expire. */
    hosted_end(world, false, "a new host took its name");
    return create(peer, login, &options);
}

void host_log_in(struct peer *peer, const HostLink__Login *login, HostLink__Welcome *welcome)
{
    struct hosted_world *world = claim(peer, login);
    if (!world)
        return;
    peer->daemon->counters.logins++;
    peer->role = PEER_HOST;
    peer->world = world;
    pace_set_host(world, peer);

    const struct daemon_limits *limits = &world->config->values.limits;
    stream_set_limit(peer->stream, limits->message_bytes);
    welcome->message_bytes = limits->message_bytes;
    welcome->window = limits->requests_in_flight;
    /* Also when the Welcome that first said so never arrived. */
    welcome->created = login->instance != world->instance && world->received == 0;
    welcome->instance = world->instance;
    welcome->match = binary(world->match, sizeof world->match);
    welcome->received = world->received;
    welcome->resumes_after = world->resend_buffer.acknowledged;
    struct arena arena = {0};
    rules_to_wire(welcome, &arena);
    stream_respond(peer->stream, RESPONSE(WELCOME, welcome, welcome));
    arena_free(&arena);
    array_for(entry, &world->resend_buffer.entries)
        stream_send(peer->stream, entry->packet);
}

void host_regulate(struct peer *peer)
{
    struct hosted_world *world = peer->world;
    struct daemon *daemon = peer->daemon;
    pace_update(world);
    bool full = runner_status(world->runner).request_bytes > daemon_limits(daemon)->backlog_bytes;
    daemon->counters.backlog_pauses += full && !stream_is_paused(peer->stream);
    stream_pause(peer->stream, full);
}

/* The resend buffer holds a result for each request in the window, so the window is what bounds it.
 */
static bool overruns_window(const struct hosted_world *world)
{
    uint64_t known = world->resend_buffer.acknowledged_sequence;
    if (known < world->inherited)
        known = world->inherited;
    /* A message that was not read may have held an acknowledgement. */
    uint64_t windows = world->missed_acknowledgement ? 2 : 1;
    return world->received - known >= windows * world->config->values.limits.requests_in_flight;
}

static void take_numbered(struct peer *peer, uint64_t sequence, const uint8_t *bytes, size_t size)
{
    struct daemon *daemon = peer->daemon;
    struct hosted_world *world = peer->world;
    if (sequence != world->received + 1) {
        peer_refuse(peer, &daemon->counters.malformed, CAUSE(PROTOCOL),
                    "request %" PRIu64 " came after request %" PRIu64, sequence, world->received);
    } else if (overruns_window(world)) {
        peer_refuse(peer, &daemon->counters.over_window, CAUSE(PROTOCOL),
                    "more requests await their results than limits.requests_in_flight (%u)",
                    world->config->values.limits.requests_in_flight);
    } else {
        world->received = sequence;
        runner_post(world->runner, JOB_REQUEST, sequence, bytes, size);
        host_regulate(peer);
    }
}

static void take_unnumbered(struct peer *peer, const uint8_t *bytes, size_t size)
{
    struct hosted_world *world = peer->world;
    const HostLink__Request *request =
        peer_unpack(peer, size <= UNNUMBERED_BYTES ? bytes : NULL, size);
    if (!request)
        return;
    switch (request->body_case) {
    case HOST_LINK__REQUEST__BODY_HEARTBEAT:
        peer_heartbeat(peer, request->heartbeat->token);
        break;
    case HOST_LINK__REQUEST__BODY_GOODBYE:
        hosted_end(world, true, "its host left");
        break;
    case HOST_LINK__REQUEST__BODY_RELAY:
        mailbox_relay(world->clients, request->relay);
        break;
    case HOST_LINK__REQUEST__BODY__NOT_SET: /* an acknowledgement, or a later release's message */
        break;
    default:
        peer_refuse(peer, &peer->daemon->counters.malformed, CAUSE(PROTOCOL),
                    "a host cannot send body %d without a sequence", (int)request->body_case);
    }
}

void host_message(struct peer *peer, const uint8_t *bytes, size_t size)
{
    struct daemon *daemon = peer->daemon;
    struct hosted_world *world = peer->world;
    if (world->ending)
        return;
    link_arena_reset(&daemon->arena);
    const HostLink__RequestHead *head =
        bytes ? link_unpack(&host_link__request_head__descriptor, &daemon->arena, bytes, size)
              : NULL;
    if (!head) {
        daemon->counters.over_message += !bytes;
        world->missed_acknowledgement = true;
        take_numbered(peer, world->received + 1, bytes, size);
    } else if (!resend_buffer_acknowledge(&world->resend_buffer, head->acknowledged)) {
        peer_refuse(peer, &daemon->counters.malformed, CAUSE(PROTOCOL),
                    "result %" PRIu64 " was acknowledged, but never sent", head->acknowledged);
    } else if (head->sequence != 0) {
        world->missed_acknowledgement = false;
        take_numbered(peer, head->sequence, bytes, size);
    } else {
        take_unnumbered(peer, bytes, size);
    }
}
