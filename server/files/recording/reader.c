#include "files/recording/reader.h"

const Recording__Record *record_read(struct record_reader *reader, uint64_t *offset,
                                     struct arena *arena)
{
    byte_array *bytes = &reader->bytes;
    array_reserve(bytes, RECORD_SIZE_BYTES);
    if (fseeko(reader->file, (off_t)*offset, SEEK_SET) != 0 ||
        fread(bytes->items, RECORD_SIZE_BYTES, 1, reader->file) != 1)
        return NULL;
    size_t whole = record_whole_size(bytes->items);
    if (whole == 0 || *offset + whole > reader->size)
        return NULL;
    array_reserve(bytes, whole);
    if (fread(bytes->items + RECORD_SIZE_BYTES, whole - RECORD_SIZE_BYTES, 1, reader->file) != 1)
        return NULL;
    const Recording__Record *record = record_unpack(bytes->items, arena);
    if (record)
        *offset += whole;
    return record;
}
