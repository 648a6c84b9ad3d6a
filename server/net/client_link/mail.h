/* What the loop thread and a world's thread tell each other about its clients. */
#pragma once

#include "base/array.h"
#include "base/vec.h"
#include "proto/client_link/refusal.h"
#include "proto/client_link/token.h"

/* What a spectator has asked for. */
struct spectate_request {
    bool has_viewpoint, poses;
    struct vec3 viewpoint; /* in the world's coordinates */
};

/* To the world. A session is one ENet connection, or 0 for none. */
struct request {
    enum {
        REQUEST_JOIN,
        REQUEST_LEAVE,
        REQUEST_SPECTATE
    } kind;
    uint64_t client, session;
    struct spectate_request asked; /* join, asked */
    struct token_claims claims;    /* join */
};

typedef ARRAY(struct request) request_array;

/* To the loop. */
struct notice {
    enum {
        NOTICE_OPEN,     /* `client` starts afresh, on `session`, or relayed, or with no link yet */
        NOTICE_CLOSE,    /* `client` has gone, for `refusal` */
        NOTICE_REFUSE,   /* `session` may not join, or stay */
        NOTICE_RECORD,   /* its body is the next `size` of the bulletin's bytes */
        NOTICE_PROGRESS, /* `client` has all its records of this frame */
        NOTICE_FRAME,    /* the frame of `time_us` is complete */
        NOTICE_EPOCH
    } kind;
    enum refusal refusal;
    uint64_t client;
    union {
        uint64_t session, observer, epoch, mark;
    };
    int64_t time_us;
    uint16_t size;
    bool relay, blank;
};

struct bulletin {
    ARRAY(struct notice) notices;
    byte_array bytes;
    uint32_t units_per_m;
    uint64_t target_states, forbidden, over_clients, replication_us; /* to add to the counters */
};

/* Moves all of `from` to the end of `to`. */
void bulletin_move(struct bulletin *to, struct bulletin *from);
void bulletin_clear(struct bulletin *bulletin);
void bulletin_free(struct bulletin *bulletin);
