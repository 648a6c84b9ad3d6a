#include "engine/recording/recorder.h"

#include "base/id_map.h"
#include "engine/recording/record.h"
#include "engine/recording/state_hash.h"
#include "engine/wire/items.h"

struct stored_mesh {
    uint8_t hash[MODEL_HASH_BYTES];
};

struct recorder {
    struct recording_sink *sink; /* or NULL */
    byte_array untaken;          /* the recording so far, if there is no sink */
    const char *stopped;         /* why, or NULL while it goes on */
    bool reported;

    struct arena arena; /* the record being made */
    uint64_t frame_count;
    ARRAY(struct stored_mesh) meshes;
    struct id_map mesh_by_hash; /* by its first bytes */
    belief_view_array beliefs;
};

static bool is_recording(struct recorder *recorder)
{
    if (recorder && recorder->sink && !recorder->stopped)
        recorder->stopped = recorder->sink->failure(recorder->sink);
    return recorder && !recorder->stopped;
}

static void put_entry(struct recorder *recorder, struct recording_entry entry)
{
    if (recorder->sink) {
        recorder->sink->put(recorder->sink, entry);
        return;
    }
    if (recording_entry_finish(&entry))
        array_append(&recorder->untaken, entry.bytes.items, entry.bytes.count);
    else
        recorder->stopped = "a mesh is larger than 2 GiB";
    recording_entry_free(&entry);
}

/* The recording is still sound, so its last record can say why it ends. */
static void give_up(struct recorder *recorder, const char *cause)
{
    Recording__Record record = RECORDING__RECORD__INIT;
    record.body_case = RECORDING__RECORD__BODY_STOPPED;
    record.stopped = (char *)cause;
    struct recording_entry entry = {0};
    record_pack(&record, &entry.bytes);
    put_entry(recorder, entry);
    recorder->stopped = cause;
}

static void put_record(struct recorder *recorder, const Recording__Record *record)
{
    struct recording_entry entry = {0};
    if (recorder->sink && recorder->sink->is_behind(recorder->sink))
        give_up(recorder, "the disk could not keep up");
    else if (!record_pack(record, &entry.bytes))
        give_up(recorder, "a record is larger than 2 GiB");
    else
        put_entry(recorder, entry);
}

/* The record is in the arena, which this empties. */
static void put(struct recorder *recorder, const Recording__Record *record)
{
    if (is_recording(recorder))
        put_record(recorder, record);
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

struct recorder *recorder_create(struct recording_sink *sink,
                                 const struct recorder_options *options)
{
    struct recorder *recorder = memory_alloc(1, sizeof *recorder);
    recorder->sink = sink;
    if (!sink) {
        unsigned char signature[STORED_SIGNATURE_BYTES];
        stored_sign(&recording_format, signature);
        array_append(&recorder->untaken, signature, sizeof signature);
    }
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

void recorder_destroy(struct recorder *recorder)
{
    if (!recorder)
        return;
    array_free(&recorder->untaken);
    arena_free(&recorder->arena);
    array_free(&recorder->meshes);
    array_free(&recorder->beliefs);
    id_map_free(&recorder->mesh_by_hash);
    memory_free(recorder);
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
    if (is_recording(recorder))
        put_entry(recorder, (struct recording_entry){.model = model_retain(model)});
    return number;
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
    if (!recorder)
        return;
    array_append(bytes, recorder->untaken.items, recorder->untaken.count);
    array_free(&recorder->untaken);
}

bool recorder_stopped(struct recorder *recorder, struct error *why)
{
    if (!recorder || is_recording(recorder) || recorder->reported)
        return false;
    error_format(why, "%s: the recording stopped: %s",
                 recorder->sink ? recorder->sink->name : "host", recorder->stopped);
    recorder->reported = true;
    return true;
}
