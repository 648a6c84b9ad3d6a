/* A client's life, and how bytes get in and out of it. */
#include "client.h"

#include "proto/heap.h"

#include <math.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

/* A relayed client has no clock, so it repeats what may have been lost every so many calls. */
enum {
    REPEAT_CALLS = 16
};

static percept_status refuse(percept_client *client, percept_status status, const char *cause)
{
    (void)snprintf(client->error, sizeof client->error, "%s", cause);
    return status;
}

static bool is_relayed(const percept_client *client)
{
    return client->uplink.state == UPLINK_UNUSED && !client->local.in_use;
}

static void announce(void *context, uint64_t observer)
{
    const percept_client *client = context;
    if (client->changed)
        client->changed(client->context, client, observer);
}

percept_client *percept_client_create(percept_changed changed, void *context)
{
    percept_client *client = sodium_init() < 0 ? NULL : heap_allocate_zeroed(1, sizeof *client);
    if (!client)
        return NULL;
    client->changed = changed;
    client->context = context;
    client->relay_status = PERCEPT_DISCONNECTED;
    client->replica = (struct replica){
        .changed = announce,
        .context = client,
        .id = 1 + randombytes_uniform(UINT32_MAX),
        .owes_ack = true, /* so that the daemon learns of a new replica, and fills it */
    };
    client->uplink.replica = client->local.replica = &client->replica;
    client->uplink.error = client->local.error = client->error;
    return client;
}

void percept_client_destroy(percept_client *client)
{
    if (!client)
        return;
    uplink_close(&client->uplink);
    local_link_close(&client->local);
    smooth_meters_free(&client->meters);
    replica_free(&client->replica);
    heap_free(client);
}

const char *percept_client_error(const percept_client *client)
{
    return client->error;
}

static percept_status connect_to(percept_client *client, const char *address,
                                 const struct token *token)
{
    bool is_local = strncmp(address, "local:", strlen("local:")) == 0;
    percept_status status = is_local ? local_link_connect(&client->local, token)
                                     : uplink_connect(&client->uplink, address, token);
    if (status == PERCEPT_OK && is_local)
        uplink_close(&client->uplink);
    else if (status == PERCEPT_OK)
        local_link_close(&client->local);
    return status;
}

percept_status percept_client_connect(percept_client *client, const char *address,
                                      const char *token)
{
    if (!address || !token)
        return refuse(client, PERCEPT_INVALID,
                      address ? "there is no token" : "there is no address");
    struct token parsed;
    if (!token_parse(token, &parsed))
        return refuse(client, PERCEPT_INVALID,
                      "the token is not one from percept_host_token or `percept token`");
    percept_status status = connect_to(client, address, &parsed);
    sodium_memzero(&parsed, sizeof parsed);
    return status;
}

percept_status percept_client_poll(percept_client *client, uint32_t timeout_ms)
{
    if (is_relayed(client))
        return refuse(client, PERCEPT_INVALID, "call percept_client_connect before polling");
    return client->local.in_use ? local_link_poll(&client->local, timeout_ms)
                                : uplink_poll(&client->uplink, timeout_ms);
}

percept_status percept_client_status(const percept_client *client)
{
    if (is_relayed(client))
        return client->relay_status;
    return client->local.in_use ? client->local.status : uplink_status(&client->uplink);
}

/* Every packet of a stream says the same, and one of an older stream no longer counts. */
static void note_standing(percept_client *client, const Percept__Link__Update *update)
{
    if (update->stream != client->replica.stream)
        return;
    client->relay_status = update->refusal ? PERCEPT_DENIED : PERCEPT_OK;
    if (update->refusal)
        client_error_set(client->error, update->refusal->text);
}

percept_status percept_client_receive(percept_client *client, const void *bytes, size_t size)
{
    if (!is_relayed(client))
        return refuse(client, PERCEPT_INVALID, "a client that has connected cannot be relayed too");
    Percept__Link__Update *update =
        bytes && size <= PACKET_MAX ? percept__link__update__unpack(NULL, size, bytes) : NULL;
    percept_status status =
        update && update->stream ? replica_apply(&client->replica, update) : PERCEPT_INVALID;
    if (status == PERCEPT_OK)
        note_standing(client, update);
    if (update)
        percept__link__update__free_unpacked(update, NULL);
    if (status == PERCEPT_OK)
        return status;
    return refuse(client, status,
                  status == PERCEPT_NO_MEMORY ? "out of memory"
                                              : "these are not the bytes of one relay event");
}

const void *percept_client_outgoing(percept_client *client, size_t *size)
{
    struct replica *replica = &client->replica;
    bool unanswered =
        replica->stream == 0 || replica->spectate_revision > replica->confirmed_revision;
    *size = 0;
    if (!is_relayed(client) ||
        !(replica->owes_ack || (unanswered && ++client->idle_calls >= REPEAT_CALLS)))
        return NULL;
    client->idle_calls = 0;
    replica_write_ack(replica, (struct ack_extras){0}, &client->outgoing);
    *size = client->outgoing.size;
    return client->outgoing.bytes;
}

percept_status percept_client_spectate(percept_client *client, const double viewpoint[3],
                                       bool poses)
{
    if (viewpoint && !(isfinite(viewpoint[0]) && isfinite(viewpoint[1]) && isfinite(viewpoint[2])))
        return refuse(client, PERCEPT_INVALID, "the viewpoint must be three finite numbers");
    struct replica *replica = &client->replica;
    bool differs = replica->wants_poses != poses || replica->has_viewpoint != (viewpoint != NULL);
    for (int axis = 0; viewpoint && axis < 3; axis++) {
        differs |= replica->viewpoint[axis] != viewpoint[axis];
        replica->viewpoint[axis] = viewpoint[axis];
    }
    replica->has_viewpoint = viewpoint != NULL;
    replica->wants_poses = poses;
    replica->spectate_revision += differs;
    /* Over ENet the uplink paces these itself. */
    replica->owes_ack |= differs && is_relayed(client);
    return PERCEPT_OK;
}
