#include "fields.h"

#include "variant.h"

#include <stdio.h>

/* A double holds every whole number up to this. Only an id can be larger. */
static const int64_t exact_limit = INT64_C(1) << 53;

enum value_kind {
    VALUE_NUMBER,
    VALUE_ID,
    VALUE_TEXT,
    VALUE_VECTOR,
    VALUE_UNUSABLE
};

static enum value_kind kind_of(const struct variant *value)
{
    switch (godot.variant_get_type(value)) {
    case VARIANT_TYPE(INT):
        return *(int64_t *)variant_value(value) > exact_limit ? VALUE_ID : VALUE_NUMBER;
    case VARIANT_TYPE(BOOL):
    case VARIANT_TYPE(FLOAT):
        return VALUE_NUMBER;
    case VARIANT_TYPE(STRING):
    case VARIANT_TYPE(STRING_NAME):
        return VALUE_TEXT;
    case VARIANT_TYPE(VECTOR3):
        return VALUE_VECTOR;
    default:
        return VALUE_UNUSABLE;
    }
}

/* The kind that fits all of them: small ids may stand beside large ones. */
static enum value_kind common_kind(const struct variant *values, size_t count)
{
    enum value_kind common = count > 0 ? kind_of(values) : VALUE_NUMBER;
    for (size_t i = 1; i < count; i++) {
        enum value_kind kind = kind_of(&values[i]);
        if (kind != common)
            common = kind <= VALUE_ID && common <= VALUE_ID ? VALUE_ID : VALUE_UNUSABLE;
    }
    return common;
}

static void set_numbers(percept_item *item, const char *name, const struct variant *values,
                        size_t count)
{
    double *numbers = godot_allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        struct variant number = variant_convert(VARIANT_TYPE(FLOAT), &values[i]);
        numbers[i] = *(double *)variant_value(&number);
    }
    percept_set_numbers(item, name, numbers, count);
    godot_free(numbers);
}

static void set_ids(percept_item *item, const char *name, const struct variant *values,
                    size_t count)
{
    uint64_t *ids = godot_allocate(count, sizeof *ids);
    for (size_t i = 0; i < count; i++) {
        struct variant id = variant_convert(VARIANT_TYPE(INT), &values[i]);
        ids[i] = *(uint64_t *)variant_value(&id);
    }
    percept_set_ids(item, name, ids, count);
    godot_free(ids);
}

static void set_texts(percept_item *item, const char *name, const struct variant *values,
                      size_t count)
{
    char **texts = godot_allocate(count, sizeof *texts);
    for (size_t i = 0; i < count; i++)
        texts[i] = variant_to_text(&values[i]);
    percept_set_texts(item, name, (const char *const *)texts, count);
    for (size_t i = 0; i < count; i++)
        godot_free(texts[i]);
    godot_free(texts);
}

static void set_vectors(percept_item *item, const char *name, const struct variant *values,
                        size_t count)
{
    double *numbers = godot_allocate(count, 3 * sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        vector_widen(variant_value(&values[i]), &numbers[3 * i]);
    percept_set_vectors(item, name, numbers, count);
    godot_free(numbers);
}

static void set_list(percept_item *item, const char *name, const struct variant *values,
                     size_t count)
{
    static void (*const setters[])(percept_item *, const char *, const struct variant *,
                                   size_t) = {[VALUE_NUMBER] = set_numbers,
                                              [VALUE_ID] = set_ids,
                                              [VALUE_TEXT] = set_texts,
                                              [VALUE_VECTOR] = set_vectors};
    enum value_kind kind = common_kind(values, count);
    if (kind != VALUE_UNUSABLE) {
        setters[kind](item, name, values, count);
        return;
    }
    char message[256];
    snprintf(message, sizeof message,
             "Percept: the field \"%.128s\" must be a number, a text, a Vector3, or a list of one "
             "of those",
             name);
    godot.print_error(message, __func__, __FILE__, __LINE__, true);
}

static void set_field(percept_item *item, const char *name, const struct variant *value)
{
    GDExtensionVariantType type = godot.variant_get_type(value);
    if (type == VARIANT_TYPE(QUATERNION)) {
        const float *parts = variant_value(value);
        percept_set_numbers(item, name, (double[]){parts[0], parts[1], parts[2], parts[3]}, 4);
    } else if (type >= VARIANT_TYPE(ARRAY)) {
        struct variant copy = variant_convert(VARIANT_TYPE(ARRAY), value);
        const void *array = variant_value(&copy);
        size_t count = container_size(VARIANT_TYPE(ARRAY), array);
        set_list(item, name, count > 0 ? godot.array_operator_index_const(array, 0) : NULL, count);
        godot.variant_destroy(&copy);
    } else {
        set_list(item, name, value, type == VARIANT_TYPE(NIL) ? 0 : 1);
    }
}

void fields_set(percept_item *item, const void *dictionary)
{
    struct godot_handle keys = dictionary_keys(dictionary);
    size_t count = container_size(VARIANT_TYPE(ARRAY), &keys);
    for (size_t i = 0; i < count; i++) {
        const struct variant *key = godot.array_operator_index_const(&keys, (GDExtensionInt)i);
        char *name = variant_to_text(key);
        set_field(item, name, godot.dictionary_operator_index_const(dictionary, key));
        godot_free(name);
    }
    godot_destroy(VARIANT_TYPE(ARRAY), &keys);
}
