#include "outbox.h"

enum {
    UNWRITTEN_MAX_BYTES = 1 << 20 /* so that a large mesh is not held twice over */
};

bool percept_outbox_add(struct host_outbox *outbox, const HostLink__Request *message,
                        struct pending_request request)
{
    request.size = host_link__request__get_packed_size(message);
    if (!percept_queue_room(&outbox->requests, sizeof request))
        return false;
    uint8_t *bytes = percept_queue_add(&outbox->bytes, request.size);
    if (!bytes)
        return false;
    host_link__request__pack(message, bytes);
    return percept_queue_append(&outbox->requests, &request, sizeof request);
}

void percept_outbox_undo(struct host_outbox *outbox, int64_t serial)
{
    const struct pending_request *requests = queue_front(&outbox->requests);
    while (outbox_last(outbox) > serial) {
        outbox->bytes.end -= requests[outbox_count(outbox) - 1].size;
        outbox->requests.end -= sizeof *requests;
    }
}

static void mark_sent(struct host_outbox *outbox)
{
    const struct pending_request *requests = queue_front(&outbox->requests);
    outbox->sent_bytes += requests[outbox->sent++].size;
}

void percept_outbox_send(struct host_outbox *outbox, struct link *link)
{
    const struct pending_request *requests = queue_front(&outbox->requests);
    percept_link_flush(link);
    while (link->state == LINK_UP && outbox->sent < outbox_count(outbox) &&
           outbox->sent < outbox->window && percept_link_backlog(link) < UNWRITTEN_MAX_BYTES) {
        HostLink__Request head = HOST_LINK__REQUEST__INIT;
        if (link->role == HOST_LINK__ROLE__ROLE_HOST)
            head.sequence =
                (uint64_t)outbox->answered + outbox->sent + 1 + (uint64_t)outbox->offset;
        const uint8_t *bytes = (uint8_t *)queue_front(&outbox->bytes) + outbox->sent_bytes;
        if (!percept_link_send(link, &head, bytes, requests[outbox->sent].size))
            return;
        mark_sent(outbox);
        percept_link_flush(link);
    }
}

void percept_outbox_pop(struct host_outbox *outbox)
{
    const struct pending_request *first = queue_front(&outbox->requests);
    if (outbox->sent > 0) {
        outbox->sent--;
        outbox->sent_bytes -= first->size;
    }
    percept_queue_drop(&outbox->bytes, first->size);
    percept_queue_drop(&outbox->requests, sizeof *first);
    outbox->answered++;
}

bool percept_outbox_resume(struct host_outbox *outbox, uint64_t received)
{
    int64_t serial = outbox_serial(outbox, received);
    if (serial < outbox->answered || serial > outbox_last(outbox))
        return false;
    outbox->sent = outbox->sent_bytes = 0;
    while (outbox->sent < (size_t)(serial - outbox->answered))
        mark_sent(outbox);
    return true;
}

void percept_outbox_renumber(struct host_outbox *outbox, uint64_t received)
{
    outbox->offset = (int64_t)(received - (uint64_t)outbox->answered);
    outbox->sent = outbox->sent_bytes = 0;
}

void percept_outbox_free(struct host_outbox *outbox)
{
    percept_queue_free(&outbox->requests);
    percept_queue_free(&outbox->bytes);
}
