#include "pairing.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_SLOTS = 64
};

struct pair {
    uint64_t observer, target, emitter;
    const char *sense; /* one of `names`; NULL in an empty slot */
    double strength, position[3];
    bool told, holds;
};

static const char *keep_name(struct pairing *pairing, const char *name)
{
    char **names = queue_front(&pairing->names);
    for (size_t i = 0; i < QUEUE_COUNT(&pairing->names, char *); i++)
        if (strcmp(names[i], name) == 0)
            return names[i];
    size_t size = strlen(name) + 1;
    char *kept = malloc(size);
    if (kept && percept_queue_append(&pairing->names, &kept, sizeof kept))
        return memcpy(kept, name, size);
    free(kept);
    return NULL;
}

/* Leaves the sense out, so that the order of settling does not depend on an address. */
static size_t home(const struct pairing *pairing, const struct pair *pair)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = pair->observer * odd;
    hash = (hash ^ (hash >> 32) ^ pair->target) * odd;
    hash = (hash ^ (hash >> 32)) * odd;
    return (size_t)(hash >> 32) & (pairing->capacity - 1);
}

/* Its slot, or the empty one where it belongs. */
static struct pair *find(const struct pairing *pairing, const struct pair *key)
{
    for (size_t i = home(pairing, key);; i = (i + 1) & (pairing->capacity - 1)) {
        struct pair *slot = &pairing->slots[i];
        if (!slot->sense || (slot->sense == key->sense && slot->observer == key->observer &&
                             slot->target == key->target))
            return slot;
    }
}

static bool make_room(struct pairing *pairing)
{
    if (2 * pairing->count < pairing->capacity)
        return true;
    struct pairing grown = *pairing;
    grown.capacity = pairing->capacity ? 2 * pairing->capacity : FIRST_SLOTS;
    grown.slots = calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < pairing->capacity; i++)
        if (pairing->slots[i].sense)
            *find(&grown, &pairing->slots[i]) = pairing->slots[i];
    free(pairing->slots);
    *pairing = grown;
    return true;
}

/* Moves later pairs back over the hole, so that no search stops short at it. */
static void erase(struct pairing *pairing, size_t hole)
{
    size_t mask = pairing->capacity - 1;
    for (size_t i = (hole + 1) & mask; pairing->slots[i].sense; i = (i + 1) & mask) {
        if (((i - home(pairing, &pairing->slots[i])) & mask) >= ((i - hole) & mask)) {
            pairing->slots[hole] = pairing->slots[i];
            hole = i;
        }
    }
    pairing->slots[hole] = (struct pair){0};
    pairing->count--;
}

bool percept_pairing_note(struct pairing *pairing, const percept_event *event, bool quiet)
{
    bool active = event->phase == PERCEPT_PHASE_ACTIVE;
    if (event->kind != PERCEPT_EVENT_SENSE || (!active && event->phase != PERCEPT_PHASE_INACTIVE))
        return !quiet;
    struct pair pair = {.observer = event->observer,
                        .target = event->target,
                        .emitter = event->emitter,
                        .sense = keep_name(pairing, event->name),
                        .strength = event->value,
                        .position = {event->position[0], event->position[1], event->position[2]},
                        .holds = active};
    if (!pair.sense || !make_room(pairing)) {
        pairing->out_of_memory = true;
        return false;
    }
    struct pair *slot = find(pairing, &pair);
    /* When all is settled a repeat is meant: a subscription may select one phase alone. */
    bool tell = !quiet && (!pairing->unsettled || slot->told != active);
    pair.told = tell ? active : slot->told;
    pairing->count += !slot->sense;
    *slot = pair;
    if (!pair.told && !pair.holds)
        erase(pairing, (size_t)(slot - pairing->slots));
    return tell;
}

void percept_pairing_replace(struct pairing *pairing, const HostLink__Events *active)
{
    pairing->unsettled = true;
    for (size_t i = 0; i < pairing->capacity; i++)
        pairing->slots[i].holds = false;
    percept_event event;
    for (struct event_reader reader = {.events = active}; percept_events_next(&reader, &event);)
        percept_pairing_note(pairing, &event, true);
}

static void announce(const struct pair *pair, struct inbox *inbox, int64_t time_us)
{
    percept_event event = percept_event_blank(PERCEPT_EVENT_SENSE, time_us);
    event.observer = pair->observer;
    event.target = pair->target;
    event.emitter = pair->emitter;
    event.name = pair->sense;
    if (pair->holds) {
        event.phase = PERCEPT_PHASE_ACTIVE;
        event.value = pair->strength;
        memcpy(event.position, pair->position, sizeof event.position);
    } else {
        event.phase = PERCEPT_PHASE_INACTIVE;
        event.reason = PERCEPT_REASON_DISABLED;
    }
    percept_inbox_add(inbox, &event);
}

void percept_pairing_settle(struct pairing *pairing, struct inbox *inbox, int64_t time_us)
{
    if (!pairing->unsettled)
        return;
    pairing->unsettled = false;
    for (size_t i = 0; i < pairing->capacity; i++) {
        while (pairing->slots[i].sense && !pairing->slots[i].holds) {
            if (pairing->slots[i].told)
                announce(&pairing->slots[i], inbox, time_us);
            erase(pairing, i);
        }
    }
    for (size_t i = 0; i < pairing->capacity; i++) {
        if (pairing->slots[i].sense && !pairing->slots[i].told) {
            announce(&pairing->slots[i], inbox, time_us);
            pairing->slots[i].told = true;
        }
    }
}

void percept_pairing_free(struct pairing *pairing)
{
    char **names = queue_front(&pairing->names);
    for (size_t i = 0; i < QUEUE_COUNT(&pairing->names, char *); i++)
        free(names[i]);
    percept_queue_free(&pairing->names);
    free(pairing->slots);
}
