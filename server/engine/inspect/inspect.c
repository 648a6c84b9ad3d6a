#include "engine/inspect/inspect.h"

#include "engine/inspect/json_writer.h"
#include "engine/inspect/snapshot.h"
#include "engine/inspect/triangles.h"
#include "engine/wire/explanation.h"

#include <errno.h>
#include <sodium.h>

enum {
    FOUND_MAX = 8
};

bool inspect_parse_id(const char *text, uint64_t *id)
{
    if (!text || *text < '0' || *text > '9')
        return false;
    char *end;
    errno = 0;
    *id = strtoull(text, &end, 10);
    return !*end && errno == 0;
}

static bool read_id(const json_t *value, const char *name, uint64_t *id, struct error *error)
{
    return inspect_parse_id(json_string_value(value), id) ||
           error_set(error, "%s must be an id, as a decimal string", name);
}

static bool answer_snapshot(struct sim *sim, const json_t *request, byte_array *reply,
                            struct error *error)
{
    const json_t *focus = json_object_get(request, "focus");
    const json_t *fans = json_object_get(request, "fans");
    struct snapshot_request wanted = {.fan_count = json_array_size(fans)};
    if (wanted.fan_count > SNAPSHOT_FANS_MAX)
        return error_set(error, "fans may name at most %d observers", SNAPSHOT_FANS_MAX);
    if (focus && !read_id(focus, "focus", &wanted.focus, error))
        return false;
    for (size_t i = 0; i < wanted.fan_count; i++)
        if (!read_id(json_array_get(fans, i), "each of fans", &wanted.fans[i], error))
            return false;
    snapshot_write(sim_world_view(sim), &wanted, reply);
    return true;
}

static bool answer_mesh(struct sim *sim, const json_t *request, byte_array *reply,
                        struct error *error)
{
    const char *hex = json_string_value(json_object_get(request, "hash"));
    json_int_t from = json_integer_value(json_object_get(request, "from"));
    uint8_t hash[MODEL_HASH_BYTES];
    if (!hex || strlen(hex) != 2 * sizeof hash || from < 0 ||
        sodium_hex2bin(hash, sizeof hash, hex, strlen(hex), NULL, NULL, NULL) != 0)
        return error_set(error, "a mesh needs a hash of %zu hex digits, and from 0 or more",
                         2 * sizeof hash);
    const struct world_view *world_view = sim_world_view(sim);
    for (uint32_t slot = 0; slot < world_view_occluder_count(world_view); slot++) {
        struct occluder_view occluder;
        if (world_view_occluder(world_view, slot, &occluder) && occluder.shape.kind == SHAPE_MESH &&
            memcmp(model_hash(occluder.shape.model), hash, sizeof hash) == 0) {
            triangles_write(model_level(occluder.shape.model), (uint64_t)from, reply);
            return true;
        }
    }
    return error_set(error, "no occluder places the mesh %s", hex);
}

static bool answer_explain(struct sim *sim, const json_t *request, byte_array *reply,
                           struct error *error)
{
    uint64_t observer, target;
    if (!read_id(json_object_get(request, "observer"), "observer", &observer, error) ||
        !read_id(json_object_get(request, "target"), "target", &target, error))
        return false;
    struct field fields[] = {IDS_FIELD("observer", observer), IDS_FIELD("target", target)};
    struct item query = {.verb = "explain", .fields = fields, .field_count = COUNT_OF(fields)};
    struct sim_answer answer;
    if (!sim_query(sim, &query, &answer, error))
        return false;
    struct arena arena = {0};
    const char *text = facts_to_json_text(answer.facts, &arena);
    array_append(reply, text, strlen(text));
    arena_free(&arena);
    return true;
}

static bool answer_find(struct sim *sim, const json_t *request, byte_array *reply,
                        struct error *error)
{
    const char *name = json_string_value(json_object_get(request, "name"));
    if (!name)
        return error_set(error, "find needs a name");
    const struct world_view *world_view = sim_world_view(sim);
    size_t found = 0;
    array_push(reply, '[');
    for (uint32_t slot = 0; slot < world_view_slot_count(world_view) && found < FOUND_MAX; slot++) {
        struct entity_view entity;
        if (world_view_entity(world_view, slot, &entity) && strcmp(entity.name, name) == 0) {
            write_id(reply, NULL, entity.id);
            found++;
        }
    }
    write_close(reply, ']');
    return true;
}

static bool dispatch(struct sim *sim, const json_t *request, byte_array *reply, struct error *error)
{
    const char *ask = json_string_value(json_object_get(request, "ask"));
    if (ask && strcmp(ask, "snapshot") == 0)
        return answer_snapshot(sim, request, reply, error);
    if (ask && strcmp(ask, "mesh") == 0)
        return answer_mesh(sim, request, reply, error);
    if (ask && strcmp(ask, "explain") == 0)
        return answer_explain(sim, request, reply, error);
    if (ask && strcmp(ask, "find") == 0)
        return answer_find(sim, request, reply, error);
    return error_set(error, "a request must be a JSON object whose \"ask\" is snapshot, mesh, "
                            "explain or find; use the percept of this daemon's release");
}

bool inspect_answer(struct sim *sim, const void *request, size_t size, byte_array *reply,
                    struct error *error)
{
    if (size > INSPECT_REQUEST_LIMIT)
        return error_set(error, "a request has %zu bytes, but may have %d", size,
                         INSPECT_REQUEST_LIMIT);
    json_t *parsed = json_loadb(request, size, 0, NULL);
    bool answered = dispatch(sim, parsed, reply, error);
    json_decref(parsed);
    return answered;
}
