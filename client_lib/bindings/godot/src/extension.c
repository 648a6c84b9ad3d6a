/* The entry point that percept.gdextension names. */
#include "host_class.h"
#include "replica_class.h"
#include "variant.h"
#include "watcher_class.h"

static const struct native_class *const classes[] = {&host_class, &replica_class, &watcher_class};

static void initialize(void *context, GDExtensionInitializationLevel level)
{
    (void)context;
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    variants_start();
    for (size_t i = 0; i < LENGTH_OF(classes); i++)
        native_class_register(classes[i]);
}

static void deinitialize(void *context, GDExtensionInitializationLevel level)
{
    (void)context;
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    for (size_t i = 0; i < LENGTH_OF(classes); i++)
        native_class_unregister(classes[i]);
    variants_stop();
}

#ifdef _WIN32
#define ENTRY_POINT __declspec(dllexport)
#else
#define ENTRY_POINT __attribute__((visibility("default")))
#endif

ENTRY_POINT GDExtensionBool percept_godot_init(GDExtensionInterfaceGetProcAddress find,
                                               GDExtensionClassLibraryPtr library,
                                               GDExtensionInitialization *initialization);

GDExtensionBool percept_godot_init(GDExtensionInterfaceGetProcAddress find,
                                   GDExtensionClassLibraryPtr library,
                                   GDExtensionInitialization *initialization)
{
    *initialization = (GDExtensionInitialization){.minimum_initialization_level =
                                                      GDEXTENSION_INITIALIZATION_SCENE,
                                                  .initialize = initialize,
                                                  .deinitialize = deinitialize};
    return godot_load(find, library);
}
