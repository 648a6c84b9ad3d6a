/* Gathers events, and lays them out as the wire's columns in the world's coordinates. */
#pragma once

#include "base/id_map.h"
#include "proto/host_link/host_link.pb-c.h"
#include "sim/sim.h"

/* The kinds of percept/host.h that the daemon adds to the simulation's. */
enum {
    EVENT_REPLY = 9,
    EVENT_MESH_READY = 10,
    EVENT_RESTORED = 14,
    EVENT_REVOKED = 20
};

/* The id of a refusal that is about no one item. */
#define NO_ITEM UINT64_MAX

/* It copies all that it is given. Start with {.coordinates = ...}. */
struct event_writer {
    enum coordinates coordinates;
    event_array events;
    ARRAY(uint32_t) name_indices;
    ARRAY(char *) names;
    struct id_map name_by_hash;
    ARRAY(HostLink__Detail *) details;
    struct arena arena;
};

/* Any event of the simulation's but a refusal or a warning. */
void events_add(struct event_writer *writer, const struct event *event);
/* One of the daemon's own. `text` may be NULL, and the caller may add to the detail. */
HostLink__Detail *events_note(struct event_writer *writer, int kind, int64_t time_us,
                              const char *name, uint64_t id, const char *text);
/* The rows of a "beliefs" query, and then the reply. */
HostLink__Detail *events_reply(struct event_writer *writer, int64_t time_us,
                               const struct item *query, uint64_t request,
                               const struct sim_answer *answer);

/* It lasts until the writer is reset. */
HostLink__Events *events_finish(struct event_writer *writer);
void events_reset(struct event_writer *writer);
void events_free(struct event_writer *writer);
