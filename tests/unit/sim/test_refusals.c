/* A bad item is refused alone, says why, and changes nothing. */
#include "sim/state.h"
#include "unit/sim/match.h"

static struct sim_stage small_world(const struct world_limits *limits)
{
    struct sim_stage stage = stage_open((struct sim_options){.limits = limits});
    give(&stage, "profile name=guard senses.scent.radius_m=1 " PLAIN_SIGHT);
    give(&stage, "profile name=captain extends=guard belief.suspect=0.3");
    give(&stage, "pain_type name=flash effects.sight=1");
    give(&stage, "entity id=1 team=1 profile=guard");
    give(&stage, "entity id=2 team=2 at=5,0,0");
    give(&stage, "entity id=3 represents=2");
    step(&stage, 1);
    return stage;
}

static const char *const cases[][2] = {
    {"sound source=9 loudness_db=60", "sound: source is 9, but there is no such entity"},
    {"sound loudness_db=60", "needs a source, or at"},
    {"sound source=2", "loudness_db is missing"},
    {"pain id=1 name=flsh", "the pain \"flsh\" is not defined; did you mean \"flash\"?"},
    {"pulse source=2 sense=sent", "the sense \"sent\" is not defined; did you mean \"scent\"?"},
    {"pain_type name=flash effects.sigth=1", "did you mean \"sight\"?"},
    {"entity id=2 team=1 emits.radio.radius_m=3",
     "entity 2: emits: the sense \"radio\" is not defined"},
    {"trail owner=2 sense=radio duration_s=1", "the sense \"radio\" is not defined"},
    {"report observer=1 target=2 sense=radio",
     "\"radio\" is not defined in the profile of observer 1"},
    {"subscribe id=1 senses=radio", "the sense \"radio\" is not defined"},
    {"subscribe id=1 observers=1,9", "is 9, but there is no such entity"},
    {"profile name=guard extends=captain",
     "extends \"captain\", which extends it in turn: a cycle"},
    {"profile name=new extends=new", "a cycle"},
    {"profile name=new extends=gaurd", "did you mean \"guard\"?"},
    {"profile name=guard belief.detect=0.2",
     "in \"captain\", which extends it: belief needs expire < suspect"},
    {"profile name=guard belief.release_ratio=0", "must be above 0 and at most 0.95"},
    {"profile name=guard sight.half_angle_deg=200",
     "sight.half_angle_deg is 200, but must be 0 to 180 (half of the full field of view"},
    {"profile name=guard sight.range=5", "did you mean \"sight.range_m\"?"},
    {"profile name=guard senses.scent.blood.radius=5",
     "did you mean \"senses.scent.blood.radius_m\"?"},
    {"profile name=guard senses.sight.radius_m=5", "the name of a built-in sense"},
    {"profile name=guard sensors.near.output=count", "sensors.near: it needs radius_m"},
    {"entity id=2 represents=3", "entity 2: represents 3, which leads back to it: a cycle"},
    {"entity id=2 team=1 at=nan,0,0", "entity 2: at holds NaN"},
    {"entity id=2 at=0,200000,0", "the limit is 100000 m"},
    {"entity id=4 facing=0,0,0", "entity 4: facing is zero"},
    {"entity id=4 profile=gard", "did you mean \"guard\"?"},
    {"entity id=0", "id is 0, but must be an id, not 0"},
    {"entity id=2 team=1.5", "a whole number"},
    {"remove id=9", "no such entity"},
    {"occluder id=1", "exactly one of box, sphere, capsule, cylinder, hull and mesh"},
    {"occluder id=1 capsule.radius_m=1", "it needs capsule.height_m"},
    {"occluder id=1 cylinder.height_m=1", "it needs cylinder.radius_m"},
    {"occluder id=1 hull.at=1,2,3", "it needs hull.points"},
    {"occluder id=1 box.center=1,0,0", "needs box.size"},
    {"occluder id=1 box.size=1,0,1", "each above 0"},
    {"occluder id=1 box.size=1,1,1 box.rotation=0,0,0,0", "no rotation"},
    {"occluder id=1 box.size=1,1,1 material=glass", "the material \"glass\" is not defined"},
    {"occluder id=1 mesh.id=7", "no such mesh was uploaded"},
    {"opening id=1 at=0,0,0 door=7", "no such occluder"},
    {"confidence observer=2 target=1 value=1", "which has no profile"},
    {"confidence observer=1 target=0 value=1", "needs at"},
    {"evidence observer=1 target=2 tag=a duration_s=1", "a floor or a ceiling"},
    {"entiy id=1", "unknown verb \"entiy\"; did you mean \"entity\"?"},
};

static byte_array checkpoint_after(const char *line, const char *message)
{
    struct sim_stage stage = small_world(NULL);
    give(&stage, "entity id=2 at=6,0,0");
    if (line)
        give(&stage, "%s", line);
    give(&stage, "sound source=2 loudness_db=70");
    try_step(&stage, 2);
    const struct event *refusal = first_event(&stage, EVENT_REFUSED);
    cr_assert_eq(count_events(&stage, EVENT_REFUSED), line ? 1 : 0, "%s", line);
    if (line) {
        cr_expect(strstr(refusal->text, message), "%s gave: %s", line, refusal->text);
        cr_expect_eq(refusal->extra->item, 1);
    }
    byte_array bytes = {0};
    sim_save(stage.sim, &bytes);
    stage_close(&stage);
    return bytes;
}

Test(refusals, name_the_cause_and_change_nothing)
{
    byte_array untouched = checkpoint_after(NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        byte_array after = checkpoint_after(cases[i][0], cases[i][1]);
        cr_expect(after.count == untouched.count &&
                      memcmp(after.items, untouched.items, after.count) == 0,
                  "%s changed the world", cases[i][0]);
        array_free(&after);
    }
    array_free(&untouched);
}

Test(refusals, name_a_cycle_of_new_profiles)
{
    struct sim_stage stage = small_world(NULL);
    give(&stage, "profile name=a extends=b");
    give(&stage, "profile name=b extends=c");
    give(&stage, "profile name=c extends=a");
    try_step(&stage, 2);
    cr_assert_eq(count_events(&stage, EVENT_REFUSED), 3);
    cr_assert_str_eq(first_event(&stage, EVENT_REFUSED)->text,
                     "profile \"a\": extends makes a cycle: a -> b -> c -> a");
    stage_close(&stage);
}

Test(refusals, leave_the_good_rows_of_poses)
{
    struct sim_stage stage = small_world(NULL);
    const uint64_t ids[] = {9, 2, 1};
    const double at[] = {0, 0, 0, 50, 0, 0, INFINITY, 0, 0};
    array_push(&stage.items, (struct item){"poses", .poses = {3, ids, at}});
    try_step(&stage, 2);
    cr_assert_str_eq(first_event(&stage, EVENT_REFUSED)->text,
                     "poses: row 0, entity 9: there is no such entity; 1 more refused after it");
    cr_assert_eq(ask(&stage, "in_range observer=1 target=2").value, 0);
    stage_close(&stage);
}

static void pose_at(struct sim_stage *stage, double time_s, size_t count, const uint64_t *ids)
{
    static const double at[] = {10, 0, 0, 20, 0, 0, 30, 0, 0};
    array_push(&stage->items, (struct item){"poses", .poses = {count, ids, at}});
    try_step(stage, time_s);
}

static double x_of(struct sim_stage *stage, uint64_t id)
{
    struct entity *entity;
    struct error error;
    cr_assert(world_find(&stage->sim->world, "id", id, &entity, &error), "%s", error.message);
    return entity->at.x;
}

Test(poses, follow_ids_when_rows_and_slots_change)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    for (int id = 1; id <= 3; id++)
        give(&stage, "entity id=%d", id);
    pose_at(&stage, 0, 3, (uint64_t[]){1, 2, 3});
    pose_at(&stage, 1, 3, (uint64_t[]){3, 1, 2});
    cr_assert(x_of(&stage, 3) == 10 && x_of(&stage, 1) == 20 && x_of(&stage, 2) == 30);

    give(&stage, "remove id=3");
    pose_at(&stage, 2, 1, (uint64_t[]){3});
    cr_assert_eq(count_events(&stage, EVENT_REFUSED), 1);

    give(&stage, "entity id=4 at=7,0,0"); /* into the slot that 3 had */
    give(&stage, "entity id=3");
    pose_at(&stage, 3, 1, (uint64_t[]){3});
    cr_assert(x_of(&stage, 3) == 10 && x_of(&stage, 4) == 7);

    pose_at(&stage, 4, 3, (uint64_t[]){0, 0, 0});
    cr_assert_eq(count_events(&stage, EVENT_REFUSED), 1);
    stage_close(&stage);
}

Test(refusals, hold_time_still_when_it_runs_backwards)
{
    struct sim_stage stage = small_world(NULL);
    give(&stage, "remove id=2");
    try_step(&stage, 0.5);
    cr_assert(strstr(first_event(&stage, EVENT_REFUSED)->text, "time cannot run backwards"));
    cr_assert_eq(first_event(&stage, EVENT_SENSE)->time_us, 1000000);
    stage_close(&stage);
}

Test(refusals, name_the_limit)
{
    struct world_limits limits;
    settings_reset(&world_limits_table, &limits);
    limits.entities = 3;
    struct sim_stage stage = small_world(&limits);
    give(&stage, "entity id=4");
    give(&stage, "remove id=3");
    give(&stage, "entity id=5");
    try_step(&stage, 2);
    cr_assert_eq(count_events(&stage, EVENT_REFUSED), 1);
    cr_assert_str_eq(first_event(&stage, EVENT_REFUSED)->text,
                     "entity 4: the world is at its limit of 3 (limits.entities)");
    stage_close(&stage);
}

Test(refusals, never_let_in_what_a_checkpoint_could_not_restore)
{
    struct world_limits limits;
    settings_reset(&world_limits_table, &limits);
    limits.entities = 20;
    limits.overrides = 3;
    struct sim_stage stage = small_world(&limits);
    give(&stage, "teams team=1 other=2 relation=ally");
    give(&stage, "teams team=1 other=3 relation=ally");
    for (int id = 10; id < 27; id++)
        give(&stage, "entity id=%d", id);
    for (int id = 10; id < 26; id++)
        give(&stage, "entity id=%d represents=%d", id, id + 1);
    give(&stage, "entity id=26 represents=2");
    try_step(&stage, 2);
    cr_assert_eq(count_events(&stage, EVENT_REFUSED), 2);
    for (int churn = 0; churn < 50; churn++) {
        give(&stage, "remove id=3");
        give(&stage, "entity id=3");
    }
    try_step(&stage, 3);
    cr_assert(strstr(first_event(&stage, EVENT_REFUSED)->text, "limits.entities"));
    stage_restore(&stage);
    stage_close(&stage);
}

Test(refusals, stop_a_damaged_checkpoint_from_doing_harm)
{
    struct sim_match match = {5, MATCH_SUBSCRIPTIONS | MATCH_BUDGET};
    struct sim_stage stage = stage_open((struct sim_options){0});
    while (match.frame < 40)
        match_step(&match, &stage);
    byte_array bytes = {0};
    sim_save(stage.sim, &bytes);
    struct error error;
    for (int trial = 0; trial < 300; trial++) {
        size_t at = pick(&match.random, (unsigned)bytes.count);
        cr_assert_null(sim_load(&stage.options, bytes.items, at, NULL, 0, &error), "cut at %zu",
                       at);
        unsigned char flip = (unsigned char)(1U << pick(&match.random, 8));
        bytes.items[at] ^= flip;
        struct sim *sim = sim_load(&stage.options, bytes.items, bytes.count, NULL, 0, &error);
        if (sim)
            sim_step(sim, &(struct frame){.time_us = 3000000});
        sim_destroy(sim);
        bytes.items[at] ^= flip;
    }
    array_free(&bytes);
    stage_close(&stage);
}

static void check_rows(const struct schema *schema)
{
    for (const struct settings_table *const *table = schema->tables; *table; table++) {
        for (const struct setting *row = (*table)->rows; row < (*table)->rows + (*table)->count;
             row++) {
            struct error error;
            const struct field initial = NUMBERS_FIELD(row->name, row->initial);
            bool is_number = row->type == SETTING_NUMBER || row->type == SETTING_INTEGER ||
                             row->type == SETTING_SECONDS;
            if (row->initial_list ||
                (is_number && !(row->flags & (SETTING_OPTIONAL | SETTING_REQUIRED))))
                cr_expect(setting_check(row, row->initial_list ? row->initial_list : &initial,
                                        COORDINATES_GLTF, &error),
                          "%s: %s", schema->name, error.message);
            cr_expect_eq(row->help[strlen(row->help) - 1], '.', "%s: %s", schema->name, row->name);
        }
    }
}

Test(catalog, has_only_defaults_that_it_would_accept)
{
    struct catalog catalog;
    catalog_init(&catalog, NULL);
    for (size_t i = 0; i < catalog.verb_count; i++)
        check_rows(&catalog.verbs[i]);
    for (size_t i = 0; i < catalog.query_count; i++)
        check_rows(&catalog.queries[i]);
}
