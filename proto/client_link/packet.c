#include "proto/client_link/packet.h"

#include <sodium.h>
#include <string.h>

enum {
    COUNTER_BYTES = 4,
    HEADER_BYTES = 1 + COUNTER_BYTES
};

bool window_has(const struct window *window, uint64_t number)
{
    uint64_t age = window->newest - number;
    return number <= window->newest && age < PACKET_WINDOW && (window->received >> age & 1);
}

bool window_is_fresh(const struct window *window, uint64_t number)
{
    if (number > window->newest)
        return true;
    return number > 0 && window->newest - number < PACKET_WINDOW && !window_has(window, number);
}

void window_add(struct window *window, uint64_t number)
{
    if (number > window->newest) {
        uint64_t step = number - window->newest;
        window->received = step < PACKET_WINDOW ? window->received << step : 0;
        window->newest = number;
    }
    window->received |= UINT64_C(1) << (window->newest - number);
}

void seal_init(struct seal *seal, enum seal_end end, const unsigned char key[TOKEN_KEY_BYTES],
               const struct client_packet *hello, const struct client_packet *challenge)
{
    const unsigned char hello_size[2] = {hello->size & 0xff, hello->size >> 8};
    unsigned char keys[2][TOKEN_KEY_BYTES]; /* by the end that sends with it */
    crypto_generichash_state hash;
    crypto_generichash_init(&hash, key, TOKEN_KEY_BYTES, sizeof keys);
    crypto_generichash_update(&hash, hello_size, sizeof hello_size);
    crypto_generichash_update(&hash, hello->bytes, hello->size);
    crypto_generichash_update(&hash, challenge->bytes, challenge->size);
    crypto_generichash_final(&hash, (unsigned char *)keys, sizeof keys);

    *seal = (struct seal){0};
    memcpy(seal->send_key, keys[end], TOKEN_KEY_BYTES);
    memcpy(seal->receive_key, keys[end == SEAL_CLIENT ? SEAL_DAEMON : SEAL_CLIENT],
           TOKEN_KEY_BYTES);
    sodium_memzero(keys, sizeof keys);
}

size_t seal_write(struct seal *seal, const unsigned char *message, size_t size,
                  unsigned char *sealed)
{
    seal->sent++;
    unsigned char nonce[crypto_aead_chacha20poly1305_ietf_NPUBBYTES] = {0};
    for (int i = 0; i < COUNTER_BYTES; i++)
        nonce[i] = seal->sent >> 8 * i & 0xff;
    sealed[0] = PACKET_SEALED;
    memcpy(sealed + 1, nonce, COUNTER_BYTES);
    crypto_aead_chacha20poly1305_ietf_encrypt(sealed + HEADER_BYTES, NULL, message, size, NULL, 0,
                                              NULL, nonce, seal->send_key);
    return size + PACKET_SEAL_BYTES;
}

bool seal_close(struct seal *seal, const struct client_packet *message,
                struct client_packet *sealed)
{
    if (seal->sent == UINT32_MAX)
        return false;
    sealed->size = seal_write(seal, message->bytes, message->size, sealed->bytes);
    return true;
}

bool seal_open(struct seal *seal, const unsigned char *bytes, size_t size,
               struct client_packet *message)
{
    if (size < PACKET_SEAL_BYTES || size > PACKET_MAX || bytes[0] != PACKET_SEALED)
        return false;
    unsigned char nonce[crypto_aead_chacha20poly1305_ietf_NPUBBYTES] = {0};
    memcpy(nonce, bytes + 1, COUNTER_BYTES);
    uint32_t counter = 0;
    for (int i = 0; i < COUNTER_BYTES; i++)
        counter |= (uint32_t)nonce[i] << 8 * i;
    if (!window_is_fresh(&seal->window, counter) ||
        crypto_aead_chacha20poly1305_ietf_decrypt(message->bytes, NULL, NULL, bytes + HEADER_BYTES,
                                                  size - HEADER_BYTES, NULL, 0, nonce,
                                                  seal->receive_key) != 0)
        return false;
    window_add(&seal->window, counter);
    message->size = size - PACKET_SEAL_BYTES;
    return true;
}

Percept__Link__Refusal packet_refusal(enum refusal code)
{
    Percept__Link__Refusal refusal = PERCEPT__LINK__REFUSAL__INIT;
    refusal.code = code;
    refusal.retry = refusal_may_pass(code);
    refusal.text = (char *)refusal_text(code);
    return refusal;
}

void packet_pack(struct client_packet *packet, const ProtobufCMessage *message)
{
    packet->size = protobuf_c_message_pack(message, packet->bytes);
}

void packet_pack_as(struct client_packet *packet, enum packet_kind kind,
                    const ProtobufCMessage *message)
{
    packet->bytes[0] = (unsigned char)kind;
    packet->size = 1 + protobuf_c_message_pack(message, packet->bytes + 1);
}
