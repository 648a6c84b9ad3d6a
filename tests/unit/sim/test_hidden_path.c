/* Nothing that an observer has not sensed may change what it believes. Each seed plays one visible
 * history twice, with two different histories behind a wall, and compares all that is believed. */
#include "sim/summaries/world_view.h"
#include "unit/sim/match.h"

enum {
    SEEDS = 12,
    FRAMES = 500,
    GUARDS = 4,
    FIRST_THIEF = 11,
    THIEVES = 4,
    HZ = 20
};

struct thief {
    bool hidden;
    double x, z;
};

/* What the runs met, so that none can pass on an empty history. */
struct hidden_tally {
    size_t clues, fooled, hidden_beliefs;
};

/* The guards and all visible life are at x < 20. The wall lets no light or sight through. */
static void set_up(struct sim_stage *stage)
{
    give(stage, "world ambient_light=0.15");
    give(stage, "occluder id=1 box.center=20,5,0 box.size=0.5,30,200");
    give(stage, "light id=1 at=12,3,0 range_m=25 intensity=2");
    give(stage, "light id=2 at=25,3,0 range_m=25");
    for (unsigned id = 1; id <= GUARDS; id++)
        give(stage, "entity id=%u team=1 squad=1 profile=percept/%s at=%u,0,%d", id,
             id == GUARDS ? "dog" : "guard", 2 * id, 3 * (int)id - 7);
    for (unsigned id = FIRST_THIEF; id < FIRST_THIEF + THIEVES; id++)
        give(stage, "entity id=%u team=2 at=22,0,0", id);
}

static void change_guise(struct sim_stage *stage, unsigned id, uint64_t *random)
{
    static const char *const changes[] = {
        "disguise_team=1", "disguise_team=0", "disguise_team=3", "disguise_team=",  "clue=1",
        "clue=0",          "clue=0",          "stance=crouched", "stance=standing", "down=1"};
    give(stage, "entity id=%u %s", id, changes[pick(random, COUNT_OF(changes))]);
}

/* A thief goes through the wall at a fixed spot, and comes back from one in a known state. */
static void move_thief(struct sim_stage *stage, struct thief *thief, unsigned id, unsigned phase,
                       uint64_t *visible, uint64_t *unseen)
{
    thief->hidden = phase >= 60;
    if (phase == 0) {
        thief->x = between(visible, 9, 18);
        thief->z = between(visible, -6, 6);
    }
    if (!thief->hidden) {
        give(stage, "entity id=%u at=%.3f,0,%.3f", id, thief->x, thief->z += 0.02);
        if (pick(visible, 30) == 0)
            change_guise(stage, id, visible);
    } else if (phase > 64 && phase < 115) {
        double x = between(unseen, 22, 30), z = between(unseen, -9, 9);
        give(stage, "entity id=%u at=%.3f,0,%.3f", id, x, z);
        give(stage, "light id=2 at=%.3f,3,%.3f enabled=%u", x, z, pick(unseen, 2));
        if (pick(unseen, 6) == 0)
            change_guise(stage, id, unseen);
    } else {
        give(stage, "entity id=%u at=22,0,0", id);
    }
    if (phase == 115)
        give(stage, "entity id=%u disguise_team=%s clue=0 stance=standing", id,
             pick(visible, 2) ? "1" : "");
}

/* Summaries are made from these views alone. */
static uint64_t hash_beliefs(uint64_t hash, struct sim_stage *stage, const struct thief *thieves,
                             struct hidden_tally *tally)
{
    belief_view_array beliefs = {0};
    for (uint32_t slot = 0; slot < GUARDS; slot++) {
        world_view_beliefs(sim_world_view(stage->sim), slot, EVERY_STATE, &beliefs);
        array_for(belief, &beliefs) {
            struct event row = {
                .target = belief->target,
                .position = belief->position,
                .value = belief->confidence,
                .state = belief->state,
                .threat = belief->threat,
                .awareness = belief->awareness,
                .phase = (uint8_t)(belief->hostile | belief->seen << 1 | belief->is_clue << 2)};
            hash = events_hash(hash, &row, 1);
            bool hidden = thieves[belief->target - FIRST_THIEF].hidden;
            tally->hidden_beliefs += hidden;
            tally->fooled += !hidden && belief->state == STATE_LOST;
        }
    }
    array_free(&beliefs);
    tally->clues += count_events(stage, EVENT_CLUE);
    return hash;
}

static void play(uint64_t visible, uint64_t unseen, uint64_t *hashes, struct hidden_tally *tally)
{
    struct sim_stage stage = stage_open((struct sim_options){0});
    struct thief thieves[THIEVES] = {0};
    set_up(&stage);
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        for (unsigned i = 0; i < THIEVES; i++)
            if (frame >= 30 * i)
                move_thief(&stage, &thieves[i], FIRST_THIEF + i, (frame - 30 * i) % 120, &visible,
                           &unseen);
        step(&stage, (double)frame / HZ);
        hashes[frame] = hash_beliefs(stage.hash, &stage, thieves, tally);
    }
    stage_close(&stage);
}

Test(hidden_path, holds_with_light_clues_and_disguises)
{
    struct hidden_tally tally = {0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        uint64_t first[FRAMES], second[FRAMES];
        play(seed, seed + 100, first, &tally);
        play(seed, seed + 200, second, &tally);
        for (unsigned frame = 0; frame < FRAMES; frame++)
            if (first[frame] != second[frame])
                cr_assert_fail("seed %d differs at frame %u", (int)seed, frame);
    }
    cr_assert(tally.clues > 20 && tally.fooled > 1000 && tally.hidden_beliefs > 1000,
              "%zu, %zu, %zu", tally.clues, tally.fooled, tally.hidden_beliefs);
}
