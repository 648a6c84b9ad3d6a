/* The client's copy of its view: applies updates in any order, and says what to acknowledge. It is
 * the same whether they came over ENet or through the game. */
#pragma once

#include "proto/client_link/packet.h"
#include "proto/client_link/record.h"

#include <percept/client.h>

enum {
    CLIENT_ERROR_BYTES = 256,
    REPLICA_OBSERVERS_MAX = 1 << 20
};

struct replica_entry {
    struct record record;
    uint64_t packet; /* the number of the one that it came in */
};

struct replica {
    void (*changed)(void *context, uint64_t observer);
    void *context;
    uint32_t id;

    /* By observer. A blank one stays for as long as an older packet could still be accepted. */
    struct replica_entry *entries;
    size_t count, capacity;

    uint64_t stream, epoch, sequence;
    uint32_t units_per_m;
    int64_t time_us;
    struct window window;
    /* The newest packet that named a sequence, and how many before it that needs. */
    uint64_t claim_number, claim_needs, claim_sequence;
    bool owes_ack;
    bool has_light;
    uint8_t light;

    uint64_t spectate_revision, confirmed_revision;
    bool has_viewpoint, wants_poses;
    double viewpoint[3];
};

/* PERCEPT_INVALID and PERCEPT_NO_MEMORY change nothing. */
percept_status replica_apply(struct replica *replica, const Percept__Link__Update *update);
/* What only an ENet connection puts in an Ack. */
struct ack_extras {
    bool ping, renews;
    uint64_t renewed_until_us;
};

void replica_write_ack(struct replica *replica, struct ack_extras extras,
                       struct client_packet *message);

/* Takes the next update as the start of a stream, whatever its number. */
void replica_await_stream(struct replica *replica);
/* Also empties it now, with a call of `changed` for each summary. */
void replica_clear(struct replica *replica);
void replica_free(struct replica *replica);

/* NULL if nothing is known of the observer. */
const struct record *replica_find(const struct replica *replica, uint64_t observer);

/* Copies words that came over the network, with any that are not plain ASCII made harmless. */
void client_error_set(char error[CLIENT_ERROR_BYTES], const char *text);
