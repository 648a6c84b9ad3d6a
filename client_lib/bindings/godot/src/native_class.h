/* Turns a table of C functions into a RefCounted class that scripts can use. */
#pragma once

#include "godot.h"

enum {
    METHOD_ARGUMENTS_MAX = 6
};

/* Each argument points to a value of its declared type. `result` points to one too, which is empty
 * if it is a container. */
typedef void method_function(void *self, const void *const *arguments, void *result);

struct native_method {
    const char *name;
    method_function *function;
    GDExtensionVariantType result;
    struct method_argument {
        GDExtensionVariantType type;
        const char *name;
    } arguments[METHOD_ARGUMENTS_MAX + 1]; /* ends with a zeroed one */
};

/* clang-format off */
#define ARGUMENT(type, name) {GDEXTENSION_VARIANT_TYPE_##type, #name}
/* clang-format on */

struct native_class {
    const char *name;
    void *(*create)(void);
    void (*destroy)(void *self);
    const struct native_method *methods;
    size_t method_count;
};

void native_class_register(const struct native_class *description);
void native_class_unregister(const struct native_class *description);

static inline int64_t int_argument(const void *argument)
{
    return *(const int64_t *)argument;
}

static inline void return_int(void *result, int64_t value)
{
    *(int64_t *)result = value;
}
