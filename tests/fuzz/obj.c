#include "level_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_level_reader(obj_import, data, size);
    return 0;
}
