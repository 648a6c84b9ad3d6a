#include "engine/checkpoint.h"

#include <inttypes.h>
#include <sodium.h>

#define MAGIC "PERCEPTC"

enum {
    VERSION = 1,
    MAGIC_BYTES = sizeof MAGIC - 1,
    NUMBER_BYTES = 8,
    HEAD_BYTES = MAGIC_BYTES + NUMBER_BYTES,
    SUM_BYTES = 16
};

static void put_number(byte_array *bytes, uint64_t number)
{
    for (int i = 0; i < NUMBER_BYTES; i++)
        array_push(bytes, (unsigned char)(number >> 8 * i));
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

void checkpoint_wrap(const struct checkpoint *checkpoint, byte_array *bytes)
{
    bytes->count = 0;
    array_append(bytes, MAGIC, MAGIC_BYTES);
    put_number(bytes, VERSION);
    put_section(bytes, checkpoint->simulation, checkpoint->simulation_size);
    put_section(bytes, checkpoint->clients, checkpoint->clients_size);
    unsigned char sum[SUM_BYTES];
    crypto_generichash(sum, sizeof sum, bytes->items, bytes->count, NULL, 0);
    array_append(bytes, sum, sizeof sum);
}

bool checkpoint_unwrap(const unsigned char *bytes, size_t size, struct checkpoint *checkpoint,
                       struct error *error)
{
    if (size < HEAD_BYTES + SUM_BYTES || memcmp(bytes, MAGIC, MAGIC_BYTES) != 0)
        return error_set(error, "these bytes are not a checkpoint");
    uint64_t version = get_number(bytes + MAGIC_BYTES);
    if (version != VERSION)
        return error_set(error, "the checkpoint has version %" PRIu64 ", and this release reads %d",
                         version, VERSION);
    const unsigned char *at = bytes + HEAD_BYTES, *end = bytes + size - SUM_BYTES;
    unsigned char sum[SUM_BYTES];
    crypto_generichash(sum, sizeof sum, bytes, size - SUM_BYTES, NULL, 0);
    if (memcmp(sum, end, sizeof sum) != 0 ||
        !get_section(&at, end, &checkpoint->simulation, &checkpoint->simulation_size) ||
        !get_section(&at, end, &checkpoint->clients, &checkpoint->clients_size))
        return error_set(error, "the checkpoint is cut short or damaged");
    return true;
}
