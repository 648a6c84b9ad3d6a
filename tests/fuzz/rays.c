#include "import/rays.h"
#include "input_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ray_row_array rays = {0};
    warning_array warnings = {0};
    struct error error;
    if (rays_read(input_file(data, size), COORDINATES_UNREAL, &rays, &warnings, &error))
        array_for(ray, &rays)
            if (!vec3_is_finite(ray->from) || !vec3_is_finite(ray->to))
                abort();
    array_free(&rays);
    array_free(&warnings);
    return 0;
}
