#include "sim/world/subscriptions.h"

#include "sim/world/outbox.h"
#include "sim/world/world.h"

/* In the order of enum event_kind: five from EVENT_SENSE, and then those from EVENT_CLUE. */
static const char *const kind_names[] = {"sense", "state", "threat",   "awareness", "sensor",
                                         "clue",  "alert", "searched", NULL};

static unsigned kind_index(enum event_kind kind)
{
    return kind < EVENT_CLUE ? kind - EVENT_SENSE : kind - EVENT_CLUE + EVENT_SENSOR;
}

#define ROW(...) SETTING(struct subscription, __VA_ARGS__)

static const struct setting rows[] = {
    REQUIRED_ID(struct subscription, id, "The game's own id for it; the same id replaces it."),
    ROW(kinds, CHOICES, 255, 0, 0, "The kinds of event.", .choices = kind_names),
    ROW(senses, TEXTS, 0, 0, 64, "The senses whose events it takes; all unless given."),
    ROW(phases, CHOICES, 7, 0, 0, "The phases; active and inactive always come together.",
        .choices = phase_names),
    ROW(observers, IDS, 0, 0, 1e6,
        "The observers; all unless given. Naming an on-demand one wakes it."),
    ROW(affiliation, CHOICES, 7, 0, 0, "What the target must be to the observer.",
        .choices = relation_names),
    ROW(tag, TEXT, 0, 0, NAME_MAX_BYTES, "A tag that the target or the sound must have."),
    ROW(min_strength, NUMBER, 0, 0, 1, "The least strength of a sense event."),
    ROW(min_level_db, NUMBER, 0, -100, 300, "The least level at the ear of a sound that is heard.",
        .flags = SETTING_OPTIONAL),
    ROW(min_awareness, CHOICE, 0, 0, 0, "Takes awareness events that reach or leave this level.",
        .choices = awareness_names),
    ROW(min_threat, CHOICE, 0, 0, 0, "Takes threat events that reach or leave this level.",
        .choices = threat_names),
};

static const struct settings_table table = SETTINGS_TABLE("", struct subscription, rows);

struct subscription *subscription_find(const struct subscriptions *subscriptions, uint64_t id)
{
    array_for(subscription, &subscriptions->all)
        if ((*subscription)->id == id)
            return *subscription;
    return NULL;
}

static void cancel(struct world *world, struct subscription *gone)
{
    array_keep(&world->subscriptions.all, kept, *kept != gone);
    array_keep(&world->subscriptions.general, kept, *kept != gone);
    for (uint32_t slot = 0; gone->names_observers && slot < world->entities.count; slot++) {
        struct entity *entity = world_entity(world, slot);
        size_t before = entity->subscriptions.count;
        array_keep(&entity->subscriptions, kept, *kept != gone);
        if (entity->subscriptions.count != before)
            world_mark_dirty(world, entity);
    }
    definition_free(&gone->definition);
    memory_free(gone);
}

struct subscription *subscription_add(struct world *world, const struct item *item,
                                      bool names_observers, struct error *error)
{
    struct definition definition;
    struct subscription added;
    if (!definition_merge(&definition, NULL, item, error))
        return NULL;
    if (!settings_read(&subscribe_verb.schema, definition.fields, definition.count,
                       world->coordinates, &added, error)) {
        definition_free(&definition);
        return NULL;
    }
    added.definition = definition;
    added.names_observers = names_observers;
    struct subscription *subscription = memory_copy(&added, 1, sizeof added);
    array_push(&world->subscriptions.all, subscription);
    if (!names_observers)
        array_push(&world->subscriptions.general, subscription);
    return subscription;
}

static bool check_names(const struct world *world, const struct subscription *settings,
                        struct error *error)
{
    for (size_t i = 0; i < settings->senses.count; i++)
        if (!world_knows_sense(world, settings->senses.items[i], error))
            return false;
    uint64_t id;
    struct entity *observer;
    for (size_t i = 0; field_id(&settings->observers, i, &id); i++)
        if (!world_find(world, "one of observers", id, &observer, error))
            return false;
    return true;
}

static bool apply_subscribe(struct world *world, const struct item *item, struct error *error)
{
    struct subscription settings;
    if (!world_read(world, &subscribe_verb.schema, item, &settings, error) ||
        !check_names(world, &settings, error))
        return false;
    struct subscription *old = subscription_find(&world->subscriptions, settings.id);
    if (old)
        cancel(world, old);
    else if (!within_limit(world->subscriptions.all.count, world->limits.subscriptions,
                           "subscriptions", error))
        return false;
    struct field fields[COUNT_OF(rows)];
    struct item rest = {.fields = fields};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct field *field = field_find(item->fields, item->field_count, rows[i].name);
        if (field && rows[i].type != SETTING_IDS)
            fields[rest.field_count++] = *field;
    }
    struct subscription *added =
        subscription_add(world, &rest, settings.observers.count > 0, error);
    uint64_t id;
    for (size_t i = 0; field_id(&settings.observers, i, &id); i++) {
        struct entity *observer = world_entity(world, id_map_find(&world->entity_slots, id));
        size_t count = observer->subscriptions.count;
        if (count == 0 || observer->subscriptions.items[count - 1] != added)
            array_push(&observer->subscriptions, added);
        world_mark_dirty(world, observer);
    }
    return true;
}

const struct world_verb subscribe_verb = {
    {"subscribe",
     "Selects events for the host, which gets all of them while it has no subscription.",
     {&table},
     VERB_DEFINES("id")},
    STAGE_CHANGE,
    apply_subscribe};

static const struct setting removal_rows[] = {
    REQUIRED_ID(struct subscription, id, "The subscription.")};
static const struct settings_table removal_table =
    SETTINGS_TABLE("", struct subscription, removal_rows);

static bool apply_unsubscribe(struct world *world, const struct item *item, struct error *error)
{
    struct subscription removal;
    if (!world_read(world, &unsubscribe_verb.schema, item, &removal, error))
        return false;
    struct subscription *gone = subscription_find(&world->subscriptions, removal.id);
    if (!gone)
        return error_set(error, "there is no such subscription");
    cancel(world, gone);
    return true;
}

const struct world_verb unsubscribe_verb = {
    {"unsubscribe",
     "Cancels a subscription. Each active that it gave still gets its inactive.",
     {&removal_table},
     VERB_REMOVES("subscribe")},
    STAGE_CHANGE,
    apply_unsubscribe};

static bool selects_sense(const struct subscription *subscription, const struct event *event)
{
    unsigned phases = event->phase == PHASE_INSTANT ? 1U << PHASE_INSTANT
                                                    : 1U << PHASE_ACTIVE | 1U << PHASE_INACTIVE;
    bool named = subscription->senses.count == 0;
    for (size_t i = 0; i < subscription->senses.count; i++)
        named |= sense_covers(subscription->senses.items[i], event->text);
    /* This is false if either is NaN, so other senses pass, and so does all with no filter. */
    bool too_quiet = event->extra && event->extra->level_db < subscription->min_level_db;
    return named && (subscription->phases & phases) && event->value >= subscription->min_strength &&
           !too_quiet;
}

static bool selects_target(const struct world *world, const struct subscription *subscription,
                           const struct event *event, struct event_scope scope)
{
    const char *tag = subscription->tag;
    if (!(subscription->affiliation >> scope.relation & 1))
        return false;
    return !tag || !tag[0] || (event->extra && tags_have(event->extra->tags, tag)) ||
           (scope.target != NOBODY && tags_have(world_entity(world, scope.target)->tags, tag));
}

static bool selects(const struct world *world, const struct subscription *subscription,
                    const struct event *event, struct event_scope scope)
{
    if (!(subscription->kinds >> kind_index(event->kind) & 1))
        return false;
    if (event->kind == EVENT_SENSOR || event->kind == EVENT_ALERT)
        return true;
    if (event->kind == EVENT_AWARENESS)
        return scope.level >= subscription->min_awareness;
    if ((event->kind == EVENT_THREAT && scope.level < subscription->min_threat) ||
        (event->kind == EVENT_SENSE && !selects_sense(subscription, event)))
        return false;
    return selects_target(world, subscription, event, scope);
}

bool outbox_wants(const struct event_outbox *outbox, const struct event *event,
                  struct event_scope scope)
{
    const struct world *world = outbox->world;
    if (world->subscriptions.all.count == 0)
        return true;
    array_for(subscription, &world->subscriptions.general)
        if (selects(world, *subscription, event, scope))
            return true;
    array_for(subscription, &world_entity(world, scope.observer)->subscriptions)
        if (selects(world, *subscription, event, scope))
            return true;
    return false;
}

struct event_extra *outbox_extra(struct event_outbox *outbox)
{
    const struct event_extra nothing = {.level_db = NAN, .contact = {NAN, NAN, NAN}};
    return arena_copy(&outbox->arena, &nothing, 1, sizeof nothing);
}

void subscriptions_free(struct subscriptions *subscriptions)
{
    array_for(subscription, &subscriptions->all) {
        definition_free(&(*subscription)->definition);
        memory_free(*subscription);
    }
    array_free(&subscriptions->all);
    array_free(&subscriptions->general);
}
