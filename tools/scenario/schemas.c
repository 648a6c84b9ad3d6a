#include "scenario/schemas.h"

#include "scenario/scenario.h"

#define LONGEST_S 604800
#define PATH_BYTES 4096
#define POSES_MOST 1000000
#define PLACES_MOST 10000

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
    SETTING(struct scenario_settings, level_keep_hidden, BOOL, false, 0, 1,
            "Keeps the objects that level and mesh files mark as hidden."),
    SETTING(struct scenario_settings, walkable, BOOL, false, 0, 1,
            "Bakes a walkable surface from the level and the fixed occluders of frame 0."),
};
SCHEMA(scenario_schema, "scenario", struct scenario_settings, scenario_rows,
       "The single values at the top of a scenario.");

static const struct setting step_time_rows[] = {
    SETTING_AS("t", struct step_time, time_us, SECONDS, 0, 0, LONGEST_S,
               "The step is in the first frame at or after this time. With `when`, earlier lines "
               "do not count."),
    SETTING_AS("after_s", struct step_time, delay_us, SECONDS, 0, 0, LONGEST_S,
               "With `when`: how long after the line it is played."),
    SETTING(struct step_time, once, BOOL, false, 0, 1,
            "With `when`: only the first such line counts."),
};
SCHEMA(step_time_schema, "step", struct step_time, step_time_rows,
       "An entry of `script` has one verb, and `t` or `when`, a pattern for the lines that it "
       "follows.");

#define ENTITY_ROW(owner) SETTING(owner, id, ID, 0, 1, 0, "The entity.", .flags = SETTING_REQUIRED)
#define GAIT_ROWS(owner)                                                                           \
    SETTING_AS("speed_mps", owner, gait.speed_mps, NUMBER, 0, 0, 1e6,                              \
               "Metres a second, whatever the coordinates.",                                       \
               .flags = SETTING_REQUIRED | SETTING_ABOVE),                                         \
        SETTING_AS("footsteps_db", owner, gait.footsteps_db, NUMBER, 0, 0, 200,                    \
                   "Makes a sound this loud, tagged `footstep`, every 0.75 m.",                    \
                   .flags = SETTING_OPTIONAL)

static const struct setting walk_rows[] = {
    ENTITY_ROW(struct walk_fields),
    SETTING(struct walk_fields, to, POSITION, 0, 0, 0, "Where it stops.",
            .flags = SETTING_REQUIRED),
    SETTING(struct walk_fields, via, POSITIONS, 0, 0, PLACES_MOST, "Places to pass on the way."),
    GAIT_ROWS(struct walk_fields),
    SETTING(struct walk_fields, turn, BOOL, false, 0, 1, "Whether it faces the way that it goes."),
};
SCHEMA(walk_schema, "walk", struct walk_fields, walk_rows,
       "Moves an entity in straight lines from this frame on. Its patrol goes on afterwards.");

static const struct setting patrol_rows[] = {
    ENTITY_ROW(struct patrol_fields),
    SETTING(struct patrol_fields, route, POSITIONS, 0, 0, PLACES_MOST,
            "The places that it goes round. One alone is a post.", .flags = SETTING_REQUIRED),
    GAIT_ROWS(struct patrol_fields),
    SETTING_AS("wait_s", struct patrol_fields, wait_us, SECONDS, 0, 0, LONGEST_S,
               "How long it stands at each."),
    SETTING(struct patrol_fields, facing, POSITIONS, 0, 0, PLACES_MOST,
            "For each, the direction that it faces there."),
};
SCHEMA(patrol_schema, "patrol", struct patrol_fields, patrol_rows,
       "Sends an entity round a route for good, facing the way that it goes.");

static const struct setting pan_rows[] = {
    ENTITY_ROW(struct pan_fields),
    SETTING(struct pan_fields, half_angle_deg, NUMBER, 0, 0, 180,
            "How far it swings to each side; 0 stops it.", .flags = SETTING_REQUIRED),
    SETTING_AS("period_s", struct pan_fields, period_us, SECONDS, 8, 0.001, LONGEST_S,
               "The time for a swing to the right, to the left and back."),
};
SCHEMA(pan_schema, "pan", struct pan_fields, pan_rows,
       "Swings an entity's facing from side to side, as a camera does, or a guard on patrol.");

static const struct setting hunt_rows[] = {
    ENTITY_ROW(struct hunt_fields),
    SETTING(struct hunt_fields, target, ID, 0, 0, 0,
            "Whom it is after; 0 is \"something over there\".", .flags = SETTING_REQUIRED),
    GAIT_ROWS(struct hunt_fields),
};
SCHEMA(hunt_schema, "hunt", struct hunt_fields, hunt_rows,
       "Sends an observer to where it believes a target is, and then to its search points. Its "
       "patrol goes on afterwards.");

struct poses_fields {
    struct field ids, at, facing, look;
};

static const struct setting poses_rows[] = {
    SETTING(struct poses_fields, ids, IDS, 0, 0, POSES_MOST, "The entities.",
            .flags = SETTING_REQUIRED),
    SETTING(struct poses_fields, at, POSITIONS, 0, 0, POSES_MOST, "A position for each."),
    SETTING(struct poses_fields, facing, POSITIONS, 0, 0, POSES_MOST, "A direction for each."),
    SETTING(struct poses_fields, look, POSITIONS, 0, 0, POSES_MOST,
            "Where each head looks; [0, 0, 0] is along its facing."),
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
       "What a scenario adds to the verbs `occluder` and `walkable`.");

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
