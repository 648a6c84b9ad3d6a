/* The bytes that a host keeps: the simulation's checkpoint and the clients' grants, in one wrapper.
 *
 *   "PERCEPTC"  version  size  simulation  size  clients  BLAKE2b-128 of all before it
 *
 * Each number has eight bytes, the lowest first. */
#pragma once

#include "base/array.h"
#include "base/error.h"

struct checkpoint {
    const unsigned char *simulation, *clients;
    size_t simulation_size, clients_size;
};

/* Replaces `bytes`. */
void checkpoint_wrap(const struct checkpoint *checkpoint, byte_array *bytes);
/* Takes any bytes, and points into them. */
bool checkpoint_unwrap(const unsigned char *bytes, size_t size, struct checkpoint *checkpoint,
                       struct error *error);
