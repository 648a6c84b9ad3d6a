#include "engine/recording/recorder.h"

#include "base/id_map.h"
#include "engine/recording/state_hash.h"
#include "engine/wire/items.h"
#include "files/recording/writer.h"

struct stored_mesh {
    uint8_t hash[MODEL_HASH_BYTES];
};

struct recorder {
    struct writer *writer;
    struct arena arena; /* the record being made */
    uint64_t frame_count;
    ARRAY(struct stored_mesh) meshes;
    struct id_map mesh_by_hash; /* by its first bytes */
    belief_view_array beliefs;
};

static void put(struct recorder *recorder, const Recording__Record *record)
{
    writer_put(recorder->writer, record);
    arena_reset(&recorder->arena);
}

static void add_limits(Recording__Header *header, const struct world_limits *given,
                       struct arena *arena)
{
    struct world_limits limits;
    settings_reset(&world_limits_table, &limits);
    if (given)
        limits = *given;
    header->limits = arena_alloc(arena, world_limits_table.count, sizeof *header->limits);
    for (size_t i = 0; i < world_limits_table.count; i++) {
        const struct setting *row = &world_limits_table.rows[i];
        Recording__Limit *limit = arena_alloc(arena, 1, sizeof *limit);
        recording__limit__init(limit);
        limit->name = (char *)row->name;
        memcpy(&limit->value, (const char *)&limits + row->offset, sizeof limit->value);
        header->limits[header->n_limits++] = limit;
    }
}

struct recorder *recorder_open(const char *path, const struct recorder_options *options,
                               struct error *error)
{
    struct writer *writer = writer_open(
        path, options->queue_bytes ? options->queue_bytes : RECORDER_QUEUE_BYTES, error);
    if (!writer)
        return NULL;
    struct recorder *recorder = memory_alloc(1, sizeof *recorder);
    recorder->writer = writer;
    Recording__Header header = RECORDING__HEADER__INIT;
    header.world = (char *)options->world;
    header.release = PERCEPT_RELEASE;
    header.sim_version = SIM_VERSION;
    header.coordinates = (char *)coordinates_names[options->coordinates];
    add_limits(&header, options->limits, &recorder->arena);
    Recording__Record record = RECORDING__RECORD__INIT;
    record.body_case = RECORDING__RECORD__BODY_HEADER;
    record.header = &header;
    put(recorder, &record);
    return recorder;
}

bool recorder_close(struct recorder *recorder, struct error *error)
{
    if (!recorder)
        return true;
    bool whole = writer_close(recorder->writer, error);
    arena_free(&recorder->arena);
    array_free(&recorder->meshes);
    array_free(&recorder->beliefs);
    id_map_free(&recorder->mesh_by_hash);
    memory_free(recorder);
    return whole;
}

/* Stores the mesh if it is new. */
static uint32_t mesh_number(struct recorder *recorder, struct model *model)
{
    const uint8_t *hash = model_hash(model);
    uint64_t key;
    memcpy(&key, hash, sizeof key);
    key |= 1; /* the map takes no 0 */
    uint32_t number = id_map_find(&recorder->mesh_by_hash, key);
    if (number != NO_INDEX &&
        memcmp(recorder->meshes.items[number].hash, hash, MODEL_HASH_BYTES) == 0)
        return number;
    number = (uint32_t)recorder->meshes.count;
    memcpy(array_add(&recorder->meshes)->hash, hash, MODEL_HASH_BYTES);
    id_map_put(&recorder->mesh_by_hash, key, number);
    writer_put_mesh(recorder->writer, model);
    return number;
}

static bool is_recording(struct recorder *recorder)
{
    return recorder && writer_running(recorder->writer);
}

static void add_items(struct recorder *recorder, const struct frame *frame,
                      Recording__Frame *stored)
{
    struct arena *arena = &recorder->arena;
    stored->items = arena_alloc(arena, frame->item_count, sizeof *stored->items);
    stored->placing_items = arena_alloc(arena, frame->item_count, sizeof(uint32_t));
    stored->placed_meshes = arena_alloc(arena, frame->item_count, sizeof(uint32_t));
    for (size_t i = 0; i < frame->item_count; i++) {
        const struct item *item = &frame->items[i];
        stored->items[stored->n_items++] = item_to_wire(item, arena);
        if (!item->model)
            continue;
        stored->placing_items[stored->n_placing_items++] = (uint32_t)i;
        stored->placed_meshes[stored->n_placed_meshes++] = mesh_number(recorder, item->model);
    }
}

void recorder_frame(struct recorder *recorder, const struct frame *frame, const struct sim *sim,
                    const struct sim_result *result)
{
    if (!is_recording(recorder))
        return;
    Recording__Frame stored = RECORDING__FRAME__INIT;
    stored.time_us = frame->time_us;
    add_items(recorder, frame, &stored);
    stored.event_count = result->event_count;
    stored.events_hash = events_hash(0, result->events, result->event_count);
    stored.state_hash = state_hash(sim, recorder->frame_count++, &recorder->beliefs);
    Recording__Record record = RECORDING__RECORD__INIT;
    record.body_case = RECORDING__RECORD__BODY_FRAME;
    record.frame = &stored;
    put(recorder, &record);
}

void recorder_restore(struct recorder *recorder, const void *checkpoint, size_t size,
                      struct model *const *models, size_t model_count)
{
    if (!is_recording(recorder))
        return;
    Recording__Restore restore = RECORDING__RESTORE__INIT;
    restore.checkpoint = (ProtobufCBinaryData){size, (uint8_t *)checkpoint};
    restore.meshes = arena_alloc(&recorder->arena, model_count, sizeof *restore.meshes);
    for (size_t i = 0; i < model_count; i++)
        restore.meshes[restore.n_meshes++] = mesh_number(recorder, models[i]);
    Recording__Record record = RECORDING__RECORD__INIT;
    record.body_case = RECORDING__RECORD__BODY_RESTORE;
    record.restore = &restore;
    put(recorder, &record);
}

void recorder_query(struct recorder *recorder, const struct item *query)
{
    if (!is_recording(recorder))
        return;
    Recording__Record record = RECORDING__RECORD__INIT;
    record.body_case = RECORDING__RECORD__BODY_QUERY;
    record.query = item_to_wire(query, &recorder->arena);
    put(recorder, &record);
}

void recorder_take(struct recorder *recorder, byte_array *bytes)
{
    if (recorder)
        writer_take(recorder->writer, bytes);
}

bool recorder_stopped(struct recorder *recorder, struct error *why)
{
    return recorder && writer_report(recorder->writer, why);
}
