/* A baked surface against an opening in each doorway, in a house of twelve rooms on two storeys.
 *
 *   z = 10  +-----+-----+-----+---+    Each storey has this plan. The stairs, S, rise towards
 *           |     '     '     ' u |    z = 10. The door u is upstairs only, and d downstairs.
 *           +- ---+-----+-- --+ S |    A shed with no door stands to the west.
 *           |     '     '     ' d |
 *   z = 0   +-----+-----+-----+---+
 *         x = 0   6     12    18  21
 */
#include "bake/placed.h"
#include "engine/level/cooked.h"
#include "unit/sound/site.h"

#define STOREY_M 3.2
#define HALF_WALL_M 0.1

enum {
    EARS = 60,
    SOUNDS = 40,
    STEPS = 16
};

struct house {
    struct sim_stage stage;
    int last_id;
    bool has_openings;
};

static void add_box(struct house *house, struct vec3 min, struct vec3 max)
{
    give_block(&house->stage, ++house->last_id, min, max, "");
}

/* Part of a wall along z at `at`, or along x. */
static void add_panel(struct house *house, bool along_z, double at, double from, double to,
                      double low, double high)
{
    if (along_z)
        add_box(house, V(at - HALF_WALL_M, low, from), V(at + HALF_WALL_M, high, to));
    else
        add_box(house, V(from, low, at - HALF_WALL_M), V(to, high, at + HALF_WALL_M));
}

static void add_opening(struct house *house, struct vec3 at)
{
    if (house->has_openings)
        give(&house->stage, "opening id=%d at=%g,%g,%g", ++house->last_id, at.x, at.y, at.z);
}

/* With a doorway of 0.9 by 2.1 m at `door`. */
static void add_wall(struct house *house, bool along_z, double at, double from, double to, double y,
                     double door)
{
    add_panel(house, along_z, at, from, door - 0.45, y, y + STOREY_M);
    add_panel(house, along_z, at, door + 0.45, to, y, y + STOREY_M);
    add_panel(house, along_z, at, door - 0.45, door + 0.45, y + 2.1, y + STOREY_M);
    /* The two doors to the stairs are in one wall, and their openings must see each other. */
    double x = at == 18 ? at + 1.5 * HALF_WALL_M : at;
    add_opening(house, along_z ? V(x, y + 1.6, door) : V(door, y + 1.6, at));
}

static void add_shell(struct house *house, double x0, double x1, double height_m)
{
    add_box(house, V(x0, height_m - 0.2, 0), V(x1, height_m, 10));
    for (int side = 0; side < 2; side++) {
        add_panel(house, true, side ? x1 : x0, 0, 10, 0, height_m);
        add_panel(house, false, side ? 10 : 0, x0, x1, 0, height_m);
    }
}

static void add_house(struct house *house)
{
    add_box(house, V(-9, -1, -2), V(23, 0, 12));
    add_shell(house, 0, 21, 2 * STOREY_M);
    add_shell(house, -7, -3, STOREY_M);
    add_box(house, V(0, STOREY_M - 0.2, 0), V(18, STOREY_M, 10));
    add_box(house, V(18, 0, 8), V(21, STOREY_M, 10));
    for (int i = 0; i < STEPS; i++)
        add_box(house, V(18, 0, 2 + 6.0 * i / STEPS), V(21, STOREY_M * (i + 1) / STEPS, 8));
    for (int storey = 0; storey < 2; storey++) {
        double y = storey * STOREY_M;
        for (int x = 6; x <= 12; x += 6) {
            add_wall(house, true, x, 0, 5, y, 1.3 + x / 6.0 + storey * 0.4);
            add_wall(house, true, x, 5, 10, y, 8.6 - x / 7.0);
        }
        add_wall(house, false, 5, 0, 9, y, 2.2);
        add_wall(house, false, 5, 9, 18, y, 15.5);
        add_wall(house, true, 18, 0, 10, y, storey ? 9 : 1);
    }
}

static struct model *bake_house(const struct house *house)
{
    struct frame frame = {0, house->stage.items.items, house->stage.items.count};
    struct level level;
    struct error error;
    cr_assert(bake_frame(&frame, COORDINATES_GLTF, &level, &error), "%s", error.message);
    uint8_t hash[MODEL_HASH_BYTES];
    cooked_hash(&level, hash);
    return model_build(&level, hash);
}

static struct vec3 random_place(struct random *random)
{
    int room = (int)random_between(random, 0, 12), column = room % 3, row = room / 3 % 2;
    return V(6 * column + random_between(random, 0.5, 5.5), room < 6 ? 0 : STOREY_M,
             5 * row + random_between(random, 0.5, 4.5));
}

static struct sim_stage open_house(bool has_openings, bool has_surface)
{
    struct house house = {stage_open((struct sim_options){0}), .has_openings = has_openings};
    add_house(&house);
    struct model *surface = has_surface ? bake_house(&house) : NULL;
    if (surface) {
        give(&house.stage, "walkable id=1 mesh.id=1");
        with_model(&house.stage, surface);
    }
    give(&house.stage, "profile name=ear " EARS_ONLY " hearing.routes=walkable");
    struct random random = {1};
    for (int id = 1; id <= EARS; id++) {
        struct vec3 at = random_place(&random);
        give(&house.stage, "entity id=%d profile=ear at=%g,%g,%g", id, at.x, at.y, at.z);
    }
    step(&house.stage, 0);
    cr_assert_eq(count_events(&house.stage, EVENT_WARNING), 0);
    model_release(surface);
    return house.stage;
}

static void shout_in_both(struct sim_stage stages[2], struct vec3 feet)
{
    for (int i = 0; i < 2; i++) {
        give(&stages[i], "sound at=%g,%g,%g loudness_db=200", feet.x, feet.y + 1.6, feet.z);
        step(&stages[i], 0);
    }
}

Test(building, is_heard_through_its_surface_as_through_an_opening_in_each_doorway)
{
    struct sim_stage stages[] = {open_house(true, false), open_house(false, true)};
    struct random random = {2};
    int close = 0;
    for (int i = 0; i < SOUNDS; i++) {
        shout_in_both(stages, random_place(&random));
        for (uint64_t ear = 1; ear <= EARS; ear++)
            close += fabs(level_at(&stages[0], ear) - level_at(&stages[1], ear)) <= 4;
    }
    cr_log_info("%d of %d pairs are within 4 dB", close, SOUNDS * EARS);
    cr_assert_geq(close, SOUNDS * EARS * 9 / 10, "only %d of %d", close, SOUNDS * EARS);
    stage_close(&stages[0]);
    stage_close(&stages[1]);
}

Test(building, lets_nothing_more_through_a_closed_shell)
{
    struct sim_stage stages[] = {open_house(false, false), open_house(false, true)};
    struct random random = {3};
    for (int i = 0; i < SOUNDS; i++) {
        /* In the shed, in the yard and on the roof. */
        struct vec3 at =
            V(random_between(&random, -6.8, -0.2), 0, random_between(&random, 0.2, 9.8));
        shout_in_both(stages, i % 4 ? at : V(at.x + 9, 2 * STOREY_M, at.z));
        for (uint64_t ear = 1; ear <= EARS; ear++)
            cr_assert_eq(level_at(&stages[0], ear), level_at(&stages[1], ear));
    }
    stage_close(&stages[0]);
    stage_close(&stages[1]);
}
