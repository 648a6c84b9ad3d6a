/* The bytes that a host keeps: the simulation's checkpoint and the clients' grants, in one wrapper.
 *
 *   "PERCEPTC"  version  size  simulation  size  clients  size  match  BLAKE2b-128 of all before it
 *
 * Each number has eight bytes, the lowest first. Release 1.0.0 wrote no match. */
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <sodium.h>

struct checkpoint {
    const unsigned char *simulation, *clients;
    size_t simulation_size, clients_size;
    const unsigned char *match; /* the id of the match that saved it */
    size_t match_size;
};

/* Replaces `bytes`. */
void checkpoint_wrap(const struct checkpoint *checkpoint, byte_array *bytes);
/* Takes any bytes, and points into them. */
bool checkpoint_unwrap(const unsigned char *bytes, size_t size, struct checkpoint *checkpoint,
                       struct error *error);

/* --- The steps of checkpoint_wrap, for a caller that takes them a little at a time --- */

/* Replaces `bytes`. The caller then appends the simulation. */
void checkpoint_begin(byte_array *bytes);
/* Appends all else but the checksum. The checkpoint's `simulation` is not used. */
void checkpoint_end(const struct checkpoint *checkpoint, byte_array *bytes);

/* A zeroed one is new. The state is kept as bytes, since the heap does not align it as libsodium
 * asks. */
struct checkpoint_sum {
    unsigned char state[sizeof(crypto_generichash_state)];
    size_t covered;
};

/* Takes in up to `size` more of the bytes. Once it has all, it appends the checksum and gives true.
 */
bool checkpoint_sum_part(struct checkpoint_sum *sum, byte_array *bytes, size_t size);
