/* Tokens, seals and records: what the two ends share. */
#include "net/client_link/port.h"
#include "proto/client_link/record.h"

#include <criterion/criterion.h>
#include <sodium.h>
#include <string.h>

static const uint8_t match[LINK_MATCH_BYTES] = {7};

static struct link_keys keys_of(const char *secret)
{
    struct link_keys keys;
    cr_assert_null(link_keys_derive(secret, &keys));
    return keys;
}

static struct token_request request_of(const struct link_keys *keys)
{
    return (struct token_request){
        keys, "arena", match, .client = 5, .entity = 2, .expires_s = 60, .issued_us = 1000};
}

Test(token, the_largest_claims_survive_and_the_key_is_not_in_the_sealed_part)
{
    struct link_keys keys = keys_of("0123456789abcdef");
    struct token_request request = request_of(&keys);
    request.world = "0123456789012345678901234567890123456789012345678901234567890123";
    request.client = request.entity = UINT64_MAX;
    request.disclosure = "team";
    char text[TOKEN_TEXT_MAX];
    struct token token;
    struct token_claims claims;
    unsigned char key[TOKEN_KEY_BYTES];
    cr_assert_null(token_mint(&request, text));
    cr_assert(token_parse(text, &token));
    cr_assert(token_open(keys.token, token.sealed, token.sealed_size, &claims, key));
    cr_assert_str_eq(claims.world, request.world);
    cr_assert(claims.client == UINT64_MAX && claims.entity == UINT64_MAX);
    cr_assert(claims.role == TOKEN_PLAYER && claims.disclosure == TOKEN_TEAM);
    cr_assert_eq(claims.expires_us, 60001000);
    cr_assert_arr_eq(key, token.key, sizeof key);
    cr_assert_null(memmem(token.sealed, token.sealed_size, key, sizeof key));
}

Test(token, any_changed_byte_cut_or_other_secret_fails)
{
    struct link_keys keys = keys_of("0123456789abcdef");
    struct link_keys others = keys_of(NULL);
    struct token_request request = request_of(&keys);
    char text[TOKEN_TEXT_MAX];
    struct token token;
    struct token_claims claims;
    unsigned char key[TOKEN_KEY_BYTES];
    cr_assert_null(token_mint(&request, text));
    cr_assert(token_parse(text, &token));
    cr_assert_not(token_open(others.token, token.sealed, token.sealed_size, &claims, key));
    for (size_t i = 0; i < token.sealed_size; i++) {
        cr_assert_not(token_open(keys.token, token.sealed, i, &claims, key));
        token.sealed[i] ^= 1;
        cr_assert_not(token_open(keys.token, token.sealed, token.sealed_size, &claims, key));
        token.sealed[i] ^= 1;
    }
}

Test(token, a_bad_request_names_its_field)
{
    struct link_keys keys = keys_of(NULL);
    struct token_request bad[] = {request_of(&keys), request_of(&keys), request_of(&keys),
                                  request_of(&keys), request_of(&keys)};
    const char *const named[] = {"id", "role", "disclosure", "entity", "expires_s"};
    bad[0].client = 0;
    bad[1].role = "host";
    bad[2].disclosure = "everything";
    bad[3].entity = 0;
    bad[4].expires_s = NAN;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        char text[TOKEN_TEXT_MAX];
        const char *fault = token_mint(&bad[i], text);
        cr_assert(fault && strstr(fault, named[i]), "%s", named[i]);
    }
}

Test(seal, a_packet_opens_once_in_any_order_and_only_at_its_own_peer)
{
    cr_assert(sodium_init() >= 0);
    const unsigned char key[TOKEN_KEY_BYTES] = {1};
    const struct client_packet hello = {3, {1, 2, 3}};
    const struct client_packet message = {2, {8, 9}};
    struct seal client;
    struct seal daemon;
    struct seal later;
    seal_init(&client, SEAL_CLIENT, key, &hello, &(struct client_packet){1, {4}});
    seal_init(&daemon, SEAL_DAEMON, key, &hello, &(struct client_packet){1, {4}});
    seal_init(&later, SEAL_DAEMON, key, &hello, &(struct client_packet){1, {5}});
    static struct client_packet sealed[PACKET_WINDOW + 1];
    for (size_t i = 0; i < COUNT_OF(sealed); i++)
        cr_assert(seal_close(&client, &message, &sealed[i]));

    struct client_packet opened;
    for (size_t i = PACKET_WINDOW; i > 0; i--) {
        cr_assert_not(seal_open(&later, sealed[i].bytes, sealed[i].size, &opened));
        cr_assert_not(seal_open(&client, sealed[i].bytes, sealed[i].size, &opened));
        cr_assert(seal_open(&daemon, sealed[i].bytes, sealed[i].size, &opened));
        cr_assert(opened.size == 2 && opened.bytes[1] == 9);
        cr_assert_not(seal_open(&daemon, sealed[i].bytes, sealed[i].size, &opened));
    }
    cr_assert_not(seal_open(&daemon, sealed[0].bytes, sealed[0].size, &opened), "too old");
    client.sent = UINT32_MAX;
    cr_assert_not(seal_close(&client, &message, &opened), "a nonce is never used twice");
}

Test(record, the_largest_fills_its_bound_and_every_cut_of_it_fails)
{
    struct record record = {UINT64_MAX,
                            .detect = RECORD_DETECT_STEPS,
                            .awareness = 4,
                            .target_count = RECORD_TARGETS_MAX,
                            .has_pose = true,
                            .facing = {-127, 0, 127},
                            .at = {INT32_MIN, INT32_MAX, INT32_MIN}};
    for (size_t i = 0; i < RECORD_TARGETS_MAX; i++)
        record.targets[i] = (struct record_target){
            UINT64_MAX - i, {INT32_MAX, INT32_MIN, INT32_MAX}, RECORD_CONFIDENCE_STEPS, 4, 4, true};
    unsigned char bytes[RECORD_HEAD_MAX + RECORD_BODY_MAX];
    size_t head = record_write_head(record.observer, 5, bytes);
    size_t size = head + record_write_body(&record, bytes + head);
    cr_assert_eq(size - head, RECORD_BODY_MAX);

    struct record read;
    struct record_cursor cursor = {bytes, size, 12};
    cr_assert(record_next(&cursor, &read));
    cr_assert(read.observer == UINT64_MAX && read.time_us == 7 && cursor.left == 0);
    unsigned char again[RECORD_BODY_MAX];
    cr_assert_eq(record_write_body(&read, again), sizeof again);
    cr_assert_arr_eq(again, bytes + head, sizeof again);
    for (size_t cut = 1; cut < size; cut++) {
        cursor = (struct record_cursor){bytes, cut, 12};
        cr_assert(!record_next(&cursor, &read) && cursor.failed, "cut at %zu", cut);
    }
}

static bool passes(unsigned command, size_t command_size, size_t declared, size_t payload)
{
    static unsigned char bytes[2048];
    bytes[2] = (unsigned char)command;
    bytes[2 + command_size - 2] = (unsigned char)(declared >> 8);
    bytes[2 + command_size - 1] = (unsigned char)declared;
    bool connects;
    return port_inspect(bytes, 2 + command_size + payload, &connects);
}

Test(port, only_whole_commands_of_a_useful_size_reach_enet)
{
    const unsigned send = ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED;
    const size_t size = sizeof(ENetProtocolSendUnsequenced);
    cr_assert(passes(send, size, PACKET_MAX, PACKET_MAX));
    cr_assert(passes(send, size, PACKET_SEAL_BYTES, PACKET_SEAL_BYTES));
    cr_assert_not(passes(send, size, PACKET_MAX + 1, PACKET_MAX + 1));
    cr_assert_not(passes(send, size, 0, 0));
    cr_assert_not(passes(send, size, 100, 99));
    cr_assert_not(
        passes(ENET_PROTOCOL_COMMAND_SEND_FRAGMENT, sizeof(ENetProtocolSendFragment), 0, 0));
    cr_assert_not(passes(15, size, 0, 0));
}
