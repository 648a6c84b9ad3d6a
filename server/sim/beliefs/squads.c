#include "sim/beliefs/squads.h"

#include "sim/senses/runner.h"

#define REPORT_CONTACT_US 2000000

enum {
    REPORTS_MAX = 1 << 20 /* on the way at once; a later one is not sent */
};

#define ROW(...) SETTING(struct squad_settings, __VA_ARGS__)

static const struct setting rows[] = {
    ROW(range_m, NUMBER, 30, 0, 1e6, "How far its reports reach."),
    SETTING_AS("delay_s", struct squad_settings, delay_us, SECONDS, 0.5, 0, 3600,
               "How long its reports take to arrive."),
    SETTING_AS("interval_s", struct squad_settings, interval_us, SECONDS, 1, 0, SECONDS_LIMIT,
               "The time between its reports on one target."),
    ROW(trust, NUMBER, 0.75, 0, 1, "The share of its confidence that a report gives a mate."),
    ROW(cap, NUMBER, 0.5, 0, 1, "The most confidence that its reports give."),
};

const struct settings_table squad_table = SETTINGS_TABLE("squad", struct squad_settings, rows);

void squads_send(struct squads *squads, const struct world *world, struct mind *mind)
{
    const struct entity *sender = world_entity(world, mind->slot);
    const struct squad_settings *settings =
        profile_section(world_profile(world, sender), &squad_table);
    slot_array *mates = &squads->near;
    mates->count = 0;
    broad_phase_near(&world->broad_phase, EVERY_GROUP, sender->at, settings->range_m, mates);
    array_keep(mates, slot,
               *slot != mind->slot && world_entity(world, *slot)->squad == sender->squad &&
                   entity_observes(world_entity(world, *slot)) &&
                   vec3_distance(world_entity(world, *slot)->at, sender->at) <= settings->range_m);
    slots_sort(mates);
    mind->reports_now = false;
    for (size_t i = 0; i < mind->beliefs.count; i++) {
        struct belief *belief = &mind->beliefs.items[i];
        if (!belief->reports_now)
            continue;
        belief->reports_now = false;
        double confidence =
            lesser(settings->cap, settings->trust * mind_confidence(mind, i, world->time_us));
        array_for(mate, mates)
            if (squads->on_the_way.count < REPORTS_MAX && confidence > 0)
                array_push(&squads->on_the_way,
                           (struct squad_report){world->time_us + settings->delay_us, mind->slot,
                                                 *mate, mind->keys.items[i].target, confidence,
                                                 belief->position, belief->position_us,
                                                 belief->clue});
    }
}

static void receive(const struct world *world, const struct squad_report *report,
                    struct event_outbox *outbox, struct mind *mind)
{
    const struct entity *receiver = world_entity(world, report->receiver);
    bool is_clue = report->clue.value > 0;
    bool matters = is_clue
                       ? receiver->target != report->target &&
                             !alert_knows_clue(&mind->alert, report->target, report->clue.serial)
                       : passes_affiliation(world, receiver, report->target);
    if (!world_is_awake(world, receiver) || !matters)
        return;
    struct stimulus stimulus = {.subject = subject_of(world, receiver, report->target),
                                .position = report->position,
                                .least = report->confidence,
                                .contact_us = REPORT_CONTACT_US,
                                .most = 1,
                                .observed_us = report->observed_us,
                                .hearsay = true};
    stimulus.subject.clue = is_clue ? &report->clue : NULL; /* what was said, not what is so */
    struct event event = {.kind = EVENT_SENSE,
                          .phase = PHASE_INSTANT,
                          .time_us = world->time_us,
                          .observer = receiver->id,
                          .target = stimulus.subject.id,
                          .emitter = world_entity(world, report->sender)->id,
                          .text = SQUAD_SENSE,
                          .value = report->confidence,
                          .position = report->position};
    outbox_offer(outbox, &event,
                 (struct event_scope){report->receiver, report->target, stimulus.subject.relation});
    mind_apply_stimulus(mind, &stimulus, world->time_us, outbox);
    if (is_clue)
        mind_learn_clue(mind, mind_find(mind, report->target), event.emitter, world->time_us,
                        outbox);
}

void squads_deliver(struct squads *squads, const struct world *world, struct event_outbox *outbox,
                    struct mind *minds)
{
    if (world->relations_changed)
        array_keep(
            &squads->on_the_way, report,
            world_is_awake(world, world_entity(world, report->sender)) &&
                entity_observes(world_entity(world, report->receiver)) &&
                !world_entity(world, report->receiver)->down &&
                (report->target == NOBODY || entity_lives(world_entity(world, report->target))));
    array_for(report, &squads->on_the_way)
        if (report->due_us <= world->time_us)
            receive(world, report, outbox, &minds[report->receiver]);
    array_keep(&squads->on_the_way, report, report->due_us > world->time_us);
}

void squads_forget(struct squads *squads, uint32_t observer, uint32_t target)
{
    array_keep(&squads->on_the_way, report,
               report->target != target ||
                   (report->sender != observer && report->receiver != observer));
}

void squads_free(struct squads *squads)
{
    array_free(&squads->on_the_way);
    array_free(&squads->near);
}
