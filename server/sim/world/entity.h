/* Anything that senses or is sensed. It keeps one slot in the world's array while it lives. */
#pragma once

#include "base/array.h"
#include "base/id_map.h"
#include "base/settings.h"

/* The slot of target 0, "something over there". */
#define NOBODY (UINT32_MAX - 1)

#define DEFAULT_RADIUS_M 0.4

enum {
    TAGS_MAX = 64,
    EMISSIONS_MAX = 64,
    ZONES_MAX = 64,
    BODY_SIZE_MAX_M = 2000,
    REPRESENTS_DEPTH_MAX = 16,
    VISIBILITY_MAX = 1000,
    TEAM_MAX = INT32_MAX
};

struct emission {
    char *sense;
    bool enabled;
    double radius_m, strength;
    struct vec3 box_m;
};

struct pain {
    uint32_t type;
    double level;
    int64_t since_us;
};

/* What one observer makes of one target, whatever their teams. */
struct pair_override {
    uint32_t target;
    uint32_t relation; /* an enum relation, or RELATION_BY_TEAM */
    double visibility;
};

/* A detection that the host computes, held until it says otherwise. */
struct held_report {
    char *sense;
    uint32_t emitter;
    double strength;
    struct vec3 at; /* NaN to follow the emitter */
};

/* An occluder whose inside replaces one sense's range. */
struct zone {
    char *sense;
    uint64_t occluder;
};

struct clue {
    double value;    /* 0 for what is no clue */
    uint64_t serial; /* new each time that an entity becomes one */
};

/* See motion.h. */
struct motion {
    bool is_known, is_fast;
    struct vec3 at; /* at `measured_us` */
    double speed_mps;
    double step_m; /* how far the last frame moved it, in `step_us` */
    int64_t step_us, measured_us, moved_us;
    int64_t run_us; /* how long it had been moving, by `moved_us` */
};

struct subscription;

/* In order of use: what every frame reads comes first. */
struct entity {
    struct vec3 at, facing, up;
    double eye_height_m, radius_m, height_m;
    double visibility;
    uint32_t target; /* the slot that it stands for: its own, or that at the end of `represents` */
    uint32_t layers;
    uint64_t id; /* 0 in a free slot */
    uint32_t team;
    uint8_t group;                /* in the broad phase */
    uint8_t sought_groups;        /* a bit for each group that may hold something that it notices */
    bool noticeable;              /* it has a tag that some profile notices */
    bool muted;                   /* some emission is switched off */
    double reach_m;               /* no part of it is further than this from its middle */
    bool has_steady_sound, emits; /* it has passive_db; it has an emission switched on */
    bool removed;                 /* in this frame; its slot is freed when the frame ends */
    bool changed;                 /* in this frame, in a way that may change who notices whom */
    bool dormant, down;
    bool has_look, has_eye, is_large; /* `look`, `eye` and `size_m` are set */
    bool may_mislead;      /* it has been a clue or disguised, so its team does not say all */
    uint8_t buried_points; /* a bit for each point that sticks through something opaque */
    bool owns_occluders, is_represented; /* true if it ever was, so that false can skip a search */
    bool has_side_points;                /* some body point is not straight above `at` */
    uint32_t profile;                    /* or NO_INDEX */
    uint32_t next_emitter; /* links a target to each other entity that stands for it */
    ARRAY(struct pair_override) overrides; /* by target */
    ARRAY(struct pain) pains;
    ARRAY(struct held_report) reports;

    struct body_points points;
    ARRAY(struct subscription *) subscriptions; /* that name it */
    double ambient_db, passive_db, max_health;
    uint64_t represents, squad, serial;

    const char *name;                    /* owned */
    const char *profile_name;            /* only while an item is read */
    struct text_list tags, passive_tags; /* owned */
    ARRAY(struct emission) emissions;    /* by name */

    struct vec3 look, eye, size_m; /* each NaN unless given */
    double eye_lean;         /* the share of the eye's offset from the axis that walls leave */
    uint32_t stance;         /* its index plus one, or 0 */
    uint8_t from_stance;     /* which members the stance gave */
    const char *stance_name; /* only while an item is read */
    uint64_t rides;
    bool is_ridden, owns_lights;    /* true if it ever was, so that false can skip a search */
    ARRAY(uint64_t) ignored_owners; /* see entity_ignored_owners */
    ARRAY(struct zone) zones;
    struct clue clue;
    double disguise_team; /* NaN for none */
    struct motion motion;
};

/* Unit vectors at right angles. */
struct basis {
    struct vec3 forward, up, right;
};

extern const struct settings_table entity_table, emission_table, zone_table;

static inline struct vec3 basis_place(const struct basis *basis, struct vec3 origin,
                                      struct vec3 offset)
{
    struct vec3 on_axis = vec3_along(origin, basis->up, offset.y);
    return vec3_along(vec3_along(on_axis, basis->forward, offset.x), basis->right, offset.z);
}

/* Upright, with `forward` towards this direction. */
struct basis entity_basis_towards(const struct entity *entity, struct vec3 direction);

/* Upright: `forward` is the facing with its pitch taken out. */
struct basis entity_basis(const struct entity *entity);
bool entity_emits(const struct entity *entity, const char *sense);
bool tags_have(struct text_list tags, const char *tag);
bool tags_meet(struct text_list a, struct text_list b);

/* Copies the name and tags that it borrowed. */
void entity_take_texts(struct entity *entity);
/* Works out the members that follow from the others. */
void entity_derive(struct entity *entity);
void entity_free(struct entity *entity);

static inline bool entity_is_upright(const struct entity *entity)
{
    return entity->up.y == 1;
}

/* The centre of its bounding sphere in the broad phase. */
static inline struct vec3 entity_middle(const struct entity *entity)
{
    struct vec3 middle = entity->at;
    middle.y += entity_is_upright(entity) ? entity->height_m / 2 : 0;
    return middle;
}

static inline struct vec3 entity_eye(const struct entity *entity)
{
    if (!entity->has_eye)
        return vec3_along(entity->at, entity->up, entity->eye_height_m);
    struct basis basis = entity_basis(entity);
    struct vec3 eye = entity->eye;
    return basis_place(&basis, entity->at,
                       (struct vec3){eye.x * entity->eye_lean, eye.y, eye.z * entity->eye_lean});
}

/* The axis of its cone. */
static inline struct vec3 entity_look(const struct entity *entity)
{
    return entity->has_look ? entity->look : entity->facing;
}

/* For a ray filter: the parts and the vehicle whose occluders its own rays pass through. */
static inline const uint64_t *entity_ignored_owners(const struct entity *entity)
{
    return entity->ignored_owners.count > 0 ? entity->ignored_owners.items : NULL;
}

static inline struct vec3 entity_point(const struct entity *entity, size_t index)
{
    struct vec3 offset = entity->points.offsets[index];
    struct vec3 point = vec3_along(entity->at, entity->up, offset.y);
    if (!entity->has_side_points)
        return point;
    struct basis basis = entity_basis(entity);
    return vec3_along(vec3_along(point, basis.forward, offset.x), basis.right, offset.z);
}
