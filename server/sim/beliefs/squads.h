/* Squad mates warn one another. A report is queued for a later frame, and is never passed on. */
#pragma once

#include "sim/beliefs/mind.h"
#include "sim/world/world.h"

#define SQUAD_SENSE "squad"

struct squad_settings {
    double range_m, trust, cap;
    int64_t delay_us, interval_us;
};

struct squad_report {
    int64_t due_us;
    uint32_t sender, receiver, target;
    double confidence;
    struct vec3 position;
    int64_t observed_us; /* of the position */
    struct clue clue;    /* if it tells of one */
};

struct squads {
    ARRAY(struct squad_report) on_the_way; /* in the order sent */
    slot_array near;
    slot_array awaited; /* by slot: the reports on their way to it; counted only for large squads */
    uint64_t awaited_revision;
    struct id_map sizes; /* the observers in each squad; empty until it is needed */
};

extern const struct settings_table squad_table;

/* Sends what a mind has due to the mates in range. The world is asked only where they stand. */
void squads_send(struct squads *squads, const struct world *world, struct mind *mind);
/* Drops reports that have lost their sender, and turns those that are due into instants. */
void squads_deliver(struct squads *squads, const struct world *world, struct event_outbox *outbox,
                    struct mind *minds);
/* Drops the reports about a target that are on their way to or from an observer. */
void squads_forget(struct squads *squads, uint32_t observer, uint32_t target);
void squads_free(struct squads *squads);
