/* Puts the checksum right first, as anyone who sends a bad level could. */
#include "engine/level/cooked.h"
#include "engine/level/stored.h"

#include <sodium.h>

enum {
    HEAD_BYTES = STORED_SIGNATURE_BYTES + MODEL_HASH_BYTES
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *file = memory_copy(data, size, 1), hash[MODEL_HASH_BYTES];
    if (size >= HEAD_BYTES)
        crypto_generichash(file + STORED_SIGNATURE_BYTES, MODEL_HASH_BYTES, file + HEAD_BYTES,
                           size - HEAD_BYTES, NULL, 0);
    struct level level;
    struct error error;
    if (cooked_decode(file, size, &level, hash, &error))
        model_release(model_build(&level, hash));
    memory_free(file);
    return 0;
}
