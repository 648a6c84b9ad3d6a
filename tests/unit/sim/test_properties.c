/* What must hold of any match. Each test says what it met, so that none can pass on an empty one.
 */
#include "base/text.h"
#include "system/pool.h"
#include "unit/sim/match.h"

enum {
    SEEDS = 4,
    FRAMES = 200
};

static const char *const lasting_senses[] = {"sight", "hearing", "touch", "scent"};

static uint64_t key_of(uint64_t observer, uint64_t target, const char *sense)
{
    return text_hash(id_mix(observer << 32 | target), sense) | 1;
}

struct pairing_log {
    struct id_map open;
    size_t ends_by_sense[COUNT_OF(lasting_senses)], ends_by_reason[REASON_DISABLED + 1];
};

static void enter_events(struct pairing_log *log, const struct sim_stage *stage)
{
    for (size_t i = 0; i < stage->result.event_count; i++) {
        const struct event *event = &stage->result.events[i];
        if (event->kind != EVENT_SENSE || event->phase == PHASE_INSTANT)
            continue;
        uint64_t key = key_of(event->observer, event->target, event->text);
        if ((id_map_find(&log->open, key) != NO_INDEX) != (event->phase == PHASE_INACTIVE))
            cr_assert_fail("a second %s of %s at %lld us", phase_names[event->phase], event->text,
                           (long long)event->time_us);
        if (event->phase == PHASE_ACTIVE) {
            id_map_put(&log->open, key, 1);
            continue;
        }
        id_map_remove(&log->open, key);
        log->ends_by_reason[event->reason]++;
        for (size_t sense = 0; sense < COUNT_OF(lasting_senses); sense++)
            log->ends_by_sense[sense] += strcmp(event->text, lasting_senses[sense]) == 0;
    }
}

static void check_pairing(unsigned flags)
{
    struct pairing_log log = {0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct sim_match match = {seed, flags};
        struct sim_stage stage = stage_open((struct sim_options){0});
        while (match.frame < FRAMES) {
            match_step(&match, &stage);
            enter_events(&log, &stage);
        }
        cr_assert_eq(sim_active_senses(stage.sim).event_count, log.open.count);
        match_end(&match, &stage);
        enter_events(&log, &stage);
        cr_assert_eq(log.open.count, 0, "seed %d left an active open", (int)seed);
        cr_assert_eq(stage.result.stats.beliefs, 0);
        stage_close(&stage);
    }
    cr_assert_eq(log.ends_by_reason[REASON_NONE], 0);
    for (size_t reason = REASON_OUT_OF_RANGE; reason <= REASON_DISABLED; reason++)
        cr_assert_gt(log.ends_by_reason[reason], 0, "never %s", reason_names[reason]);
    for (size_t sense = 0; sense < COUNT_OF(lasting_senses); sense++)
        cr_assert_gt(log.ends_by_sense[sense], 0, "never %s", lasting_senses[sense]);
    id_map_free(&log.open);
}

Test(pairing, holds_for_every_sense)
{
    check_pairing(0);
}

Test(pairing, holds_through_changing_subscriptions)
{
    check_pairing(MATCH_SUBSCRIPTIONS);
}

Test(pairing, holds_with_holds_disguises_and_knockouts)
{
    check_pairing(MATCH_STEALTH);
}

Test(pairing, holds_under_a_ray_budget)
{
    check_pairing(MATCH_BUDGET);
}

/* The hash of a whole match, with something done to the simulation after each frame. */
static uint64_t play(uint64_t seed, unsigned flags, struct sim_options options,
                     void (*meddle)(struct sim_stage *stage, unsigned frame))
{
    struct sim_match match = {seed, flags};
    struct sim_stage stage = stage_open(options);
    while (match.frame < FRAMES) {
        match_step(&match, &stage);
        if (meddle)
            meddle(&stage, match.frame);
    }
    stage_close(&stage);
    return stage.hash;
}

static void check_same_events(struct sim_options options,
                              void (*meddle)(struct sim_stage *, unsigned))
{
    static const unsigned flags[] = {0,
                                     MATCH_SUBSCRIPTIONS,
                                     MATCH_BUDGET,
                                     MATCH_EVERY_FRAME,
                                     MATCH_STEALTH,
                                     MATCH_STEALTH | MATCH_BUDGET};
    for (uint64_t seed = 0; seed < COUNT_OF(flags); seed++)
        cr_assert_eq(play(seed, flags[seed], options, meddle),
                     play(seed, flags[seed], (struct sim_options){0}, NULL), "seed %d", (int)seed);
}

Test(same_events, from_the_index_as_from_brute_force)
{
    check_same_events((struct sim_options){.senses = brute_force_senses()}, NULL);
}

Test(same_events, without_caches_or_vector_instructions)
{
    check_same_events((struct sim_options){.without_caches = true, .portable = true}, NULL);
}

/* A pool that counts the jobs which it was given in several parts. */
struct counted_pool {
    struct workers workers, *pool;
    size_t shared_jobs;
};

static void run_counted(struct workers *workers, worker_task task, void *context, size_t tasks)
{
    struct counted_pool *counted = (struct counted_pool *)workers;
    counted->shared_jobs += tasks >= workers->count;
    counted->pool->run(counted->pool, task, context, tasks);
}

/* A real pool may leave all the work to one thread on a busy machine. This never does. */
static void run_backwards(struct workers *workers, worker_task task, void *context, size_t tasks)
{
    while (tasks-- > 0)
        task(context, tasks, tasks % workers->count);
}

Test(same_events, on_three_threads)
{
    struct workers *pools[] = {pool_create(3), &(struct workers){3, run_backwards}};
    for (unsigned seed = 0; seed < 2; seed++) {
        unsigned flags =
            MATCH_SENTRIES | (seed ? MATCH_BUDGET : MATCH_SUBSCRIPTIONS | MATCH_STEALTH);
        uint64_t alone = play(seed, flags, (struct sim_options){0}, NULL);
        for (size_t i = 0; i < COUNT_OF(pools); i++) {
            struct counted_pool counted = {{pools[i]->count, run_counted}, pools[i]};
            cr_assert_eq(play(seed, flags, (struct sim_options){.workers = &counted.workers}, NULL),
                         alone, "seed %u, pool %zu", seed, i);
            cr_assert_geq(counted.shared_jobs, FRAMES);
        }
    }
    pool_destroy(pools[0]);
}

static void restore_often(struct sim_stage *stage, unsigned frame)
{
    if (frame % 7 == 1)
        stage_restore(stage);
}

Test(same_events, through_checkpoints)
{
    check_same_events((struct sim_options){0}, restore_often);
}

static size_t answers_about_seen_targets, answers_from_sensors;

/* Asks twice, since an answer must not depend on having been asked before. Gives 0 if refused. */
static double answer_to(struct sim_stage *stage, struct item query)
{
    struct sim_answer first, second;
    struct error error;
    if (!sim_query(stage->sim, &query, &first, &error)) {
        cr_assert(strstr(error.message, "no such entity") || strstr(error.message, "no profile"),
                  "%s", error.message);
        return 0;
    }
    cr_assert(sim_query(stage->sim, &query, &second, &error) && first.value == second.value);
    return first.value;
}

static void ask_questions(struct sim_stage *stage, unsigned frame)
{
    for (unsigned observer = 1 + frame % 5; observer <= MATCH_ENTITIES; observer += 5) {
        const struct field pair[] = {IDS_FIELD("observer", observer),
                                     IDS_FIELD("target", 1 + (observer * frame) % MATCH_ENTITIES)};
        const struct field poll[] = {pair[0], TEXTS_FIELD("key", "near")};
        double confidence = answer_to(stage, (struct item){"explain", pair, 2});
        double strength = answer_to(stage, (struct item){"visible", pair, 2});
        answers_about_seen_targets += confidence > 0 && strength > 0;
        answers_from_sensors += answer_to(stage, (struct item){"sensor", poll, 2}) > 0;
    }
}

Test(same_events, whatever_is_asked_between_frames)
{
    check_same_events((struct sim_options){0}, ask_questions);
    cr_assert_gt(answers_about_seen_targets, 50);
    cr_assert_gt(answers_from_sensors, 50);
}

/* If this fails on purpose, the same frames now give other events: raise SIM_VERSION too. */
Test(same_events, as_on_every_other_machine)
{
    uint64_t hash = play(1, 0, (struct sim_options){0}, NULL);
    cr_assert_eq(SIM_VERSION, 2);
    cr_assert_eq(hash, UINT64_C(0xea4436a6d242686d), "it is now %#llx", (unsigned long long)hash);
}

/* Leaves out what has only been added since: warnings, custom senses' tags and new members. */
static uint64_t hash_as_first_release(uint64_t hash, const struct event *event)
{
    bool is_custom = event->kind == EVENT_SENSE && strcmp(event->text, "scent") == 0;
    struct event old = {.time_us = event->time_us,
                        .observer = event->observer,
                        .target = event->target,
                        .emitter = event->emitter,
                        .position = event->position,
                        .value = event->value,
                        .text = event->kind == EVENT_STATE ? NULL : event->text,
                        .extra = is_custom ? NULL : event->extra,
                        .kind = event->kind,
                        .phase = event->phase,
                        .reason = event->reason,
                        .state = event->state,
                        .threat = event->threat,
                        .awareness = event->awareness};
    return events_hash(hash, &old, event->kind != EVENT_WARNING);
}

static uint64_t play_uncorrected(unsigned seed)
{
    struct sim_match match = {seed, MATCH_UNCORRECTED | seed};
    struct sim_stage stage = stage_open((struct sim_options){0});
    uint64_t hash = 0;
    while (match.frame < FRAMES) {
        match_step(&match, &stage);
        for (size_t i = 0; i < stage.result.event_count; i++)
            hash = hash_as_first_release(hash, &stage.result.events[i]);
    }
    stage_close(&stage);
    return hash;
}

/* Release 1.0.0 gave these hashes for the same frames, so they must never be updated. */
Test(same_events, as_the_first_release_but_for_the_corrections)
{
    static const uint64_t hashes[] = {0x68ebce16a97253a3, 0x6c8b189de4fe7e56, 0x592c1c1837318c55,
                                      0xdda6402a7959b213};
    for (unsigned seed = 1; seed <= COUNT_OF(hashes); seed++)
        cr_assert_eq(play_uncorrected(seed), hashes[seed - 1], "seed %u", seed);
}

/* Checks one pair's explanation against the events, and gives how many senses were active. */
static size_t check_explanation(struct sim_stage *stage, const struct pairing_log *log,
                                uint64_t observer, uint64_t named)
{
    const struct field pair[] = {IDS_FIELD("observer", observer), IDS_FIELD("target", named)};
    struct sim_answer answer;
    struct error error;
    if (!sim_query(stage->sim, &(struct item){"explain", pair, 2}, &answer, &error))
        return 0;
    uint64_t target = facts_find(answer.facts, "target")->id;
    size_t active = 0;
    for (const struct fact *why = facts_find(answer.facts, "senses")->first; why; why = why->next) {
        bool sensed = facts_find(why, "sensed")->number != 0 && !facts_find(why, "instant");
        if (sensed != (id_map_find(&log->open, key_of(observer, target, why->key)) != NO_INDEX))
            cr_assert_fail("the events disagree with: %s", facts_find(why, "text")->text);
        active += sensed;
        for (size_t i = 0; sensed && i < stage->result.event_count; i++) {
            const struct event *event = &stage->result.events[i];
            if (event->kind == EVENT_SENSE && event->phase == PHASE_ACTIVE &&
                event->observer == observer && event->target == target &&
                strcmp(event->text, why->key) == 0)
                cr_assert_eq(event->value, facts_find(why, "strength")->number);
        }
    }
    return active;
}

Test(explain, always_agrees_with_the_senses)
{
    struct sim_match match = {7, MATCH_EVERY_FRAME};
    struct sim_stage stage = stage_open((struct sim_options){0});
    struct pairing_log log = {0};
    size_t active = 0;
    while (match.frame < FRAMES) {
        match_step(&match, &stage);
        enter_events(&log, &stage);
        for (uint64_t observer = 1 + match.frame % 24; observer <= MATCH_ENTITIES; observer += 24)
            for (uint64_t target = 1; target <= MATCH_ENTITIES; target++)
                active += check_explanation(&stage, &log, observer, target);
    }
    cr_assert_gt(active, 500);
    id_map_free(&log.open);
    stage_close(&stage);
}
