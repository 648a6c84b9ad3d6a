/* Typed arrays in a glTF file: strided, quantized or sparse. */
#pragma once

#include "import/gltf/gltf.h"

/* A zeroed one is closed. */
struct accessor {
    size_t count, width; /* elements, and components in each */
    size_t component_type, stride;
    bool normalized;
    const unsigned char *bytes;
    unsigned char *dense; /* owned: the elements, if the file does not have them all in a row */
};

/* Checks that all `count` elements, of `width` components each, are in the file. */
bool accessor_open(struct gltf *gltf, const json_t *index, size_t width, struct accessor *accessor,
                   struct error *error);
void accessor_close(struct accessor *accessor);

void accessor_read(const struct accessor *accessor, size_t element, double *components);
bool accessor_holds_indices(const struct accessor *accessor);
/* The count that it claims, unchecked; 0 if there is no such accessor. */
size_t accessor_claimed_count(const struct gltf *gltf, const json_t *index);
