/* A scenario file, read and checked. docs/scenarios.md has the format. */
#pragma once

#include "scenario/names.h"

/* The occluder that places `level`. */
#define LEVEL_OCCLUDER_ID UINT64_MAX

enum {
    SCENARIO_MAX_CLIENTS = 256
};

struct scenario_settings {
    int64_t duration_us;
    double tick_hz;
    uint32_t coordinates, level_coordinates;
    const char *level;
    double level_scale;
    bool level_keep_hidden, walkable;
};

enum step_kind {
    STEP_ITEM, /* goes to the daemon as it is */
    STEP_QUERY,
    STEP_POSES,
    /* The rest are acted out by the scenario, as a game would. */
    STEP_WALK,
    STEP_PATROL,
    STEP_PAN,
    STEP_HUNT
};

struct step {
    int64_t time_us;
    size_t order; /* among steps of the same time */
    enum step_kind kind;
    struct file_item source;
};

/* A field that a reaction takes from the line that set it off, such as `$target`. */
struct line_binding {
    size_t field;
    const char *key;
};

/* A step that is played after each line that fits `when`, from the step's time on. */
struct reaction {
    const struct node *when;
    int64_t delay_us;
    bool once;
    struct step step;
    const struct line_binding *bindings;
    size_t binding_count;
};

/* A level file to upload. Its mesh id is its index plus 1. */
struct scenario_mesh {
    const char *path; /* NULL for the surface that `walkable` asks for, which comes last */
    struct place place;
};

struct scenario_client {
    const char *name;
    uint64_t entity;
    bool relay, persistent;
    int64_t join_us;
    struct file_item grant; /* the `client` item; its id is the client's index plus 1 */
};

/* It points into the document that it was read from. */
struct scenario {
    struct arena arena;
    const struct node *root;
    struct scenario_settings settings;
    struct names names;
    ARRAY(struct step) steps; /* in order of time; what the file lists comes first */
    ARRAY(struct reaction) reactions;
    ARRAY(struct scenario_mesh) meshes;
    ARRAY(struct scenario_client) clients;
};

/* Free it even after a failure. `expect` is left in `root`, for expectations_read. */
bool scenario_read(const struct node *root, struct scenario *scenario, struct error *error);
/* Makes it bake a walkable surface, unless it places one already. */
void scenario_ensure_surface(struct scenario *scenario);
void scenario_free(struct scenario *scenario);

/* For going through all that may be played: the steps, and then the reactions'. */
static inline size_t scenario_step_count(const struct scenario *scenario)
{
    return scenario->steps.count + scenario->reactions.count;
}

static inline struct step *scenario_step(const struct scenario *scenario, size_t index)
{
    return index < scenario->steps.count
               ? &scenario->steps.items[index]
               : &scenario->reactions.items[index - scenario->steps.count].step;
}

static inline bool step_is(const struct step *step, const char *verb)
{
    return strcmp(step->source.item.verb, verb) == 0;
}

/* NULL if the step does not give it. */
static inline const struct field *step_field(const struct step *step, const char *name)
{
    return field_find(step->source.item.fields, step->source.item.field_count, name);
}

/* The id in the field `name`, or 0. */
static inline uint64_t step_id(const struct step *step, const char *name)
{
    const struct field *field = step_field(step, name);
    uint64_t id;
    return field && field_id(field, 0, &id) ? id : 0;
}

/* The text in the field `name`, or "". */
static inline const char *step_text(const struct step *step, const char *name)
{
    const struct field *field = step_field(step, name);
    return field && field->kind == FIELD_TEXTS && field->count > 0 ? field->texts[0] : "";
}
