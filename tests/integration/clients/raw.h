/* A client that speaks the protocol by hand, to send what the library never would. */
#pragma once

#include "proto/client_link/packet.h"
#include "proto/client_link/refusal.h"

#include <enet/enet.h>

struct raw_client {
    ENetHost *host;
    ENetPeer *peer;
    struct client_packet hello, proof; /* as they crossed the wire */
    struct seal seal;
};

ENetAddress raw_address(const char *loopback);
/* Connects to the stage's daemon, and sends nothing. */
struct raw_client raw_connect(void);
void raw_close(struct raw_client *raw);
void raw_send(struct raw_client *raw, const struct client_packet *packet);
/* Gives the packet that it sent. */
struct client_packet raw_send_sealed(struct raw_client *raw, const struct client_packet *message);
struct client_packet raw_send_ack(struct raw_client *raw, const Percept__Link__Ack *ack);
/* False once the daemon has disconnected. */
bool raw_receive(struct raw_client *raw, struct client_packet *packet);
/* The next sealed packet, opened. */
struct client_packet raw_receive_message(struct raw_client *raw);

/* `token` may be NULL. */
void raw_greet(struct raw_client *raw, const char *token, uint32_t version);
/* Connects, greets and proves; the daemon's verdict is still to be read. */
struct raw_client raw_login(const char *token);
/* Reads until a refusal, plain or sealed, and checks that the connection then ends. */
enum refusal raw_refusal(struct raw_client *raw, const char **text);
