#include "integration/clients/raw.h"

#include "integration/clients/stage.h"

#include <sodium.h>
#include <string.h>

ENetAddress raw_address(const char *loopback)
{
    ENetAddress address = {.port = (enet_uint16)strtol(strchr(loopback, ':') + 1, NULL, 10)};
    enet_address_set_host_ip(&address, "127.0.0.1");
    return address;
}

struct raw_client raw_connect(void)
{
    ENetAddress address = raw_address(stage.daemon.client);
    struct raw_client raw = {.host = enet_host_create(NULL, 1, 1, 0, 0)};
    raw.peer = enet_host_connect(raw.host, &address, 1, 0);
    ENetEvent event;
    cr_assert(enet_host_service(raw.host, &event, PATIENCE_MS) > 0 &&
              event.type == ENET_EVENT_TYPE_CONNECT);
    enet_host_flush(raw.host);
    return raw;
}

void raw_close(struct raw_client *raw)
{
    enet_peer_disconnect_now(raw->peer, 0);
    enet_host_destroy(raw->host);
}

void raw_send(struct raw_client *raw, const struct client_packet *packet)
{
    ENetPacket *sent = enet_packet_create(packet->bytes, packet->size, ENET_PACKET_FLAG_RELIABLE);
    cr_assert_eq(enet_peer_send(raw->peer, 0, sent), 0);
    enet_host_flush(raw->host);
}

struct client_packet raw_send_sealed(struct raw_client *raw, const struct client_packet *message)
{
    struct client_packet sealed;
    cr_assert(seal_close(&raw->seal, message, &sealed));
    raw_send(raw, &sealed);
    return sealed;
}

struct client_packet raw_send_ack(struct raw_client *raw, const Percept__Link__Ack *ack)
{
    struct client_packet message;
    packet_pack(&message, &ack->base);
    return raw_send_sealed(raw, &message);
}

bool raw_receive(struct raw_client *raw, struct client_packet *packet)
{
    ENetEvent event;
    UNTIL(enet_host_service(raw->host, &event, 20) > 0)
    continue;
    if (event.type != ENET_EVENT_TYPE_RECEIVE)
        return false;
    cr_assert_leq(event.packet->dataLength, PACKET_MAX);
    packet->size = event.packet->dataLength;
    memcpy(packet->bytes, event.packet->data, packet->size);
    enet_packet_destroy(event.packet);
    return true;
}

struct client_packet raw_receive_message(struct raw_client *raw)
{
    struct client_packet packet = {0};
    struct client_packet message;
    cr_assert(raw_receive(raw, &packet));
    cr_assert(seal_open(&raw->seal, packet.bytes, packet.size, &message));
    return message;
}

void raw_greet(struct raw_client *raw, const char *token, uint32_t version)
{
    struct token parsed = {0};
    cr_assert(!token || token_parse(token, &parsed));
    unsigned char nonce[PACKET_NONCE_BYTES];
    randombytes_buf(nonce, sizeof nonce);
    Percept__Link__Hello hello = PERCEPT__LINK__HELLO__INIT;
    hello.oldest_version = hello.newest_version = version;
    hello.has_token = token != NULL;
    hello.token = (ProtobufCBinaryData){parsed.sealed_size, parsed.sealed};
    hello.has_nonce = true;
    hello.nonce = (ProtobufCBinaryData){sizeof nonce, nonce};
    packet_pack_as(&raw->hello, PACKET_HELLO, &hello.base);
    raw_send(raw, &raw->hello);
}

struct raw_client raw_login(const char *token)
{
    struct raw_client raw = raw_connect();
    struct token parsed;
    struct client_packet challenge = {0};
    raw_greet(&raw, token, CLIENT_VERSION_NEWEST);
    cr_assert(token_parse(token, &parsed) && raw_receive(&raw, &challenge));
    cr_assert_eq(challenge.bytes[0], PACKET_CHALLENGE);
    seal_init(&raw.seal, SEAL_CLIENT, parsed.key, &raw.hello, &challenge);
    raw.proof = raw_send_sealed(&raw, &(struct client_packet){0});
    return raw;
}

static enum refusal note(const Percept__Link__Refusal *refusal, const char **text)
{
    if (refusal && text)
        *text = scratch_format("%s", refusal->text);
    return refusal ? (enum refusal)refusal->code : REFUSAL_NONE;
}

enum refusal raw_refusal(struct raw_client *raw, const char **text)
{
    enum refusal code = REFUSAL_NONE;
    for (struct client_packet packet, message; raw_receive(raw, &packet);) {
        if (packet.bytes[0] == PACKET_REFUSAL) {
            Percept__Link__Refusal *refusal =
                percept__link__refusal__unpack(NULL, packet.size - 1, packet.bytes + 1);
            code = note(refusal, text);
            percept__link__refusal__free_unpacked(refusal, NULL);
        } else {
            cr_assert(seal_open(&raw->seal, packet.bytes, packet.size, &message));
            Percept__Link__Update *update =
                percept__link__update__unpack(NULL, message.size, message.bytes);
            code = code ? code : note(update->refusal, text);
            percept__link__update__free_unpacked(update, NULL);
        }
    }
    raw_close(raw);
    return code;
}
