/* Views over a real simulation, against a plain reading of the model's six steps. */
#include "bench/random.h"
#include "sim/sim.h"
#include "sim/summaries/view.h"

#include <criterion/criterion.h>

enum {
    FEW_GUARDS = 6,
    CROWD = CROWD_OBSERVERS + 24,
    OTHERS = 10,
    FRAME_US = 50000
};

static struct sim *sim;
static struct interest_index interest_index;
static int64_t now_us;
static uint64_t guards;

static void set_up(void)
{
    sim = sim_create(&(struct sim_options){0});
    now_us = 0;
}

static void tear_down(void)
{
    sim_destroy(sim);
    interest_index_free(&interest_index);
    interest_index = (struct interest_index){0};
}

TestSuite(views, .init = set_up, .fini = tear_down);

static void apply(const char *verb, const struct field *fields, size_t count)
{
    struct sim_result result =
        sim_step(sim, &(struct frame){now_us, &(struct item){verb, fields, count}, 1});
    for (size_t i = 0; i < result.event_count; i++)
        if (result.events[i].kind == EVENT_REFUSED)
            cr_assert_fail("%s", result.events[i].text);
}

#define APPLY(verb, ...)                                                                           \
    apply(verb, (struct field[]){__VA_ARGS__},                                                     \
          sizeof((struct field[]){__VA_ARGS__}) / sizeof(struct field))

/* What a client has been told. */
struct listener {
    struct view view;
    struct heard {
        int64_t time_us;
        size_t count, times;
        enum awareness awareness;
        struct belief_view targets[SUMMARY_TARGETS_MAX];
    } heard[CROWD + OTHERS + 1];
    int64_t interval_us;
    int64_t sent_us; /* the last frame that brought it anything */
    size_t frames_with_news;
};

static void hear(void *context, const struct view_entry *entry)
{
    struct listener *listener = context;
    struct heard *heard = &listener->heard[entry->observer];
    const struct summary *summary = view_entry_summary(entry);
    if (heard->times > 0 && now_us - heard->time_us < listener->interval_us)
        cr_assert_fail("sent twice in one interval");
    if (heard->count == 0 && summary->count == 0)
        cr_assert_fail("cleared what was empty");
    listener->frames_with_news += listener->sent_us != now_us;
    listener->sent_us = now_us;
    *heard = (struct heard){now_us, summary->count, heard->times + 1, summary->awareness};
    for (size_t i = 0; i < heard->count; i++)
        heard->targets[i] = summary->targets[i];
}

static void update(struct listener *listeners, size_t count)
{
    interest_index_begin(&interest_index, sim_world_view(sim));
    for (size_t i = 0; i < count; i++)
        view_prepare(&listeners[i].view, &interest_index, sim_world_view(sim));
    interest_index_fill(&interest_index, sim_world_view(sim));
    for (size_t i = 0; i < count; i++)
        view_update(&listeners[i].view, &interest_index, now_us, hear, &listeners[i]);
}

static int by_rank(const void *a, const void *b)
{
    const struct belief_view *first = a;
    const struct belief_view *second = b;
    int order = ORDER(second->hostile, first->hostile);
    order = order ? order : ORDER(second->confidence, first->confidence);
    return order ? order : ORDER(first->target, second->target);
}

/* Gives the awareness. */
static enum awareness by_the_book(const struct view_terms *terms, uint64_t id,
                                  belief_view_array *beliefs)
{
    const struct world_view *world_view = sim_world_view(sim);
    struct observer_view observer;
    struct entity_view own = {.at = terms->viewpoint};
    uint32_t slot = world_view_find(world_view, id);
    uint32_t own_slot = terms->entity ? world_view_find(world_view, terms->entity) : NO_INDEX;
    beliefs->count = 0;
    if (slot == NO_INDEX || !world_view_observer(world_view, slot, &observer) ||
        (terms->entity &&
         (own_slot == NO_INDEX || !world_view_entity(world_view, own_slot, &own))) ||
        (terms->limited && id != terms->observers[0]) ||
        vec3_distance(observer.entity.at, own.at) > 16)
        return AWARENESS_UNAWARE;
    world_view_beliefs(world_view, slot, EVERY_STATE, beliefs);
    array_keep(beliefs, belief, belief->state >= STATE_SUSPECTED && belief->state <= STATE_LOST);
    array_keep(beliefs, belief,
               terms->disclosure == DISCLOSURE_ALL || belief->target == own.id ||
                   (terms->disclosure == DISCLOSURE_TEAM && own.team && belief->team == own.team));
    enum awareness awareness = AWARENESS_UNAWARE;
    array_for(belief, beliefs)
        awareness = belief->awareness > awareness ? belief->awareness : awareness;
    array_keep(beliefs, belief,
               belief->confidence >= 0.2 && vec3_distance(belief->position, own.at) <= 12);
    array_sort(beliefs, by_rank);
    beliefs->count = beliefs->count < 3 ? beliefs->count : 3;
    return beliefs->count ? awareness : AWARENESS_UNAWARE;
}

static bool explained_as_sent(const struct view *view, uint64_t observer, uint64_t target)
{
    struct arena arena = {0};
    enum omission omission =
        view_explain(view, sim_world_view(sim), observer, target, facts_root(&arena));
    arena_free(&arena);
    return omission == OMISSION_NONE;
}

/* Gives how many target states it compared. */
static size_t check(const struct listener *listener, uint64_t observer, uint64_t asked_about)
{
    const struct heard *heard = &listener->heard[observer];
    /* It may be out of date for less than one interval, counted from its own or its batch's time.
     */
    int64_t since_us = guards == CROWD ? listener->sent_us : heard->time_us;
    if ((guards == CROWD || heard->times > 0) && since_us < now_us &&
        now_us - since_us < listener->interval_us)
        return 0;
    belief_view_array beliefs = {0};
    enum awareness awareness = by_the_book(&listener->view.terms, observer, &beliefs);
    bool agrees = heard->count == beliefs.count && heard->awareness == awareness;
    bool has_asked = false;
    for (size_t i = 0; agrees && i < beliefs.count; i++) {
        const struct belief_view *belief = &beliefs.items[i];
        const struct belief_view *sent = summary_find(
            &(struct summary){.count = heard->count, .targets = (void *)heard->targets},
            belief->target);
        agrees = sent && sent->state == belief->state && sent->seen == belief->seen &&
                 sent->threat == belief->threat &&
                 fabs(sent->confidence - belief->confidence) < 0.02 &&
                 vec3_distance(sent->position, belief->position) < 0.25 &&
                 (heard->time_us < now_us || sent == &heard->targets[i]);
        has_asked |= belief->target == asked_about;
    }
    array_free(&beliefs);
    if (!agrees || explained_as_sent(&listener->view, observer, asked_about) != has_asked)
        cr_assert_fail("observer %d at %d us", (int)observer, (int)now_us);
    return heard->count;
}

static void place(struct random *random, uint64_t id)
{
    APPLY(
        "entity", IDS_FIELD("id", id),
        NUMBERS_FIELD("team", id <= guards ? 1 : (double)random_below(random, 4)),
        NUMBERS_FIELD("at", (double)random_below(random, 20), 0, (double)random_below(random, 20)));
    if (id <= guards)
        APPLY("entity", IDS_FIELD("id", id), TEXTS_FIELD("profile", "guard"));
}

static void stir(struct random *random)
{
    uint64_t id = 1 + random_below(random, guards + OTHERS);
    if (random_below(random, 6) == 0 && world_view_find(sim_world_view(sim), id) != NO_INDEX)
        APPLY("remove", IDS_FIELD("id", id));
    else
        place(random, id);
}

static size_t play(struct random random, double interval_s)
{
    APPLY("profile", TEXTS_FIELD("name", "guard"), NUMBERS_FIELD("replication.enabled", 1),
          NUMBERS_FIELD("replication.interval_s", interval_s),
          NUMBERS_FIELD("replication.min_confidence", 0.2),
          NUMBERS_FIELD("replication.relevance_range_m", 12),
          NUMBERS_FIELD("replication.observer_range_m", 16));
    for (uint64_t id = guards + OTHERS; id > 0; id--)
        place(&random, id);
    static const uint64_t one_guard[] = {2};
    struct listener listeners[] = {
        {.view.terms = {DISCLOSURE_SELF, .entity = guards + 1}},
        {.view.terms = {DISCLOSURE_TEAM, .entity = guards + 1}},
        {.view.terms = {DISCLOSURE_TEAM, .entity = guards + 2}},
        {.view.terms = {DISCLOSURE_ALL, .entity = guards + 3}},
        {.view.terms = {DISCLOSURE_ALL, true, .viewpoint = {12, 0, 10}}},
        {.view.terms = {DISCLOSURE_ALL, true, .viewpoint = {10, 0, 10}}},
        {.view.terms = {DISCLOSURE_ALL, .entity = guards + 3, .limited = true, one_guard, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(listeners); i++)
        listeners[i].interval_us = (int64_t)(interval_s * 1e6);
    size_t compared = 0;
    for (; now_us < 200 * FRAME_US; now_us += FRAME_US) {
        stir(&random);
        update(listeners, COUNT_OF(listeners));
        for (size_t i = 0; i < COUNT_OF(listeners); i++)
            for (uint64_t observer = 1; observer <= guards; observer++)
                compared +=
                    check(&listeners[i], observer, 1 + random_below(&random, guards + OTHERS));
    }
    for (size_t i = 0; i < COUNT_OF(listeners); i++) {
        if (guards == CROWD && interval_s > 0)
            cr_assert_leq(listeners[i].frames_with_news,
                          (size_t)((double)now_us / 1e6 / interval_s), "one batch an interval");
        view_reset(&listeners[i].view);
    }
    return compared;
}

Test(views, hold_what_the_model_says_and_explain_agrees)
{
    guards = FEW_GUARDS;
    size_t compared = 0;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        tear_down();
        set_up();
        compared += play((struct random){seed}, seed % 2 ? 0.25 : 0);
    }
    cr_assert_gt(compared, 5000);
}

Test(views, in_a_crowd_they_share_summaries_and_send_in_batches_within_the_same_timing)
{
    guards = CROWD;
    cr_assert_gt(play((struct random){1}, 0.25), 2000);
}

static void check_reason(struct view_terms terms, uint64_t observer, uint64_t target,
                         const char *reason, const char *words)
{
    struct arena arena = {0};
    struct fact *facts = facts_root(&arena);
    view_explain(&(struct view){terms}, sim_world_view(sim), observer, target, facts);
    const char *text = facts_find(facts, "text")->text;
    cr_assert_str_eq(facts_find(facts, "reason")->text, reason);
    cr_assert_not_null(strstr(text, words), "%s", text);
    arena_free(&arena);
}

Test(views, explain_names_the_step_and_its_numbers)
{
    APPLY("profile", TEXTS_FIELD("name", "guard"), NUMBERS_FIELD("replication.enabled", 1),
          NUMBERS_FIELD("replication.max_targets", 1),
          NUMBERS_FIELD("replication.min_confidence", 0.3),
          NUMBERS_FIELD("replication.observer_range_m", 500));
    APPLY("entity", IDS_FIELD("id", 1), TEXTS_FIELD("profile", "guard"));
    const double confidences[] = {0.9, 0.5, 0.2, 0.05};
    for (uint64_t id = 2; id <= 5; id++) {
        APPLY("entity", IDS_FIELD("id", id), NUMBERS_FIELD("at", -10, 0, 0));
        APPLY("confidence", IDS_FIELD("observer", 1), IDS_FIELD("target", id),
              NUMBERS_FIELD("value", confidences[id - 2]));
    }
    struct view_terms caster = {DISCLOSURE_ALL, true};
    check_reason(caster, 1, 2, "sent", "target 1 of at most 1");
    check_reason(caster, 1, 3, "max_targets", "max_targets is 1");
    check_reason(caster, 1, 4, "min_confidence", "0.200; min_confidence is 0.3");
    check_reason(caster, 1, 5, "state", "undetected");
    check_reason(caster, 2, 1, "not_replicated", "replication.enabled");
    check_reason((struct view_terms){.entity = 3}, 1, 2, "disclosure", "self");
    check_reason((struct view_terms){.entity = 9}, 1, 2, "no_entity", "entity");
    check_reason((struct view_terms){.entity = 2, .limited = true}, 1, 2, "observer_not_granted",
                 "observers");
    caster.viewpoint.x = 190;
    check_reason(caster, 1, 2, "relevance_range", "200.0 m away; relevance_range_m is 150");
    caster.viewpoint.x = 600;
    check_reason(caster, 1, 2, "observer_range", "600.0 m away; observer_range_m is 500");
}
