#include "files/level/cooked_file.h"

#include "files/level/file.h"

bool cooked_read(const char *path, struct level *level, uint8_t hash[MODEL_HASH_BYTES],
                 struct error *error)
{
    byte_array bytes = {0};
    *level = (struct level){0};
    bool read = file_read(path, COOKED_MAX_BYTES, &bytes, error) &&
                (cooked_decode(bytes.items, bytes.count, level, hash, error) ||
                 error_prefix(error, "%s: ", path));
    array_free(&bytes);
    return read;
}

bool cooked_write(const char *path, const struct level *level, struct error *error)
{
    byte_array bytes = {0};
    uint8_t hash[MODEL_HASH_BYTES];
    cooked_encode(level, &bytes, hash);
    bool written = bytes.count <= COOKED_MAX_BYTES
                       ? file_replace(path, bytes.items, bytes.count, error)
                       : error_set(error, "%s: it would be larger than the limit of %zu MiB", path,
                                   COOKED_MAX_BYTES >> 20);
    array_free(&bytes);
    return written;
}
