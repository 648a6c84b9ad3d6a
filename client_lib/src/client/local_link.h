/* The link of a client whose world is in the same process: the host's own player. It carries the
 * same messages as ENet does, unsealed, and loses none. */
#pragma once

#include "proto/client_link/refusal.h"
#include "replica.h"

struct local_session;

/* What libpercept-local lends the client. One thread at a time may use a session. */
struct local_sessions {
    /* Logs in to the token's world with a first Ack. NULL if that is refused at once. */
    struct local_session *(*open)(const struct token *token, const struct client_packet *ack,
                                  enum refusal *refusal);
    void (*send)(struct local_session *session, const struct client_packet *ack);
    /* False if no Update waits. It then sets `refusal`, if the session has been ended. */
    bool (*receive)(struct local_session *session, struct client_packet *update,
                    enum refusal *refusal);
    void (*close)(struct local_session *session);
};

/* NULL in libpercept, which holds no engine. */
const struct local_sessions *percept_local_sessions(void);

struct local_link {
    struct replica *replica;
    char *error; /* CLIENT_ERROR_BYTES of room */

    bool in_use;
    percept_status status;
    struct token token;
    struct local_session *session; /* NULL while it waits to try again, or is denied */
    uint64_t sent_revision;
};

percept_status local_link_connect(struct local_link *link, const struct token *token);
percept_status local_link_poll(struct local_link *link, uint32_t timeout_ms);
void local_link_close(struct local_link *link);
