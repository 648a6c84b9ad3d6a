/* Puts each record's checksum right, then plays the file. */
#include "engine/recording/record.h"
#include "files/recording/replayer.h"
#include "input_file.h"

static void seal_records(uint8_t *file, size_t size)
{
    for (size_t at = STORED_SIGNATURE_BYTES; at + RECORD_FRAMING_BYTES <= size;) {
        byte_array record = {file + at, (size_t)stored_u32(file + at) + RECORD_FRAMING_BYTES};
        if (record.count > size - at)
            return;
        record_seal(&record);
        at += record.count;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *file = memory_copy(data, size, 1);
    seal_records(file, size);
    struct error error;
    struct replayer *replayer = replayer_open(input_file(file, size), NULL, &error);
    if (replayer && replayer_seek(replayer, replayer_info(replayer)->frame_count, &error) &&
        !replayer_seek(replayer, replayer_position(replayer) / 2, &error))
        abort(); /* what played once must play again */
    replayer_close(replayer);
    memory_free(file);
    return 0;
}
