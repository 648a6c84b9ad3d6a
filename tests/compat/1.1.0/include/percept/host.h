/* The game server's side of Percept.
 *
 * Each tick: add items to the open frame, submit it, poll, and read the events. An item is a verb
 * with named fields, the same as in a scenario; docs/settings.md lists them all. Positions are in
 * the world's coordinates. The library copies what it is given, starts a thread only to look up a
 * host name, and one thread at a time may use a host. */
#ifndef PERCEPT_HOST_H
#define PERCEPT_HOST_H

#include <percept/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct percept_host percept_host;
/* Belongs to the host, and lasts until it is sent. A call that fails gives a NULL item, which every
 * setter accepts. */
typedef struct percept_item percept_item;

/* --- Connecting --- */

/* NULL only if memory has run out. */
PERCEPT_API percept_host *percept_host_create(void);
/* Ends the world, if this host still holds it, and may block for up to a second. NULL is allowed.
 */
PERCEPT_API void percept_host_destroy(percept_host *host);
/* The cause of the last failure. */
PERCEPT_API const char *percept_host_error(const percept_host *host);

/* Fields to set before connecting, such as "secret" and "coordinates". */
PERCEPT_API percept_item *percept_host_options(percept_host *host);

/* A job system that the game lends. Set `size` to sizeof(percept_jobs). `run` must call
 * `job(argument, index)` once for each index below `count`, on any threads and in any order, and
 * return when all have returned. `count` is at most `workers`, which is 1 to 256. */
typedef void (*percept_job)(void *argument, size_t index);
typedef struct percept_jobs {
    size_t size;
    void *context;
    size_t workers;
    void (*run)(void *context, percept_job job, void *argument, size_t count);
} percept_jobs;

/* Before connecting: an in-process world will run its senses on `jobs`, which is copied, or on the
 * calling thread if that is NULL. A daemon uses its own threads. */
PERCEPT_API percept_status percept_host_set_jobs(percept_host *host, const percept_jobs *jobs);
/* `address` is a daemon's "IP:PORT" or "unix:PATH"; or, with libpercept-local, "local:" for a world
 * in this process. Creates the world. After PERCEPT_DISCONNECTED, poll goes on trying. */
PERCEPT_API percept_status percept_host_connect(percept_host *host, const char *address,
                                                const char *world, uint32_t timeout_ms);

/* --- Building a frame. A failure here is kept, and the next submit reports it. --- */

PERCEPT_API percept_item *percept_host_item(percept_host *host, const char *verb);

/* Short for the commonest verbs and their required fields. The first three create or edit.
 * `remove` is for entities only; an occluder needs a "remove_occluder" item. */
PERCEPT_API percept_item *percept_host_profile(percept_host *host, const char *name);
PERCEPT_API percept_item *percept_host_entity(percept_host *host, uint64_t id);
PERCEPT_API percept_item *percept_host_occluder(percept_host *host, uint64_t id);
PERCEPT_API percept_item *percept_host_remove(percept_host *host, uint64_t id);
PERCEPT_API percept_item *percept_host_sound(percept_host *host, uint64_t source,
                                             double loudness_db);
PERCEPT_API percept_item *percept_host_damage(percept_host *host, uint64_t victim, uint64_t source,
                                              double amount);

/* Moves many entities. `at` and `facing` have three numbers for each id and `visibility` one; any
 * of the three may be NULL. */
PERCEPT_API void percept_host_poses(percept_host *host, size_t count, const uint64_t *ids,
                                    const double *at, const double *facing,
                                    const double *visibility);
/* Turns many heads. `look` has three numbers for each id; three zeros mean along its facing. */
PERCEPT_API void percept_host_looks(percept_host *host, size_t count, const uint64_t *ids,
                                    const double *look);

/* True and false are the numbers 1 and 0. An empty list clears an optional field. */
PERCEPT_API void percept_set_number(percept_item *item, const char *name, double value);
PERCEPT_API void percept_set_id(percept_item *item, const char *name, uint64_t value);
PERCEPT_API void percept_set_text(percept_item *item, const char *name, const char *value);
PERCEPT_API void percept_set_vector(percept_item *item, const char *name, double x, double y,
                                    double z);
PERCEPT_API void percept_set_numbers(percept_item *item, const char *name, const double *values,
                                     size_t count);
PERCEPT_API void percept_set_ids(percept_item *item, const char *name, const uint64_t *values,
                                 size_t count);
PERCEPT_API void percept_set_texts(percept_item *item, const char *name, const char *const *values,
                                   size_t count);
/* `values` has three numbers for each of `count` vectors. */
PERCEPT_API void percept_set_vectors(percept_item *item, const char *name, const double *values,
                                     size_t count);

/* Sends the open frame, at this game time, and never waits for a daemon; an in-process world does
 * the frame's work in this call. After PERCEPT_BUSY or PERCEPT_DISCONNECTED the frame is still
 * open: add to it and submit it later. After any other status a new one is open. */
PERCEPT_API percept_status percept_host_submit(percept_host *host, int64_t time_us);

/* --- Meshes. Each builds in the background under the game's own id, not 0. An occluder with that
 * "mesh.id" places it, any number of times. --- */

/* `vertices` has three numbers each and `indices` three for each triangle. */
PERCEPT_API percept_status percept_host_upload_triangles(percept_host *host, uint64_t mesh,
                                                         const double *vertices,
                                                         size_t vertex_count,
                                                         const uint32_t *indices,
                                                         size_t triangle_count);
/* The same, with a material for each triangle: its place in `material_names`. A name counts as a
 * material's name in a level file does. "" or an unknown name leaves the occluder's material. */
PERCEPT_API percept_status percept_host_upload_triangles_with_materials(
    percept_host *host, uint64_t mesh, const double *vertices, size_t vertex_count,
    const uint32_t *indices, size_t triangle_count, const uint32_t *materials,
    const char *const *material_names, size_t material_count);
/* Heights row by row, `spacing` apart from the origin: columns run along x, and rows along the
 * other level axis. NaN is a hole. */
PERCEPT_API percept_status percept_host_upload_heightfield(percept_host *host, uint64_t mesh,
                                                           const double *heights, size_t columns,
                                                           size_t rows, double spacing);

/* Where each cell of a heightfield is cut into two triangles, as (column, row). */
typedef enum percept_diagonal {
    PERCEPT_DIAGONAL_MAIN = 0, /* from (0, 0) to (1, 1), as percept_host_upload_heightfield does */
    PERCEPT_DIAGONAL_ANTI = 1  /* from (1, 0) to (0, 1) */
} percept_diagonal;

PERCEPT_API percept_status percept_host_upload_heightfield_with_diagonal(
    percept_host *host, uint64_t mesh, const double *heights, size_t columns, size_t rows,
    double spacing, percept_diagonal diagonal);
/* The bytes of a file from `percept cook`. */
PERCEPT_API percept_status percept_host_upload_level(percept_host *host, uint64_t mesh,
                                                     const void *bytes, size_t size);
/* NAME.plevel, from the daemon's own folder of levels. */
PERCEPT_API percept_status percept_host_load_level(percept_host *host, uint64_t mesh,
                                                   const char *name);
/* Frees the id at once, so first submit the frame that places the mesh. Occluders that place it
 * keep it until they are removed. */
PERCEPT_API percept_status percept_host_release_mesh(percept_host *host, uint64_t mesh);

/* --- Asking --- */

/* A query goes out with the next submit, after the frame, or with the next poll. Its answer is a
 * PERCEPT_EVENT_REPLY that carries `request`. */
PERCEPT_API percept_item *percept_host_query(percept_host *host, const char *verb,
                                             uint64_t request);

/* Goes on from the bytes of a "checkpoint" query, and sets game time back to theirs. First upload
 * its meshes, unless the world places them now. The outcome is a PERCEPT_EVENT_RESTORED or a
 * PERCEPT_EVENT_REFUSED. */
PERCEPT_API percept_status percept_host_restore(percept_host *host, const void *bytes, size_t size);

/* --- Clients --- */

/* "IP:PORT": where the daemon listens for game clients, as it is bound. "" until connected. */
PERCEPT_API const char *percept_host_client_address(const percept_host *host);
/* Signs a "client" item of the open frame: the text that a game client logs in with. It lasts until
 * the next call of percept_host_token. NULL on failure. */
PERCEPT_API const char *percept_host_token(percept_host *host, const percept_item *client);
/* Hands on the bytes that a relayed client gave the game. */
PERCEPT_API percept_status percept_host_relay(percept_host *host, uint64_t client,
                                              const void *bytes, size_t size);

/* --- Results --- */

/* Skip any kind that you do not know. */
typedef int32_t percept_event_kind;
enum {
    PERCEPT_EVENT_SENSE = 1,
    PERCEPT_EVENT_STATE = 2,
    PERCEPT_EVENT_THREAT = 3,
    PERCEPT_EVENT_AWARENESS = 4,
    PERCEPT_EVENT_SENSOR = 5,
    PERCEPT_EVENT_REFUSED = 6, /* one item, query, mesh or checkpoint; `text` says why */
    PERCEPT_EVENT_WARNING = 7,
    PERCEPT_EVENT_BELIEF = 8, /* one row of a "beliefs" query, before its reply */
    PERCEPT_EVENT_REPLY = 9,
    PERCEPT_EVENT_MESH_READY = 10,
    PERCEPT_EVENT_RELAY = 11,      /* carry `bytes` to the relayed client `id` */
    PERCEPT_EVENT_PROGRESS = 12,   /* client `id` is up to date at the sequence `value` */
    PERCEPT_EVENT_WORLD_LOST = 13, /* the daemon restarted: run the game's set-up again */
    PERCEPT_EVENT_RESTORED = 14,
    PERCEPT_EVENT_CLUE = 15,     /* it found `target`, or heard of it from the mate `emitter` */
    PERCEPT_EVENT_ALERT = 16,    /* its alert level, `value`, was raised or has fallen under 0.1 */
    PERCEPT_EVENT_SEARCHED = 17, /* no place is left where `target` could be */
    PERCEPT_EVENT_REVOKED = 20   /* the grant of client `id` has ended, by the verb in `name` */
};

typedef int32_t percept_phase;
enum {
    PERCEPT_PHASE_ACTIVE = 0,
    PERCEPT_PHASE_INACTIVE = 1,
    PERCEPT_PHASE_INSTANT = 2
};

typedef int32_t percept_reason;
enum {
    PERCEPT_REASON_NONE = 0,
    PERCEPT_REASON_OUT_OF_RANGE = 1,
    PERCEPT_REASON_OUT_OF_VIEW = 2,
    PERCEPT_REASON_OCCLUDED = 3,
    PERCEPT_REASON_TOO_FAINT = 4,
    PERCEPT_REASON_REMOVED = 5,
    PERCEPT_REASON_AFFILIATION = 6,
    PERCEPT_REASON_DISABLED = 7
};

/* Set `size` to sizeof(percept_event). What it points to lasts until the next poll or next_event.
 * Texts are never NULL. Members that this release of the library does not know are zeroed. */
typedef struct percept_event {
    size_t size;
    percept_event_kind kind;
    int64_t time_us;
    uint64_t observer, target, emitter; /* a refused item has its own "id" field as `target` */
    uint64_t id; /* the request, mesh or client that it is about, or a refused item's index */
    percept_phase phase;
    percept_reason reason;
    percept_state state;
    percept_threat threat;
    percept_awareness awareness;
    bool seen;
    bool is_list;       /* a sensor's or reply's value is `ids` */
    double value;       /* a sense's strength, a belief's confidence, a sensor's or reply's value */
    double position[3]; /* where it was sensed, or is believed to be */
    double contact[3];  /* touch */
    double level_db;    /* hearing */
    const char *name;   /* a sense's name, a sensor's key, or the verb refused or answered */
    const char *text;   /* a message, an explanation, or a sensor's category */
    const char *const *tags;
    size_t tag_count;
    const uint64_t *ids;
    size_t id_count;
    const double *numbers; /* lines_of_sight: the share that passes along each */
    size_t number_count;
    const void *bytes; /* relayed, or a checkpoint */
    size_t byte_count;
    uint32_t place; /* for target 0: which of the observer's places, from 1; else 0 */
    /* What brought a belief to its state: a sense's name, "squad", "command" or "time". */
    const char *cause;
} percept_event;

/* Sends and receives, and reconnects if it must. Waits up to `timeout_ms` for the results of all
 * that was sent: PERCEPT_OK means that they are in, PERCEPT_TIMEOUT that some are still to come.
 * It waits for a mesh to build only if no frame has been submitted since the upload. */
PERCEPT_API percept_status percept_host_poll(percept_host *host, uint32_t timeout_ms);
/* Takes the next event that poll received. False when there is none. */
PERCEPT_API bool percept_host_next_event(percept_host *host, percept_event *event);

PERCEPT_API const char *percept_phase_name(percept_phase phase);
PERCEPT_API const char *percept_reason_name(percept_reason reason);

#ifdef __cplusplus
}
#endif

#endif
