/* Once a world's arrays have grown to fit what happens in it, a frame allocates nothing. The linker
 * sends this program's own calls of the allocator through the counters here. */
#include "fixtures.h"
#include "sim/sim.h"

#include <criterion/criterion.h>

enum {
    AGENTS = 24,
    LAP_FRAMES = 120,
    WARM_LAPS = 8
};

static size_t allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    allocations++;
    return __real_realloc(block, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void apply(struct sim *sim, struct item item)
{
    struct sim_result result = sim_step(sim, &(struct frame){0, &item, 1});
    for (size_t i = 0; i < result.event_count; i++)
        cr_assert_neq(result.events[i].kind, EVENT_REFUSED, "%s", result.events[i].text);
}

static void set_up(struct sim *sim, struct model *model)
{
    struct field profile[] = {TEXTS_FIELD("name", "guard")};
    apply(sim, (struct item){"profile", profile, COUNT_OF(profile)});
    struct field level[] = {IDS_FIELD("id", 1), IDS_FIELD("mesh.id", 1)};
    apply(sim, (struct item){"occluder", level, COUNT_OF(level), .model = model});
    for (uint64_t id = 1; id <= AGENTS; id++) {
        struct field entity[] = {IDS_FIELD("id", id), NUMBERS_FIELD("at", id, 0, 9),
                                 NUMBERS_FIELD("team", 1 + id % 2),
                                 TEXTS_FIELD("profile", "guard")};
        apply(sim, (struct item){"entity", entity, COUNT_OF(entity)});
    }
}

/* The two teams circle a pillar in opposite directions, past a sliding door. Counts the events. */
static size_t play_lap(struct sim *sim, int lap)
{
    size_t events = 0;
    for (int frame = 0; frame < LAP_FRAMES; frame++) {
        double turn = 2 * M_PI * frame / LAP_FRAMES;
        uint64_t ids[AGENTS];
        struct vec3 at[AGENTS], facing[AGENTS];
        for (int i = 0; i < AGENTS; i++) {
            double angle = i + (i % 2 ? turn : -turn), radius_m = 4 + i * 0.2;
            ids[i] = (uint64_t)i + 1;
            at[i] = V(radius_m * cos(angle), 0, radius_m * sin(angle));
            facing[i] = vec3_scale(at[i], -1);
        }
        struct field door[] = {IDS_FIELD("id", 2), NUMBERS_FIELD("box.center", 2 + sin(turn), 1, 0),
                               NUMBERS_FIELD("box.size", 2, 2, 0.1)};
        struct item items[] = {{"occluder", door, COUNT_OF(door)},
                               {"poses", .poses = {AGENTS, ids, (double *)at, (double *)facing}}};
        int64_t time_us = (int64_t)(lap * LAP_FRAMES + frame) * 25000;
        events += sim_step(sim, &(struct frame){time_us, items, COUNT_OF(items)}).event_count;
    }
    return events;
}

Test(steady, a_frame_allocates_nothing)
{
    struct level level = {0};
    add_block(&level, V(-1.5, 0, -1.5), V(3, 3, 3), 2, 0);
    struct model *model = finish(&level);
    struct sim *sim = sim_create(&(struct sim_options){0});
    set_up(sim, model);
    size_t before = allocations;
    for (int lap = 0; lap < WARM_LAPS; lap++)
        play_lap(sim, lap);
    cr_assert_gt(allocations, before, "the counters are not linked in");

    before = allocations;
    size_t events = play_lap(sim, WARM_LAPS), steady = allocations - before;
    cr_expect_gt(events, 2 * LAP_FRAMES);
    cr_expect_eq(steady, 0, "%zu allocations", steady);
    sim_destroy(sim);
    model_release(model);
}
