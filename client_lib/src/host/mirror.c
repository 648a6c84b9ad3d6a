#include "mirror.h"

#include "proto/heap.h"

#include <string.h>

enum {
    FIRST_SLOTS = 64
};

struct mirror_entry {
    uint64_t observer, target, emitter;
    const char *sense; /* one of `names`; NULL in an empty slot */
    double strength, position[3];
    bool reported, current;
};

static const char *keep_name(struct mirror *mirror, const char *name)
{
    char **names = queue_front(&mirror->names);
    for (size_t i = 0; i < QUEUE_COUNT(&mirror->names, char *); i++)
        if (strcmp(names[i], name) == 0)
            return names[i];
    size_t size = strlen(name) + 1;
    char *kept = heap_allocate(size);
    if (kept && percept_queue_append(&mirror->names, &kept, sizeof kept))
        return memcpy(kept, name, size);
    heap_free(kept);
    return NULL;
}

/* Leaves the sense out, so that the order of reconciling does not depend on an address. */
static size_t home_slot(const struct mirror *mirror, const struct mirror_entry *entry)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = entry->observer * odd;
    hash = (hash ^ (hash >> 32) ^ entry->target) * odd;
    hash = (hash ^ (hash >> 32)) * odd;
    return (size_t)(hash >> 32) & (mirror->capacity - 1);
}

/* Returns the key's slot, or the empty one where it belongs. */
static struct mirror_entry *find(const struct mirror *mirror, const struct mirror_entry *key)
{
    for (size_t i = home_slot(mirror, key);; i = (i + 1) & (mirror->capacity - 1)) {
        struct mirror_entry *slot = &mirror->slots[i];
        if (!slot->sense || (slot->sense == key->sense && slot->observer == key->observer &&
                             slot->target == key->target))
            return slot;
    }
}

static bool make_room(struct mirror *mirror)
{
    if (2 * mirror->count < mirror->capacity)
        return true;
    struct mirror grown = *mirror;
    grown.capacity = mirror->capacity ? 2 * mirror->capacity : FIRST_SLOTS;
    grown.slots = heap_allocate_zeroed(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < mirror->capacity; i++)
        if (mirror->slots[i].sense)
            *find(&grown, &mirror->slots[i]) = mirror->slots[i];
    heap_free(mirror->slots);
    *mirror = grown;
    return true;
}

/* Moves later entries back over the hole, so that no search stops short at it. */
static void erase(struct mirror *mirror, size_t hole)
{
    size_t mask = mirror->capacity - 1;
    for (size_t i = (hole + 1) & mask; mirror->slots[i].sense; i = (i + 1) & mask) {
        if (((i - home_slot(mirror, &mirror->slots[i])) & mask) >= ((i - hole) & mask)) {
            mirror->slots[hole] = mirror->slots[i];
            hole = i;
        }
    }
    mirror->slots[hole] = (struct mirror_entry){0};
    mirror->count--;
}

bool percept_mirror_note(struct mirror *mirror, const percept_event *event, bool quiet)
{
    bool active = event->phase == PERCEPT_PHASE_ACTIVE;
    if (event->kind != PERCEPT_EVENT_SENSE || (!active && event->phase != PERCEPT_PHASE_INACTIVE))
        return !quiet;
    struct mirror_entry entry = {
        .observer = event->observer,
        .target = event->target,
        .emitter = event->emitter,
        .sense = keep_name(mirror, event->name),
        .strength = event->value,
        .position = {event->position[0], event->position[1], event->position[2]},
        .current = active};
    if (!entry.sense || !make_room(mirror)) {
        mirror->out_of_memory = true;
        return false;
    }
    struct mirror_entry *slot = find(mirror, &entry);
    /* Outside recovery a repeat is deliberate: a subscription may select one phase alone. */
    bool tell = !quiet && (!mirror->diverged || slot->reported != active);
    entry.reported = tell ? active : slot->reported;
    mirror->count += !slot->sense;
    *slot = entry;
    if (!entry.reported && !entry.current)
        erase(mirror, (size_t)(slot - mirror->slots));
    return tell;
}

void percept_mirror_replace(struct mirror *mirror, const HostLink__Events *active)
{
    mirror->diverged = true;
    for (size_t i = 0; i < mirror->capacity; i++)
        mirror->slots[i].current = false;
    percept_event event;
    for (struct event_reader reader = {.events = active}; percept_events_next(&reader, &event);)
        percept_mirror_note(mirror, &event, true);
}

static void announce(const struct mirror_entry *entry, struct host_inbox *inbox, int64_t time_us)
{
    percept_event event = percept_event_blank(PERCEPT_EVENT_SENSE, time_us);
    event.observer = entry->observer;
    event.target = entry->target;
    event.emitter = entry->emitter;
    event.name = entry->sense;
    if (entry->current) {
        event.phase = PERCEPT_PHASE_ACTIVE;
        event.value = entry->strength;
        memcpy(event.position, entry->position, sizeof event.position);
    } else {
        event.phase = PERCEPT_PHASE_INACTIVE;
        event.reason = PERCEPT_REASON_DISABLED;
    }
    percept_inbox_add(inbox, &event);
}

void percept_mirror_reconcile(struct mirror *mirror, struct host_inbox *inbox, int64_t time_us)
{
    if (!mirror->diverged)
        return;
    mirror->diverged = false;
    for (size_t i = 0; i < mirror->capacity; i++) {
        while (mirror->slots[i].sense && !mirror->slots[i].current) {
            if (mirror->slots[i].reported)
                announce(&mirror->slots[i], inbox, time_us);
            erase(mirror, i);
        }
    }
    for (size_t i = 0; i < mirror->capacity; i++) {
        if (mirror->slots[i].sense && !mirror->slots[i].reported) {
            announce(&mirror->slots[i], inbox, time_us);
            mirror->slots[i].reported = true;
        }
    }
}

void percept_mirror_free(struct mirror *mirror)
{
    char **names = queue_front(&mirror->names);
    for (size_t i = 0; i < QUEUE_COUNT(&mirror->names, char *); i++)
        heap_free(names[i]);
    percept_queue_free(&mirror->names);
    heap_free(mirror->slots);
}
