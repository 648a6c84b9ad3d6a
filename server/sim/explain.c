/* Why an observer does or does not know of a target. Each sense explains itself through the very
 * code with which it senses; this adds what the runner and the belief make of that. */
#include "sim/explain_causes.h"
#include "sim/state.h"

struct explained_pair {
    uint64_t observer, target;
};

static const struct setting rows[] = {
    REQUIRED_ID(struct explained_pair, observer, "The observer."),
    SETTING(struct explained_pair, target, ID, 0, 0, 0,
            "The target; 0 is \"something over there\".", .flags = SETTING_REQUIRED),
};

static const struct settings_table table = SETTINGS_TABLE("", struct explained_pair, rows);

struct pair_inquiry {
    struct sim *sim;
    const struct entity *observer;
    const struct entity *target; /* NULL for target 0 */
    uint32_t slot;               /* the target's */
};

static double seconds(int64_t microseconds)
{
    return (double)microseconds / 1e6;
}

/* Says in words what keeps the sense from even testing the target, and sets `reason`. NULL if
 * nothing does. */
static const char *hindrance(const struct pair_inquiry *inquiry, const struct channel *channel,
                             enum reason *reason, struct arena *arena)
{
    const struct world *world = &inquiry->sim->world;
    *reason = REASON_DISABLED;
    if (!channel->settings->enabled)
        return "switched off in the profile";
    if (inquiry->observer->down)
        return "the observer is down";
    if (inquiry->observer->dormant)
        return "the observer is dormant";
    if (!world_is_awake(world, inquiry->observer))
        return "the observer is on demand, and no subscription names it";
    *reason = REASON_AFFILIATION;
    if (inquiry->slot == inquiry->observer->target)
        return "nothing senses itself, or what stands for it";
    if (channel->sense->gather && !observer_notices(world, inquiry->observer, inquiry->slot))
        return arena_format(
            arena, "the target %s %s to it, which the profile's affiliation leaves out",
            relation_is_assumed(world, inquiry->observer, inquiry->slot) ? "is disguised, and seems"
                                                                         : "is",
            relation_names[relation_of(world, inquiry->observer, inquiry->slot)]);
    return NULL;
}

static void note_verdict(struct fact *why, const struct sense_sample *sample)
{
    facts_bool(why, "sensed", sample->strength > 0);
    facts_number(why, "strength", sample->strength);
    if (sample->strength == 0)
        facts_text(why, "reason", "%s", reason_names[sample->reason]);
}

static void explain_sample(const struct pair_inquiry *inquiry, struct sense_context *context,
                           const struct channel *channel, struct fact *why)
{
    const struct world *world = context->world;
    struct finding finding = senses_judge(context, channel, inquiry->slot, why);
    note_verdict(why, &finding.sample);
    facts_id(why, "emitter", world_entity(world, finding.emitter)->id);
    facts_number(why, "pain_factor", context->pain);
    const struct detection *detection = channel_detection(channel, inquiry->slot);
    bool active = detection != NULL;
    if (channel->settings->cap < 1)
        facts_number(why, "cap", channel->settings->cap);
    facts_bool(why, "active", active);
    const struct deferred_pair *deferred = channel_deferred_pair(channel, inquiry->slot);
    if (deferred)
        facts_number(why, "deferred_s", seconds(world->time_us - deferred->since_us));
    else if (channel->sampled_us >= 0)
        facts_number(why, "sample_age_s", seconds(world->time_us - channel->sampled_us));
    struct fact *text = facts_find(why, "text");
    if (text && active && finding.sample.strength == 0 && channel->settings->hold_us > 0) {
        int64_t failed_us =
            detection->failure != REASON_NONE ? detection->failed_us : world->time_us;
        double left_s =
            greater(0, seconds(failed_us + channel->settings->hold_us - world->time_us));
        facts_number(why, "hold_left_s", left_s);
        text->text = arena_format(why->arena, "%s; it is held for %.2f s more", text->text, left_s);
    } else if (text && active != (finding.sample.strength > 0))
        text->text =
            arena_format(why->arena, "%s; it will %s at its next sample%s", text->text,
                         active ? "end" : "begin", deferred ? ", which waits for rays" : "");
}

static const struct past_instant *past_instant_of(const struct pair_inquiry *inquiry,
                                                  const char *cause)
{
    const struct sim *sim = inquiry->sim;
    const struct mind *mind = &sim->minds.items[world_slot(&sim->world, inquiry->observer)];
    return explained_instant(mind, mind_find(mind, inquiry->slot), cause);
}

static bool is_sensed_now(const struct pair_inquiry *inquiry, struct sense_context *context,
                          const struct channel *channel)
{
    return channel->sense->gather && inquiry->target &&
           senses_judge(context, channel, inquiry->slot, NULL).sample.strength > 0;
}

static void explain_sense(const struct pair_inquiry *inquiry, struct channel *channel,
                          struct fact *why)
{
    struct senses *senses = &inquiry->sim->senses;
    struct sense_sample unsensed = {0};
    const char *barred = hindrance(inquiry, channel, &unsensed.reason, why->arena);
    if (barred) {
        note_verdict(why, &unsensed);
        facts_text(why, "text", "%s", barred);
        return;
    }
    struct sense_context context =
        senses_context(senses, senses->main_thread, inquiry->observer, channel);
    const struct past_instant *past = past_instant_of(inquiry, channel->name);
    bool steady = channel_detection(channel, inquiry->slot) != NULL;
    if (!steady && channel->sense->explain_instant &&
        channel->sense->explain_instant(&context, inquiry->target, &unsensed, why)) {
        note_verdict(why, &unsensed);
        facts_bool(why, "instant", true);
    } else if (past && !steady && !is_sensed_now(inquiry, &context, channel)) {
        explain_past_instant(context.world, past, why);
    } else if (channel->sense->gather && inquiry->target) {
        explain_sample(inquiry, &context, channel, why);
    } else {
        facts_bool(why, "sensed", false);
        facts_text(why, "text",
                   inquiry->target ? "none from this target that it remembers"
                                   : "nothing to sense");
    }
}

/* Adds what the observer makes of the target besides its confidence. Returns words for that. */
static const char *explain_outlook(const struct pair_inquiry *inquiry, const struct mind *mind,
                                   const struct belief *belief, struct fact *root)
{
    const struct world *world = &inquiry->sim->world;
    const char *text = "";
    double alert = alert_level(&mind->alert, world->time_us);
    if (belief->place != 0)
        facts_number(root, "place", belief->place);
    if (belief->clue.value > 0) {
        facts_number(root, "clue", belief->clue.value);
        text = "; it is a clue, and so no threat";
    }
    if (inquiry->target && (is_set(inquiry->target->disguise_team) ||
                            relation_is_assumed(world, inquiry->observer, inquiry->slot))) {
        bool fooled = relation_is_assumed(world, inquiry->observer, inquiry->slot);
        facts_bool(root, "fooled", fooled);
        text = fooled ? "; it takes the target for another team's"
                      : "; it knows the target's real team";
    }
    if (alert == 0)
        return text;
    facts_number(root, "alert", alert);
    return arena_format(root->arena, "%s; alert at %.2f multiplies its gains by %.2f", text, alert,
                        1 + mind->alert.extra_gain);
}

static const char *explain_belief(const struct pair_inquiry *inquiry, struct fact *root)
{
    const struct world *world = &inquiry->sim->world;
    const struct mind *mind = &inquiry->sim->minds.items[world_slot(world, inquiry->observer)];
    uint32_t index = mind_find(mind, inquiry->slot);
    const struct belief *belief =
        index == NO_INDEX ? &(struct belief){0} : &mind->beliefs.items[index];
    double confidence = index == NO_INDEX ? 0 : mind_confidence(mind, index, world->time_us);
    facts_text(root, "state", "%s", state_names[belief->state]);
    facts_number(root, "confidence", confidence);
    facts_number(root, "detect", mind->settings->detect);
    facts_text(root, "relation", "%s",
               relation_names[relation_of(world, inquiry->observer, inquiry->slot)]);
    if (index == NO_INDEX)
        return "undetected: it has no belief about this target";
    struct confidence_bounds bounds = mind_bounds(mind, index);
    facts_position(root, "position", world, belief->position);
    facts_text(root, "threat", "%s", threat_names[belief->threat]);
    facts_number(root, "threat_value", belief_threat(mind, belief, confidence, world->time_us));
    facts_bool(root, "hostile", belief_is_hostile(belief));
    facts_bool(root, "contact", belief_has_contact(belief, &bounds, world->time_us));
    const char *text =
        arena_format(root->arena, "%s at confidence %.2f, threat %s", state_names[belief->state],
                     confidence, threat_names[belief->threat]);
    if (bounds.any) {
        facts_number(root, "floor", bounds.floor);
        facts_number(root, "ceiling", bounds.ceiling);
        text = arena_format(root->arena, "%s, held by evidence from %g to %g", text, bounds.floor,
                            bounds.ceiling);
    }
    enum state next;
    int64_t next_us;
    if (!mind_forecast(mind, index, &next, &next_us))
        return arena_format(root->arena, "%s; it stays so if nothing changes", text);
    facts_text(root, "next_state", "%s", state_names[next]);
    facts_number(root, "next_state_in_s", seconds(next_us - world->time_us));
    return arena_format(root->arena, "%s; %s in %.2f s if nothing changes", text, state_names[next],
                        seconds(next_us - world->time_us));
}

/* Reports come through no sense of the observer's own, but are told as one. */
static void explain_reports(const struct pair_inquiry *inquiry, struct fact *senses)
{
    const struct past_instant *report = past_instant_of(inquiry, SQUAD_SENSE);
    if (!report)
        return;
    struct fact *why = facts_map(senses, SQUAD_SENSE);
    explain_past_instant(&inquiry->sim->world, report, why);
    struct fact *line = facts_find(why, "text");
    line->text = arena_format(why->arena, SQUAD_SENSE ": %s", line->text);
}

static bool answer_explain(struct sim *sim, const struct item *item, struct sim_answer *answer,
                           struct error *error)
{
    const struct world *world = &sim->world;
    struct explained_pair pair;
    struct entity *observer, *named = NULL;
    if (!world_read(world, &explain_query.schema, item, &pair, error) ||
        !world_find_observer(world, "observer", pair.observer, &observer, error) ||
        (pair.target != 0 && !world_find(world, "target", pair.target, &named, error)))
        return false;
    struct pair_inquiry inquiry = {sim, observer, named ? world_entity(world, named->target) : NULL,
                                   named ? named->target : NOBODY};
    struct fact *root = answer->facts = facts_root(&sim->answer_arena);
    facts_id(root, "observer", observer->id);
    facts_id(root, "target", inquiry.target ? inquiry.target->id : 0);
    const char *text = explain_belief(&inquiry, root);
    const struct mind *mind = &sim->minds.items[world_slot(world, observer)];
    uint32_t index = mind_find(mind, inquiry.slot);
    const struct belief *belief =
        index == NO_INDEX ? &(struct belief){0} : &mind->beliefs.items[index];
    facts_text(root, "text", "belief: %s%s", text, explain_outlook(&inquiry, mind, belief, root));
    answer->value = facts_find(root, "confidence")->number;
    struct fact *senses = facts_map(root, "senses");
    array_for(channel, &sim->senses.perceivers.items[world_slot(world, observer)].channels) {
        struct fact *why = facts_map(senses, channel->name);
        explain_sense(&inquiry, channel, why);
        struct fact *line = facts_find(why, "text");
        if (line)
            line->text = arena_format(root->arena, "%s: %s", channel->name, line->text);
        else
            facts_text(why, "text", "%s: %s", channel->name,
                       facts_find(why, "sensed")->number != 0 ? "sensed" : "not sensed");
    }
    explain_reports(&inquiry, senses);
    explain_causes(world, mind, index, root);
    explain_search(sim, observer, inquiry.target ? inquiry.target->id : 0, root);
    return true;
}

const struct query_verb explain_query = {
    {"explain", "Why the observer does or does not know of the target.", {&table}}, answer_explain};
