/* A checkpoint is an archive: a header, the world, "observers" as a divider, what the observers
 * sense and believe, and "end". Each kind of record is saved and loaded in one place. The names of
 * records and columns are stored, so they never change.
 *
 * A record that holds a settings struct gets a column for each row by itself. Any other new column
 * needs `.initial`, unless 0 is right for a checkpoint that lacks it. */
#pragma once

#include "base/archive.h"
#include "sim/state.h"
#include "sim/world/mesh_updates.h"

struct checkpoint_loader {
    struct sim *sim;
    struct error *error;
    struct model_index models;
    ARRAY(const char *) causes; /* by their stored numbers, less 1 */
    /* The last of each that was loaded, which the records after it belong to. */
    struct mind *mind;
    struct channel *channel;
    struct past_sound *sound;
};

struct record_kind {
    struct record_type type;
    size_t size;
    /* `record` starts zeroed, and has been read. */
    bool (*load)(struct checkpoint_loader *loader, void *record);
};

#define RECORD_KIND(name, owner, columns, load)                                                    \
    {                                                                                              \
        RECORD_TYPE(name, columns), sizeof(owner), load                                            \
    }

/* The same, for an owner whose `member` is the struct that the table fills. */
#define RECORD_KIND_WITH(name, owner, columns, load, table, member)                                \
    {                                                                                              \
        RECORD_TYPE_WITH(name, columns, &(table), offsetof(owner, member)), sizeof(owner), load    \
    }

/* Ranges for columns. */
#define ANY 0, 0
#define UNIT 0, 1
#define SLOT 0, UINT32_MAX
#define PLACE (-2 * COORDINATE_LIMIT_M), (2 * COORDINATE_LIMIT_M)
#define DIRECTION -1.001, 1.001
#define MOMENT -1, 0x1.1p60
#define MOMENT_OR_NEVER -1, 0x1p63

/* Each list ends with NULL. */
extern const struct record_kind *const search_records[];
extern const struct record_kind *const entity_records[],
    *const level_records[], *const observer_records[], *const stealth_records[];
extern const struct record_kind *const walkable_records[], *const habit_records[];

void save_definitions(const struct world *world, struct archive_writer *writer);
void save_subscriptions(const struct world *world, struct archive_writer *writer);
void save_searches(const struct searches *searches, struct archive_writer *writer);
void save_entities(const struct world *world, struct archive_writer *writer);
void save_level(const struct world *world, struct archive_writer *writer);
void save_stealth(const struct world *world, struct archive_writer *writer);
void save_walkable(const struct world *world, struct archive_writer *writer);
/* After the record of their channel. */
void save_habits(const struct channel *channel, struct archive_writer *writer);
void save_observers(const struct sim *sim, struct archive_writer *writer);

/* Leaves only the world's settings, definitions and subscriptions, at time 0. */
void sim_keep_only_definitions(struct sim *sim);

/* Checks what could not be checked one entity at a time. */
bool check_entities(struct checkpoint_loader *loader);
bool check_bodies(struct checkpoint_loader *loader);

/* Whether the slot holds a living entity; if not, says so. */
bool loaded_entity(const struct checkpoint_loader *loader, uint32_t slot);
/* Refuses a record that does not fit those before it. */
#define inconsistent(loader, what) error_set((loader)->error, "it has %s", what)
/* Applies stored fields as an item of that verb. */
bool load_item(struct checkpoint_loader *loader, const struct world_verb *verb,
               struct field_list fields);
