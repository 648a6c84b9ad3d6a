/* What the host sends: items, each a verb with named fields. A frame owns nothing. */
#pragma once

#include "base/field.h"

struct model;

#define TIME_LIMIT_US (INT64_C(1) << 60)
#define NEVER_US INT64_MAX

/* Bulk updates, in the world's coordinates. Any array but `ids` may be NULL. */
struct poses {
    size_t count;
    const uint64_t *ids;
    const double *at;         /* three numbers each */
    const double *facing;     /* three numbers each */
    const double *visibility; /* one number each */
    const double *look;       /* three numbers each; three zeros mean along `facing` */
};

struct item {
    const char *verb;
    const struct field *fields;
    size_t field_count;
    struct poses poses; /* for the verb "poses" */
    /* The mesh that item_mesh_id names, or NULL if there is none such. The caller looks it up,
     * since meshes are built outside the simulation; the world retains what it places. */
    struct model *model;
};

struct frame {
    int64_t time_us; /* 0 to TIME_LIMIT_US, and never less than the last frame's */
    const struct item *items;
    size_t item_count;
};

/* Its "id" field, or 0. */
uint64_t item_id(const struct item *item);
/* The uploaded mesh that an item places, or 0. */
uint64_t item_mesh_id(const struct item *item);
