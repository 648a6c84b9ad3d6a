#include "system/file_reading.h"

#include "proto/portable.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    CHUNK_BYTES = 1 << 16
};

static bool too_large(size_t most_bytes, struct error *error)
{
    return error_set(error, "it is larger than the limit of %zu MiB", most_bytes >> 20);
}

static bool read_all(FILE *file, size_t most_bytes, byte_array *bytes, struct error *error)
{
    for (;;) {
        array_reserve(bytes, bytes->count + CHUNK_BYTES + 1);
        size_t got = fread(bytes->items + bytes->count, 1, CHUNK_BYTES, file);
        bytes->count += got;
        bytes->items[bytes->count] = 0;
        if (bytes->count > most_bytes)
            return too_large(most_bytes, error);
        if (got < CHUNK_BYTES)
            return !ferror(file) || error_set(error, "%s", strerror(errno));
    }
}

/* 0 if that is not known, as for a pipe. */
static uint64_t size_of(FILE *file)
{
    struct stat status;
    return fstat(fileno(file), &status) == 0 ? (uint64_t)status.st_size : 0;
}

bool file_read(const char *path, size_t most_bytes, byte_array *bytes, struct error *error)
{
    bytes->count = 0;
    FILE *file = portable_fopen(path, "rb");
    if (!file)
        return error_set(error, "%s: %s", path, strerror(errno));
    bool read = size_of(file) > most_bytes ? too_large(most_bytes, error)
                                           : read_all(file, most_bytes, bytes, error);
    fclose(file);
    return read || error_prefix(error, "%s: ", path);
}
