/* Real clients behind a loopback proxy that loses, repeats, delays and reorders datagrams. */
#include "base/array.h"
#include "bench/random.h"
#include "integration/clients/raw.h"
#include "integration/clients/stage.h"

enum {
    GUARDS = 120,
    MOST_GUARDS = 300,
    FAULTY_FRAMES = 80,
    TUNNEL_BYTES = 1252 /* the largest datagram that the proxy passes */
};

struct held {
    int64_t due_ms;
    bool to_client;
    size_t size;
    unsigned char bytes[ENET_PROTOCOL_MAXIMUM_MTU];
};

struct proxy {
    ENetSocket socket;
    ENetAddress client, daemon;
    struct random random;
    bool faulty;
    ARRAY(struct held) held;
    percept_client *behind;
    int64_t heard_us[MOST_GUARDS + 10];
    size_t summaries, largest_datagram;
};

static void on_changed(void *context, const percept_client *client, uint64_t observer)
{
    struct proxy *proxy = context;
    percept_summary summary = {.size = sizeof summary};
    percept_client_summary(client, observer, &summary);
    if (summary.time_us < proxy->heard_us[observer])
        cr_assert_fail("observer %d stepped back in time", (int)observer);
    proxy->heard_us[observer] = summary.time_us;
    proxy->summaries++;
}

static void proxy_start(struct proxy *proxy, uint64_t seed, const char *token)
{
    *proxy = (struct proxy){.socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM),
                            .daemon = raw_address(stage.daemon.client),
                            .random = {seed},
                            .behind = stage_client(on_changed, proxy)};
    ENetAddress address = raw_address("127.0.0.1:0");
    cr_assert_eq(enet_socket_bind(proxy->socket, &address), 0);
    enet_socket_get_address(proxy->socket, &address);
    enet_socket_set_option(proxy->socket, ENET_SOCKOPT_NONBLOCK, 1);
    percept_client_connect(proxy->behind, scratch_format("127.0.0.1:%u", address.port), token);
}

static void hold(struct proxy *proxy, struct held *held)
{
    size_t copies = proxy->faulty && random_below(&proxy->random, 10) == 0 ? 2 : 1;
    if (proxy->faulty && random_below(&proxy->random, 100) < 30)
        return;
    for (; copies > 0; copies--) {
        held->due_ms =
            now_ms() + (proxy->faulty ? 20 + (int64_t)random_below(&proxy->random, 181) : 0);
        array_push(&proxy->held, *held);
    }
}

static bool release(struct proxy *proxy, struct held *held)
{
    if (held->due_ms > now_ms())
        return false;
    enet_socket_send(proxy->socket, held->to_client ? &proxy->client : &proxy->daemon,
                     &(ENetBuffer){.data = held->bytes, .dataLength = held->size}, 1);
    return true;
}

/* A daemon of 1.0.0 uses whatever MTU the client asks for. */
static void check_mtu_asked_for(const struct held *held)
{
    ENetProtocolConnect connect;
    memcpy(&connect, held->bytes + sizeof(ENetProtocolHeader), sizeof connect);
    cr_assert_eq(connect.header.command & ENET_PROTOCOL_COMMAND_MASK,
                 ENET_PROTOCOL_COMMAND_CONNECT);
    cr_assert_eq(ENET_NET_TO_HOST_32(connect.mtu), PACKET_DATAGRAM_MAX);
}

static void proxy_forward(struct proxy *proxy)
{
    struct held held;
    ENetAddress from;
    ENetBuffer buffer = {.data = held.bytes, .dataLength = sizeof held.bytes};
    for (int size; (size = enet_socket_receive(proxy->socket, &from, &buffer, 1)) > 0;) {
        held.size = (size_t)size;
        held.to_client = from.port == proxy->daemon.port;
        if (!held.to_client && proxy->client.port == 0)
            check_mtu_asked_for(&held);
        if (!held.to_client)
            proxy->client = from;
        if (held.size > proxy->largest_datagram)
            proxy->largest_datagram = held.size;
        if (held.size <= TUNNEL_BYTES)
            hold(proxy, &held);
    }
    array_keep(&proxy->held, each, !release(proxy, each));
}

static percept_status proxy_pump(struct proxy *proxy)
{
    proxy_forward(proxy);
    return percept_client_poll(proxy->behind, 1);
}

static bool same_summary(const percept_client *a, const percept_client *b, uint64_t observer)
{
    percept_summary summaries[2] = {{.size = sizeof *summaries}, {.size = sizeof *summaries}};
    percept_target targets[2] = {{.size = sizeof *targets}, {.size = sizeof *targets}};
    percept_client_summary(a, observer, &summaries[0]);
    percept_client_summary(b, observer, &summaries[1]);
    bool same = summaries[0].target_count == summaries[1].target_count &&
                summaries[0].awareness == summaries[1].awareness;
    for (size_t i = 0; same && percept_client_target(a, observer, i, &targets[0]); i++)
        same = percept_client_target(b, observer, i, &targets[1]) &&
               summaries[0].time_us == summaries[1].time_us &&
               targets[0].target == targets[1].target &&
               targets[0].confidence == targets[1].confidence &&
               targets[0].position[2] == targets[1].position[2];
    return same;
}

static bool same_view(const percept_client *a, const percept_client *b)
{
    for (uint64_t observer = 1; observer < GUARDS + 10; observer++)
        if (!same_summary(a, b, observer))
            return false;
    return true;
}

/* The 2 s are counted in turns of 10 ms or more, so that a slow machine fails nothing. */
Test(loss, no_client_steps_back_and_each_is_true_2_s_after_the_faults_end, .fini = stage_stop)
{
    stage_start(NULL);
    for (uint64_t id = 10; id < 10 + GUARDS; id++)
        stage_guard(id, (double)id / 20);
    static struct proxy proxies[2];
    percept_client *direct[2];
    const uint64_t entities[] = {PLAYER, 0};
    for (uint64_t i = 0; i < 2; i++) {
        direct[i] = stage_join(stage_token(stage_grant(1 + i, entities[i])));
        proxy_start(&proxies[i], i, stage_token(stage_grant(3 + i, entities[i])));
        UNTIL(proxy_pump(&proxies[i]) == PERCEPT_OK)
        continue;
        proxies[i].faulty = true;
    }
    for (int frame = 0; frame < FAULTY_FRAMES; frame++) {
        stage_move(PLAYER, frame % 30 < 20 ? 10 : -10, frame % 7);
        stage_move(RIVAL, 12, frame % 3);
        percept_host_remove(stage.host, 10 + frame);
        stage_guard(10 + frame, 0);
        stage_frames(1);
        for (int64_t until_ms = now_ms() + FRAME_US / 1000; now_ms() < until_ms;) {
            proxy_pump(&proxies[0]);
            proxy_pump(&proxies[1]);
        }
        stage_catch_up(direct[0], 1);
        stage_catch_up(direct[1], 2);
    }
    cr_assert(proxies[0].summaries > GUARDS && proxies[1].summaries > GUARDS);
    proxies[0].faulty = proxies[1].faulty = false;
    int64_t ended_ms = now_ms();
    for (int turn = 0;
         !same_view(direct[0], proxies[0].behind) || !same_view(direct[1], proxies[1].behind);
         turn++) {
        cr_assert_lt(turn, 200);
        proxy_pump(&proxies[0]);
        proxy_pump(&proxies[1]);
        sleep_ms(8);
    }
    cr_log_info("true %d ms after the faults ended", (int)(now_ms() - ended_ms));
    cr_assert_eq(stage_counter("logins"), 4, "no client lost its connection");
    for (size_t i = 0; i < 2; i++) {
        enet_socket_destroy(proxies[i].socket);
        array_free(&proxies[i].held);
    }
}

Test(loss, any_number_of_summaries_gets_through_a_tunnel_with_a_small_mtu, .fini = stage_stop)
{
    stage_start(NULL);
    uint64_t guards[MOST_GUARDS];
    for (uint64_t i = 0; i < MOST_GUARDS; i++) {
        guards[i] = 10 + i;
        stage_guard(guards[i], (double)i / 100);
    }
    stage_frames(20);
    static struct proxy proxy;
    size_t largest = 0;
    for (size_t count = 1; count <= MOST_GUARDS; count++) {
        percept_item *grant = stage_grant(100 + count, PLAYER);
        percept_set_number(grant, "progress", false);
        percept_set_ids(grant, "observers", guards, count);
        const char *token = stage_token(grant);
        stage_frames(1);
        proxy_start(&proxy, 0, token);
        UNTIL(percept_client_observers(proxy.behind, NULL, 0) == count)
        {
            proxy_forward(&proxy);
            percept_client_poll(proxy.behind, 0);
        }
        largest = proxy.largest_datagram > largest ? proxy.largest_datagram : largest;
        enet_socket_destroy(proxy.socket);
        array_free(&proxy.held);
    }
    cr_assert(largest > 1100 && largest <= PACKET_DATAGRAM_MAX, "it was %zu bytes", largest);
}

Test(loss, a_client_that_asks_for_enets_usual_mtu_is_given_the_smaller_one, .fini = stage_stop)
{
    stage_start(NULL);
    struct raw_client raw = raw_connect();
    cr_assert_gt(raw.host->mtu, TUNNEL_BYTES);
    cr_assert_eq(raw.peer->mtu, PACKET_DATAGRAM_MAX);
    raw_close(&raw);
}
