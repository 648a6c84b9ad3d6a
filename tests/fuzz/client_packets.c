/* Every decoder of the client link: what the daemon reads from clients, what clients read from the
 * daemon, tokens, and the grants in a checkpoint. An input is a run of steps, each a kind, a length
 * and that many bytes, so that one replica and one delivery meet many packets. */
#include "engine/clients/delivery.h"
#include "engine/clients/grant_table.h"
#include "net/client_link/port.h"
#include "proto/client_link/record.h"

#include <percept/client.h>

struct client_decoders {
    percept_client *client;
    struct delivery delivery;
    struct grant_table table;
    uint64_t now_ms;
};

static const uint8_t zeros[LINK_KEY_BYTES];

static void on_changed(void *context, const percept_client *client, uint64_t observer)
{
    (void)context;
    double at[3];
    double facing[3];
    percept_target target = {.size = sizeof target};
    for (size_t i = 0; percept_client_target(client, observer, i, &target); i++) {
        double meter = percept_client_meter(client, 0, target.target);
        if (!(meter >= 0 && meter <= 1) || target.confidence > 1)
            abort();
    }
    if (percept_client_pose(client, observer, at, facing) && !vec3_is_finite(vec3_from(facing)))
        abort();
}

static void take_update(struct client_decoders *decoders, const uint8_t *bytes, size_t size)
{
    percept_client_receive(decoders->client, bytes, size);
    percept_client_outgoing(decoders->client, &size);
}

static void take_ack(struct client_decoders *decoders, const uint8_t *bytes, size_t size)
{
    struct client_ack ack;
    if (client_ack_read(bytes, size, &ack))
        delivery_take_ack(&decoders->delivery, &ack, decoders->now_ms);
}

/* Whatever acks have come, a client can read what the delivery sends. */
static void deliver(struct client_decoders *decoders, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        struct record record = {1 + bytes[i], (int64_t)decoders->now_ms, 1,
                                .target_count = bytes[i] % 9};
        unsigned char body[RECORD_BODY_MAX];
        delivery_put(&decoders->delivery,
                     &(struct delivery_record){record.observer, record.time_us,
                                               record_is_blank(&record), body,
                                               record_write_body(&record, body)});
    }
    decoders->now_ms += 10 * size;
    struct client_packet packet;
    while (delivery_next_packet(&decoders->delivery, &(struct delivery_world){0, 1},
                                decoders->now_ms, &packet))
        if (packet.size > PACKET_MESSAGE_MAX ||
            percept_client_receive(decoders->client, packet.bytes, packet.size) != PERCEPT_OK)
            abort();
}

static void take_datagram(struct client_decoders *decoders, const uint8_t *bytes, size_t size)
{
    (void)decoders;
    bool connects;
    struct client_packet message;
    port_inspect(bytes, size, &connects);
    seal_open(&(struct seal){0}, bytes, size, &message);
}

static void take_token(struct client_decoders *decoders, const uint8_t *bytes, size_t size)
{
    (void)decoders;
    char text[2 * TOKEN_TEXT_MAX] = "pct1.";
    memcpy(text + strlen(text), bytes, size < TOKEN_TEXT_MAX ? size : TOKEN_TEXT_MAX);
    struct token token;
    struct token_claims claims;
    if (token_parse(text, &token))
        token_open(zeros, token.sealed, token.sealed_size, &claims, token.key);
    token_open(zeros, bytes, size, &claims, token.key);
}

static void take_grant_table(struct client_decoders *decoders, const uint8_t *bytes, size_t size)
{
    struct error error;
    byte_array saved = {0};
    grant_table_load(&decoders->table, zeros, bytes, size, &error);
    grant_table_apply(&decoders->table, &(struct grant){1}, 1);
    grant_table_save(&decoders->table, zeros, &saved);
    if (!grant_table_load(&decoders->table, zeros, saved.items, saved.count, &error))
        abort();
    array_free(&saved);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void (*const steps[])(struct client_decoders *, const uint8_t *, size_t) = {
        take_update, take_ack, deliver, take_datagram, take_token, take_grant_table};
    struct client_decoders decoders = {.client = percept_client_create(on_changed, NULL)};
    delivery_restart(&decoders.delivery, 0);
    while (size >= 2) {
        size_t length = (size_t)(data[0] >> 5) << 8 | data[1];
        length = length < size - 2 ? length : size - 2;
        /* A copy, so that a read past its end is caught. */
        uint8_t *bytes = memory_copy(data + 2, length, 1);
        steps[(data[0] & 31) % COUNT_OF(steps)](&decoders, bytes, length);
        memory_free(bytes);
        data += 2 + length;
        size -= 2 + length;
    }
    percept_client_destroy(decoders.client);
    delivery_clear(&decoders.delivery);
    grant_table_free(&decoders.table);
    return 0;
}
