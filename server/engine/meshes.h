/* A world's meshes by the game's ids. They are built in the order given, in the background if
 * there is one. Every call here is for the world's thread. */
#pragma once

#include "base/coordinates.h"
#include "engine/services.h"
#include "proto/host_link/host_link.pb-c.h"
#include "sim/geometry/model.h"

struct meshes;

struct meshes_options {
    enum coordinates coordinates;
    struct level_source levels;
    struct background *background; /* or NULL */
    size_t most_meshes, most_bytes;
};

struct mesh_outcome {
    uint64_t id;
    bool built;
    struct error error;
};

struct meshes *meshes_create(const struct meshes_options *options);
/* Waits for the build that is running, and drops the rest. */
void meshes_destroy(struct meshes *meshes);

/* Takes the next part of an upload. Only a last part can fail, and the id is then free. */
bool meshes_take(struct meshes *meshes, const HostLink__MeshPart *part, struct error *error);
/* Forgets an upload whose last part will never come. */
void meshes_abandon(struct meshes *meshes);

/* Waits for it to be built. Gives a borrowed model, or NULL if the id is unknown or its build
 * failed. */
struct model *meshes_await(struct meshes *meshes, uint64_t id);
/* The same for all of them. */
void meshes_await_all(struct meshes *meshes, model_array *models);

/* Each build's outcome, once. */
bool meshes_next_outcome(struct meshes *meshes, struct mesh_outcome *outcome);
/* How many outcomes have not been taken. */
size_t meshes_building(const struct meshes *meshes);
