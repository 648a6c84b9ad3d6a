/* What a host does for game clients: it signs their tokens, and relays their packets. */
#include "state.h"

#include <string.h>

enum {
    RELAY_MAX_BYTES = 65536,
    RELAY_BACKLOG_BYTES = 64 << 20
};

const char *percept_host_client_address(const percept_host *host)
{
    return host->client_address;
}

static struct token_request describe(const percept_host *host, const HostLink__Item *client)
{
    const HostLink__Field *life = percept_item_field(client, "expires_s");
    return (struct token_request){
        .keys = &host->link.keys,
        .world = host->world,
        .match = host->match,
        .client = percept_item_id(client, "id"),
        .entity = percept_item_id(client, "entity"),
        .role = percept_item_text(client, "role"),
        .disclosure = percept_item_text(client, "disclosure"),
        .limited = percept_item_field(client, "observers") != NULL,
        .expires_s = !life                  ? TOKEN_LIFE_DEFAULT_S
                     : life->n_numbers == 1 ? life->numbers[0]
                                            : (double)percept_item_id(client, "expires_s"),
        .issued_us = token_stamp(host->token_stamp),
    };
}

const char *percept_host_token(percept_host *host, const percept_item *client)
{
    if (percept_host_can_send(host) != PERCEPT_OK)
        return NULL;
    if (!client || client->builder != &host->frame || strcmp(client->wire.verb, "client") != 0) {
        percept_fail(&host->error, PERCEPT_INVALID,
                     "a token needs a \"client\" item of the open frame, with no NULL field");
        return NULL;
    }
    struct token_request request = describe(host, &client->wire);
    const char *complaint = token_mint(&request, host->token);
    if (complaint) {
        percept_fail(&host->error, PERCEPT_INVALID, "client %llu: %s",
                     (unsigned long long)request.client, complaint);
        return NULL;
    }
    host->token_stamp = request.issued_us;
    /* The host owns the item, so it may add to it. The stamp tells this token from revoked ones. */
    percept_set_id((percept_item *)client, "issued_us", request.issued_us);
    return host->token;
}

percept_status percept_host_relay(percept_host *host, uint64_t client, const void *bytes,
                                  size_t size)
{
    percept_status status = percept_host_can_send(host);
    if (status != PERCEPT_OK)
        return status;
    if (!bytes || size == 0 || size > RELAY_MAX_BYTES)
        return percept_fail(&host->error, PERCEPT_INVALID,
                            "client %llu: a relayed packet has 1 to %d bytes",
                            (unsigned long long)client, RELAY_MAX_BYTES);
    if (host->link.state != LINK_UP)
        return percept_host_link_error(host);
    if (percept_link_backlog(&host->link) > RELAY_BACKLOG_BYTES)
        return percept_fail(&host->error, PERCEPT_BUSY, "64 MiB wait to be written: poll first");

    HostLink__Relay relay = HOST_LINK__RELAY__INIT;
    relay.n_clients = relay.n_packets = 1;
    relay.clients = &client;
    relay.packets = &(ProtobufCBinaryData){size, (uint8_t *)bytes};
    HostLink__Request request = HOST_LINK__REQUEST__INIT;
    request.body_case = HOST_LINK__REQUEST__BODY_RELAY;
    request.relay = &relay;
    /* It is written by the next submit or poll, so that many share one system call. */
    return percept_link_send(&host->link, &request, NULL, 0) ? PERCEPT_OK
                                                             : percept_host_link_error(host);
}
