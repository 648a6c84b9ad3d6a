/* What `percept view` asks of a world. The daemon and the player of recordings both answer through
 * this, and the inspector link carries requests and replies as opaque bytes.
 *
 * A request is a JSON object, private to our tools, with ids as decimal strings:
 *   {"ask":"snapshot","focus":ID,"fans":[ID]}   JSON; see snapshot.h
 *   {"ask":"mesh","hash":HEX,"from":N}          triangles from the Nth on; see triangles.h
 *   {"ask":"surface","from":N}                  the same of the walkable surface; see surface.h
 *   {"ask":"explain","observer":ID,"target":ID} JSON, as an `explain` line has it
 *   {"ask":"find","name":TEXT}                  a JSON list: up to 8 ids of entities so named */
#pragma once

#include "sim/sim.h"

enum {
    INSPECT_REQUEST_LIMIT = 4096
};

/* Appends the reply. Like a query, it runs between frames on the thread that has the simulation,
 * and changes nothing. */
bool inspect_answer(struct sim *sim, const void *request, size_t size, byte_array *reply,
                    struct error *error);

/* Decimal digits and nothing else. `text` may be NULL. */
bool inspect_parse_id(const char *text, uint64_t *id);
