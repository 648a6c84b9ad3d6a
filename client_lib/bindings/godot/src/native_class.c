#include "native_class.h"

#include "variant.h"

enum {
    NOTIFICATION_POSTINITIALIZE = 0,
    PROPERTY_USAGE_DEFAULT = 6
};

static const char parent_class[] = "RefCounted";

static size_t argument_count(const struct native_method *method)
{
    size_t count = 0;
    while (method->arguments[count].name)
        count++;
    return count;
}

static bool check_arguments(const struct native_method *method,
                            const GDExtensionConstVariantPtr *given, size_t count,
                            GDExtensionCallError *error)
{
    size_t wanted = argument_count(method);
    if (count != wanted) {
        error->error = count < wanted ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                      : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
        error->expected = (int32_t)wanted;
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        GDExtensionVariantType type = method->arguments[i].type;
        if (!godot.variant_can_convert_strict(godot.variant_get_type(given[i]), type)) {
            *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, (int32_t)i,
                                            (int32_t)type};
            return false;
        }
    }
    return true;
}

/* Godot calls this where a script's types are not known before it runs. */
static void call_with_variants(void *context, GDExtensionClassInstancePtr self,
                               const GDExtensionConstVariantPtr *given, GDExtensionInt count,
                               GDExtensionVariantPtr result, GDExtensionCallError *error)
{
    const struct native_method *method = context;
    if (!check_arguments(method, given, (size_t)count, error))
        return;
    struct variant converted[METHOD_ARGUMENTS_MAX];
    const void *arguments[METHOD_ARGUMENTS_MAX];
    for (GDExtensionInt i = 0; i < count; i++) {
        converted[i] = variant_convert(method->arguments[i].type, given[i]);
        arguments[i] = variant_value(&converted[i]);
    }
    *(struct variant *)result = variant_empty(method->result);
    method->function(self, arguments, variant_value(result));
    for (GDExtensionInt i = 0; i < count; i++)
        godot.variant_destroy(&converted[i]);
}

static void call_with_values(void *context, GDExtensionClassInstancePtr self,
                             const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result)
{
    const struct native_method *method = context;
    method->function(self, arguments, result);
}

static void register_method(const struct godot_handle *class_name,
                            const struct native_method *method)
{
    size_t count = argument_count(method);
    struct godot_handle no_class = godot_name(""), no_hint = godot_string("");
    /* The entry after the last argument describes the method's own name and result. */
    struct godot_handle names[METHOD_ARGUMENTS_MAX + 1];
    GDExtensionPropertyInfo values[METHOD_ARGUMENTS_MAX + 1];
    GDExtensionClassMethodArgumentMetadata no_metadata[METHOD_ARGUMENTS_MAX] = {0};
    for (size_t i = 0; i <= count; i++) {
        names[i] = godot_name(i < count ? method->arguments[i].name : method->name);
        values[i] = (GDExtensionPropertyInfo){.type = i < count ? method->arguments[i].type
                                                                : method->result,
                                              .name = &names[i],
                                              .class_name = &no_class,
                                              .hint_string = &no_hint,
                                              .usage = PROPERTY_USAGE_DEFAULT};
    }
    GDExtensionClassMethodInfo info = {.name = &names[count],
                                       .method_userdata = (void *)method,
                                       .call_func = call_with_variants,
                                       .ptrcall_func = call_with_values,
                                       .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                       .has_return_value = method->result != VARIANT_TYPE(NIL),
                                       .return_value_info = &values[count],
                                       .argument_count = (uint32_t)count,
                                       .arguments_info = values,
                                       .arguments_metadata = no_metadata};
    godot.classdb_register_extension_class_method(godot.library, class_name, &info);
    for (size_t i = 0; i <= count; i++)
        godot_destroy(VARIANT_TYPE(STRING_NAME), &names[i]);
    godot_destroy(VARIANT_TYPE(STRING_NAME), &no_class);
    godot_destroy(VARIANT_TYPE(STRING), &no_hint);
}

static void notify_initialized(GDExtensionObjectPtr object)
{
    int64_t what = NOTIFICATION_POSTINITIALIZE;
    GDExtensionBool reversed = false;
    godot.object_method_bind_ptrcall(godot_class_method("Object", "notification", 4023243586),
                                     object, (GDExtensionConstTypePtr[]){&what, &reversed}, NULL);
}

static GDExtensionObjectPtr create_instance(void *context, GDExtensionBool notify)
{
    const struct native_class *description = context;
    void *self = description->create();
    if (!self)
        return NULL;
    struct godot_handle parent = godot_name(parent_class), name = godot_name(description->name);
    GDExtensionObjectPtr object = godot.classdb_construct_object2(&parent);
    godot.object_set_instance(object, &name, self);
    godot_destroy(VARIANT_TYPE(STRING_NAME), &parent);
    godot_destroy(VARIANT_TYPE(STRING_NAME), &name);
    if (notify)
        notify_initialized(object);
    return object;
}

static void free_instance(void *context, GDExtensionClassInstancePtr self)
{
    const struct native_class *description = context;
    description->destroy(self);
}

void native_class_register(const struct native_class *description)
{
    struct godot_handle parent = godot_name(parent_class), name = godot_name(description->name);
    GDExtensionClassCreationInfo5 info = {.is_exposed = true,
                                          .create_instance_func = create_instance,
                                          .free_instance_func = free_instance,
                                          .class_userdata = (void *)description};
    godot.classdb_register_extension_class5(godot.library, &name, &parent, &info);
    for (size_t i = 0; i < description->method_count; i++)
        register_method(&name, &description->methods[i]);
    godot_destroy(VARIANT_TYPE(STRING_NAME), &parent);
    godot_destroy(VARIANT_TYPE(STRING_NAME), &name);
}

void native_class_unregister(const struct native_class *description)
{
    struct godot_handle name = godot_name(description->name);
    godot.classdb_unregister_extension_class(godot.library, &name);
    godot_destroy(VARIANT_TYPE(STRING_NAME), &name);
}
