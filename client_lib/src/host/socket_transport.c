#include "socket_transport.h"

#include "platform.h"
#include "proto/heap.h"

#include <sodium.h>
#include <string.h>

enum {
    READ_BYTES = 64 << 10,
    ACKNOWLEDGE_AFTER_BYTES = 256 << 10,
    RETRY_FIRST_US = 20000,
    RETRY_MAX_US = 500000,
    WAIT_MAX_US = 100000,
    /* A longer gap between two checks is the game's own pause, and not the daemon's silence. */
    GAP_MAX_US = 150000,
    HEARTBEATS_PER_TIMEOUT = 5
};

static bool is_open(const struct link *link)
{
    return link->state == LINK_CONNECTING || link->state == LINK_UP;
}

static percept_status socket_open(struct link *link)
{
    struct socket_connection *socket = heap_allocate(sizeof *socket);
    if (!socket) {
        percept_link_end(link, PERCEPT_NO_MEMORY, "out of memory while connecting to it");
        return PERCEPT_NO_MEMORY;
    }
    *socket = (struct socket_connection){
        .stream = NO_STREAM, .retry_at_us = percept_clock_us(), .retry_delay_us = RETRY_FIRST_US};
    link->connection = socket;
    link->state = LINK_DOWN;
    percept_fail(&link->error, PERCEPT_DISCONNECTED, "%s has not answered yet", link->peer);
    return PERCEPT_OK;
}

static void socket_disconnect(struct link *link)
{
    struct socket_connection *socket = link->connection;
    if (socket->stream != NO_STREAM)
        percept_stream_close(socket->stream);
    socket->stream = NO_STREAM;
    socket->challenged = false;
    queue_clear(&socket->in);
    queue_clear(&socket->out);
    socket->write_failure = NULL;
    socket->retry_at_us = percept_clock_us() + socket->retry_delay_us;
    socket->retry_delay_us =
        2 * socket->retry_delay_us < RETRY_MAX_US ? 2 * socket->retry_delay_us : RETRY_MAX_US;
}

static void socket_close(struct link *link)
{
    struct socket_connection *socket = link->connection;
    socket_disconnect(link);
    percept_resolver_free(&socket->resolver);
    percept_queue_free(&socket->in);
    percept_queue_free(&socket->out);
    sodium_memzero(socket, sizeof *socket);
    heap_free(socket);
}

/* --- Sending --- */

static bool socket_send(struct link *link, HostLink__Request *head, const void *rest, size_t size)
{
    struct socket_connection *socket = link->connection;
    size_t head_size = link_packed_size(&head->base);
    uint8_t *bytes = percept_queue_add(&socket->out, head_size + size);
    if (!bytes) {
        percept_link_end(link, PERCEPT_NO_MEMORY, "out of memory while sending to it");
        return false;
    }
    link_pack(&head->base, bytes);
    if (size > 0)
        memcpy(bytes + head_size, rest, size);
    for (int i = 0; i < LINK_PREFIX_BYTES; i++)
        bytes[i] = (uint8_t)((head_size - LINK_PREFIX_BYTES + size) >> 8 * i);
    socket->unacknowledged_bytes = 0;
    return true;
}

static void socket_flush(struct link *link)
{
    struct socket_connection *socket = link->connection;
    while (is_open(link) && !socket->write_failure && queue_size(&socket->out) > 0) {
        size_t taken = percept_stream_write(socket->stream, queue_front(&socket->out),
                                            queue_size(&socket->out), &socket->write_failure);
        if (taken == 0)
            return;
        percept_queue_drop(&socket->out, taken);
    }
}

static size_t socket_backlog(const struct link *link)
{
    const struct socket_connection *socket = link->connection;
    return queue_size(&socket->out);
}

/* --- The handshake --- */

static void reset_silence(struct link *link)
{
    struct socket_connection *socket = link->connection;
    socket->checked_us = percept_clock_us();
    socket->silence_us = 0;
    socket->heartbeat_sent = false;
}

/* An inspector is one of our tools, which tries only once, and so waits for the answer. */
static enum resolution resolve(struct link *link, struct link_address *address, const char **cause)
{
    struct socket_connection *socket = link->connection;
    int64_t patience_us = link->role == HOST_LINK__ROLE__ROLE_INSPECTOR ? link->hang_timeout_us : 0;
    for (int64_t until_us = percept_clock_us() + patience_us;;) {
        enum resolution resolution =
            percept_resolve(&socket->resolver, &link->address, false, address, cause);
        if (resolution != RESOLVING || percept_clock_us() >= until_us)
            return resolution;
        percept_stream_wait(NO_STREAM, false, RESOLVER_POLL_MS);
    }
}

static void say_hello(struct link *link)
{
    struct socket_connection *socket = link->connection;
    const char *cause;
    struct link_address address;
    enum resolution resolution = resolve(link, &address, &cause);
    if (resolution == RESOLVING) {
        socket->retry_at_us = percept_clock_us() + RESOLVER_POLL_MS * INT64_C(1000);
        return;
    }
    socket->stream = resolution == RESOLVED ? percept_stream_open(&address, &cause) : NO_STREAM;
    if (socket->stream == NO_STREAM) {
        percept_link_drop(link, cause);
        return;
    }
    link->state = LINK_CONNECTING;
    reset_silence(link);
    socket->transcript =
        (struct link_transcript){.role = link->role, .read_only = link->keys.read_only};
    randombytes_buf(socket->transcript.hello_nonce, LINK_NONCE_BYTES);

    HostLink__Hello hello = HOST_LINK__HELLO__INIT;
    hello.least_version = LINK_VERSION_LEAST;
    hello.most_version = LINK_VERSION_MOST;
    hello.role = link->role;
    hello.read_only = link->keys.read_only;
    hello.nonce = (ProtobufCBinaryData){LINK_NONCE_BYTES, socket->transcript.hello_nonce};
    HostLink__Request request = HOST_LINK__REQUEST__INIT;
    request.body_case = HOST_LINK__REQUEST__BODY_HELLO;
    request.hello = &hello;
    percept_link_send(link, &request, NULL, 0);
    socket_flush(link);
}

static const char *challenge_problem(const struct link *link, const HostLink__Challenge *challenge)
{
    if (challenge->version < LINK_VERSION_LEAST || challenge->version > LINK_VERSION_MOST)
        return "it chose a version of the protocol that was not offered";
    if (challenge->nonce.len != LINK_NONCE_BYTES)
        return "its challenge is malformed";
    if (challenge->has_secret && !link->keys.has_secret)
        return "it needs a secret, and none was given";
    /* Going on would let any program that takes the address pose as the daemon. */
    if (!challenge->has_secret && link->keys.has_secret)
        return "a secret was given, but it has none; start it with --secret-file";
    return NULL;
}

static void log_in(struct link *link, const HostLink__Challenge *challenge)
{
    struct socket_connection *socket = link->connection;
    const char *error = challenge_problem(link, challenge);
    if (error) {
        percept_link_end(link, PERCEPT_DENIED, error);
        return;
    }
    socket->challenged = true;
    socket->transcript.version = challenge->version;
    memcpy(socket->transcript.challenge_nonce, challenge->nonce.data, LINK_NONCE_BYTES);
    uint8_t proof[LINK_PROOF_BYTES];
    link_prove(&link->keys, &socket->transcript, LINK_PROVER_PEER, proof);

    HostLink__Login login = link->login;
    login.proof = (ProtobufCBinaryData){sizeof proof, proof};
    HostLink__Request request = HOST_LINK__REQUEST__INIT;
    request.body_case = HOST_LINK__REQUEST__BODY_LOGIN;
    request.login = &login;
    percept_link_send(link, &request, NULL, 0);
    socket_flush(link);
}

static bool accept_welcome(struct link *link, const HostLink__Welcome *welcome)
{
    struct socket_connection *socket = link->connection;
    if (!link_verify(&link->keys, &socket->transcript, LINK_PROVER_DAEMON, welcome->proof.data,
                     welcome->proof.len)) {
        percept_link_end(link, PERCEPT_DENIED, "it does not know the secret");
        return false;
    }
    link->state = LINK_UP;
    socket->retry_delay_us = RETRY_FIRST_US;
    percept_fail(&link->error, PERCEPT_OK, "%s", "");
    return true;
}

/* Handles the handshake and goodbyes. Returns true if the message is for the host instead. */
static bool handle_link_message(struct link *link, const HostLink__Response *response)
{
    struct socket_connection *socket = link->connection;
    HostLink__Response__BodyCase body = response->body_case;
    if (body == HOST_LINK__RESPONSE__BODY_GOODBYE) {
        if (response->goodbye->cause == HOST_LINK__CAUSE__CAUSE_DENIED)
            percept_link_end(link, PERCEPT_DENIED, response->goodbye->message);
        else
            percept_link_drop(link, response->goodbye->message);
        return false;
    }
    bool connecting = link->state == LINK_CONNECTING;
    if (connecting && !socket->challenged && body == HOST_LINK__RESPONSE__BODY_CHALLENGE)
        log_in(link, response->challenge);
    else if (connecting && socket->challenged && body == HOST_LINK__RESPONSE__BODY_WELCOME)
        return accept_welcome(link, response->welcome);
    return link->state == LINK_UP && body != HOST_LINK__RESPONSE__BODY_WELCOME;
}

/* --- Receiving --- */

/* Reads until `in` holds that many bytes, or there are no more for now. */
static bool fill(struct link *link, size_t wanted)
{
    struct socket_connection *socket = link->connection;
    while (queue_size(&socket->in) < wanted) {
        void *room = percept_queue_room(&socket->in, READ_BYTES);
        if (!room) {
            percept_link_end(link, PERCEPT_NO_MEMORY, "out of memory while reading from it");
            return false;
        }
        const char *cause = NULL;
        ptrdiff_t got = percept_stream_read(socket->stream, room, READ_BYTES, &cause);
        if (got <= 0) {
            if (got < 0 || socket->write_failure)
                percept_link_drop(link, socket->write_failure ? socket->write_failure : cause);
            return false;
        }
        socket->in.end += (size_t)got;
        reset_silence(link);
    }
    return true;
}

static HostLink__Response *read_response(struct link *link, struct link_arena *arena, size_t *bytes)
{
    struct socket_connection *socket = link->connection;
    if (!fill(link, LINK_PREFIX_BYTES))
        return NULL;
    size_t size = link_read_prefix(queue_front(&socket->in));
    HostLink__Response *response = NULL;
    if (size <= (link->state == LINK_UP ? LINK_RESPONSE_BYTES : LINK_HANDSHAKE_BYTES)) {
        if (!fill(link, LINK_PREFIX_BYTES + size))
            return NULL;
        const uint8_t *message = (uint8_t *)queue_front(&socket->in) + LINK_PREFIX_BYTES;
        response = link_unpack(&host_link__response__descriptor, arena, message, size);
    }
    if (!response) {
        percept_link_drop(link, "what it sent is not the host protocol");
        return NULL;
    }
    percept_queue_drop(&socket->in, LINK_PREFIX_BYTES + size);
    socket->unacknowledged_bytes += size;
    *bytes += size;
    return response;
}

static HostLink__Response *socket_receive(struct link *link, struct link_arena *arena,
                                          size_t *bytes)
{
    struct socket_connection *socket = link->connection;
    if (link->state == LINK_DOWN && percept_clock_us() >= socket->retry_at_us)
        say_hello(link);
    while (is_open(link)) {
        bool was_challenged = socket->challenged;
        HostLink__Response *response = read_response(link, arena, bytes);
        if (!response || handle_link_message(link, response))
            return response;
        /* Read on only if the handshake advanced, so that junk cannot hold a poll past its time. */
        if (socket->challenged == was_challenged)
            break;
    }
    return NULL;
}

/* Sends a heartbeat when the daemon is silent, and drops the connection if it stays so. */
static void socket_service(struct link *link)
{
    struct socket_connection *socket = link->connection;
    if (!is_open(link))
        return;
    int64_t now_us = percept_clock_us(), gap_us = now_us - socket->checked_us;
    socket->checked_us = now_us;
    socket->silence_us += gap_us < GAP_MAX_US ? gap_us : GAP_MAX_US;
    bool ask = link->state == LINK_UP && !socket->heartbeat_sent &&
               socket->silence_us >= link->hang_timeout_us / HEARTBEATS_PER_TIMEOUT;
    if (socket->silence_us >= link->hang_timeout_us) {
        percept_link_drop(link, "it has not answered within hang_timeout_s");
    } else if (ask || socket->unacknowledged_bytes >= ACKNOWLEDGE_AFTER_BYTES) {
        HostLink__Heartbeat heartbeat = HOST_LINK__HEARTBEAT__INIT;
        heartbeat.token = 1;
        HostLink__Request request = HOST_LINK__REQUEST__INIT;
        request.body_case = HOST_LINK__REQUEST__BODY_HEARTBEAT;
        request.heartbeat = &heartbeat;
        socket->heartbeat_sent = percept_link_send(link, &request, NULL, 0);
    }
}

static void socket_wait(struct link *link, int64_t deadline_us)
{
    struct socket_connection *socket = link->connection;
    bool open = is_open(link);
    if (!open && socket->retry_at_us < deadline_us)
        deadline_us = socket->retry_at_us;
    int64_t wait_us = deadline_us - percept_clock_us();
    if (wait_us > WAIT_MAX_US)
        wait_us = WAIT_MAX_US;
    if (wait_us > 0 && !socket->write_failure)
        percept_stream_wait(socket->stream, queue_size(&socket->out) > 0,
                            (int)((wait_us + 999) / 1000));
}

const struct transport *percept_socket_transport(void)
{
    static const struct transport transport = {
        .open = socket_open,
        .send = socket_send,
        .receive = socket_receive,
        .wait = socket_wait,
        .close = socket_close,
        .flush = socket_flush,
        .backlog = socket_backlog,
        .service = socket_service,
        .disconnect = socket_disconnect,
    };
    return &transport;
}
