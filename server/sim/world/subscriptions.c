#include "sim/world/subscriptions.h"

#include "base/assert.h"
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
    uint32_t index = id_map_find(&subscriptions->by_id, id);
    return index != NO_INDEX ? subscriptions->all.items[index] : NULL;
}

/* The kinds of event that are about no target, and so pass any tag. */
static unsigned tagless_kinds(void)
{
    return 1U << kind_index(EVENT_SENSOR) | 1U << kind_index(EVENT_ALERT) |
           1U << kind_index(EVENT_AWARENESS);
}

static void subscription_free(struct subscription *subscription)
{
    array_free(&subscription->named_slots);
    definition_free(&subscription->definition);
    memory_free(subscription);
}

static void cancel(struct world *world, struct subscription *gone)
{
    struct subscriptions *subscriptions = &world->subscriptions;
    uint32_t index = id_map_find(&subscriptions->by_id, gone->id);
    subscriptions->all.items[index] = subscriptions->all.items[--subscriptions->all.count];
    id_map_put(&subscriptions->by_id, subscriptions->all.items[index]->id, index);
    id_map_remove(&subscriptions->by_id, gone->id);
    if (!gone->names_observers) {
        subscription_index_free(&subscriptions->general);
        subscriptions->index_is_stale = true;
    }
    array_for(slot, &gone->named_slots) {
        struct entity *entity = world_entity(world, *slot);
        size_t before = entity->subscriptions.count;
        array_keep(&entity->subscriptions, kept, *kept != gone);
        if (entity->subscriptions.count != before)
            world_mark_dirty(world, entity);
    }
    subscription_free(gone);
}

void subscription_name(struct world *world, struct subscription *subscription, uint32_t observer)
{
    array_push(&world_entity(world, observer)->subscriptions, subscription);
    array_push(&subscription->named_slots, observer);
}

void subscriptions_commit(struct subscriptions *subscriptions)
{
    if (!subscriptions->index_is_stale)
        return;
    subscriptions->index_is_stale = false;
    array_for(each, &subscriptions->all)
        if (!(*each)->names_observers)
            subscription_index_add(&subscriptions->general, *each, tagless_kinds());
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
    struct subscriptions *subscriptions = &world->subscriptions;
    id_map_put(&subscriptions->by_id, added.id, (uint32_t)subscriptions->all.count);
    array_push(&subscriptions->all, subscription);
    if (!names_observers && !subscriptions->index_is_stale)
        subscription_index_add(&subscriptions->general, subscription, tagless_kinds());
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
            subscription_name(world, added, world_slot(world, observer));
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

static bool any_filed_selects(const struct world *world, uint64_t key, const struct event *event,
                              struct event_scope scope)
{
    const struct subscription_index *index = &world->subscriptions.general;
    for (uint32_t at = id_map_find(&index->first, key); at != NO_INDEX;
         at = index->entries.items[at].next)
        if (selects(world, index->entries.items[at].subscription, event, scope))
            return true;
    return false;
}

/* Tries those that name no sense, and those that name each family of the event's. */
static bool any_with_tag_selects(const struct world *world, const char *tag,
                                 const struct event *event, struct event_scope scope)
{
    const char *sense = event->kind == EVENT_SENSE ? event->text : "";
    for (size_t length = 0;; length += 1 + strcspn(sense + length + 1, ".")) {
        uint64_t key = subscription_key(kind_index(event->kind), tag, sense, length);
        if (any_filed_selects(world, key, event, scope))
            return true;
        if (sense[length] == '\0')
            return false;
    }
}

static bool any_general_selects(const struct world *world, const struct event *event,
                                struct event_scope scope)
{
    ASSERT(!world->subscriptions.index_is_stale);
    if (any_with_tag_selects(world, "", event, scope))
        return true;
    if (tagless_kinds() >> kind_index(event->kind) & 1)
        return false;
    struct text_list lists[] = {event->extra ? event->extra->tags : (struct text_list){0},
                                scope.target != NOBODY ? world_entity(world, scope.target)->tags
                                                       : (struct text_list){0}};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list].count; i++)
            if (any_with_tag_selects(world, lists[list].items[i], event, scope))
                return true;
    return false;
}

bool outbox_wants(const struct event_outbox *outbox, const struct event *event,
                  struct event_scope scope)
{
    const struct world *world = outbox->world;
    if (world->subscriptions.all.count == 0)
        return true;
    if (any_general_selects(world, event, scope))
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
    array_for(subscription, &subscriptions->all)
        subscription_free(*subscription);
    array_free(&subscriptions->all);
    id_map_free(&subscriptions->by_id);
    subscription_index_free(&subscriptions->general);
}
