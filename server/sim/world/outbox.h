/* Where a stage puts events for the host. Each thread has its own. */
#pragma once

#include "sim/world/event.h"

struct event_outbox {
    const struct world *world;
    event_array events;
    struct arena arena; /* for what the events point to */
};

/* What subscriptions filter an event by, besides its own members. */
struct event_scope {
    uint32_t observer, target; /* slots; the target may be NOBODY */
    enum relation relation;
    unsigned level; /* threat or awareness: the higher of the new and the old, so a fall is told */
};

/* Whether the host has subscribed to this event, or to nothing at all. */
bool outbox_wants(const struct event_outbox *outbox, const struct event *event,
                  struct event_scope scope);

/* Posts the event if it is wanted, and says whether it was. */
static inline bool outbox_offer(struct event_outbox *outbox, const struct event *event,
                                struct event_scope scope)
{
    bool wanted = outbox_wants(outbox, event, scope);
    if (wanted)
        array_push(&outbox->events, *event);
    return wanted;
}

/* An extra with nothing set, that lasts as long as the events. */
struct event_extra *outbox_extra(struct event_outbox *outbox);
