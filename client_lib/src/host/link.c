#include "link.h"

#include "platform.h"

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

static void hang_up(struct link *link)
{
    if (link_is_open(link))
        percept_stream_close(link->stream);
    queue_clear(&link->in);
    queue_clear(&link->out);
    link->write_failure = NULL;
}

void percept_link_drop(struct link *link, const char *cause)
{
    percept_fail(&link->error, PERCEPT_DISCONNECTED, "%s perceptd at %s: %s",
                 link->state == LINK_UP ? "lost" : "cannot reach", link->address_text, cause);
    hang_up(link);
    link->state = LINK_DOWN;
    link->retry_at_us = percept_clock_us() + link->retry_delay_us;
    link->retry_delay_us =
        2 * link->retry_delay_us < RETRY_MAX_US ? 2 * link->retry_delay_us : RETRY_MAX_US;
}

void percept_link_end(struct link *link, percept_status status, const char *cause)
{
    percept_fail(&link->error, status, "perceptd at %s: %s", link->address_text, cause);
    hang_up(link);
    link->state = LINK_ENDED;
}

void percept_link_start(struct link *link)
{
    hang_up(link);
    percept_fail(&link->error, PERCEPT_DISCONNECTED, "perceptd at %s has not answered yet",
                 link->address_text);
    link->state = LINK_DOWN;
    link->retry_at_us = percept_clock_us();
    link->retry_delay_us = RETRY_FIRST_US;
}

void percept_link_free(struct link *link)
{
    hang_up(link);
    percept_queue_free(&link->in);
    percept_queue_free(&link->out);
    sodium_memzero(link, sizeof *link);
}

/* --- Sending --- */

bool percept_link_send(struct link *link, HostLink__Request *head, const void *rest, size_t size)
{
    head->acknowledged = link->login.acknowledged;
    size_t head_size = link_packed_size(&head->base);
    uint8_t *bytes = percept_queue_add(&link->out, head_size + size);
    if (!bytes) {
        percept_link_end(link, PERCEPT_NO_MEMORY, "out of memory while sending to it");
        return false;
    }
    link_pack(&head->base, bytes);
    if (size > 0)
        memcpy(bytes + head_size, rest, size);
    for (int i = 0; i < LINK_PREFIX_BYTES; i++)
        bytes[i] = (uint8_t)((head_size - LINK_PREFIX_BYTES + size) >> 8 * i);
    link->unacknowledged_bytes = 0;
    return true;
}

void percept_link_flush(struct link *link)
{
    while (link_is_open(link) && !link->write_failure && queue_size(&link->out) > 0) {
        size_t taken = percept_stream_write(link->stream, queue_front(&link->out),
                                            queue_size(&link->out), &link->write_failure);
        if (taken == 0)
            return;
        percept_queue_drop(&link->out, taken);
    }
}

/* --- The handshake --- */

static void reset_silence(struct link *link)
{
    link->checked_us = percept_clock_us();
    link->silence_us = 0;
    link->heartbeat_sent = false;
}

static void say_hello(struct link *link)
{
    const char *cause;
    link->stream = percept_stream_open(&link->address, &cause);
    if (link->stream == NO_STREAM) {
        percept_link_drop(link, cause);
        return;
    }
    link->state = LINK_AWAITING_CHALLENGE;
    reset_silence(link);
    link->transcript =
        (struct link_transcript){.role = link->role, .read_only = link->keys.read_only};
    randombytes_buf(link->transcript.hello_nonce, LINK_NONCE_BYTES);

    HostLink__Hello hello = HOST_LINK__HELLO__INIT;
    hello.least_version = LINK_VERSION_LEAST;
    hello.most_version = LINK_VERSION_MOST;
    hello.role = link->role;
    hello.read_only = link->keys.read_only;
    hello.nonce = (ProtobufCBinaryData){LINK_NONCE_BYTES, link->transcript.hello_nonce};
    HostLink__Request request = HOST_LINK__REQUEST__INIT;
    request.body_case = HOST_LINK__REQUEST__BODY_HELLO;
    request.hello = &hello;
    percept_link_send(link, &request, NULL, 0);
    percept_link_flush(link);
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
    const char *error = challenge_problem(link, challenge);
    if (error) {
        percept_link_end(link, PERCEPT_DENIED, error);
        return;
    }
    link->state = LINK_AWAITING_WELCOME;
    link->transcript.version = challenge->version;
    memcpy(link->transcript.challenge_nonce, challenge->nonce.data, LINK_NONCE_BYTES);
    uint8_t proof[LINK_PROOF_BYTES];
    link_prove(&link->keys, &link->transcript, LINK_PROVER_PEER, proof);

    HostLink__Login login = link->login;
    login.proof = (ProtobufCBinaryData){sizeof proof, proof};
    HostLink__Request request = HOST_LINK__REQUEST__INIT;
    request.body_case = HOST_LINK__REQUEST__BODY_LOGIN;
    request.login = &login;
    percept_link_send(link, &request, NULL, 0);
    percept_link_flush(link);
}

static bool accept_welcome(struct link *link, const HostLink__Welcome *welcome)
{
    if (!link_verify(&link->keys, &link->transcript, LINK_PROVER_DAEMON, welcome->proof.data,
                     welcome->proof.len)) {
        percept_link_end(link, PERCEPT_DENIED, "it does not know the secret");
        return false;
    }
    link->state = LINK_UP;
    link->retry_delay_us = RETRY_FIRST_US;
    percept_fail(&link->error, PERCEPT_OK, "%s", "");
    return true;
}

/* Deals with what concerns the link itself. True if the message is for its owner. */
static bool handle_link_message(struct link *link, const HostLink__Response *response)
{
    HostLink__Response__BodyCase body = response->body_case;
    if (body == HOST_LINK__RESPONSE__BODY_GOODBYE) {
        if (response->goodbye->cause == HOST_LINK__CAUSE__CAUSE_DENIED)
            percept_link_end(link, PERCEPT_DENIED, response->goodbye->message);
        else
            percept_link_drop(link, response->goodbye->message);
        return false;
    }
    if (link->state == LINK_AWAITING_CHALLENGE && body == HOST_LINK__RESPONSE__BODY_CHALLENGE)
        log_in(link, response->challenge);
    else if (link->state == LINK_AWAITING_WELCOME && body == HOST_LINK__RESPONSE__BODY_WELCOME)
        return accept_welcome(link, response->welcome);
    return link->state == LINK_UP && body != HOST_LINK__RESPONSE__BODY_WELCOME;
}

/* --- Receiving --- */

/* Reads until `in` holds that many bytes, or there are no more for now. */
static bool fill(struct link *link, size_t wanted)
{
    while (queue_size(&link->in) < wanted) {
        void *room = percept_queue_room(&link->in, READ_BYTES);
        if (!room) {
            percept_link_end(link, PERCEPT_NO_MEMORY, "out of memory while reading from it");
            return false;
        }
        const char *cause = NULL;
        ptrdiff_t got = percept_stream_read(link->stream, room, READ_BYTES, &cause);
        if (got <= 0) {
            if (got < 0 || link->write_failure)
                percept_link_drop(link, link->write_failure ? link->write_failure : cause);
            return false;
        }
        link->in.end += (size_t)got;
        reset_silence(link);
    }
    return true;
}

static HostLink__Response *read_response(struct link *link, struct link_arena *arena, size_t *bytes)
{
    if (!fill(link, LINK_PREFIX_BYTES))
        return NULL;
    size_t size = link_read_prefix(queue_front(&link->in));
    HostLink__Response *response = NULL;
    if (size <= (link->state == LINK_UP ? LINK_RESPONSE_BYTES : LINK_HANDSHAKE_BYTES)) {
        if (!fill(link, LINK_PREFIX_BYTES + size))
            return NULL;
        const uint8_t *message = (uint8_t *)queue_front(&link->in) + LINK_PREFIX_BYTES;
        response = link_unpack(&host_link__response__descriptor, arena, message, size);
    }
    if (!response) {
        percept_link_drop(link, "what it sent is not the host protocol");
        return NULL;
    }
    percept_queue_drop(&link->in, LINK_PREFIX_BYTES + size);
    link->unacknowledged_bytes += size;
    *bytes += size;
    return response;
}

HostLink__Response *percept_link_receive(struct link *link, struct link_arena *arena, size_t *bytes)
{
    if (link->state == LINK_DOWN && percept_clock_us() >= link->retry_at_us)
        say_hello(link);
    while (link_is_open(link)) {
        enum link_state before = link->state;
        HostLink__Response *response = read_response(link, arena, bytes);
        if (!response || handle_link_message(link, response))
            return response;
        /* A peer that only babbles must not keep a poll past its time. */
        if (link->state == before)
            break;
    }
    return NULL;
}

void percept_link_check(struct link *link)
{
    if (!link_is_open(link))
        return;
    int64_t now_us = percept_clock_us(), gap_us = now_us - link->checked_us;
    link->checked_us = now_us;
    link->silence_us += gap_us < GAP_MAX_US ? gap_us : GAP_MAX_US;
    bool ask = link->state == LINK_UP && !link->heartbeat_sent &&
               link->silence_us >= link->hang_timeout_us / HEARTBEATS_PER_TIMEOUT;
    if (link->silence_us >= link->hang_timeout_us) {
        percept_link_drop(link, "it has not answered within hang_timeout_s");
    } else if (ask || link->unacknowledged_bytes >= ACKNOWLEDGE_AFTER_BYTES) {
        HostLink__Heartbeat heartbeat = HOST_LINK__HEARTBEAT__INIT;
        heartbeat.token = 1;
        HostLink__Request request = HOST_LINK__REQUEST__INIT;
        request.body_case = HOST_LINK__REQUEST__BODY_HEARTBEAT;
        request.heartbeat = &heartbeat;
        link->heartbeat_sent = percept_link_send(link, &request, NULL, 0);
    }
}

void percept_link_wait(struct link *link, int64_t deadline_us)
{
    bool open = link_is_open(link);
    if (!open && link->retry_at_us < deadline_us)
        deadline_us = link->retry_at_us;
    int64_t wait_us = deadline_us - percept_clock_us();
    if (wait_us > WAIT_MAX_US)
        wait_us = WAIT_MAX_US;
    if (wait_us > 0 && !link->write_failure)
        percept_stream_wait(open ? link->stream : NO_STREAM, queue_size(&link->out) > 0,
                            (int)((wait_us + 999) / 1000));
}
