/* Lists the present state as the events that would have led a host to it. After a restore or a
 * crash, the library compares the list with what the game has been told. */
#include "sim/state.h"

/* The phase tells the library whether the host follows this value. */
static void add(struct event_outbox *outbox, struct event event, bool is_followed)
{
    event.phase = is_followed ? PHASE_ACTIVE : PHASE_INSTANT;
    array_push(&outbox->events, event);
}

static void list_belief(const struct mind *mind, size_t index, struct event_outbox *outbox)
{
    const struct belief *belief = &mind->beliefs.items[index];
    int64_t time_us = outbox->world->time_us;
    struct event event =
        belief_event(mind, index, EVENT_STATE, mind_confidence(mind, index, time_us), time_us);
    /* A state that the host would never hear the end of is left out, so that it ends now. */
    if (belief->state != STATE_UNDETECTED &&
        (belief->told || outbox_wants(outbox, &event, belief_scope(mind, index, 0))))
        add(outbox, event, belief->told);
    event = belief_event(mind, index, EVENT_THREAT, event.value, time_us);
    if (belief->threat != THREAT_NONE)
        add(outbox, event, outbox_wants(outbox, &event, belief_scope(mind, index, belief->threat)));
}

static void list_mind(const struct mind *mind, struct event_outbox *outbox)
{
    for (size_t i = 0; i < mind->beliefs.count; i++)
        list_belief(mind, i, outbox);
    struct event event = {.kind = EVENT_AWARENESS,
                          .time_us = outbox->world->time_us,
                          .observer = mind->id,
                          .awareness = mind->awareness};
    struct event_scope scope = {.observer = mind->slot, .level = mind->awareness};
    if (mind->awareness != AWARENESS_UNAWARE)
        add(outbox, event, outbox_wants(outbox, &event, scope));
    if (!mind->alert.is_high)
        return;
    event = (struct event){.kind = EVENT_ALERT,
                           .time_us = event.time_us,
                           .observer = mind->id,
                           .value = alert_level(&mind->alert, event.time_us)};
    add(outbox, event, outbox_wants(outbox, &event, (struct event_scope){mind->slot, NOBODY}));
}

static struct event sensor_event(const struct sensor *sensor, uint64_t observer,
                                 struct event_outbox *outbox)
{
    struct event_extra *extra = outbox_extra(outbox);
    extra->category = sensor->settings->category;
    extra->is_list = sensor->settings->output == OUTPUT_TARGETS;
    extra->ids = sensor->ids.items;
    extra->id_count = sensor->ids.count;
    return (struct event){.kind = EVENT_SENSOR,
                          .time_us = outbox->world->time_us,
                          .observer = observer,
                          .text = sensor->key,
                          .value = sensor->value,
                          .extra = extra};
}

static void list_sensors(const struct sensor_set *sensors, uint32_t observer,
                         struct event_outbox *outbox)
{
    array_for(sensor, &sensors->all) {
        if (sensor->value == 0)
            continue;
        struct event event =
            sensor_event(sensor, world_entity(outbox->world, observer)->id, outbox);
        add(outbox, event, outbox_wants(outbox, &event, (struct event_scope){observer, NOBODY}));
    }
}

struct sim_result sim_list_state(struct sim *sim)
{
    struct event_outbox *outbox = &sim->main.outbox;
    sim_active_senses(sim);
    array_for(observer, &sim->world.observers) {
        list_mind(&sim->minds.items[*observer], outbox);
        list_sensors(&sim->sensors.items[*observer], *observer, outbox);
    }
    return (struct sim_result){outbox->events.items, outbox->events.count};
}
