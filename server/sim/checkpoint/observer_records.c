/* What observers sense and believe, in a checkpoint. Each "observer" is followed by its own
 * records, and each "channel" by its detections (stored as "contact") and its deferred pairs
 * (stored as "wait"). */
#include "sim/checkpoint/cause_records.h"

static bool is_observer(const struct checkpoint_loader *loader, uint32_t slot)
{
    return loaded_entity(loader, slot) && (loader->sim->minds.items[slot].settings ||
                                           inconsistent(loader, "an observer with no profile"));
}

/* Lists are kept by target: `previous` is that of the last entry, or NULL. */
static bool is_next_target(const struct checkpoint_loader *loader, const uint32_t *previous,
                           uint32_t target)
{
    return !previous || *previous < target || inconsistent(loader, "targets out of order");
}

#define LAST_TARGET(array) ((array)->count > 0 ? &(array)->items[(array)->count - 1].target : NULL)

static const struct column mind_columns[] = {
    COLUMN("slot", struct mind, slot, U32, SLOT),
    COLUMN("awareness", struct mind, awareness, U8, 0, AWARENESS_FULLY_AWARE),
    COLUMN("alert", struct mind, alert.level, DOUBLE, UNIT),
    COLUMN("alert_us", struct mind, alert.raised_us, I64, MOMENT),
    COLUMN("alert_held", struct mind, alert.is_held, BOOL, ANY),
    COLUMN("alert_high", struct mind, alert.is_high, BOOL, ANY),
    COLUMN("alert_gain", struct mind, alert.extra_gain, DOUBLE, 0, 100),
};

static bool load_mind(struct checkpoint_loader *loader, void *record)
{
    const struct mind *stored = record;
    if (!is_observer(loader, stored->slot))
        return false;
    loader->mind = &loader->sim->minds.items[stored->slot];
    loader->mind->awareness = stored->awareness;
    if (stored->alert.raised_us > loader->sim->world.time_us)
        return inconsistent(loader, "an alert from the future");
    struct alert *alert = &loader->mind->alert;
    alert->level = stored->alert.level;
    alert->raised_us = stored->alert.raised_us;
    alert->is_held = stored->alert.is_held;
    alert->is_high = stored->alert.is_high;
    alert->extra_gain = stored->alert.extra_gain;
    loader->channel = NULL;
    return true;
}

static const struct column clue_columns[] = {
    COLUMN("target", struct known_clue, target, U32, SLOT),
    COLUMN("serial", struct known_clue, serial, U64, ANY),
};

static bool load_clue(struct checkpoint_loader *loader, void *record)
{
    const struct known_clue *clue = record;
    if (!loader->mind)
        return inconsistent(loader, "a clue that nobody knows");
    alert_note_clue(&loader->mind->alert, clue->target, clue->serial);
    return true;
}

struct stored_belief {
    struct belief_key key;
    struct belief belief;
    uint32_t sense, state_cause;
};

#define ROW(name, member, ...) COLUMN(name, struct stored_belief, belief.member, __VA_ARGS__)

static const struct column belief_columns[] = {
    COLUMN("target", struct stored_belief, key.target, U32, SLOT),
    COLUMN("wake_us", struct stored_belief, key.wake_us, I64, MOMENT_OR_NEVER),
    ROW("start", start, DOUBLE, UNIT),
    ROW("limit", limit, DOUBLE, UNIT),
    ROW("speed_per_s", speed_per_s, DOUBLE, 0, 1e16),
    ROW("start_us", start_us, I64, MOMENT),
    ROW("rate", rate, DOUBLE, 0, 1e9),
    ROW("state", state, U8, 0, STATE_REMEMBERED),
    ROW("threat", threat, U8, 0, THREAT_CRITICAL),
    ROW("awareness", awareness, U8, 0, AWARENESS_FULLY_AWARE),
    ROW("counted", counted, U8, 0, AWARENESS_FULLY_AWARE),
    ROW("relation", relation, U8, 0, RELATION_NEUTRAL),
    ROW("active", active, BOOL, ANY),
    ROW("precise", precise, BOOL, ANY),
    ROW("seen", seen, BOOL, ANY),
    ROW("noticed", noticed, BOOL, ANY),
    ROW("has_hurt", has_hurt, BOOL, ANY),
    ROW("told", told, BOOL, ANY),
    ROW("position", position, VEC3, PLACE),
    ROW("observed_us", observed_us, I64, MOMENT),
    ROW("closing_mps", closing_mps, DOUBLE, -1e13, 1e13),
    ROW("contact_us", contact_us, I64, MOMENT),
    ROW("precise_us", precise_us, I64, MOMENT),
    ROW("own_contact_us", own_contact_us, I64, MOMENT),
    ROW("entered_us", entered_us, I64, MOMENT),
    ROW("report_us", report_us, I64, MOMENT),
    ROW("harm", harm, DOUBLE, 0, 1e30),
    ROW("harm_us", harm_us, I64, MOMENT),
    ROW("position_us", position_us, I64, MOMENT, .initial = -1),
    ROW("was_tracked", was_tracked, BOOL, ANY),
    ROW("place", place, U8, 0, PLACES_MAX),
    ROW("cap", cap, DOUBLE, UNIT),
    ROW("extra_gain", extra_gain, DOUBLE, 0, 100),
    ROW("clue", clue.value, DOUBLE, UNIT),
    ROW("sense_ended_us", sense_ended_us, I64, MOMENT),
    COLUMN("sense", struct stored_belief, sense, U32, 0, UINT32_MAX),
    COLUMN("state_cause", struct stored_belief, state_cause, U32, 0, UINT32_MAX),
    ROW("clue_serial", clue.serial, U64, ANY),
};

static bool load_belief(struct checkpoint_loader *loader, void *record)
{
    const struct world *world = &loader->sim->world;
    struct stored_belief *stored = record;
    struct mind *mind = loader->mind;
    uint32_t target = stored->key.target;
    if (!mind || stored->key.wake_us < world->time_us || stored->belief.start_us > world->time_us ||
        stored->belief.harm_us > world->time_us)
        return inconsistent(loader, "an impossible belief");
    if (target != NOBODY && (!loaded_entity(loader, target) ||
                             !is_next_target(loader, LAST_TARGET(&mind->keys), target)))
        return false;
    if (stored->belief.position_us < 0) { /* release 1.0.0 stored neither of these */
        stored->belief.position_us = 0;
        stored->belief.was_tracked = stored->belief.state == STATE_TRACKED;
    }
    if (!load_cause(loader, stored->sense, &stored->belief.sense) ||
        !load_cause(loader, stored->state_cause, &stored->belief.state_cause))
        return false;
    stored->belief.target = target == NOBODY ? 0 : world_entity(world, target)->id;
    array_push(&mind->keys, stored->key);
    array_push(&mind->beliefs, stored->belief);
    mind->level_counts[stored->belief.counted]++;
    return true;
}

static const struct column bound_columns[] = {
    COLUMN("target", struct bound, target, U32, SLOT),
    COLUMN("tag", struct bound, tag, TEXT, ANY),
    COLUMN("floor", struct bound, floor, DOUBLE, UNIT, true),
    COLUMN("ceiling", struct bound, ceiling, DOUBLE, UNIT, true),
    COLUMN("until_us", struct bound, until_us, I64, MOMENT),
    COLUMN("place", struct bound, place, U8, 0, PLACES_MAX),
};

static bool load_bound(struct checkpoint_loader *loader, void *record)
{
    struct bound *bound = record;
    struct mind *mind = loader->mind;
    uint32_t index = mind ? mind_find(mind, bound->target) : NO_INDEX;
    while (index != NO_INDEX && mind->beliefs.items[index].place != bound->place)
        index = bound->target == NOBODY && index + 1 < mind->keys.count ? index + 1 : NO_INDEX;
    if (!mind || index == NO_INDEX || !bound->tag || mind->bounds.count == BOUNDS_MAX ||
        bound->until_us < mind->keys.items[index].wake_us)
        return inconsistent(loader, "impossible evidence");
    bound->tag = memory_copy_text(bound->tag);
    array_push(&mind->bounds, *bound);
    mind->beliefs.items[index].bounded = true;
    return true;
}

static const struct column channel_columns[] = {
    COLUMN("name", struct channel, name, TEXT, ANY),
    COLUMN("due_us", struct channel, due_us, I64, MOMENT),
    COLUMN("sampled_us", struct channel, sampled_us, I64, MOMENT),
};

static bool load_channel(struct checkpoint_loader *loader, void *record)
{
    const struct channel *stored = record;
    const struct sim *sim = loader->sim;
    loader->channel =
        loader->mind && stored->name
            ? senses_channel(&sim->senses, world_entity(&sim->world, loader->mind->slot),
                             stored->name)
            : NULL;
    if (!loader->channel || !loader->channel->runs)
        return inconsistent(loader, "a sense that its observer lacks");
    loader->channel->due_us = stored->due_us;
    loader->channel->sampled_us = stored->sampled_us;
    return true;
}

/* Whether the channel in hand could be sensing that target. */
static bool may_sense(const struct checkpoint_loader *loader, uint32_t target, bool of_clue)
{
    const struct world *world = &loader->sim->world;
    if (!loaded_entity(loader, target))
        return false;
    return (loader->channel &&
            (of_clue ||
             observer_notices(world, world_entity(world, loader->mind->slot), target))) ||
           inconsistent(loader, "a contact that cannot be");
}

static const struct column detection_columns[] = {
    COLUMN("target", struct detection, target, U32, SLOT),
    COLUMN("told", struct detection, told, BOOL, ANY),
    COLUMN("began", struct detection, began, BOOL, ANY),
    COLUMN("emitter", struct detection, emitter, U64, ANY),
    COLUMN("strength", struct detection, strength, DOUBLE, UNIT),
    COLUMN("of_clue", struct detection, of_clue, BOOL, ANY),
    COLUMN("boost", struct detection, boost, DOUBLE, 0, 1e8, .initial = 1),
    COLUMN("failure", struct detection, failure, U8, 0, REASON_DISABLED),
    COLUMN("failed_us", struct detection, failed_us, I64, MOMENT),
};

static bool load_detection(struct checkpoint_loader *loader, void *record)
{
    const struct detection *detection = record;
    if (!may_sense(loader, detection->target, detection->of_clue) ||
        !is_next_target(loader, LAST_TARGET(&loader->channel->detections), detection->target))
        return false;
    if (mind_find(loader->mind, detection->target) == NO_INDEX)
        return inconsistent(loader, "a contact with no belief");
    array_push(&loader->channel->detections, *detection);
    return true;
}

static const struct column deferred_columns[] = {
    COLUMN("target", struct deferred_pair, target, U32, SLOT),
    COLUMN("rays", struct deferred_pair, rays, U32, 0, UINT32_MAX),
    COLUMN("frames", struct deferred_pair, frames, U32, 0, DEFERRED_FRAMES_MAX),
    COLUMN("since_us", struct deferred_pair, since_us, I64, MOMENT),
};

static bool load_deferred(struct checkpoint_loader *loader, void *record)
{
    const struct deferred_pair *deferred = record;
    if (!may_sense(loader, deferred->target,
                   loader->channel && channel_detection(loader->channel, deferred->target)) ||
        !is_next_target(loader, LAST_TARGET(&loader->channel->deferred_pairs), deferred->target))
        return false;
    array_push(&loader->channel->deferred_pairs, *deferred);
    loader->sim->budget.deferred_pairs++;
    return true;
}

struct stored_sensor {
    struct sensor sensor;
    struct field_list ids;
};

static const struct column sensor_columns[] = {
    COLUMN("key", struct stored_sensor, sensor.key, TEXT, ANY),
    COLUMN("due_us", struct stored_sensor, sensor.due_us, I64, MOMENT),
    COLUMN("changed_us", struct stored_sensor, sensor.changed_us, I64, MOMENT),
    COLUMN("value", struct stored_sensor, sensor.value, DOUBLE, 0, 1e9),
    COLUMN("ids", struct stored_sensor, ids, FIELDS, ANY),
};

static bool load_sensor(struct checkpoint_loader *loader, void *record)
{
    const struct stored_sensor *stored = record;
    const struct field *ids = stored->ids.fields;
    struct sensor *sensor =
        loader->mind && stored->sensor.key
            ? sensors_find(&loader->sim->sensors.items[loader->mind->slot], stored->sensor.key)
            : NULL;
    if (!sensor || stored->ids.count != 1 || ids->kind != FIELD_IDS ||
        (sensor->settings->output == OUTPUT_TARGETS && stored->sensor.value != (double)ids->count))
        return inconsistent(loader, "an impossible sensor");
    sensor->due_us = stored->sensor.due_us;
    sensor->changed_us = stored->sensor.changed_us;
    sensor->value = stored->sensor.value;
    sensor->ids.count = 0;
    array_append(&sensor->ids, ids->ids, ids->count);
    return true;
}

static const struct column squad_columns[] = {
    COLUMN("due_us", struct squad_report, due_us, I64, MOMENT),
    COLUMN("sender", struct squad_report, sender, U32, SLOT),
    COLUMN("receiver", struct squad_report, receiver, U32, SLOT),
    COLUMN("target", struct squad_report, target, U32, SLOT),
    COLUMN("confidence", struct squad_report, confidence, DOUBLE, UNIT),
    COLUMN("position", struct squad_report, position, VEC3, PLACE),
    COLUMN("observed_us", struct squad_report, observed_us, I64, MOMENT),
    COLUMN("clue", struct squad_report, clue.value, DOUBLE, UNIT),
    COLUMN("clue_serial", struct squad_report, clue.serial, U64, ANY),
};

static bool load_squad_report(struct checkpoint_loader *loader, void *record)
{
    const struct squad_report *report = record;
    if (!is_observer(loader, report->sender) || !is_observer(loader, report->receiver) ||
        (report->target != NOBODY && !loaded_entity(loader, report->target)))
        return false;
    array_push(&loader->sim->squads.on_the_way, *report);
    return true;
}

static const struct record_kind mind_kind =
    RECORD_KIND("observer", struct mind, mind_columns, load_mind);
static const struct record_kind clue_kind =
    RECORD_KIND("known_clue", struct known_clue, clue_columns, load_clue);
static const struct record_kind belief_kind =
    RECORD_KIND("belief", struct stored_belief, belief_columns, load_belief);
static const struct record_kind bound_kind =
    RECORD_KIND("evidence", struct bound, bound_columns, load_bound);
static const struct record_kind channel_kind =
    RECORD_KIND("channel", struct channel, channel_columns, load_channel);
static const struct record_kind detection_kind =
    RECORD_KIND("contact", struct detection, detection_columns, load_detection);
static const struct record_kind deferred_kind =
    RECORD_KIND("wait", struct deferred_pair, deferred_columns, load_deferred);
static const struct record_kind sensor_kind =
    RECORD_KIND("sensor", struct stored_sensor, sensor_columns, load_sensor);
static const struct record_kind squad_kind =
    RECORD_KIND("squad_report", struct squad_report, squad_columns, load_squad_report);

static void save_beliefs(const struct mind *mind, struct cause_saver *causes)
{
    for (size_t i = 0; i < mind->keys.count; i++) {
        struct stored_belief stored;
        stored.key = mind->keys.items[i];
        stored.belief = mind->beliefs.items[i];
        stored.sense = save_cause(causes, stored.belief.sense);
        stored.state_cause = save_cause(causes, stored.belief.state_cause);
        archive_write(causes->writer, &belief_kind.type, &stored);
    }
    save_instants(causes, mind);
}

static void save_observer(const struct sim *sim, uint32_t slot, struct cause_saver *causes)
{
    struct archive_writer *writer = causes->writer;
    const struct mind *mind = &sim->minds.items[slot];
    archive_write(writer, &mind_kind.type, mind);
    save_beliefs(mind, causes);
    array_for(clue, &mind->alert.clues)
        archive_write(writer, &clue_kind.type, clue);
    array_for(bound, &mind->bounds)
        archive_write(writer, &bound_kind.type, bound);
    array_for(channel, &sim->senses.perceivers.items[slot].channels) {
        if (channel->runs)
            archive_write(writer, &channel_kind.type, channel);
        save_habits(channel, writer);
        array_for(detection, &channel->detections)
            archive_write(writer, &detection_kind.type, detection);
        array_for(deferred, &channel->deferred_pairs)
            archive_write(writer, &deferred_kind.type, deferred);
    }
    array_for(sensor, &sim->sensors.items[slot].all) {
        const struct field ids = {"ids", FIELD_IDS, sensor->ids.count, .ids = sensor->ids.items};
        archive_write(writer, &sensor_kind.type, &(struct stored_sensor){*sensor, {&ids, 1}});
    }
}

void save_observers(const struct sim *sim, struct archive_writer *writer)
{
    struct cause_saver causes = {.writer = writer};
    array_for(slot, &sim->world.observers)
        save_observer(sim, *slot, &causes);
    cause_saver_free(&causes);
    array_for(report, &sim->squads.on_the_way)
        archive_write(writer, &squad_kind.type, report);
}

const struct record_kind *const observer_records[] = {
    &belief_kind,   &detection_kind, &channel_kind, &mind_kind, &bound_kind,
    &deferred_kind, &sensor_kind,    &squad_kind,   &clue_kind, NULL};
