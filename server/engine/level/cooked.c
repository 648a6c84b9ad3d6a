/* A file is a signature, the BLAKE2b-256 hash of the body, and the body: cooked.proto's Level. */
#include "engine/level/cooked.h"

#include "base/text.h"
#include "engine/level/cooked.pb-c.h"
#include "engine/level/stored.h"

#include <sodium.h>

typedef Percept__Files__Level cooked_body;

enum {
    HEAD_BYTES = STORED_SIGNATURE_BYTES + MODEL_HASH_BYTES,
    MATRIX_NUMBERS = 12,
    UNPACK_SLACK_BYTES = 1 << 16
};

_Static_assert(sizeof(struct level_vertex) == 3 * sizeof(float), "copied as floats");
_Static_assert(sizeof(struct level_triangle) == 4 * sizeof(uint32_t), "copied as integers");

/* As in PNG, the high byte and the line ending show up a transfer in text mode. */
static const struct stored_format format = {
    "cooked level", {0x89, 'P', 'L', 'E', 'V', 'L', '\r', '\n'}, 1};

bool cooked_recognise(const void *bytes, size_t size)
{
    return stored_recognise(&format, bytes, size);
}

const uint8_t *cooked_stated_hash(const void *bytes, size_t size)
{
    return size >= HEAD_BYTES ? (const uint8_t *)bytes + STORED_SIGNATURE_BYTES : NULL;
}

static void put_name(byte_array *names, const char *name)
{
    array_append(names, name ? name : "", name ? strlen(name) + 1 : 1);
}

static ProtobufCBinaryData keep_names(byte_array *names, struct arena *arena)
{
    ProtobufCBinaryData kept = {names->count, arena_copy(arena, names->items, names->count, 1)};
    array_free(names);
    return kept;
}

static void pack_meshes(const struct level *level, cooked_body *body, struct arena *arena)
{
    size_t count = level->meshes.count, vertices = 0, triangles = 0;
    array_for(mesh, &level->meshes) {
        vertices += mesh->vertices.count;
        triangles += mesh->triangles.count;
    }
    body->vertex_counts = arena_alloc(arena, count, sizeof(uint32_t));
    body->triangle_counts = arena_alloc(arena, count, sizeof(uint32_t));
    body->vertices = arena_alloc(arena, vertices, sizeof(struct level_vertex));
    body->triangles = arena_alloc(arena, triangles, sizeof(struct level_triangle));
    array_for(mesh, &level->meshes) {
        body->vertex_counts[body->n_vertex_counts++] = (uint32_t)mesh->vertices.count;
        body->triangle_counts[body->n_triangle_counts++] = (uint32_t)mesh->triangles.count;
        array_for(vertex, &mesh->vertices) {
            memcpy(body->vertices + body->n_vertices, vertex, sizeof *vertex);
            body->n_vertices += 3;
        }
        array_for(triangle, &mesh->triangles) {
            memcpy(body->triangles + body->n_triangles, triangle, sizeof *triangle);
            body->n_triangles += 4;
        }
    }
}

static void pack_instances(const struct level *level, cooked_body *body, struct arena *arena)
{
    size_t count = level->instances.count;
    byte_array names = {0};
    body->instance_meshes = arena_alloc(arena, count, sizeof(uint32_t));
    body->instance_matrices = arena_alloc(arena, count, sizeof(double[MATRIX_NUMBERS]));
    array_for(instance, &level->instances) {
        body->instance_meshes[body->n_instance_meshes++] = instance->mesh;
        memcpy(body->instance_matrices + body->n_instance_matrices, instance->matrix,
               sizeof instance->matrix);
        body->n_instance_matrices += MATRIX_NUMBERS;
        put_name(&names, instance->name);
    }
    body->instance_names = keep_names(&names, arena);
}

/* Empty lists take no bytes, so a level with no surface keeps the hash that it always had. */
static void pack_walkable(const struct level_mesh *walkable, cooked_body *body, struct arena *arena)
{
    body->n_walkable_vertices = 3 * walkable->vertices.count;
    body->walkable_vertices = arena_copy(arena, walkable->vertices.items, walkable->vertices.count,
                                         sizeof(struct level_vertex));
    body->walkable_triangles = arena_alloc(arena, walkable->triangles.count, sizeof(uint32_t[3]));
    array_for(triangle, &walkable->triangles)
        for (int i = 0; i < 3; i++)
            body->walkable_triangles[body->n_walkable_triangles++] = triangle->corners[i];
}

void cooked_encode(const struct level *level, byte_array *bytes, uint8_t hash[MODEL_HASH_BYTES])
{
    struct arena arena = {0};
    cooked_body body = PERCEPT__FILES__LEVEL__INIT;
    byte_array names = {0};
    array_for(part, &level->parts) {
        put_name(&names, part->object);
        put_name(&names, part->material);
    }
    body.part_names = keep_names(&names, &arena);
    pack_meshes(level, &body, &arena);
    pack_instances(level, &body, &arena);
    pack_walkable(&level->walkable, &body, &arena);

    size_t size = percept__files__level__get_packed_size(&body);
    array_reserve(bytes, HEAD_BYTES + size);
    bytes->count = HEAD_BYTES + percept__files__level__pack(&body, bytes->items + HEAD_BYTES);
    arena_free(&arena);
    crypto_generichash(hash, MODEL_HASH_BYTES, bytes->items + HEAD_BYTES, size, NULL, 0);
    stored_sign(&format, bytes->items);
    memcpy(bytes->items + STORED_SIGNATURE_BYTES, hash, MODEL_HASH_BYTES);
}

void cooked_hash(const struct level *level, uint8_t hash[MODEL_HASH_BYTES])
{
    byte_array bytes = {0};
    cooked_encode(level, &bytes, hash);
    array_free(&bytes);
}

/* SIZE_MAX if the last one has no end. */
static size_t count_names(ProtobufCBinaryData names)
{
    size_t count = 0;
    for (size_t i = 0; i < names.len; i++)
        count += names.data[i] == 0;
    return names.len > 0 && names.data[names.len - 1] != 0 ? SIZE_MAX : count;
}

static char *take_name(const char **names)
{
    char *name = memory_copy_text(*names);
    *names += strlen(name) + 1;
    text_make_printable(name);
    return name;
}

static uint64_t sum(const uint32_t *numbers, size_t count)
{
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += numbers[i];
    return total;
}

/* Before anything is allocated by them. */
static bool check_counts(const cooked_body *body, struct error *error)
{
    size_t meshes = body->n_vertex_counts, instances = body->n_instance_meshes;
    size_t part_names = count_names(body->part_names);
    if (part_names % 2 != 0 || body->n_triangle_counts != meshes ||
        sum(body->vertex_counts, meshes) * 3 != body->n_vertices ||
        sum(body->triangle_counts, meshes) * 4 != body->n_triangles ||
        body->n_instance_matrices != instances * MATRIX_NUMBERS ||
        count_names(body->instance_names) != instances || body->n_walkable_vertices % 3 != 0 ||
        body->n_walkable_triangles % 3 != 0)
        return error_set(error, "the cooked level's counts do not match its contents");
    if (part_names / 2 > LEVEL_INSTANCE_LIMIT || meshes > LEVEL_INSTANCE_LIMIT)
        return error_set(error, "it has %zu parts and %zu meshes, but the limit for each is %d",
                         part_names / 2, meshes, LEVEL_INSTANCE_LIMIT);
    return true;
}

static void unpack_meshes(const cooked_body *body, struct level *level)
{
    const float *vertices = body->vertices;
    const uint32_t *triangles = body->triangles;
    array_extend(&level->meshes, body->n_vertex_counts);
    for (size_t i = 0; i < level->meshes.count; i++) {
        struct level_mesh *mesh = &level->meshes.items[i];
        size_t count = body->vertex_counts[i];
        if (count > 0) {
            mesh->vertices.items = memory_copy(vertices, count, sizeof(struct level_vertex));
            mesh->vertices.count = mesh->vertices.capacity = count;
            vertices += 3 * count;
        }
        count = body->triangle_counts[i];
        if (count > 0) {
            mesh->triangles.items = memory_copy(triangles, count, sizeof(struct level_triangle));
            mesh->triangles.count = mesh->triangles.capacity = count;
            triangles += 4 * count;
        }
    }
}

static void unpack_walkable(const cooked_body *body, struct level_mesh *walkable)
{
    array_append(&walkable->vertices, body->walkable_vertices, body->n_walkable_vertices / 3);
    array_extend(&walkable->triangles, body->n_walkable_triangles / 3);
    for (size_t i = 0; i < body->n_walkable_triangles; i++)
        walkable->triangles.items[i / 3].corners[i % 3] = body->walkable_triangles[i];
}

static void unpack_level(const cooked_body *body, struct level *level)
{
    const char *names = (const char *)body->part_names.data;
    array_extend(&level->parts, count_names(body->part_names) / 2);
    array_for(part, &level->parts) {
        part->object = take_name(&names);
        part->material = take_name(&names);
    }
    unpack_meshes(body, level);
    unpack_walkable(body, &level->walkable);
    names = (const char *)body->instance_names.data;
    array_extend(&level->instances, body->n_instance_meshes);
    for (size_t i = 0; i < level->instances.count; i++) {
        struct level_instance *instance = &level->instances.items[i];
        instance->mesh = body->instance_meshes[i];
        memcpy(instance->matrix, body->instance_matrices + i * MATRIX_NUMBERS,
               sizeof instance->matrix);
        if (*names)
            instance->name = take_name(&names);
        else
            names++;
    }
}

static bool decode_body(const void *bytes, size_t size, struct level *level, struct error *error)
{
    struct arena arena = {0};
    const cooked_body *body = stored_unpack(&percept__files__level__descriptor, bytes, size,
                                            size + UNPACK_SLACK_BYTES, &arena);
    bool good = body ? check_counts(body, error)
                     : error_set(error, "the cooked level's contents are malformed");
    if (good)
        unpack_level(body, level);
    arena_free(&arena);
    return good;
}

bool cooked_decode(const void *bytes, size_t size, struct level *level,
                   uint8_t hash[MODEL_HASH_BYTES], struct error *error)
{
    const unsigned char *file = bytes;
    *level = (struct level){0};
    if (!stored_check(&format, file, size, error))
        return false;
    if (size < HEAD_BYTES)
        return error_set(error, "the cooked level is cut short");
    crypto_generichash(hash, MODEL_HASH_BYTES, file + HEAD_BYTES, size - HEAD_BYTES, NULL, 0);
    if (memcmp(hash, file + STORED_SIGNATURE_BYTES, MODEL_HASH_BYTES) != 0)
        return error_set(error, "the cooked level is cut short or damaged (its checksum does not "
                                "match); cook it again");
    if (decode_body(file + HEAD_BYTES, size - HEAD_BYTES, level, error) &&
        level_check(level, error))
        return true;
    level_free(level);
    return false;
}
