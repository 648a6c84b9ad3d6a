#include "local/inspectors.h"

#include "base/text.h"
#include "client_lib/src/host/byte_queue.h"
#include "client_lib/src/host/platform.h"
#include "engine/wire/handshake.h"
#include "engine/wire/packet.h"
#include "proto/heap.h"
#include "proto/host_link/framing.h"

#include <sodium.h>
#include <string.h>

enum {
    CONNECTIONS_MAX = 16,
    MESSAGE_MAX_BYTES = 4 << 20,
    READ_BYTES = 64 << 10,
    /* The daemon's defaults for limits.login_s and limits.stall_s. */
    LOGIN_US = 5000000,
    STALL_US = 30000000,
    /* A longer gap between two polls is the game's own pause, and does not count against a peer. */
    GAP_MAX_US = 150000
};

enum inspector_phase {
    INSPECTOR_FREE,
    INSPECTOR_LOGGING_IN,
    INSPECTOR_READY,
    INSPECTOR_CLOSING /* its goodbye gets one chance to be written */
};

struct local_inspector {
    enum inspector_phase phase;
    intptr_t stream;
    struct handshake handshake;
    struct byte_queue in, out;
    int64_t waited_us; /* for its login, or for it to read an answer */
};

struct inspectors {
    intptr_t listener;
    struct link_keys keys;
    struct local_inspector peers[CONNECTIONS_MAX];
    struct local_inspector *asking;
    struct link_arena arena;
    int64_t served_us;
};

static bool check_address(const char *text, const struct link_keys *keys,
                          struct link_address *address, struct error *error)
{
    const char *problem = link_address_parse(text, address);
    if (!problem && (address->family == LINK_UNIX || address->port == 0))
        problem = "must be IP:PORT, with a port other than 0";
    if (!problem && !keys->has_secret && !percept_address_is_loopback(address))
        problem = "is not a loopback address, and there is no secret; set secret or secret_file";
    return !problem || error_set(error, "inspect_listen \"%.128s\" %s", text, problem);
}

struct inspectors *inspectors_open(const char *address, const struct link_keys *keys,
                                   struct error *error)
{
    struct link_address parsed;
    if (!check_address(address, keys, &parsed, error))
        return NULL;
    const char *cause = "out of memory";
    struct inspectors *inspectors = heap_allocate_zeroed(1, sizeof *inspectors);
    intptr_t listener = inspectors ? percept_stream_listen(&parsed, &cause) : NO_STREAM;
    if (listener == NO_STREAM) {
        error_format(error, "inspect_listen: cannot listen at %.128s: %s", address, cause);
        heap_free(inspectors);
        return NULL;
    }
    inspectors->listener = listener;
    inspectors->keys = *keys;
    inspectors->served_us = percept_clock_us();
    return inspectors;
}

/* --- Writing --- */

static void respond(struct local_inspector *peer, const HostLink__Response *response)
{
    uint8_t *room = percept_queue_add(&peer->out, link_packed_size(&response->base));
    if (room)
        link_pack(&response->base, room);
    else
        peer->phase = INSPECTOR_CLOSING;
}

static void say_goodbye(struct local_inspector *peer, HostLink__Cause cause, const char *message)
{
    HostLink__Goodbye goodbye = HOST_LINK__GOODBYE__INIT;
    goodbye.cause = cause;
    goodbye.message = (char *)message;
    respond(peer, RESPONSE(GOODBYE, goodbye, &goodbye));
    peer->phase = INSPECTOR_CLOSING;
}

static void flush(struct local_inspector *peer)
{
    const char *cause = NULL;
    for (size_t taken = 1; taken > 0 && queue_size(&peer->out) > 0;) {
        taken = percept_stream_write(peer->stream, queue_front(&peer->out), queue_size(&peer->out),
                                     &cause);
        percept_queue_drop(&peer->out, taken);
    }
    if (cause)
        peer->phase = INSPECTOR_CLOSING;
}

static void hang_up(struct local_inspector *peer)
{
    flush(peer);
    percept_stream_close(peer->stream);
    percept_queue_free(&peer->in);
    percept_queue_free(&peer->out);
    *peer = (struct local_inspector){0};
}

void inspectors_deliver(struct inspectors *inspectors, const uint8_t *response, size_t size)
{
    struct local_inspector *peer = inspectors->asking;
    if (peer && !percept_queue_append(&peer->out, response, size))
        say_goodbye(peer, HOST_LINK__CAUSE__CAUSE_UNAVAILABLE, "the game is out of memory");
}

/* --- Logging in --- */

static void greet(struct inspectors *inspectors, struct local_inspector *peer,
                  const HostLink__Hello *hello)
{
    HostLink__Challenge challenge;
    struct error error;
    if (hello->role == HOST_LINK__ROLE__ROLE_HOST)
        say_goodbye(peer, HOST_LINK__CAUSE__CAUSE_DENIED,
                    "this is a game's inspect_listen address, which takes no hosts");
    else if (handshake_challenge(&peer->handshake, &inspectors->keys, hello, &challenge, &error))
        respond(peer, RESPONSE(CHALLENGE, challenge, &challenge));
    else
        say_goodbye(peer, HOST_LINK__CAUSE__CAUSE_DENIED, error.message);
}

static void log_in(struct inspectors *inspectors, struct local_inspector *peer,
                   const HostLink__Login *login)
{
    uint8_t proof[LINK_PROOF_BYTES];
    struct error error;
    if (!handshake_finish(&peer->handshake, &inspectors->keys, login, proof, &error)) {
        say_goodbye(peer, HOST_LINK__CAUSE__CAUSE_DENIED, error.message);
        return;
    }
    HostLink__Welcome welcome = HOST_LINK__WELCOME__INIT;
    welcome.proof = binary(proof, sizeof proof);
    welcome.release = PERCEPT_RELEASE;
    welcome.message_bytes = MESSAGE_MAX_BYTES;
    welcome.window = 1;
    peer->phase = INSPECTOR_READY;
    respond(peer, RESPONSE(WELCOME, welcome, &welcome));
}

static void handle_handshake(struct inspectors *inspectors, struct local_inspector *peer,
                             const HostLink__Request *request)
{
    bool challenged = peer->handshake.challenged;
    if (!challenged && request->body_case == HOST_LINK__REQUEST__BODY_HELLO)
        greet(inspectors, peer, request->hello);
    else if (challenged && request->body_case == HOST_LINK__REQUEST__BODY_LOGIN)
        log_in(inspectors, peer, request->login);
    else
        say_goodbye(peer, HOST_LINK__CAUSE__CAUSE_PROTOCOL,
                    challenged ? "the next message must be a Login"
                               : "the next message must be a Hello");
}

/* --- Questions --- */

static bool check_question(const struct local_inspector *peer, const HostLink__Inspect *asked,
                           const char *world, struct error *error)
{
    if (asked->topic == HOST_LINK__TOPIC__TOPIC_TUNE && peer->handshake.transcript.read_only)
        return error_set(error, "an inspector key may only read; tuning needs the secret");
    if (asked->world[0] && strcmp(asked->world, world) != 0)
        return error_set(error, "there is no world \"%.80s\"; this game has only \"%s\"",
                         asked->world, world);
    return true;
}

/* Answers what needs no engine. Returns false if the question is one for the world. */
static bool answer_directly(struct local_inspector *peer, const HostLink__Inspect *asked,
                            const HostLink__WorldInfo *info)
{
    HostLink__Answer answer = HOST_LINK__ANSWER__INIT;
    answer.request = asked->request;
    struct error error;
    if (!check_question(peer, asked, info->name, &error)) {
        text_make_printable(error.message);
        answer.error = error.message;
    } else if (asked->topic == HOST_LINK__TOPIC__TOPIC_WORLDS) {
        answer.worlds = (HostLink__WorldInfo **)&info;
        answer.n_worlds = 1;
    } else {
        return false;
    }
    respond(peer, RESPONSE(ANSWER, answer, &answer));
    return true;
}

static void handle_message(struct inspectors *inspectors, struct local_inspector *peer,
                           const struct inspected_world *world, const uint8_t *bytes, size_t size)
{
    link_arena_reset(&inspectors->arena);
    const HostLink__Request *request =
        link_unpack(&host_link__request__descriptor, &inspectors->arena, bytes, size);
    if (!request) {
        say_goodbye(peer, HOST_LINK__CAUSE__CAUSE_PROTOCOL,
                    "a message is not one of Percept's host link");
    } else if (peer->phase == INSPECTOR_LOGGING_IN) {
        handle_handshake(inspectors, peer, request);
    } else if (request->body_case == HOST_LINK__REQUEST__BODY_INSPECT) {
        inspectors->asking = peer;
        if (!answer_directly(peer, request->inspect, &world->info))
            world->ask(world->context, bytes, size);
        inspectors->asking = NULL;
    } else if (request->body_case == HOST_LINK__REQUEST__BODY_HEARTBEAT) {
        respond(peer, RESPONSE(HEARTBEAT, heartbeat, request->heartbeat));
    } else if (request->body_case == HOST_LINK__REQUEST__BODY_GOODBYE) {
        peer->phase = INSPECTOR_CLOSING;
    } else if (request->body_case != HOST_LINK__REQUEST__BODY__NOT_SET) {
        say_goodbye(peer, HOST_LINK__CAUSE__CAUSE_DENIED, "an inspector cannot change a world");
    }
}

/* --- Reading --- */

/* Reads until `in` holds that many bytes. Returns false if there are no more for now. */
static bool fill(struct local_inspector *peer, size_t wanted)
{
    while (queue_size(&peer->in) < wanted) {
        const char *cause;
        void *room = percept_queue_room(&peer->in, READ_BYTES);
        ptrdiff_t got = room ? percept_stream_read(peer->stream, room, READ_BYTES, &cause) : -1;
        if (got < 0)
            peer->phase = INSPECTOR_CLOSING;
        if (got <= 0)
            return false;
        peer->in.end += (size_t)got;
    }
    return true;
}

static void read_message(struct inspectors *inspectors, struct local_inspector *peer,
                         const struct inspected_world *world)
{
    if (!fill(peer, LINK_PREFIX_BYTES))
        return;
    size_t size = link_read_prefix(queue_front(&peer->in));
    if (size > (peer->phase == INSPECTOR_READY ? MESSAGE_MAX_BYTES : LINK_HANDSHAKE_BYTES)) {
        say_goodbye(peer, HOST_LINK__CAUSE__CAUSE_PROTOCOL, "a message is too large at this point");
    } else if (fill(peer, LINK_PREFIX_BYTES + size)) {
        const uint8_t *message = (uint8_t *)queue_front(&peer->in) + LINK_PREFIX_BYTES;
        handle_message(inspectors, peer, world, message, size);
        percept_queue_drop(&peer->in, LINK_PREFIX_BYTES + size);
    }
}

/* The next question is read only once the last answer has been written, so an inspector that stalls
 * holds one answer at most. */
static void serve_peer(struct inspectors *inspectors, struct local_inspector *peer,
                       const struct inspected_world *world, int64_t elapsed_us)
{
    if (queue_size(&peer->out) == 0)
        read_message(inspectors, peer, world);
    flush(peer);
    bool is_idle = peer->phase == INSPECTOR_READY && queue_size(&peer->out) == 0;
    peer->waited_us = is_idle ? 0 : peer->waited_us + elapsed_us;
    if (peer->phase == INSPECTOR_LOGGING_IN && peer->waited_us > LOGIN_US)
        say_goodbye(peer, HOST_LINK__CAUSE__CAUSE_UNAVAILABLE, "no login within 5 s");
    if (peer->phase == INSPECTOR_CLOSING || peer->waited_us > STALL_US)
        hang_up(peer);
}

/* Takes one connection in each poll, so that a flood of them cannot hold up the game's frame. */
static void accept_peer(struct inspectors *inspectors)
{
    struct local_inspector arrival = {.phase = INSPECTOR_LOGGING_IN,
                                      .stream = percept_stream_accept(inspectors->listener)};
    if (arrival.stream == NO_STREAM)
        return;
    for (size_t i = 0; i < CONNECTIONS_MAX; i++) {
        if (inspectors->peers[i].phase == INSPECTOR_FREE) {
            inspectors->peers[i] = arrival;
            return;
        }
    }
    say_goodbye(&arrival, HOST_LINK__CAUSE__CAUSE_UNAVAILABLE,
                "the game already has 16 inspectors, which is the limit");
    hang_up(&arrival);
}

void inspectors_serve(struct inspectors *inspectors, const struct inspected_world *world)
{
    int64_t now_us = percept_clock_us(), gap_us = now_us - inspectors->served_us;
    inspectors->served_us = now_us;
    accept_peer(inspectors);
    for (size_t i = 0; i < CONNECTIONS_MAX; i++)
        if (inspectors->peers[i].phase != INSPECTOR_FREE)
            serve_peer(inspectors, &inspectors->peers[i], world,
                       gap_us < GAP_MAX_US ? gap_us : GAP_MAX_US);
}

void inspectors_close(struct inspectors *inspectors)
{
    if (!inspectors)
        return;
    for (size_t i = 0; i < CONNECTIONS_MAX; i++) {
        if (inspectors->peers[i].phase == INSPECTOR_FREE)
            continue;
        say_goodbye(&inspectors->peers[i], HOST_LINK__CAUSE__CAUSE_UNAVAILABLE,
                    "the game has ended its world");
        hang_up(&inspectors->peers[i]);
    }
    percept_stream_close(inspectors->listener);
    link_arena_free(&inspectors->arena);
    sodium_memzero(inspectors, sizeof *inspectors);
    heap_free(inspectors);
}
