#include "sim/beliefs/squads.h"

#include "sim/senses/runner.h"

#define REPORT_CONTACT_US 2000000

enum {
    SMALL_SQUAD_MAX = 16, /* in a squad of up to this many, everyone tells everyone */
    AWAITED_MAX = 16, /* in a larger one, the reports on their way to a member, for each interval */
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

static uint32_t squad_size(struct squads *squads, const struct world *world, uint64_t squad)
{
    if (squads->sizes.count == 0) {
        array_for(slot, &world->observers) {
            uint64_t id = world_entity(world, *slot)->squad;
            uint32_t size = id_map_find(&squads->sizes, id);
            if (id != 0)
                id_map_put(&squads->sizes, id, size == NO_INDEX ? 1 : size + 1);
        }
    }
    return id_map_find(&squads->sizes, squad);
}

static const struct squad_settings *settings_of(const struct world *world,
                                                const struct entity *observer)
{
    return profile_section(world_profile(world, observer), &squad_table);
}

static bool reaches(const struct entity *sender, double range_m, const struct entity *mate)
{
    return vec3_distance(mate->at, sender->at) <= range_m;
}

static void count_awaited(struct squads *squads, const struct world *world)
{
    if (squads->awaited_revision == world->revision)
        return;
    squads->awaited_revision = world->revision;
    squads->awaited.count = 0;
    array_extend(&squads->awaited, world->entities.count);
    array_for(report, &squads->on_the_way)
        squads->awaited.items[report->receiver]++;
}

/* Whether a mate can be sent another report. `room` is 0 where there is no limit. */
static bool has_room(const struct squads *squads, uint32_t mate, uint32_t room)
{
    return room == 0 || squads->awaited.items[mate] < room;
}

static void find_mates(struct squads *squads, const struct world *world,
                       const struct entity *sender, double range_m, uint32_t room)
{
    slot_array *mates = &squads->near;
    mates->count = 0;
    broad_phase_near(&world->broad_phase, EVERY_GROUP, sender->at, range_m, mates);
    array_keep(mates, slot,
               has_room(squads, *slot, room) && world_entity(world, *slot) != sender &&
                   world_entity(world, *slot)->squad == sender->squad &&
                   entity_observes(world_entity(world, *slot)) &&
                   reaches(sender, range_m, world_entity(world, *slot)));
    slots_sort(mates);
}

/* Whether it has reported within about an interval, and is to be preferred to that other member. */
static bool outranks(const struct spokesman *spokesman, const struct mind *mind, int64_t time_us,
                     uint64_t other, double confidence)
{
    return spokesman->id != 0 &&
           time_us - spokesman->heard_us <= mind->report_interval_us * 5 / 4 &&
           (spokesman->confidence != confidence ? spokesman->confidence > confidence
                                                : spokesman->id < other);
}

/* If everyone in a horde told everyone, reports would grow with its square. So a member leaves a
 * target to a mate who outranks it, and two never leave it to each other. NULL if there is none. */
static const struct entity *find_spokesman(const struct world *world, const struct mind *mind,
                                           size_t index, double confidence)
{
    const struct past_instant *heard = causes_find(mind, index, SQUAD_SENSE);
    if (!heard || mind->beliefs.items[index].clue.value > 0 ||
        !outranks(&heard->spokesman, mind, world->time_us, mind->id, confidence))
        return NULL;
    uint32_t slot = id_map_find(&world->entity_slots, heard->spokesman.id);
    return slot != NO_INDEX && entity_observes(world_entity(world, slot))
               ? world_entity(world, slot)
               : NULL;
}

static void note_spokesman(struct mind *mind, const struct stimulus *report, int64_t time_us)
{
    uint32_t index = mind_find(mind, report->subject.slot);
    struct past_instant *heard = index != NO_INDEX ? causes_find(mind, index, SQUAD_SENSE) : NULL;
    if (heard && (heard->spokesman.id == report->emitter ||
                  !outranks(&heard->spokesman, mind, time_us, report->emitter, report->strength)))
        heard->spokesman = (struct spokesman){report->emitter, time_us, report->strength};
}

/* Sends it to each mate that has room, but for those that `speaker` reaches. That may be NULL. */
static void post(struct squads *squads, const struct world *world, struct squad_report report,
                 const struct entity *speaker, uint32_t room)
{
    double covered_m = speaker ? settings_of(world, speaker)->range_m : 0;
    array_for(mate, &squads->near) {
        if (squads->on_the_way.count == REPORTS_MAX || !has_room(squads, *mate, room) ||
            (speaker && reaches(speaker, covered_m, world_entity(world, *mate))))
            continue;
        report.receiver = *mate;
        array_push(&squads->on_the_way, report);
        if (squads->awaited_revision == world->revision)
            squads->awaited.items[*mate]++;
    }
}

/* How many reports may be on their way to one mate of a large squad. */
static uint32_t room_for(const struct squad_settings *settings)
{
    int64_t interval_us = settings->interval_us > 100000 ? settings->interval_us : 100000;
    return AWAITED_MAX * (uint32_t)(1 + settings->delay_us / interval_us);
}

void squads_send(struct squads *squads, const struct world *world, struct mind *mind)
{
    const struct entity *sender = world_entity(world, mind->slot);
    const struct squad_settings *settings = settings_of(world, sender);
    bool is_large = squad_size(squads, world, sender->squad) > SMALL_SQUAD_MAX;
    if (is_large)
        count_awaited(squads, world);
    uint32_t mates_room = UINT32_MAX; /* that `near` was last filled for */
    mind->reports_now = false;
    for (size_t i = 0; i < mind->beliefs.count; i++) {
        struct belief *belief = &mind->beliefs.items[i];
        if (!belief->reports_now)
            continue;
        belief->reports_now = false;
        double confidence =
            lesser(settings->cap, settings->trust * mind_confidence(mind, i, world->time_us));
        const struct entity *speaker = is_large ? find_spokesman(world, mind, i, confidence) : NULL;
        if (confidence == 0 || (speaker && !belief->reports_first))
            continue;
        /* A clue is told only once, so it is never left out. */
        uint32_t room = is_large && belief->clue.value == 0 ? room_for(settings) : 0;
        if (room != mates_room)
            find_mates(squads, world, sender, settings->range_m, room);
        mates_room = room;
        post(squads, world,
             (struct squad_report){world->time_us + settings->delay_us, mind->slot, NO_INDEX,
                                   mind->keys.items[i].target, confidence, belief->position,
                                   belief->position_us, belief->clue},
             speaker, room);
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
                                .sense = SQUAD_SENSE,
                                .emitter = world_entity(world, report->sender)->id,
                                .strength = report->confidence,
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
                          .emitter = stimulus.emitter,
                          .text = SQUAD_SENSE,
                          .value = report->confidence,
                          .position = report->position};
    outbox_offer(outbox, &event,
                 (struct event_scope){report->receiver, report->target, stimulus.subject.relation});
    mind_apply_stimulus(mind, &stimulus, world->time_us, outbox);
    note_spokesman(mind, &stimulus, world->time_us);
    if (is_clue)
        mind_learn_clue(mind, mind_find(mind, report->target), event.emitter, world->time_us,
                        outbox);
}

void squads_deliver(struct squads *squads, const struct world *world, struct event_outbox *outbox,
                    struct mind *minds)
{
    if (world->relations_changed)
        id_map_clear(&squads->sizes);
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
    array_free(&squads->awaited);
    id_map_free(&squads->sizes);
}
