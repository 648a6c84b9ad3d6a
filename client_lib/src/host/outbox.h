/* Requests that have not been answered yet. They are kept packed, so that they can be sent again
 * if the connection breaks.
 *
 * Each has a serial, which counts up for the life of the host. The wire's sequence is the serial
 * plus an offset, since a restarted daemon numbers afresh. */
#pragma once

#include "byte_queue.h"
#include "link.h"

enum request_kind {
    REQUEST_PLAIN,
    REQUEST_FRAME,
    REQUEST_BACKLOG, /* a frame of the game's items that waited through an outage */
    REQUEST_QUERIES,
    REQUEST_RESTORE, /* the last part of the game's own */
    REQUEST_QUIET,   /* the library's own, whose events are not for the game */
    REQUEST_RECOVER, /* the last part of the library's restore */
    REQUEST_WORLDS   /* an inspector's first */
};

struct pending_request {
    enum request_kind kind;
    size_t size;
    int64_t time_us;   /* a frame's */
    size_t first_item; /* the index in the game's frame of its first item */
    bool ends_submit;  /* a frame that is the last or only part of what the game submitted */
    uint64_t label;    /* for an inspector: the `id` of the answer's event */
};

/* A zeroed one is empty. */
struct host_outbox {
    struct byte_queue requests, bytes;
    int64_t answered; /* the serial of the last request that was answered */
    int64_t offset;
    size_t sent, sent_bytes; /* how many at the front have been given to the link */
    size_t window;
};

/* The caller sets all of `request` but its size. */
bool percept_outbox_add(struct host_outbox *outbox, const HostLink__Request *message,
                        struct pending_request request);
/* Removes the requests after this serial. None of them may have been sent. */
void percept_outbox_undo(struct host_outbox *outbox, int64_t serial);
/* Gives the link as many requests as the window allows, and flushes it. */
void percept_outbox_send(struct host_outbox *outbox, struct link *link);
/* Removes the oldest request. */
void percept_outbox_pop(struct host_outbox *outbox);
/* Continues on a new connection, after the last sequence that the daemon received. Returns false
 * if that sequence is impossible. */
bool percept_outbox_resume(struct host_outbox *outbox, uint64_t received);
/* Numbers the requests for a new world, so that the oldest follows this sequence. */
void percept_outbox_renumber(struct host_outbox *outbox, uint64_t received);
void percept_outbox_free(struct host_outbox *outbox);

static inline size_t outbox_count(const struct host_outbox *outbox)
{
    return QUEUE_COUNT(&outbox->requests, struct pending_request);
}

/* The serial of the newest request. */
static inline int64_t outbox_last(const struct host_outbox *outbox)
{
    return outbox->answered + (int64_t)outbox_count(outbox);
}

static inline int64_t outbox_serial(const struct host_outbox *outbox, uint64_t sequence)
{
    return (int64_t)(sequence - (uint64_t)outbox->offset);
}
