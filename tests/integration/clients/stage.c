#include "integration/clients/stage.h"

#include "base/array.h"
#include "client_lib/src/client/client.h"

#include <enet/enet.h>
#include <stdio.h>

struct client_stage stage;
static ARRAY(percept_client *) clients;

void stage_check_time(int64_t until_ms, const char *condition)
{
    if (now_ms() > until_ms)
        cr_assert_fail("waited in vain for %s", condition);
}

percept_host *stage_connect(const char *world, const char *coordinates)
{
    percept_host *host = percept_host_create();
    percept_set_text(percept_host_options(host), "secret_file", stage.secret_file);
    percept_set_text(percept_host_options(host), "coordinates", coordinates);
    percept_set_number(percept_host_options(host), "progress", true);
    percept_set_number(percept_host_options(host), "hang_timeout_s", PATIENCE_MS / 1e3);
    cr_assert_eq(percept_host_connect(host, stage.daemon.host, world, PATIENCE_MS), PERCEPT_OK,
                 "%s", percept_host_error(host));
    return host;
}

void stage_guard(uint64_t id, double z)
{
    percept_item *guard = percept_host_entity(stage.host, id);
    percept_set_text(guard, "profile", "guard");
    percept_set_number(guard, "team", 1);
    percept_set_vector(guard, "at", 0, 0, z);
}

void stage_move(uint64_t id, double x, double z)
{
    percept_item *entity = percept_host_entity(stage.host, id);
    percept_set_number(entity, "team", (double)id);
    percept_set_vector(entity, "at", x, 0, z);
}

void stage_set_up(void)
{
    percept_item *profile = percept_host_profile(stage.host, "guard");
    percept_set_number(profile, "replication.enabled", true);
    percept_set_number(profile, "sight.distance_falloff", 0);
    stage_guard(GUARD, 0);
    stage_move(PLAYER, 10, 0);
    stage_move(RIVAL, -10, 0);
}

void stage_start(const char *config)
{
    stage = (struct client_stage){.secret_file =
                                      scratch_write("secret", "0123456789abcdef0123456789\n")};
    stage.daemon = test_daemon_start(config ? WORDS("--secret-file", stage.secret_file, "--config",
                                                    scratch_write("config.yaml", config))
                                            : WORDS("--secret-file", stage.secret_file));
    stage.host = stage_connect("arena", "gltf");
    stage_set_up();
}

void stage_stop(void)
{
    array_for(client, &clients)
        percept_client_destroy(*client);
    array_free(&clients);
    percept_host_destroy(stage.host);
    test_daemon_stop(&stage.daemon);
}

static void take_event(const percept_event *event)
{
    bool is_ours = event->id < COUNT_OF(stage.progress);
    if (event->kind == PERCEPT_EVENT_PROGRESS && is_ours)
        stage.progress[event->id] = (uint64_t)event->value;
    if (event->kind == PERCEPT_EVENT_RELAY && is_ours && stage.relayed[event->id])
        cr_assert_eq(
            percept_client_receive(stage.relayed[event->id], event->bytes, event->byte_count),
            PERCEPT_OK);
    if (event->kind == PERCEPT_EVENT_REVOKED && is_ours)
        stage.revoked[event->id] = scratch_format("%s", event->name);
    stage.losses += event->kind == PERCEPT_EVENT_WORLD_LOST;
    if (event->kind == PERCEPT_EVENT_REFUSED)
        stage.refused = scratch_format("%s", event->text);
    if (event->kind == PERCEPT_EVENT_WORLD_LOST)
        stage_set_up();
    if (event->kind == PERCEPT_EVENT_REPLY && event->byte_count > 0)
        stage.checkpoint =
            scratch_read(scratch_write_bytes("checkpoint", event->bytes, event->byte_count),
                         &stage.checkpoint_size);
}

void stage_take_events(uint32_t timeout_ms)
{
    percept_host_poll(stage.host, timeout_ms);
    percept_event event = {.size = sizeof event};
    while (percept_host_next_event(stage.host, &event))
        take_event(&event);
    for (uint64_t id = 1; id < COUNT_OF(stage.relayed); id++) {
        size_t size;
        const void *bytes =
            stage.relayed[id] ? percept_client_outgoing(stage.relayed[id], &size) : NULL;
        if (bytes)
            percept_host_relay(stage.host, id, bytes, size);
    }
}

void stage_frames(int count)
{
    for (; count > 0; count--) {
        stage.refused = NULL;
        stage.time_us += FRAME_US;
        UNTIL(percept_host_submit(stage.host, stage.time_us) == PERCEPT_OK)
        stage_take_events(10);
        stage_take_events(PATIENCE_MS);
    }
}

percept_item *stage_grant(uint64_t id, uint64_t entity)
{
    percept_item *grant = percept_host_item(stage.host, "client");
    percept_set_id(grant, "id", id);
    percept_set_number(grant, "progress", true);
    if (entity)
        percept_set_id(grant, "entity", entity);
    else
        percept_set_text(grant, "role", "spectator");
    return grant;
}

const char *stage_token(const percept_item *grant)
{
    const char *token = percept_host_token(stage.host, grant);
    cr_assert_not_null(token, "%s", percept_host_error(stage.host));
    return scratch_format("%s", token);
}

percept_client *stage_client(percept_changed changed, void *context)
{
    percept_client *client = percept_client_create(changed, context);
    array_push(&clients, client);
    return client;
}

percept_client *stage_dial(const char *token)
{
    percept_client *client = stage_client(NULL, NULL);
    cr_assert_eq(percept_client_connect(client, stage.daemon.client, token), PERCEPT_OK);
    return client;
}

void stage_drop_connection(percept_client *client)
{
    enet_peer_disconnect_now(client->uplink.peer, 0);
    client->uplink.peer = NULL;
    client->uplink.state = UPLINK_WAITING;
}

void stage_await(percept_client *client, percept_status status)
{
    for (int64_t until_ms = now_ms() + PATIENCE_MS;;) {
        percept_status found = percept_client_poll(client, 10);
        if (found == status)
            return;
        if (found == PERCEPT_DENIED || now_ms() > until_ms)
            cr_assert_fail("%s: %s", percept_status_name(found), percept_client_error(client));
    }
}

percept_client *stage_join(const char *token)
{
    percept_client *client = stage_dial(token);
    stage_await(client, PERCEPT_OK);
    return client;
}

void stage_expect_refusal(percept_client *client, percept_status status, const char *words)
{
    UNTIL(percept_client_poll(client, 10) == PERCEPT_DENIED ||
          strstr(percept_client_error(client), words))
    continue;
    cr_assert_not_null(strstr(percept_client_error(client), words), "%s",
                       percept_client_error(client));
    cr_assert_eq(percept_client_poll(client, 0), status);
    cr_assert_eq(percept_client_observers(client, NULL, 0), 0);
}

void stage_catch_up(percept_client *client, uint64_t id)
{
    UNTIL(percept_client_sequence(client) >= stage.progress[id])
    {
        if (stage.relayed[id] == client) {
            sleep_ms(1);
            stage_take_events(0);
        } else {
            percept_client_poll(client, 10);
        }
    }
}

double stage_counter(const char *name)
{
    static const char request[] = "GET /metrics HTTP/1.0\r\n\r\n";
    static char page[1 << 17];
    ENetAddress address = {.port =
                               (enet_uint16)strtol(strchr(stage.daemon.http, ':') + 1, NULL, 10)};
    enet_address_set_host_ip(&address, "127.0.0.1");
    ENetSocket stream = enet_socket_create(ENET_SOCKET_TYPE_STREAM);
    cr_assert_eq(enet_socket_connect(stream, &address), 0);
    cr_assert_gt(send(stream, request, strlen(request), 0), 0);
    ssize_t size = recv(stream, page, sizeof page - 1, MSG_WAITALL);
    enet_socket_destroy(stream);
    cr_assert_gt(size, 0);
    page[size] = '\0';
    const char *line = strstr(page, scratch_format("\npercept_client_link_%s", name));
    cr_assert_not_null(line, "no metric %s", name);
    return strtod(strchr(line, ' '), NULL);
}
