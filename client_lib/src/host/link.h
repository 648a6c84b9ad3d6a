/* The host's connection to its world. It carries whole protobuf messages and knows nothing of
 * frames. A transport does the work: a socket to the daemon, or an engine in this process. */
#pragma once

#include "last_error.h"
#include "proto/host_link/address.h"
#include "proto/host_link/framing.h"
#include "proto/host_link/host_link.pb-c.h"
#include "proto/host_link/keys.h"

#include <percept/host.h>

enum {
    LINK_ADDRESS_TEXT_BYTES = 128,
    LINK_WORKERS_MAX = 256
};

enum link_state {
    LINK_UNUSED,
    LINK_DOWN, /* the transport will try again */
    LINK_CONNECTING,
    LINK_UP,
    LINK_ENDED /* for good */
};

struct link {
    /* percept_link_set_address sets these. */
    const struct transport *transport;
    struct link_address address;             /* only for a socket */
    char peer[LINK_ADDRESS_TEXT_BYTES + 16]; /* what error messages call the other end */

    /* The owner sets these before opening. */
    struct link_keys keys;
    HostLink__Role role;
    HostLink__Login login;         /* without a proof; `acknowledged` also goes in every request */
    const HostLink__Item *options; /* all that the game set, including the library's own */
    int64_t hang_timeout_us;
    percept_jobs jobs; /* zeroed if the game lends none */

    /* The transport keeps these up to date. */
    void *connection; /* NULL while closed */
    enum link_state state;
    struct last_error error; /* why the link is not up */
};

/* Only `wait` may block. Every function but `open` is called only while `connection` is set. A
 * transport reports a failure by calling percept_link_end or percept_link_drop. */
struct transport {
    /* Sets `connection` and `state`. After a failure it returns the status of `error`. */
    percept_status (*open)(struct link *link);
    /* Takes one request: the fields of `head`, followed by more that are already packed in `rest`.
     * A numbered request has its body in `rest`, and any other has it in `head`. */
    bool (*send)(struct link *link, HostLink__Request *head, const void *rest, size_t size);
    /* Returns the next response, which must last as long as `arena`, or NULL if there is none yet.
     * The first is a Welcome. Adds the size of what it puts in the arena to `*bytes`. */
    HostLink__Response *(*receive)(struct link *link, struct link_arena *arena, size_t *bytes);
    /* Returns when there may be something to do, and no later than the deadline. */
    void (*wait)(struct link *link, int64_t deadline_us);
    /* Frees `connection`. */
    void (*close)(struct link *link);

    /* The rest may be NULL. */

    /* Starts writing what `send` has buffered. */
    void (*flush)(struct link *link);
    /* How many bytes `send` has buffered that are not written yet. */
    size_t (*backlog)(const struct link *link);
    /* Whether responses are ready that cost no waiting. A poll takes them all, whatever its
     * timeout. */
    bool (*has_responses)(const struct link *link);
    /* Called once in each round of a poll, after receiving. */
    void (*service)(struct link *link);
    /* Abandons the current connection. The transport may make another unless the link has ended. */
    void (*disconnect)(struct link *link);
};

const struct transport *percept_socket_transport(void);
/* The transport for "local:". Only libpercept-local has one; libpercept returns NULL. */
const struct transport *percept_local_transport(void);

/* Chooses the transport, and closes any earlier connection. A bad address changes nothing. */
percept_status percept_link_set_address(struct link *link, const char *address,
                                        struct last_error *error);
void percept_link_free(struct link *link);

/* Each of these calls the transport's function of the same name. */
percept_status percept_link_open(struct link *link);
bool percept_link_send(struct link *link, HostLink__Request *head, const void *rest, size_t size);
HostLink__Response *percept_link_receive(struct link *link, struct link_arena *arena,
                                         size_t *bytes);
void percept_link_wait(struct link *link, int64_t deadline_us);
void percept_link_close(struct link *link);
void percept_link_flush(struct link *link);
size_t percept_link_backlog(const struct link *link);
bool percept_link_has_responses(const struct link *link);
void percept_link_service(struct link *link);

/* Whether the world can be lost and found again. One in this process lasts as long as the link. */
static inline bool link_can_reconnect(const struct link *link)
{
    return link->transport->disconnect != NULL;
}

/* Gives up the connection, to try again later. If the transport cannot, the link ends. */
void percept_link_drop(struct link *link, const char *cause);
/* Gives it up for good. */
void percept_link_end(struct link *link, percept_status status, const char *cause);
