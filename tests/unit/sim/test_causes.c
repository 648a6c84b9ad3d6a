/* Every change of a belief has a cause, and a frame answers alike however it was reached. */
#include "engine/inspect/snapshot.h"
#include "engine/wire/explanation.h"
#include "unit/sim/match.h"

#include <inttypes.h>

enum {
    FRAMES = 120,
    IDS = MATCH_ENTITIES + 1
};

/* NULL if the pair cannot be asked about. */
static const struct fact *explanation(struct sim_stage *stage, uint64_t observer, uint64_t target)
{
    const struct field fields[] = {IDS_FIELD("observer", observer), IDS_FIELD("target", target)};
    struct sim_answer answer = {0};
    sim_query(stage->sim, &(struct item){"explain", fields, 2}, &answer, &(struct error){0});
    return answer.facts;
}

static const char *const known_causes[] = {"sight", "hearing", "touch",   "damage",
                                           "scent", "squad",   "command", "time"};

struct cause_tally {
    double confidence[IDS][IDS];
    size_t rises[COUNT_OF(known_causes)], states[COUNT_OF(known_causes)];
};

static void count_cause(size_t *counts, const char *cause)
{
    for (size_t i = 0; i < COUNT_OF(known_causes); i++)
        counts[i] += strcmp(cause, known_causes[i]) == 0;
}

static void check_rise(struct sim_stage *stage, uint64_t observer, uint64_t target,
                       struct cause_tally *tally)
{
    const struct fact *causes = fact_at(explanation(stage, observer, target), "causes");
    const struct fact *newest = causes ? causes->first : NULL;
    if (!newest || facts_find(newest, "age_s")->number > 1.0 / MATCH_HZ)
        cr_assert_fail("nothing explains the rise of %" PRIu64 " about %" PRIu64, observer, target);
    else
        count_cause(tally->rises, facts_find(newest, "cause")->text);
}

static void check_beliefs(struct sim_stage *stage, struct cause_tally *tally)
{
    const struct world_view *view = sim_world_view(stage->sim);
    belief_view_array beliefs = {0};
    struct observer_view observer;
    for (uint32_t slot = 0; slot < world_view_slot_count(view); slot++) {
        if (!world_view_observer(view, slot, &observer) || observer.entity.id >= IDS)
            continue;
        double before[IDS], *now = tally->confidence[observer.entity.id];
        memcpy(before, now, sizeof before);
        memset(now, 0, sizeof before);
        world_view_beliefs(view, slot, EVERY_STATE, &beliefs);
        array_for(belief, &beliefs) {
            if (belief->place != 0 || belief->target >= IDS)
                continue;
            now[belief->target] = belief->confidence;
            /* Explain answers for what a target stands for, which may since have changed. */
            if (belief->confidence > before[belief->target] + 1e-9 &&
                fact_at(explanation(stage, observer.entity.id, belief->target), "target")->id ==
                    belief->target)
                check_rise(stage, observer.entity.id, belief->target, tally);
        }
    }
    array_free(&beliefs);
}

static void check_states(const struct sim_stage *stage, struct cause_tally *tally)
{
    for (size_t i = 0; i < stage->result.event_count; i++) {
        const struct event *event = &stage->result.events[i];
        if (event->kind != EVENT_STATE)
            continue;
        if (!event->text || (event->state == STATE_TRACKED && strcmp(event->text, "time") == 0))
            cr_assert_fail("%s has no cause", state_names[event->state]);
        else
            count_cause(tally->states, event->text);
    }
}

Test(causes, explain_names_one_for_every_rise_in_confidence)
{
    static struct cause_tally tally;
    for (uint64_t seed = 1; seed <= 2; seed++) {
        struct sim_match match = {seed, seed == 2 ? MATCH_STEALTH : 0};
        struct sim_stage stage = stage_open((struct sim_options){0});
        memset(tally.confidence, 0, sizeof tally.confidence);
        while (match.frame < FRAMES) {
            match_step(&match, &stage);
            check_states(&stage, &tally);
            check_beliefs(&stage, &tally);
        }
        stage_close(&stage);
    }
    for (size_t i = 0; i < COUNT_OF(known_causes); i++) {
        bool is_time = strcmp(known_causes[i], "time") == 0;
        cr_expect_gt(tally.states[i], 0, "no state came from %s", known_causes[i]);
        cr_expect_eq(tally.rises[i] == 0, is_time, "rises from %s", known_causes[i]);
    }
}

static const char *explanation_text(struct sim_stage *stage, uint64_t observer, uint64_t target,
                                    struct arena *arena)
{
    const struct fact *facts = explanation(stage, observer, target);
    return facts ? facts_to_json_text(facts, arena) : "";
}

static void compare_answers(struct sim_stage *a, struct sim_stage *b, uint64_t observer)
{
    struct arena arena = {0};
    for (uint64_t target = 0; target < IDS; target++) {
        const char *ours = explanation_text(a, observer, target, &arena);
        const char *theirs = explanation_text(b, observer, target, &arena);
        if (strcmp(ours, theirs) != 0)
            cr_assert_fail("%s\n%s", ours, theirs);
    }
    arena_free(&arena);
    byte_array ours = {0}, theirs = {0};
    snapshot_write(sim_world_view(a->sim), &(struct snapshot_request){observer}, &ours);
    snapshot_write(sim_world_view(b->sim), &(struct snapshot_request){observer}, &theirs);
    size_t same = 0;
    while (same < ours.count && same < theirs.count && ours.items[same] == theirs.items[same])
        same++;
    cr_assert(same == ours.count && same == theirs.count, "the snapshots differ after %.*s",
              same < 200 ? (int)same : 200, (char *)ours.items + (same < 200 ? 0 : same - 200));
    array_free(&ours);
    array_free(&theirs);
}

/* Stepping back in a recording loads a checkpoint and plays on, so this covers that too. */
Test(causes, explanations_and_snapshots_are_the_same_through_a_checkpoint)
{
    static const unsigned flags[] = {0, MATCH_STEALTH, MATCH_BUDGET};
    for (uint64_t seed = 0; seed < COUNT_OF(flags); seed++) {
        struct sim_match straight_match = {seed, flags[seed]}, restored_match = straight_match;
        struct sim_stage straight = stage_open((struct sim_options){0});
        struct sim_stage restored = stage_open((struct sim_options){0});
        while (straight_match.frame < FRAMES / 2) {
            match_step(&straight_match, &straight);
            match_step(&restored_match, &restored);
            if (straight_match.frame % 3 == 0)
                stage_restore(&restored);
            compare_answers(&straight, &restored, 1 + straight_match.frame % MATCH_ENTITIES);
        }
        stage_close(&straight);
        stage_close(&restored);
    }
}
