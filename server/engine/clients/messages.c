#include "engine/clients/messages.h"

static bool read_spectate(const Percept__Link__Spectate *wire, struct spectate_request *request)
{
    *request = (struct spectate_request){.revision = wire->revision, .poses = wire->poses};
    if (wire->n_viewpoint == 0)
        return true;
    if (wire->n_viewpoint != 3 || !vec3_is_finite(vec3_from(wire->viewpoint)))
        return false;
    request->has_viewpoint = true;
    request->viewpoint = vec3_from(wire->viewpoint);
    return true;
}

bool client_ack_read(const void *bytes, size_t size, struct client_ack *ack)
{
    Percept__Link__Ack *wire =
        size <= PACKET_MAX ? percept__link__ack__unpack(NULL, size, bytes) : NULL;
    if (!wire)
        return false;
    *ack = (struct client_ack){.stream = wire->stream,
                               .window = {wire->newest, wire->received},
                               .replica = wire->replica,
                               .ping = wire->ping,
                               .renews = wire->has_renewed_until_us,
                               .renewed_until_us = wire->renewed_until_us};
    bool good = !wire->spectate || read_spectate(wire->spectate, &ack->spectate);
    percept__link__ack__free_unpacked(wire, NULL);
    return good;
}

struct client_message client_message_relayed(uint64_t client, const void *bytes, size_t size)
{
    struct client_message message = {.client = client};
    message.kind = client_ack_read(bytes, size, &message.ack) ? CLIENT_ACK : CLIENT_GARBAGE;
    return message;
}

void client_outbox_clear(struct client_outbox *outbox)
{
    outbox->messages.count = outbox->bytes.count = 0;
    outbox->counted = (struct client_counters){0};
}

void client_outbox_free(struct client_outbox *outbox)
{
    array_free(&outbox->messages);
    array_free(&outbox->bytes);
}
