#include "scenario/schemas.h"

#include "scenario/scenario.h"

#define LONGEST_S 604800
#define PATH_BYTES 4096
#define POSES_MOST 1000000

#define SCHEMA(variable, schema_name, owner, rows, schema_help)                                    \
    static const struct settings_table variable##_table = SETTINGS_TABLE("", owner, rows);         \
    const struct schema variable = {                                                               \
        .name = (schema_name), .help = (schema_help), .tables = {&variable##_table}}

static const struct setting scenario_rows[] = {
    SETTING_AS("duration_s", struct scenario_settings, duration_us, SECONDS, 0, 0, LONGEST_S,
               "How much game time is played.", .flags = SETTING_REQUIRED),
    SETTING(struct scenario_settings, tick_hz, NUMBER, 30, TICK_HZ_LEAST, TICK_HZ_MOST,
            "Frames in a second of game time."),
    SETTING(struct scenario_settings, coordinates, CHOICE, COORDINATES_GLTF, 0, 0,
            "The axes and units of positions, in and out.", .choices = coordinates_names),
    SETTING(struct scenario_settings, level, TEXT, 0, 0, PATH_BYTES,
            "A level file of any format, as a path from the scenario's folder."),
    SETTING(struct scenario_settings, level_coordinates, CHOICE, COORDINATES_GLTF, 0, 0,
            "The axes and units of level and mesh files that state none.",
            .choices = coordinates_names),
    SETTING(struct scenario_settings, level_scale, NUMBER, 1, 1e-6, 1e6,
            "A factor on the size of level and mesh files."),
};
SCHEMA(scenario_schema, "scenario", struct scenario_settings, scenario_rows,
       "The single values at the top of a scenario.");

static const struct setting step_time_rows[] = {
    SETTING_AS("t", struct step_time, time_us, SECONDS, 0, 0, LONGEST_S,
               "The step is in the first frame at or after this time.", .flags = SETTING_REQUIRED),
};
SCHEMA(step_time_schema, "step", struct step_time, step_time_rows,
       "An entry of `script` has this and one verb.");

static const struct setting walk_rows[] = {
    SETTING(struct walk_fields, id, ID, 0, 1, 0, "The entity.", .flags = SETTING_REQUIRED),
    SETTING(struct walk_fields, to, POSITION, 0, 0, 0, "Where it stops.",
            .flags = SETTING_REQUIRED),
    SETTING(struct walk_fields, speed_mps, NUMBER, 0, 0, 1e6,
            "Metres a second, whatever the coordinates.",
            .flags = SETTING_REQUIRED | SETTING_ABOVE),
};
SCHEMA(walk_schema, "walk", struct walk_fields, walk_rows,
       "Moves an entity in a straight line from this frame on. Its facing does not change.");

struct poses_fields {
    struct field ids, at, facing;
};

static const struct setting poses_rows[] = {
    SETTING(struct poses_fields, ids, IDS, 0, 0, POSES_MOST, "The entities.",
            .flags = SETTING_REQUIRED),
    SETTING(struct poses_fields, at, POSITIONS, 0, 0, POSES_MOST, "A position for each."),
    SETTING(struct poses_fields, facing, POSITIONS, 0, 0, POSES_MOST, "A direction for each."),
};
SCHEMA(poses_schema, "poses", struct poses_fields, poses_rows, "Moves many entities at once.");

struct occluder_extras {
    const char *file;
};

static const struct setting occluder_rows[] = {
    SETTING_AS("mesh.file", struct occluder_extras, file, TEXT, 0, 1, PATH_BYTES,
               "In place of mesh.id: a level file, as a path from the scenario's folder."),
};
SCHEMA(occluder_extras_schema, "occluder", struct occluder_extras, occluder_rows,
       "What a scenario adds to the `occluder` verb.");

static const struct setting client_rows[] = {
    SETTING(struct client_extras, name, TEXT, 0, 1, NAME_MAX_BYTES,
            "What its `summary` lines call it.", .flags = SETTING_REQUIRED),
    SETTING_AS("join_s", struct client_extras, join_us, SECONDS, 0, 0, LONGEST_S,
               "Its summaries start with the first frame at or after this time."),
};
SCHEMA(client_extras_schema, "client", struct client_extras, client_rows,
       "An entry of `clients` has these, and the fields of the `client` verb but for its `id`.");

struct schema schema_with(const struct schema *base, const struct schema *extras)
{
    struct schema both = *base;
    size_t count = 0;
    while (both.tables[count])
        count++;
    both.tables[count] = extras->tables[0];
    return both;
}
