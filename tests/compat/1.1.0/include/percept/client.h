/* The game client's side of Percept: a replica of the summaries that this client may know.
 *
 * It senses nothing, and starts a thread only to look up a host name. One thread at a time may use
 * a client. Positions are in the world's coordinates. */
#ifndef PERCEPT_CLIENT_H
#define PERCEPT_CLIENT_H

#include <percept/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct percept_client percept_client;

/* Set `size` to the struct's own before passing either of these. Any members that this release
 * does not know are zeroed. */
typedef struct percept_summary {
    size_t size;
    uint64_t observer;
    int64_t time_us; /* the game time at which it was made */
    percept_awareness awareness;
    double detect; /* the confidence at which this observer detects */
    size_t target_count;
} percept_summary;

typedef struct percept_target {
    size_t size;
    uint64_t target;
    double confidence;
    double position[3]; /* the last known one */
    percept_state state;
    percept_threat threat;
    bool seen;
} percept_target;

/* Called from poll or receive, after an observer's summary has changed or been cleared. It may read
 * from the client, and nothing else. */
typedef void (*percept_changed)(void *context, const percept_client *client, uint64_t observer);

/* `changed` may be NULL. Gives NULL only if memory has run out. */
PERCEPT_API percept_client *percept_client_create(percept_changed changed, void *context);
/* NULL is allowed. */
PERCEPT_API void percept_client_destroy(percept_client *client);
/* The cause of the last failure. */
PERCEPT_API const char *percept_client_error(const percept_client *client);

/* Starts to log in at "HOST:PORT" with a token from the host, and does not block. The token is
 * renewed for as long as the client is connected. Call this again to give it another. */
PERCEPT_API percept_status percept_client_connect(percept_client *client, const char *address,
                                                  const char *token);
/* Sends and receives, and reconnects if it must; waits up to `timeout_ms` for a packet. PERCEPT_OK
 * while logged in, PERCEPT_DISCONNECTED while trying to, PERCEPT_DENIED once it needs a fresh
 * token. */
PERCEPT_API percept_status percept_client_poll(percept_client *client, uint32_t timeout_ms);

/* Relayed, in place of connect and poll: give it the bytes of each PERCEPT_EVENT_RELAY, */
PERCEPT_API percept_status percept_client_receive(percept_client *client, const void *bytes,
                                                  size_t size);
/* and carry these back to percept_host_relay. NULL when there are none; they last until the next
 * percept_client_outgoing. */
PERCEPT_API const void *percept_client_outgoing(percept_client *client, size_t *size);

/* What poll would say, for any client. A relayed one is PERCEPT_DISCONNECTED until its first
 * packet, and PERCEPT_DENIED from when it is revoked until it is granted again. */
PERCEPT_API percept_status percept_client_status(const percept_client *client);

/* How full a detection meter is, 0 to 1: confidence over `detect`. Observer 0 means the fullest. */
PERCEPT_API double percept_client_meter(const percept_client *client, uint64_t observer,
                                        uint64_t target);
/* The same meter, for drawing: it glides from one summary to the next, moves by less than 0.1 in a
 * sixtieth of a second, and is not full until the observer has detected. Call it in each drawn
 * frame, with the time on any clock that the game draws by. */
PERCEPT_API double percept_client_smooth_meter(percept_client *client, uint64_t observer,
                                               uint64_t target, int64_t now_us);
/* The light on the client's own entity, 0 to 1, for a light gem. It is -1 unless the host's grant
 * has `light` and the entity is in the world. */
PERCEPT_API double percept_client_light(const percept_client *client);
/* Whether the observer's summary has the target in sight. Observer 0 means any. A target is in a
 * summary only if the profile has replication.enabled, and without replication.early only once it
 * is suspected. */
PERCEPT_API bool percept_client_watched(const percept_client *client, uint64_t observer,
                                        uint64_t target);

/* Copies up to `capacity` ids of observers whose summaries are not empty; gives how many exist. */
PERCEPT_API size_t percept_client_observers(const percept_client *client, uint64_t *observers,
                                            size_t capacity);
/* False if the summary is an empty one, which is filled in too, or if its `size` is not set. */
PERCEPT_API bool percept_client_summary(const percept_client *client, uint64_t observer,
                                        percept_summary *summary);
/* Targets are in order, the best first. False past the last. */
PERCEPT_API bool percept_client_target(const percept_client *client, uint64_t observer,
                                       size_t index, percept_target *target);

/* Changes when the world is restored from a checkpoint; the replica then starts afresh. */
PERCEPT_API uint64_t percept_client_epoch(const percept_client *client);
/* How far the replica has got, to compare with PERCEPT_EVENT_PROGRESS. */
PERCEPT_API uint64_t percept_client_sequence(const percept_client *client);

/* Spectators only: where relevance is measured from (NULL: wherever the host said, or nowhere), and
 * whether to get observers' poses too. A player that asks is disconnected. */
PERCEPT_API percept_status percept_client_spectate(percept_client *client,
                                                   const double viewpoint[3], bool poses);
/* As percept_client_observers, for those whose pose is known. */
PERCEPT_API size_t percept_client_posed(const percept_client *client, uint64_t *observers,
                                        size_t capacity);
/* False if the observer's pose is not known. */
PERCEPT_API bool percept_client_pose(const percept_client *client, uint64_t observer, double at[3],
                                     double facing[3]);

#ifdef __cplusplus
}
#endif

#endif
