/* Runs a level reader. Whatever it accepts must come back from being cooked. */
#pragma once

#include "engine/level/cooked.h"
#include "import/importer.h"
#include "import/survey.h"
#include "input_file.h"

static inline void fuzz_level_reader(bool (*reader)(struct importer *, struct error *),
                                     const uint8_t *data, size_t size)
{
    struct level level = {0};
    warning_array warnings = {0};
    struct importer importer = {
        .path = input_file(data, size), .scale = 1, .level = &level, .warnings = &warnings};
    struct error error;
    bool good = reader(&importer, &error);
    if (good)
        importer_finish(&importer);
    if (good && level_check(&level, &error)) {
        byte_array bytes = {0};
        uint8_t hash[MODEL_HASH_BYTES];
        survey_level(&level, importer.path, COORDINATES_GLTF, &warnings);
        cooked_encode(&level, &bytes, hash);
        level_free(&level);
        if (!cooked_decode(bytes.items, bytes.count, &level, hash, &error))
            abort();
        array_free(&bytes);
    }
    importer_free(&importer);
    level_free(&level);
    array_free(&warnings);
}
