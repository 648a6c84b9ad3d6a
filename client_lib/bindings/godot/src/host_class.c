#include "host_class.h"

#include "events.h"
#include "fields.h"
#include "poses.h"
#include "uploads.h"
#include "variant.h"

static void *create(void)
{
    return percept_host_create();
}

static void destroy(void *self)
{
    percept_host_destroy(self);
}

static void open_world(void *self, const void *const *arguments, void *result)
{
    char *address = string_text(arguments[0]), *world = string_text(arguments[1]);
    fields_set(percept_host_options(self), arguments[2]);
    return_int(result, percept_host_connect(self, address, world, 0));
    godot_free(address);
    godot_free(world);
}

static void get_error(void *self, const void *const *arguments, void *result)
{
    (void)arguments;
    string_assign(result, percept_host_error(self));
}

static void add_item(void *self, const void *const *arguments, void *result)
{
    (void)result;
    char *verb = string_text(arguments[0]);
    fields_set(percept_host_item(self, verb), arguments[1]);
    godot_free(verb);
}

static void add_query(void *self, const void *const *arguments, void *result)
{
    (void)result;
    char *verb = string_text(arguments[0]);
    fields_set(percept_host_query(self, verb, (uint64_t)int_argument(arguments[1])), arguments[2]);
    godot_free(verb);
}

static void add_signed_grant(void *self, const void *const *arguments, void *result)
{
    percept_item *grant = percept_host_item(self, "client");
    fields_set(grant, arguments[0]);
    const char *token = percept_host_token(self, grant);
    string_assign(result, token ? token : "");
}

static void submit(void *self, const void *const *arguments, void *result)
{
    return_int(result, percept_host_submit(self, int_argument(arguments[0])));
}

static void poll_link(void *self, const void *const *arguments, void *result)
{
    return_int(result, percept_host_poll(self, (uint32_t)int_argument(arguments[0])));
}

static void take_events(void *self, const void *const *arguments, void *result)
{
    (void)arguments;
    percept_event event = {.size = sizeof event};
    while (percept_host_next_event(self, &event))
        array_append_variant(result, event_dictionary(&event));
}

static void restore(void *self, const void *const *arguments, void *result)
{
    size_t size;
    const uint8_t *bytes = bytes_data(arguments[0], &size);
    return_int(result, percept_host_restore(self, bytes, size));
}

static void relay(void *self, const void *const *arguments, void *result)
{
    size_t size;
    const uint8_t *bytes = bytes_data(arguments[1], &size);
    return_int(result, percept_host_relay(self, (uint64_t)int_argument(arguments[0]), bytes, size));
}

/* clang-format off */
static const struct native_method methods[] = {
    {"open", open_world, VARIANT_TYPE(INT),
     {ARGUMENT(STRING, address), ARGUMENT(STRING, world), ARGUMENT(DICTIONARY, options)}},
    {"get_error", get_error, VARIANT_TYPE(STRING)},
    {"add_item", add_item, VARIANT_TYPE(NIL),
     {ARGUMENT(STRING, verb), ARGUMENT(DICTIONARY, fields)}},
    {"add_query", add_query, VARIANT_TYPE(NIL),
     {ARGUMENT(STRING, verb), ARGUMENT(INT, request), ARGUMENT(DICTIONARY, fields)}},
    {"add_signed_grant", add_signed_grant, VARIANT_TYPE(STRING), {ARGUMENT(DICTIONARY, fields)}},
    {"add_poses", host_add_poses, VARIANT_TYPE(NIL),
     {ARGUMENT(PACKED_INT64_ARRAY, ids), ARGUMENT(PACKED_INT64_ARRAY, bodies),
      ARGUMENT(PACKED_INT64_ARRAY, heads)}},
    {"submit", submit, VARIANT_TYPE(INT), {ARGUMENT(INT, time_us)}},
    {"poll", poll_link, VARIANT_TYPE(INT), {ARGUMENT(INT, timeout_ms)}},
    {"take_events", take_events, VARIANT_TYPE(ARRAY)},
    {"restore", restore, VARIANT_TYPE(INT), {ARGUMENT(PACKED_BYTE_ARRAY, checkpoint)}},
    {"relay", relay, VARIANT_TYPE(INT),
     {ARGUMENT(INT, client), ARGUMENT(PACKED_BYTE_ARRAY, bytes)}},
    {"upload_triangles", host_upload_triangles, VARIANT_TYPE(INT),
     {ARGUMENT(INT, mesh), ARGUMENT(PACKED_VECTOR3_ARRAY, faces),
      ARGUMENT(PACKED_INT32_ARRAY, materials), ARGUMENT(PACKED_STRING_ARRAY, names)}},
    {"upload_heightfield", host_upload_heightfield, VARIANT_TYPE(INT),
     {ARGUMENT(INT, mesh), ARGUMENT(PACKED_FLOAT32_ARRAY, heights), ARGUMENT(INT, columns)}},
    {"release_mesh", host_release_mesh, VARIANT_TYPE(INT), {ARGUMENT(INT, mesh)}},
};
/* clang-format on */

const struct native_class host_class = {"PerceptHost", create, destroy, methods,
                                        LENGTH_OF(methods)};
