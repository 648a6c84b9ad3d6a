#include "engine/checkpoint.h"

#include <inttypes.h>

#define MAGIC "PERCEPTC"

enum {
    VERSION = 1,
    MAGIC_BYTES = sizeof MAGIC - 1,
    NUMBER_BYTES = 8,
    HEAD_BYTES = MAGIC_BYTES + NUMBER_BYTES,
    SUM_BYTES = 16
};

static void set_number(unsigned char *bytes, uint64_t number)
{
    for (int i = 0; i < NUMBER_BYTES; i++)
        bytes[i] = (unsigned char)(number >> 8 * i);
}

static void put_number(byte_array *bytes, uint64_t number)
{
    array_extend(bytes, bytes->count + NUMBER_BYTES);
    set_number(bytes->items + bytes->count - NUMBER_BYTES, number);
}

static uint64_t get_number(const unsigned char *bytes)
{
    uint64_t number = 0;
    for (int i = 0; i < NUMBER_BYTES; i++)
        number |= (uint64_t)bytes[i] << 8 * i;
    return number;
}

static void put_section(byte_array *bytes, const unsigned char *section, size_t size)
{
    put_number(bytes, size);
    array_append(bytes, section, size);
}

static bool get_section(const unsigned char **at, const unsigned char *end,
                        const unsigned char **section, size_t *size)
{
    if (end - *at < NUMBER_BYTES || get_number(*at) > (uint64_t)(end - *at - NUMBER_BYTES))
        return false;
    *size = (size_t)get_number(*at);
    *section = *at + NUMBER_BYTES;
    *at = *section + *size;
    return true;
}

void checkpoint_begin(byte_array *bytes)
{
    bytes->count = 0;
    array_append(bytes, MAGIC, MAGIC_BYTES);
    put_number(bytes, VERSION);
    put_number(bytes, 0); /* the simulation's size, once that is known */
}

void checkpoint_end(const struct checkpoint *checkpoint, byte_array *bytes)
{
    set_number(bytes->items + HEAD_BYTES, bytes->count - HEAD_BYTES - NUMBER_BYTES);
    put_section(bytes, checkpoint->clients, checkpoint->clients_size);
    put_section(bytes, checkpoint->match, checkpoint->match_size);
}

bool checkpoint_sum_part(struct checkpoint_sum *sum, byte_array *bytes, size_t size)
{
    crypto_generichash_state state;
    if (sum->covered == 0)
        crypto_generichash_init(&state, NULL, 0, SUM_BYTES);
    else
        memcpy(&state, sum->state, sizeof state);
    if (size > bytes->count - sum->covered)
        size = bytes->count - sum->covered;
    crypto_generichash_update(&state, bytes->items + sum->covered, size);
    sum->covered += size;
    memcpy(sum->state, &state, sizeof state);
    if (sum->covered < bytes->count)
        return false;
    array_extend(bytes, sum->covered + SUM_BYTES);
    crypto_generichash_final(&state, bytes->items + sum->covered, SUM_BYTES);
    return true;
}

void checkpoint_wrap(const struct checkpoint *checkpoint, byte_array *bytes)
{
    checkpoint_begin(bytes);
    array_append(bytes, checkpoint->simulation, checkpoint->simulation_size);
    checkpoint_end(checkpoint, bytes);
    checkpoint_sum_part(&(struct checkpoint_sum){0}, bytes, SIZE_MAX);
}

bool checkpoint_unwrap(const unsigned char *bytes, size_t size, struct checkpoint *checkpoint,
                       struct error *error)
{
    if (size < HEAD_BYTES + SUM_BYTES || memcmp(bytes, MAGIC, MAGIC_BYTES) != 0)
        return error_set(error, "these bytes are not a checkpoint");
    uint64_t version = get_number(bytes + MAGIC_BYTES);
    if (version > VERSION)
        return error_set(error,
                         "the checkpoint has version %" PRIu64 ", and this release reads up to %d",
                         version, VERSION);
    const unsigned char *at = bytes + HEAD_BYTES, *end = bytes + size - SUM_BYTES;
    unsigned char sum[SUM_BYTES];
    crypto_generichash(sum, sizeof sum, bytes, size - SUM_BYTES, NULL, 0);
    if (memcmp(sum, end, sizeof sum) != 0 ||
        !get_section(&at, end, &checkpoint->simulation, &checkpoint->simulation_size) ||
        !get_section(&at, end, &checkpoint->clients, &checkpoint->clients_size))
        return error_set(error, "the checkpoint is cut short or damaged");
    checkpoint->match_size = 0;
    get_section(&at, end, &checkpoint->match, &checkpoint->match_size);
    return true;
}
