#include "import/gltf/gltf.h"

bool gltf_whole(const json_t *value, size_t *whole)
{
    double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number > UINT32_MAX || number != floor(number))
        return false;
    *whole = (size_t)number;
    return true;
}

bool gltf_optional(const json_t *object, const char *key, size_t *whole, struct error *error)
{
    return !json_object_get(object, key) || gltf_required(object, key, whole, error);
}

bool gltf_required(const json_t *object, const char *key, size_t *whole, struct error *error)
{
    return gltf_whole(json_object_get(object, key), whole) ||
           error_set(error, "\"%s\" must be a whole number from 0 to %u", key, UINT32_MAX);
}

const json_t *gltf_element(const struct gltf *gltf, const char *list, const json_t *index,
                           struct error *error)
{
    const json_t *elements = json_object_get(gltf->root, list);
    size_t place;
    if (!gltf_whole(index, &place))
        error_format(error, "an index into \"%s\" is missing, or is not a whole number", list);
    else if (place >= json_array_size(elements))
        error_format(error, "the index %zu is out of range: \"%s\" has only %zu", place, list,
                     json_array_size(elements));
    else
        return json_array_get(elements, place);
    return NULL;
}

const char *gltf_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_t *gltf_extension(const json_t *object, const char *name)
{
    return json_object_get(json_object_get(object, "extensions"), name);
}
