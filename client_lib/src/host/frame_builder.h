/* Collects the items of a frame, or a set of queries, in the form that goes on the wire. */
#pragma once

#include "byte_queue.h"
#include "last_error.h"
#include "proto/host_link/framing.h"
#include "proto/host_link/host_link.pb-c.h"

#include <percept/host.h>

enum {
    FRAME_MAX_BYTES = 256 << 20
};

/* A zeroed one is empty. */
struct frame_builder {
    struct link_arena arena;
    struct byte_queue items; /* HostLink__Item *, each the start of a percept_item */
    size_t bytes;
    size_t held;             /* how many items a submit has already tried to send */
    size_t first_index;      /* how many of the frame's items have moved to the backlog */
    struct last_error error; /* the first error; the item that caused it is left out */
};

struct percept_item {
    HostLink__Item wire;
    struct frame_builder *builder;
    size_t field_capacity;
    int64_t time_us;  /* of the submit that left it waiting */
    bool starts_tick; /* the first item added after a submit that left the frame open */
    bool left_out;
};

/* Returns NULL on failure. Every setter accepts a NULL item. */
percept_item *percept_builder_item(struct frame_builder *builder, const char *verb);
void percept_builder_poses(struct frame_builder *builder, size_t count, const uint64_t *ids,
                           const double *at, const double *facing, const double *visibility,
                           const double *look);
void percept_builder_forget_poses(struct frame_builder *builder);
/* Empties it, but goes on with the same frame: its error and its count of items stay. */
void percept_builder_continue(struct frame_builder *builder);
void percept_builder_reset(struct frame_builder *builder);
void percept_builder_free(struct frame_builder *builder);

/* The value at `index` if it is an id or a whole number, and otherwise 0. */
uint64_t percept_field_id(const HostLink__Field *field, size_t index);
/* The last field of this name, or NULL. */
const HostLink__Field *percept_item_field(const HostLink__Item *item, const char *name);
/* The field's value if it is one id or one whole number, and otherwise 0. */
uint64_t percept_item_id(const HostLink__Item *item, const char *name);
/* The field's value if it is one text, and otherwise NULL. */
const char *percept_item_text(const HostLink__Item *item, const char *name);

static inline size_t builder_count(const struct frame_builder *builder)
{
    return QUEUE_COUNT(&builder->items, HostLink__Item *);
}

static inline HostLink__Item **builder_items(const struct frame_builder *builder)
{
    return queue_front(&builder->items);
}
