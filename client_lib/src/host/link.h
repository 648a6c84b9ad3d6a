/* The connection to the daemon: connecting and reconnecting, the handshake, framing, and noticing a
 * hang. It knows nothing of frames, and only percept_link_wait ever waits. */
#pragma once

#include "byte_queue.h"
#include "last_error.h"
#include "proto/host_link/address.h"
#include "proto/host_link/framing.h"
#include "proto/host_link/host_link.pb-c.h"
#include "proto/host_link/keys.h"

enum {
    LINK_ADDRESS_TEXT_BYTES = 128
};

enum link_state {
    LINK_UNUSED,
    LINK_DOWN, /* until retry_at_us */
    LINK_AWAITING_CHALLENGE,
    LINK_AWAITING_WELCOME,
    LINK_UP,
    LINK_ENDED /* for good */
};

struct link {
    /* The owner sets these before starting. */
    struct link_address address;
    char address_text[LINK_ADDRESS_TEXT_BYTES];
    struct link_keys keys;
    HostLink__Role role;
    HostLink__Login login; /* all but the proof; `acknowledged` also goes in every request */
    int64_t hang_timeout_us;

    enum link_state state;
    struct last_error error; /* why it is not up */
    intptr_t stream;
    struct byte_queue in, out;
    const char *write_failure;
    struct link_transcript transcript;
    size_t unacknowledged_bytes;
    int64_t retry_at_us, retry_delay_us;
    int64_t checked_us, silence_us;
    bool heartbeat_sent;
};

void percept_link_start(struct link *link);
void percept_link_free(struct link *link);

/* Moves the connection on, and gives the next message, a Welcome or later one, unpacked in `arena`.
 * NULL when there is none for now. Adds the size of all that it unpacks to `*bytes`. */
HostLink__Response *percept_link_receive(struct link *link, struct link_arena *arena,
                                         size_t *bytes);
/* Queues a request, which is `head` followed by any fields already packed in `rest`. */
bool percept_link_send(struct link *link, HostLink__Request *head, const void *rest, size_t size);
/* Writes what the system will take. */
void percept_link_flush(struct link *link);
/* Call in each round of a poll, after receiving: it keeps the link alive, or finds it hung. */
void percept_link_check(struct link *link);
/* Until there may be something to do, and no later than the deadline. */
void percept_link_wait(struct link *link, int64_t deadline_us);

/* Closes the connection, to try again later. */
void percept_link_drop(struct link *link, const char *cause);
/* Closes it for good. */
void percept_link_end(struct link *link, percept_status status, const char *cause);

static inline bool link_is_open(const struct link *link)
{
    return link->state >= LINK_AWAITING_CHALLENGE && link->state <= LINK_UP;
}
