/* The host link's parts that need no socket. */
#include "engine/checkpoint.h"
#include "engine/wire/explanation.h"
#include "proto/host_link/address.h"
#include "system/pool.h"
#include "unit/host_link/raw.h"

#include <stdatomic.h>

Test(parts, addresses)
{
    struct link_address address;
    cr_assert_null(link_address_parse("localhost:65535", &address));
    cr_assert_str_eq(address.name, "127.0.0.1");
    cr_assert_eq(address.port, 65535);
    cr_assert_null(link_address_parse("[::1]:0", &address));
    cr_assert(address.family == LINK_IPV6 && strcmp(address.name, "::1") == 0);
    cr_assert_null(link_address_parse("unix:a:b", &address));
    cr_assert(address.family == LINK_UNIX && strcmp(address.name, "a:b") == 0);

    const char *const bad[] = {"",
                               "127.0.0.1",
                               "127.0.0.1:",
                               "127.0.0.1:65536",
                               ":80",
                               "127.0.1:80",
                               "010.0.0.1:1",
                               "1.2.3.4.5:1",
                               "1.2.3.4:1x",
                               "256.0.0.1:1",
                               "game:80",
                               "::1:80",
                               "[]:80",
                               "unix:",
                               scratch_format("unix:%0104d", 0)};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_assert_not_null(link_address_parse(bad[i], &address), "%s", bad[i]);
}

Test(parts, a_secret_is_one_line_however_it_was_saved)
{
    struct link_keys plain, saved;
    cr_assert_null(link_keys_derive("0123456789abcdef", &plain));
    cr_assert_null(
        link_keys_read(scratch_write("s", "\xef\xbb\xbf 0123456789abcdef\r\n\n"), &saved));
    cr_assert_arr_eq(plain.host, saved.host, LINK_KEY_BYTES);
    cr_assert_arr_neq(plain.host, plain.inspector, LINK_KEY_BYTES);
    cr_assert_arr_neq(plain.token, plain.inspector, LINK_KEY_BYTES);

    assert_has(link_keys_derive("", &saved), "shorter");
    assert_has(link_keys_derive("0123456789\nabcdefghij", &saved), "more than one line");
    assert_has(link_keys_derive("inspector:0123456789", &saved), "64 hex digits");
    assert_has(link_keys_read(scratch_write_bytes("s", "0\0001\0", 4), &saved), "UTF-8");
    assert_has(link_keys_read(scratch_path("absent"), &saved), "opened");
}

Test(parts, a_proof_is_good_for_one_purpose)
{
    struct link_keys keys;
    cr_assert_null(link_keys_derive("0123456789abcdef", &keys));
    struct link_transcript made = {.version = 1};
    uint8_t proof[LINK_PROOF_BYTES];
    link_prove(&keys, &made, LINK_PROVER_PEER, proof);
    cr_assert(link_verify(&keys, &made, LINK_PROVER_PEER, proof, sizeof proof));
    cr_assert_not(link_verify(&keys, &made, LINK_PROVER_PEER, proof, 0));
    cr_assert_not(link_verify(&keys, &made, LINK_PROVER_DAEMON, proof, sizeof proof));
    const struct link_transcript others[] = {{.version = 2},
                                             {1, .role = 1},
                                             {1, .read_only = true},
                                             {1, .hello_nonce = {[31] = 1}},
                                             {1, .challenge_nonce = {[31] = 1}}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        cr_assert_not(link_verify(&keys, &others[i], LINK_PROVER_PEER, proof, sizeof proof));
}

static bool batch_unpacks(HostLink__Item *item)
{
    HostLink__Batch batch = HOST_LINK__BATCH__INIT;
    batch.n_items = 100000;
    batch.items = raw_alloc(batch.n_items, sizeof *batch.items);
    for (size_t i = 0; i < batch.n_items; i++)
        batch.items[i] = item;
    uint8_t *bytes = raw_alloc(host_link__batch__get_packed_size(&batch), 1);
    size_t size = host_link__batch__pack(&batch, bytes);
    struct link_arena arena = {0};
    bool unpacked = link_unpack(&host_link__batch__descriptor, &arena, bytes, size);
    link_arena_free(&arena);
    return unpacked;
}

Test(parts, unpacking_takes_the_tersest_items_but_not_a_flood_of_empty_ones)
{
    struct arena arena = {0};
    cr_assert(batch_unpacks(item_to_wire(&ITEM("remove", IDS_FIELD("id", 1)), &arena)));
    cr_assert(batch_unpacks(item_to_wire(&(struct item){.verb = "poses"}, &arena)));
    cr_assert_not(batch_unpacks(item_to_wire(&(struct item){.verb = ""}, &arena)));
    arena_free(&arena);
}

Test(parts, lengths_that_disagree_are_refused)
{
    struct arena arena = {0};
    struct item item,
        poses = {.verb = "poses", .poses = {2, (uint64_t[]){1, 2}, (double[]){1, 2, 3, 4, 5, 6}}};
    struct error error;
    HostLink__Item *wire = item_to_wire(&poses, &arena);
    cr_assert(item_from_wire(wire, &arena, &item, &error));
    cr_assert(item.poses.count == 2 && item.poses.at[5] == 6 && !item.poses.facing);
    wire->poses->at.len -= 8;
    cr_assert_not(item_from_wire(wire, &arena, &item, &error));
    cr_assert_str_eq(error.message, "poses: at has 40 bytes, but its ids need 48");

    struct item entity = ITEM("entity", NUMBERS_FIELD("at", 1, 2));
    wire = item_to_wire(&entity, &arena);
    const int kinds[] = {FIELD_VECTORS, FIELD_IDS, FIELD_TEXTS, 9};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        wire->fields[0]->kind = kinds[i];
        cr_assert_not(item_from_wire(wire, &arena, &item, &error));
        assert_has(error.message, "entity: at has");
    }
    arena_free(&arena);
}

Test(parts, a_checkpoint_with_any_byte_changed_or_cut_is_refused)
{
    byte_array bytes = {0};
    struct checkpoint read, written = {(const uint8_t *)"world", (const uint8_t *)"abc", 5, 3};
    struct error error;
    checkpoint_wrap(&written, &bytes);
    cr_assert(checkpoint_unwrap(bytes.items, bytes.count, &read, &error));
    cr_assert(read.simulation_size == 5 && memcmp(read.simulation, "world", 5) == 0);
    cr_assert(read.clients_size == 3 && memcmp(read.clients, "abc", 3) == 0);
    for (size_t i = 0; i < bytes.count; i++) {
        cr_assert_not(checkpoint_unwrap(bytes.items, i, &read, &error));
        bytes.items[i] ^= 1;
        cr_assert_not(checkpoint_unwrap(bytes.items, bytes.count, &read, &error));
        bytes.items[i] ^= 1;
    }
    array_free(&bytes);
}

Test(parts, facts_print_as_json_and_as_lines)
{
    struct arena arena = {0};
    struct fact *root = facts_root(&arena), *sight = facts_map(root, "sight");
    facts_text(sight, "text", "blocked by \"door\x1b\"");
    facts_vector(sight, "at", (struct vec3){0.1, 2, NAN});
    struct fact *ids = facts_list(root, "ids");
    facts_id(ids, NULL, UINT64_C(1) << 53);
    facts_id(ids, NULL, (UINT64_C(1) << 53) + 1);
    facts_bool(root, "seen", false);
    facts_text(root, "text", "lost");
    cr_assert_str_eq(facts_to_json_text(root, &arena),
                     "{\"sight\":{\"text\":\"blocked by \\\"door?\\\"\",\"at\":[0.1,2,null]},"
                     "\"ids\":[9007199254740992,\"9007199254740993\"],\"seen\":false,"
                     "\"text\":\"lost\"}");
    cr_assert_str_eq(facts_to_text(root, &arena), "blocked by \"door?\"\nlost");
    arena_free(&arena);
}

enum {
    WORKERS = 4,
    TASKS = 64
};

struct tally {
    int runs[TASKS];
    atomic_int inside[WORKERS], clashes;
};

static void count_run(void *context, size_t index, size_t worker)
{
    struct tally *tally = context;
    tally->clashes += tally->inside[worker]++;
    tally->runs[index]++;
    tally->inside[worker]--;
}

Test(parts, a_pool_runs_each_task_once)
{
    struct workers *pool = pool_create(WORKERS);
    cr_assert_eq(pool->count, WORKERS);
    for (size_t round = 0; round < 2000; round++) {
        struct tally tally = {0};
        size_t tasks = round % TASKS, wrong = 0;
        pool->run(pool, count_run, &tally, tasks);
        for (size_t i = 0; i < TASKS; i++)
            wrong += tally.runs[i] != (i < tasks);
        cr_assert(wrong == 0 && tally.clashes == 0);
    }
    pool_destroy(pool);
}
