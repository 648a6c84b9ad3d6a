#include "local_link.h"

#include "../host/platform.h"

#include <sodium.h>
#include <stdio.h>

static void hang_up(struct local_link *link)
{
    if (link->session)
        percept_local_sessions()->close(link->session);
    link->session = NULL;
}

static void fail(struct local_link *link, enum refusal refusal)
{
    (void)snprintf(link->error, CLIENT_ERROR_BYTES, "%s", refusal_text(refusal));
    link->status = refusal_may_pass(refusal) ? PERCEPT_DISCONNECTED : PERCEPT_DENIED;
    hang_up(link);
    replica_clear(link->replica);
}

static void write_ack(struct local_link *link, struct client_packet *ack)
{
    replica_write_ack(link->replica, (struct ack_extras){0}, ack);
    link->sent_revision = link->replica->spectate_revision;
}

static void log_in(struct local_link *link)
{
    struct client_packet ack;
    enum refusal refusal;
    replica_await_stream(link->replica);
    write_ack(link, &ack);
    link->session = percept_local_sessions()->open(&link->token, &ack, &refusal);
    if (!link->session)
        fail(link, refusal);
}

percept_status local_link_connect(struct local_link *link, const struct token *token)
{
    if (!percept_local_sessions()) {
        (void)snprintf(link->error, CLIENT_ERROR_BYTES,
                       "the address \"local:\" needs libpercept-local (pkg-config percept-local) "
                       "in place of libpercept");
        return PERCEPT_INVALID;
    }
    hang_up(link);
    (void)snprintf(link->error, CLIENT_ERROR_BYTES, "the host has not submitted or polled yet");
    link->in_use = true;
    link->status = PERCEPT_DISCONNECTED;
    link->token = *token;
    log_in(link);
    return PERCEPT_OK;
}

/* Gives whether anything came. */
static bool exchange(struct local_link *link)
{
    const struct local_sessions *sessions = percept_local_sessions();
    struct client_packet packet;
    enum refusal refusal = REFUSAL_NONE;
    bool heard = false;
    while (sessions->receive(link->session, &packet, &refusal)) {
        Percept__Link__Update *update =
            percept__link__update__unpack(NULL, packet.size, packet.bytes);
        /* One that cannot be applied is not acknowledged, so it comes again. */
        if (!update)
            continue;
        (void)replica_apply(link->replica, update);
        percept__link__update__free_unpacked(update, NULL);
        link->status = PERCEPT_OK;
        heard = true;
    }
    if (refusal != REFUSAL_NONE) {
        fail(link, refusal);
    } else if (link->replica->owes_ack || link->replica->spectate_revision > link->sent_revision) {
        write_ack(link, &packet);
        sessions->send(link->session, &packet);
    }
    return heard;
}

percept_status local_link_poll(struct local_link *link, uint32_t timeout_ms)
{
    int64_t until_us = percept_clock_us() + (int64_t)timeout_ms * 1000;
    while (link->status != PERCEPT_DENIED) {
        if (!link->session)
            log_in(link);
        if ((link->session && exchange(link)) || percept_clock_us() >= until_us)
            break;
        percept_stream_wait(NO_STREAM, false, 1);
    }
    return link->status;
}

void local_link_close(struct local_link *link)
{
    hang_up(link);
    sodium_memzero(&link->token, sizeof link->token);
    link->in_use = false;
}
