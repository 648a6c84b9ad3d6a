/* The world's walkable surface: the verbs that make it, and the surfaces baked into placed levels.
 */
#pragma once

#include "sim/walkable/tiles.h"
#include "sim/world/verb.h"

struct occluder;

extern const struct world_verb walkable_verb, remove_walkable_verb, link_verb, remove_link_verb;

/* Adds or replaces a tile, unless it is too far out or would take the world past a limit. */
bool surface_put_tile(struct world *world, struct walkable_tile tile, struct error *error);
bool surface_put_link(struct world *world, struct walkable_link link, struct error *error);
/* Before an occluder is put: places, moves or drops the surface that is baked into its mesh. */
bool surface_follow_occluder(struct world *world, const struct occluder *occluder,
                             struct error *error);
/* As an occluder is replaced: does the same, and forgets what stood on the surface there. Either
 * may be the zeroed one of an empty slot. */
void surface_note_occluder(struct world *world, const struct occluder *old,
                           const struct occluder *fresh);
/* Forgets what stands anywhere on the surface, since materials have changed. */
void surface_note_materials(struct world *world);
