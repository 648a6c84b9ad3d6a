/* Profiles: named sets of settings that extend one another. Each stage declares its own table, and
 * a profile holds one resolved section for each. */
#pragma once

#include "base/array.h"
#include "base/settings.h"
#include "base/text_pool.h"
#include "sim/world/definition.h"

struct world;

/* The prefix of custom senses' settings. */
#define CUSTOM_SENSES "senses.*"

enum {
    NAMED_SECTIONS_MAX = 32 /* custom senses in a profile; and sensors */
};

struct profile_core {
    const char *name, *extends;
    uint32_t affiliation; /* a bit for each enum relation */
    struct text_list notice_tags;
    bool on_demand;
};

struct section {
    const struct settings_table *table;
    const char *name; /* what stood for the * in the table's prefix, else that prefix */
    void *values;
};

/* What the world must keep track of for a profile's senses, or for those of all profiles. */
struct profile_needs {
    bool motion;
    double interval_per_step; /* sight's interval_s over its max_step_m, or 0 */
    double see_through_m;
};

struct resolved_profile {
    struct arena arena;
    struct profile_needs needs;
    struct profile_core core;
    struct section *sections; /* by table, then by name */
    size_t section_count;
};

struct profile {
    struct definition definition;
    const char *name;
    uint32_t parent;  /* or NO_INDEX */
    bool is_extended; /* true if it ever was, so that false can skip a search */
    struct resolved_profile *resolved;
    bool changed; /* in this frame */
};

struct profiles {
    struct schema schema;
    /* Fills in what follows from several tables at once, and the profile's `needs`. */
    void (*link)(struct resolved_profile *profile);
    struct profile_needs needs;
    ARRAY(struct profile) all;
    struct text_pool names; /* numbered as `all` is */
    /* Every custom sense that a profile has had, so that a belief can name its cause after an edit;
     * and, by the same numbers, how many profiles have it now. */
    struct text_pool sense_names;
    ARRAY(uint32_t) sense_users;
    /* Observers and this frame's events still point into what an edit replaced. */
    ARRAY(struct resolved_profile *) retired;
};

/* The first table of the profile schema. */
extern const struct settings_table profile_core_table;

bool profiles_find(const struct profiles *profiles, const char *name, uint32_t *index,
                   struct error *error);
/* The values of a table that has no * in its prefix. */
const void *profile_section(const struct resolved_profile *profile,
                            const struct settings_table *table);
void profiles_sum_needs(struct profiles *profiles);
/* Frees what the last frame's edits replaced. */
void profiles_begin_frame(struct profiles *profiles);
void profiles_free(struct profiles *profiles);

/* Whether a detector of the first name notices the second: "scent" covers "scent.blood". */
bool sense_covers(const char *detector, const char *emitted);
/* Whether any profile declares a custom sense of this family. */
bool profiles_declare_sense(const struct profiles *profiles, const char *name, struct error *error);
