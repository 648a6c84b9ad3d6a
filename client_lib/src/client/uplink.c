#include "uplink.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

/* ENet's own timeouts drop a working connection under heavy loss, and count time spent at a
 * breakpoint. So its pings are off, and these decide. */
enum {
    CONNECT_TIMEOUT_MS = 2000,
    SILENCE_TIMEOUT_MS = 5000,
    KEEPALIVE_MS = 1000,
    REPEAT_MS = 100,
    VIEWPOINT_MS = 20,
    RENEWAL_MS = 250,
    RETRY_MS = 100, /* and up to twice as much again, so that a crowd does not return at once */
    SLICE_MS = 50,
    LONGEST_STEP_MS = 250,
    NEVER_MS = 3600000,
    WAITING_BYTES = 1 << 20
};

static void enter(struct uplink *uplink, enum uplink_state state)
{
    uplink->state = state;
    uplink->waited_ms = 0;
}

static void hang_up(struct uplink *uplink)
{
    if (uplink->peer)
        enet_peer_disconnect_now(uplink->peer, 0);
    uplink->peer = NULL;
    sodium_memzero(&uplink->seal, sizeof uplink->seal);
}

static void fail(struct uplink *uplink, bool retry, const char *cause)
{
    client_error_set(uplink->error, cause);
    hang_up(uplink);
    enter(uplink, retry ? UPLINK_WAITING : UPLINK_DENIED);
    uplink->pause_ms = RETRY_MS + randombytes_uniform(2 * RETRY_MS);
    replica_clear(uplink->replica);
}

static void send_packet(struct uplink *uplink, const struct client_packet *packet,
                        enet_uint32 flags)
{
    ENetPacket *sent = enet_packet_create(packet->bytes, packet->size, flags);
    if (sent && enet_peer_send(uplink->peer, 0, sent) != 0)
        enet_packet_destroy(sent);
    uplink->quiet_ms = 0;
}

static void send_ack(struct uplink *uplink, bool ping, enet_uint32 flags)
{
    struct client_packet message;
    struct client_packet sealed;
    bool renews = uplink->renewal_ms >= RENEWAL_MS;
    if (renews)
        uplink->renewal_ms = 0;
    replica_write_ack(uplink->replica, (struct ack_extras){ping, renews, uplink->renewed_until_us},
                      &message);
    uplink->sent_revision = uplink->replica->spectate_revision;
    if (seal_close(&uplink->seal, &message, &sealed))
        send_packet(uplink, &sealed, flags);
    else
        fail(uplink, true, "the connection has used up its packet numbers");
}

/* False if the daemon's address is not known yet. */
static bool find_daemon(struct uplink *uplink, ENetAddress *address)
{
    struct link_address found;
    const char *cause;
    enum resolution resolution =
        percept_resolve(&uplink->resolver, &uplink->address, true, &found, &cause);
    if (resolution == RESOLVED) {
        address->port = found.port;
        return enet_address_set_host_ip(address, found.name) == 0;
    }
    if (resolution == RESOLVING) {
        enter(uplink, UPLINK_WAITING);
        uplink->pause_ms = RESOLVER_POLL_MS;
    } else {
        char text[CLIENT_ERROR_BYTES];
        (void)snprintf(text, sizeof text, "the daemon at %.128s: %s", uplink->address.name, cause);
        fail(uplink, true, text);
    }
    return false;
}

static void dial(struct uplink *uplink)
{
    ENetAddress address;
    if (!find_daemon(uplink, &address))
        return;
    uplink->peer = enet_host_connect(uplink->host, &address, 1, 0);
    if (!uplink->peer) {
        fail(uplink, true, "ENet could not start a connection");
        return;
    }
    enet_peer_ping_interval(uplink->peer, NEVER_MS);
    enet_peer_timeout(uplink->peer, 0, NEVER_MS, NEVER_MS);
    enter(uplink, UPLINK_CONNECTING);
}

static void greet(struct uplink *uplink)
{
    unsigned char nonce[PACKET_NONCE_BYTES];
    randombytes_buf(nonce, sizeof nonce);
    Percept__Link__Hello hello = PERCEPT__LINK__HELLO__INIT;
    hello.oldest_version = CLIENT_VERSION_OLDEST;
    hello.newest_version = CLIENT_VERSION_NEWEST;
    hello.has_token = hello.has_nonce = true;
    hello.token = (ProtobufCBinaryData){uplink->token.sealed_size, uplink->token.sealed};
    hello.nonce = (ProtobufCBinaryData){sizeof nonce, nonce};
    packet_pack_as(&uplink->hello, PACKET_HELLO, &hello.base);
    /* Left alone, ENet's throttle drops most packets whenever the round trip grows. */
    enet_peer_throttle_configure(uplink->peer, 5000, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    send_packet(uplink, &uplink->hello, ENET_PACKET_FLAG_RELIABLE);
    enter(uplink, UPLINK_GREETING);
}

static void take_challenge(struct uplink *uplink, const ENetPacket *packet)
{
    Percept__Link__Challenge *challenge =
        percept__link__challenge__unpack(NULL, packet->dataLength - 1, packet->data + 1);
    if (!challenge)
        return;
    bool good = challenge->version >= CLIENT_VERSION_OLDEST &&
                challenge->version <= CLIENT_VERSION_NEWEST &&
                challenge->nonce.len == PACKET_NONCE_BYTES;
    percept__link__challenge__free_unpacked(challenge, NULL);
    if (!good) {
        fail(uplink, true, "the daemon's challenge is not one that this client asked for");
        return;
    }
    struct client_packet whole = {.size = packet->dataLength};
    memcpy(whole.bytes, packet->data, whole.size);
    seal_init(&uplink->seal, SEAL_CLIENT, uplink->token.key, &uplink->hello, &whole);
    replica_await_stream(uplink->replica);
    enter(uplink, UPLINK_PROVING);
    send_ack(uplink, false, ENET_PACKET_FLAG_RELIABLE);
}

static void take_refusal(struct uplink *uplink, const ENetPacket *packet)
{
    Percept__Link__Refusal *refusal =
        percept__link__refusal__unpack(NULL, packet->dataLength - 1, packet->data + 1);
    if (!refusal)
        return;
    fail(uplink, refusal->retry, refusal->text);
    percept__link__refusal__free_unpacked(refusal, NULL);
}

static void take_renewal(struct uplink *uplink, const Percept__Link__Renewal *renewal)
{
    if (renewal->expires_us > uplink->renewed_until_us &&
        token_parse(renewal->token, &uplink->token))
        uplink->renewed_until_us = renewal->expires_us;
}

static void take_sealed(struct uplink *uplink, const ENetPacket *packet)
{
    struct client_packet message;
    if (!seal_open(&uplink->seal, packet->data, packet->dataLength, &message))
        return;
    Percept__Link__Update *update =
        percept__link__update__unpack(NULL, message.size, message.bytes);
    if (!update)
        return;
    if (update->refusal) {
        fail(uplink, update->refusal->retry, update->refusal->text);
    } else {
        enter(uplink, UPLINK_LIVE);
        if (update->renewal)
            take_renewal(uplink, update->renewal);
        /* One that cannot be applied is not acknowledged, so it comes again. */
        (void)replica_apply(uplink->replica, update);
    }
    percept__link__update__free_unpacked(update, NULL);
}

static void take_packet(struct uplink *uplink, const ENetPacket *packet)
{
    if (packet->dataLength == 0 || packet->dataLength > PACKET_MAX)
        return;
    enum uplink_state state = uplink->state;
    unsigned kind = packet->data[0];
    if (kind == PACKET_CHALLENGE && state == UPLINK_GREETING)
        take_challenge(uplink, packet);
    else if (kind == PACKET_REFUSAL && (state == UPLINK_GREETING || state == UPLINK_PROVING))
        take_refusal(uplink, packet);
    else if (kind == PACKET_SEALED && (state == UPLINK_PROVING || state == UPLINK_LIVE))
        take_sealed(uplink, packet);
}

static void take_event(struct uplink *uplink, const ENetEvent *event)
{
    if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        take_packet(uplink, event->packet);
        enet_packet_destroy(event->packet);
    } else if (event->type == ENET_EVENT_TYPE_DISCONNECT) {
        uplink->peer = NULL;
        fail(uplink, true, "the daemon closed the connection");
    } else if (uplink->state == UPLINK_CONNECTING) {
        greet(uplink);
    }
}

/* Gives the time since the last call. A long gap, or a step of the clock, counts for little. */
static uint32_t advance_clock(struct uplink *uplink)
{
    uint32_t now_ms = enet_time_get();
    uint32_t gap_ms = now_ms - uplink->clock_ms;
    uint32_t step_ms = gap_ms < LONGEST_STEP_MS ? gap_ms : LONGEST_STEP_MS;
    uplink->clock_ms = now_ms;
    uplink->waited_ms += step_ms;
    uplink->renewal_ms += step_ms;
    uplink->quiet_ms += gap_ms < KEEPALIVE_MS ? gap_ms : KEEPALIVE_MS;
    return step_ms;
}

static void keep_in_touch(struct uplink *uplink)
{
    const struct replica *replica = uplink->replica;
    bool ping = uplink->quiet_ms >= (uplink->waited_ms >= KEEPALIVE_MS ? REPEAT_MS : KEEPALIVE_MS);
    bool is_new = replica->spectate_revision > uplink->sent_revision;
    bool spectate = replica->spectate_revision > replica->confirmed_revision &&
                    uplink->quiet_ms >= (is_new ? VIEWPOINT_MS : REPEAT_MS);
    if (replica->owes_ack || ping || spectate)
        send_ack(uplink, ping, ENET_PACKET_FLAG_UNSEQUENCED);
}

static void run_timers(struct uplink *uplink)
{
    uint32_t waited_ms = uplink->waited_ms;
    if (uplink->state == UPLINK_WAITING) {
        if (waited_ms >= uplink->pause_ms)
            dial(uplink);
    } else if (uplink->state == UPLINK_CONNECTING) {
        if (waited_ms >= CONNECT_TIMEOUT_MS)
            fail(uplink, true, "the daemon does not answer at its client address");
    } else if (uplink->state != UPLINK_DENIED && waited_ms >= SILENCE_TIMEOUT_MS) {
        fail(uplink, true, "the daemon has stopped answering");
    } else if (uplink->state == UPLINK_LIVE) {
        keep_in_touch(uplink);
    }
}

/* Gives whether anything came. */
static bool receive(struct uplink *uplink, uint32_t timeout_ms)
{
    ENetEvent event;
    /* It gives -1 for one oversized datagram, which must end nothing. */
    int found = enet_host_service(uplink->host, &event, timeout_ms);
    if (found < 0) {
        enet_uint32 wanted = ENET_SOCKET_WAIT_RECEIVE;
        (void)enet_socket_wait(uplink->host->socket, &wanted, timeout_ms);
    }
    if (found <= 0)
        return false;
    do
        take_event(uplink, &event);
    while (enet_host_check_events(uplink->host, &event) > 0);
    return true;
}

percept_status uplink_poll(struct uplink *uplink, uint32_t timeout_ms)
{
    advance_clock(uplink);
    /* What has already come is read first: after a pause, it shows that the daemon is alive. */
    for (uint32_t slice_ms = 0; uplink->state != UPLINK_DENIED;) {
        bool heard = receive(uplink, slice_ms);
        uint32_t spent_ms = advance_clock(uplink);
        run_timers(uplink);
        enet_host_flush(uplink->host);
        if (heard || spent_ms >= timeout_ms)
            break;
        timeout_ms -= spent_ms;
        slice_ms = timeout_ms < SLICE_MS ? timeout_ms : SLICE_MS;
    }
    return uplink_status(uplink);
}

percept_status uplink_status(const struct uplink *uplink)
{
    if (uplink->state == UPLINK_DENIED)
        return PERCEPT_DENIED;
    return uplink->state == UPLINK_LIVE ? PERCEPT_OK : PERCEPT_DISCONNECTED;
}

static bool open_host(struct uplink *uplink)
{
    if (uplink->host)
        return true;
    if (enet_initialize() != 0)
        return false;
    uplink->host = enet_host_create(NULL, 1, 1, 0, 0);
    if (!uplink->host) {
        enet_deinitialize();
        return false;
    }
    uplink->host->mtu = PACKET_DATAGRAM_MAX; /* the daemon takes the same from the handshake */
    enet_peer_reset(uplink->host->peers); /* or the peer would keep the MTU that it was made with */
    uplink->host->maximumPacketSize = PACKET_MAX;
    uplink->host->maximumWaitingData = WAITING_BYTES;
    return true;
}

static const char *parse_address(const char *text, struct link_address *address)
{
    const char *fault = link_address_parse_remote(text, address);
    if (fault)
        return fault;
    if (address->family != LINK_IPV4 && address->family != LINK_NAME)
        return "is not IPv4, which is all that ENet speaks";
    return address->port == 0 ? "has port 0; use the port that the daemon reports" : NULL;
}

percept_status uplink_connect(struct uplink *uplink, const char *address, const struct token *token)
{
    struct link_address parsed;
    const char *fault = parse_address(address, &parsed);
    if (fault) {
        (void)snprintf(uplink->error, CLIENT_ERROR_BYTES, "the address %s", fault);
        return PERCEPT_INVALID;
    }
    if (!open_host(uplink)) {
        (void)snprintf(uplink->error, CLIENT_ERROR_BYTES, "ENet could not open a UDP socket");
        return PERCEPT_NO_MEMORY;
    }
    (void)snprintf(uplink->error, CLIENT_ERROR_BYTES, "the daemon has not answered yet");
    hang_up(uplink);
    if (strcmp(parsed.name, uplink->address.name) != 0)
        percept_resolver_free(&uplink->resolver);
    uplink->address = parsed;
    uplink->token = *token;
    uplink->renewed_until_us = 0;
    uplink->clock_ms = enet_time_get();
    dial(uplink);
    enet_host_flush(uplink->host);
    return PERCEPT_OK;
}

void uplink_close(struct uplink *uplink)
{
    hang_up(uplink);
    percept_resolver_free(&uplink->resolver);
    sodium_memzero(&uplink->token, sizeof uplink->token);
    if (uplink->host) {
        enet_host_destroy(uplink->host);
        enet_deinitialize();
    }
    uplink->host = NULL;
    uplink->state = UPLINK_UNUSED;
}
