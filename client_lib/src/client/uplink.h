/* The client's ENet connection: logs in, keeps a replica fed, and starts again when it must. */
#pragma once

#include "../resolver.h"
#include "replica.h"

#include <enet/enet.h>

enum uplink_state {
    UPLINK_UNUSED,
    UPLINK_WAITING, /* before the next attempt */
    UPLINK_CONNECTING,
    UPLINK_GREETING, /* the Hello has gone */
    UPLINK_PROVING,  /* the first sealed packet has gone */
    UPLINK_LIVE,
    UPLINK_DENIED
};

struct uplink {
    struct replica *replica;
    char *error; /* CLIENT_ERROR_BYTES of room */

    enum uplink_state state;
    struct link_address address;
    struct resolver resolver;
    struct token token;
    ENetHost *host;
    ENetPeer *peer;
    struct client_packet hello;
    struct seal seal;

    uint32_t clock_ms;
    uint32_t waited_ms; /* in this state, or since the daemon was heard; only while polling */
    uint32_t quiet_ms;  /* since the last message to the daemon */
    uint32_t pause_ms;  /* how long to stay in UPLINK_WAITING */
    uint64_t sent_revision;
    uint64_t renewed_until_us; /* when `token` expires, if it is a renewal; else 0 */
    uint32_t renewal_ms;       /* since it last offered to take one */
};

percept_status uplink_connect(struct uplink *uplink, const char *address,
                              const struct token *token);
percept_status uplink_poll(struct uplink *uplink, uint32_t timeout_ms);
percept_status uplink_status(const struct uplink *uplink);
void uplink_close(struct uplink *uplink);
