/* A client that speaks the protocol by hand, to send what the library never would. */
#pragma once

#include "proto/client_link/packet.h"
#include "proto/client_link/refusal.h"

#include <enet/enet.h>

struct raw {
    ENetHost *host;
    ENetPeer *peer;
    struct packet hello, proof; /* as they crossed the wire */
    struct seal seal;
};

ENetAddress raw_address(const char *loopback);
/* Connects to the stage's daemon, and sends nothing. */
struct raw raw_connect(void);
void raw_close(struct raw *raw);
void raw_send(struct raw *raw, const struct packet *packet);
/* Gives the packet that it sent. */
struct packet raw_send_sealed(struct raw *raw, const struct packet *message);
struct packet raw_send_ack(struct raw *raw, const Percept__Link__Ack *ack);
/* False once the daemon has disconnected. */
bool raw_receive(struct raw *raw, struct packet *packet);
/* The next sealed packet, opened. */
struct packet raw_receive_message(struct raw *raw);

/* `token` may be NULL. */
void raw_greet(struct raw *raw, const char *token, uint32_t version);
/* Connects, greets and proves; the daemon's verdict is still to be read. */
struct raw raw_login(const char *token);
/* Reads until a refusal, plain or sealed, and checks that the connection then ends. */
enum refusal raw_refusal(struct raw *raw, const char **text);
