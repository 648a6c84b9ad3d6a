#include "engine/inspect/inspect.h"

#include "base/json_reader.h"
#include "base/json_writer.h"
#include "engine/inspect/entity_search.h"
#include "engine/inspect/snapshot.h"
#include "engine/inspect/surface.h"
#include "engine/inspect/triangles.h"

#include <errno.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>

enum {
    FOUND_MAX = 8,
    NAMES_BYTES_MAX = 8 << 20 /* entities past this are left out */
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

static const struct field *member(const struct json_fields *request, const char *name)
{
    return field_find(request->fields, request->count, name);
}

/* NULL unless the field is there, and has a text at this index. */
static const char *text_at(const struct field *field, size_t index)
{
    return field && field->kind == FIELD_TEXTS && index < field->count ? field->texts[index] : NULL;
}

static const char *text_of(const struct json_fields *request, const char *name)
{
    return text_at(member(request, name), 0);
}

static bool read_id(const char *text, const char *name, uint64_t *id, struct error *error)
{
    return inspect_parse_id(text, id) ||
           error_set(error, "%s must be an id, as a decimal string", name);
}

static bool answer_snapshot(struct sim *sim, const struct json_fields *request, byte_array *reply,
                            struct error *error)
{
    const struct field *focus = member(request, "focus");
    const struct field *fans = member(request, "fans");
    struct snapshot_request wanted = {.fan_count = fans ? fans->count : 0};
    if (wanted.fan_count > SNAPSHOT_FANS_MAX)
        return error_set(error, "fans may name at most %d observers", SNAPSHOT_FANS_MAX);
    if (focus && !read_id(text_at(focus, 0), "focus", &wanted.focus, error))
        return false;
    if (member(request, "target") &&
        !read_id(text_of(request, "target"), "target", &wanted.target, error))
        return false;
    for (size_t i = 0; i < wanted.fan_count; i++)
        if (!read_id(text_at(fans, i), "each of fans", &wanted.fans[i], error))
            return false;
    snapshot_write(sim_world_view(sim), &wanted, reply);
    return true;
}

static bool answer_mesh(struct sim *sim, const struct json_fields *request, byte_array *reply,
                        struct error *error)
{
    const char *hex = text_of(request, "hash");
    const struct field *first = member(request, "from");
    uint64_t from = 0;
    uint8_t hash[MODEL_HASH_BYTES];
    if (!hex || strlen(hex) != 2 * sizeof hash || (first && !field_id(first, 0, &from)) ||
        sodium_hex2bin(hash, sizeof hash, hex, strlen(hex), NULL, NULL, NULL) != 0)
        return error_set(error, "a mesh needs a hash of %zu hex digits, and from 0 or more",
                         2 * sizeof hash);
    const struct world_view *world_view = sim_world_view(sim);
    for (uint32_t slot = 0; slot < world_view_occluder_count(world_view); slot++) {
        struct occluder_view occluder;
        if (world_view_occluder(world_view, slot, &occluder) && occluder.shape.kind == SHAPE_MESH &&
            memcmp(model_hash(occluder.shape.model), hash, sizeof hash) == 0) {
            triangles_write(model_level(occluder.shape.model), from, reply);
            return true;
        }
    }
    return error_set(error, "no occluder places the mesh %s", hex);
}

static bool answer_surface(struct sim *sim, const struct json_fields *request, byte_array *reply,
                           struct error *error)
{
    const struct field *first = member(request, "from");
    uint64_t from = 0;
    if (first && !field_id(first, 0, &from))
        return error_set(error, "from must be 0 or more");
    surface_write_triangles(sim_world_view(sim), from, reply);
    return true;
}

static bool answer_explain(struct sim *sim, const struct json_fields *request, byte_array *reply,
                           struct error *error)
{
    uint64_t observer, target;
    if (!read_id(text_of(request, "observer"), "observer", &observer, error) ||
        !read_id(text_of(request, "target"), "target", &target, error))
        return false;
    struct field fields[] = {IDS_FIELD("observer", observer), IDS_FIELD("target", target)};
    struct item query = {.verb = "explain", .fields = fields, .field_count = COUNT_OF(fields)};
    struct sim_answer answer;
    if (!sim_query(sim, &query, &answer, error))
        return false;
    write_facts(reply, NULL, answer.facts);
    return true;
}

static bool answer_find(struct sim *sim, const struct json_fields *request, byte_array *reply,
                        struct error *error)
{
    const char *name = text_of(request, "name");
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

static bool answer_names(struct sim *sim, byte_array *reply)
{
    const struct world_view *world_view = sim_world_view(sim);
    write_open(reply, NULL, '{');
    for (uint32_t slot = 0;
         slot < world_view_slot_count(world_view) && reply->count < NAMES_BYTES_MAX; slot++) {
        struct entity_view entity;
        char key[sizeof "18446744073709551615"];
        if (!world_view_entity(world_view, slot, &entity))
            continue;
        (void)snprintf(key, sizeof key, "%" PRIu64, entity.id);
        write_text(reply, key, entity.name);
    }
    write_close(reply, '}');
    return true;
}

static bool answer_search(struct sim *sim, const struct json_fields *request, byte_array *reply,
                          struct error *error)
{
    const char *text = text_of(request, "text");
    if (!text)
        return error_set(error, "search needs a text");
    const struct world_view *world_view = sim_world_view(sim);
    struct entity_search search = entity_search_begin(text, reply);
    for (uint32_t slot = 0; slot < world_view_slot_count(world_view); slot++) {
        struct entity_view entity;
        if (world_view_entity(world_view, slot, &entity))
            entity_search_offer(&search, entity.id, entity.name, 0);
    }
    entity_search_end(&search);
    return true;
}

static bool dispatch(struct sim *sim, const struct json_fields *request, byte_array *reply,
                     struct error *error)
{
    const char *ask = text_of(request, "ask");
    if (ask && strcmp(ask, "snapshot") == 0)
        return answer_snapshot(sim, request, reply, error);
    if (ask && strcmp(ask, "mesh") == 0)
        return answer_mesh(sim, request, reply, error);
    if (ask && strcmp(ask, "surface") == 0)
        return answer_surface(sim, request, reply, error);
    if (ask && strcmp(ask, "explain") == 0)
        return answer_explain(sim, request, reply, error);
    if (ask && strcmp(ask, "names") == 0)
        return answer_names(sim, reply);
    if (ask && strcmp(ask, "search") == 0)
        return answer_search(sim, request, reply, error);
    if (ask && strcmp(ask, "find") == 0)
        return answer_find(sim, request, reply, error);
    return error_set(error,
                     "a request must be a JSON object whose \"ask\" is snapshot, mesh, surface, "
                     "explain, names, search or find; use the percept of this daemon's release");
}

bool inspect_answer(struct sim *sim, const void *request, size_t size, byte_array *reply,
                    struct error *error)
{
    if (size > INSPECT_REQUEST_LIMIT)
        return error_set(error, "a request has %zu bytes, but may have %d", size,
                         INSPECT_REQUEST_LIMIT);
    struct arena arena = {0};
    struct json_fields parsed;
    if (!json_read_fields(request, size, &arena, &parsed))
        parsed.count = 0;
    bool answered = dispatch(sim, &parsed, reply, error);
    arena_free(&arena);
    return answered;
}
