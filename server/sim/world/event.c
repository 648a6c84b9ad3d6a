#include "sim/world/event.h"

#include "base/id_map.h"
#include "base/text.h"

const char *const phase_names[] = {"active", "inactive", "instant", NULL};
const char *const reason_names[] = {"none",        "out_of_range", "out_of_view",
                                    "occluded",    "too_faint",    "removed",
                                    "affiliation", "disabled",     NULL};
const char *const state_names[] = {"undetected", "suspected",  "detected", "tracked",
                                   "lost",       "remembered", "expired",  NULL};
const char *const threat_names[] = {"none", "low", "medium", "high", "critical", NULL};
const char *const awareness_names[] = {"unaware", "peripheral",  "suspicious",
                                       "alerted", "fully_aware", NULL};
const char *const relation_names[] = {"ally", "enemy", "neutral", NULL};

static uint64_t fold(uint64_t hash, uint64_t value)
{
    return id_mix(hash + 0x9e3779b97f4a7c15U) ^ value;
}

static uint64_t fold_number(uint64_t hash, double number)
{
    uint64_t bits = 0;
    if (!isnan(number)) /* whose sign differs between CPUs */
        memcpy(&bits, &number, sizeof bits);
    return fold(hash, bits);
}

static uint64_t fold_vector(uint64_t hash, struct vec3 vector)
{
    return fold_number(fold_number(fold_number(hash, vector.x), vector.y), vector.z);
}

static uint64_t fold_text(uint64_t hash, const char *text)
{
    return fold(text_hash(hash, text ? text : ""), 0);
}

static uint64_t fold_extra(uint64_t hash, const struct event_extra *extra)
{
    hash = fold_vector(fold_number(hash, extra->level_db), extra->contact);
    for (size_t i = 0; i < extra->tags.count; i++)
        hash = fold_text(hash, extra->tags.items[i]);
    for (size_t i = 0; i < extra->id_count; i++)
        hash = fold(hash, extra->ids[i]);
    return fold_text(hash, extra->category);
}

uint64_t events_hash(uint64_t hash, const struct event *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct event *event = &events[i];
        const uint8_t small[] = {event->kind,  event->phase,  event->reason,
                                 event->state, event->threat, event->awareness};
        uint64_t packed = 0;
        for (size_t j = 0; j < sizeof small; j++)
            packed = packed << 8 | small[j];
        packed |= (uint64_t)event->place << 56;
        hash = fold(fold(hash, packed), (uint64_t)event->time_us);
        /* A later release may word a message better and still be the same simulation. */
        if (event->kind == EVENT_REFUSED || event->kind == EVENT_WARNING)
            continue;
        hash = fold(fold(fold(hash, event->observer), event->target), event->emitter);
        /* A cause only explains, and is unknown for a while after an older release's checkpoint. */
        hash = fold_text(fold_number(fold_vector(hash, event->position), event->value),
                         event_has_cause(event) ? NULL : event->text);
        if (event->extra)
            hash = fold_extra(hash, event->extra);
    }
    return hash;
}
