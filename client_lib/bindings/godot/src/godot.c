#include "godot.h"

#include <stdlib.h>

struct godot_interface godot;

bool godot_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library)
{
    size_t missing = 0;
#define GODOT_FIND(type, name)                                                                     \
    godot.name = (GDExtensionInterface##type)(void (*)(void))find(#name);                          \
    missing += !godot.name;
    GODOT_FUNCTIONS(GODOT_FIND)
#undef GODOT_FIND
    godot.library = library;
    return missing == 0;
}

void *godot_allocate(size_t count, size_t size)
{
    return godot_reallocate(NULL, count, size);
}

void *godot_reallocate(void *block, size_t count, size_t size)
{
    size_t bytes = count > 0 ? count * size : 1;
    block = block ? godot.mem_realloc(block, bytes) : godot.mem_alloc(bytes);
    if (!block)
        abort();
    return block;
}

void godot_free(void *block)
{
    if (block)
        godot.mem_free(block);
}

struct godot_handle godot_name(const char *text)
{
    struct godot_handle name;
    godot.string_name_new_with_utf8_chars(&name, text);
    return name;
}

struct godot_handle godot_string(const char *text)
{
    struct godot_handle string;
    godot.string_new_with_utf8_chars(&string, text);
    return string;
}

void godot_destroy(GDExtensionVariantType type, void *value)
{
    godot.variant_get_ptr_destructor(type)(value);
}

GDExtensionMethodBindPtr godot_class_method(const char *class_name, const char *method,
                                            GDExtensionInt hash)
{
    struct godot_handle owner = godot_name(class_name), name = godot_name(method);
    GDExtensionMethodBindPtr found = godot.classdb_get_method_bind(&owner, &name, hash);
    godot_destroy(VARIANT_TYPE(STRING_NAME), &owner);
    godot_destroy(VARIANT_TYPE(STRING_NAME), &name);
    return found;
}

GDExtensionPtrBuiltInMethod godot_builtin_method(GDExtensionVariantType type, const char *method,
                                                 GDExtensionInt hash)
{
    struct godot_handle name = godot_name(method);
    GDExtensionPtrBuiltInMethod found = godot.variant_get_ptr_builtin_method(type, &name, hash);
    godot_destroy(VARIANT_TYPE(STRING_NAME), &name);
    return found;
}
