#include "files/recording/replayer.h"

#include "engine/level/cooked.h"
#include "engine/recording/state_hash.h"
#include "engine/wire/items.h"
#include "files/level/file.h"
#include "files/recording/index.h"
#include "files/recording/override.h"

#include <errno.h>

enum {
    /* Meshes stay built for going back, until together they took this much of the file. */
    BUILT_BYTES_MAX = 256 << 20,
    KEYFRAME_BYTES_MAX = 256 << 20,
    KEYFRAMES_MAX = 256,
    KEYFRAME_LEAST_SPACING = 64
};

/* A state to go back to. */
struct keyframe {
    size_t position;
    uint64_t offset;
    byte_array checkpoint;
};

struct built_mesh {
    struct model *model;
    size_t bytes;
};

struct replayer {
    char *path;
    struct replayer_options options;
    struct record_reader reader;
    struct recording_index index;

    struct sim *sim;
    size_t position;
    uint64_t offset;
    struct arena arena; /* the frame last played */
    belief_view_array beliefs;

    struct built_mesh *meshes;
    size_t built_bytes;
    ARRAY(struct keyframe) keyframes; /* by position */
    size_t keyframe_spacing, keyframe_bytes;
};

bool recording_recognise(const char *path)
{
    unsigned char magic[STORED_MAGIC_BYTES];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t size = fread(magic, 1, sizeof magic, file);
    fclose(file);
    return stored_recognise(&recording_format, magic, size);
}

static struct sim_options sim_options_of(const struct replayer *replayer)
{
    return (struct sim_options){.coordinates = replayer->index.info.coordinates,
                                .limits = &replayer->index.limits,
                                .workers = replayer->options.workers,
                                .portable = replayer->options.portable};
}

static void replace_sim(struct replayer *replayer, struct sim *sim)
{
    if (replayer->sim)
        sim_destroy(replayer->sim);
    replayer->sim = sim;
}

static void restart(struct replayer *replayer)
{
    struct sim_options options = sim_options_of(replayer);
    replace_sim(replayer, sim_create(&options));
    replayer->position = 0;
    replayer->offset = replayer->index.start;
}

struct replayer *replayer_open(const char *path, const struct replayer_options *options,
                               struct error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        error_format(error, "%s: %s", path, strerror(errno));
        return NULL;
    }
    struct replayer *replayer = memory_alloc(1, sizeof *replayer);
    replayer->path = memory_copy_text(path);
    replayer->options = options ? *options : (struct replayer_options){0};
    replayer->reader = (struct record_reader){.file = file, .size = file_size(path)};
    if (!recording_index_read(&replayer->reader, &replayer->index, error)) {
        error_format_prefix(error, "%s: ", path);
        replayer_close(replayer);
        return NULL;
    }
    replayer->meshes = memory_alloc(replayer->index.meshes.count, sizeof *replayer->meshes);
    replayer->keyframe_spacing = KEYFRAME_LEAST_SPACING;
    restart(replayer);
    return replayer;
}

void replayer_close(struct replayer *replayer)
{
    if (!replayer)
        return;
    replace_sim(replayer, NULL);
    for (size_t i = 0; replayer->meshes && i < replayer->index.meshes.count; i++)
        model_release(replayer->meshes[i].model);
    memory_free(replayer->meshes);
    array_for(keyframe, &replayer->keyframes)
        array_free(&keyframe->checkpoint);
    array_free(&replayer->keyframes);
    array_free(&replayer->beliefs);
    arena_free(&replayer->arena);
    recording_index_free(&replayer->index);
    array_free(&replayer->reader.bytes);
    fclose(replayer->reader.file);
    memory_free(replayer->path);
    memory_free(replayer);
}

const struct recording_info *replayer_info(const struct replayer *replayer)
{
    return &replayer->index.info;
}

size_t replayer_position(const struct replayer *replayer)
{
    return replayer->position;
}

struct sim *replayer_sim(struct replayer *replayer)
{
    return replayer->sim;
}

static bool has_changed(struct error *error)
{
    return error_set(error, "the file has changed since it was opened");
}

static bool build_mesh(struct replayer *replayer, size_t number, struct error *error)
{
    struct arena arena = {0};
    uint64_t offset = replayer->index.meshes.items[number].offset;
    const Recording__Record *record = record_read(&replayer->reader, &offset, &arena);
    const Recording__Mesh *mesh =
        record && record->body_case == RECORDING__RECORD__BODY_MESH ? record->mesh : NULL;
    struct level level;
    uint8_t hash[MODEL_HASH_BYTES];
    bool good = mesh && mesh->hash.len == MODEL_HASH_BYTES
                    ? cooked_decode(mesh->cooked.data, mesh->cooked.len, &level, hash, error)
                    : has_changed(error);
    if (good) {
        replayer->meshes[number] =
            (struct built_mesh){model_build(&level, mesh->hash.data), mesh->cooked.len};
        replayer->built_bytes += mesh->cooked.len;
    }
    arena_free(&arena);
    return good;
}

static bool find_mesh(struct replayer *replayer, size_t number, struct model **model,
                      struct error *error)
{
    if (number >= replayer->index.meshes.count)
        return has_changed(error);
    if (!replayer->meshes[number].model && !build_mesh(replayer, number, error))
        return error_prefix(error, "mesh %zu: ", number);
    *model = replayer->meshes[number].model;
    return true;
}

/* A match that streams its level may place far more than memory holds. */
static void drop_spent_meshes(struct replayer *replayer)
{
    for (size_t i = 0; i < replayer->index.meshes.count && replayer->built_bytes > BUILT_BYTES_MAX;
         i++) {
        if (replayer->index.meshes.items[i].last_frame >= replayer->position)
            continue;
        model_release(replayer->meshes[i].model);
        replayer->built_bytes -= replayer->meshes[i].bytes;
        replayer->meshes[i] = (struct built_mesh){0};
    }
}

static bool load(struct replayer *replayer, const void *checkpoint, size_t size,
                 struct model *const *models, size_t model_count, struct error *error)
{
    struct sim_options options = sim_options_of(replayer);
    struct sim *sim = sim_load(&options, checkpoint, size, models, model_count, error);
    if (!sim)
        return error_prefix(error, "a checkpoint cannot be restored: ");
    replace_sim(replayer, sim);
    return true;
}

static bool play_restore(struct replayer *replayer, const Recording__Restore *restore,
                         struct error *error)
{
    struct model **models = arena_alloc(&replayer->arena, restore->n_meshes, sizeof *models);
    for (size_t i = 0; i < restore->n_meshes; i++)
        if (!find_mesh(replayer, restore->meshes[i], &models[i], error))
            return false;
    return load(replayer, restore->checkpoint.data, restore->checkpoint.len, models,
                restore->n_meshes, error);
}

/* Plays any restore on the way. */
static bool read_to_frame(struct replayer *replayer, struct played_frame *played,
                          const Recording__Frame **frame, struct error *error)
{
    for (;;) {
        arena_reset(&replayer->arena);
        const Recording__Record *record =
            record_read(&replayer->reader, &replayer->offset, &replayer->arena);
        if (!record)
            return has_changed(error);
        if (record->body_case == RECORDING__RECORD__BODY_FRAME) {
            *frame = record->frame;
            return true;
        }
        if (record->body_case != RECORDING__RECORD__BODY_RESTORE)
            continue;
        if (!play_restore(replayer, record->restore, error))
            return false;
        played->restored = true;
    }
}

static bool read_items(struct replayer *replayer, const Recording__Frame *stored,
                       struct frame *frame, struct error *error)
{
    struct item *items = arena_alloc(&replayer->arena, stored->n_items, sizeof *items);
    for (size_t i = 0; i < stored->n_items; i++)
        if (!item_from_wire(stored->items[i], &replayer->arena, &items[i], error))
            return error_prefix(error, "item %zu: ", i);
    for (size_t i = 0; i < stored->n_placing_items; i++) {
        if (i >= stored->n_placed_meshes || stored->placing_items[i] >= stored->n_items)
            return has_changed(error);
        if (!find_mesh(replayer, stored->placed_meshes[i], &items[stored->placing_items[i]].model,
                       error))
            return false;
    }
    *frame = (struct frame){stored->time_us, items, stored->n_items};
    return true;
}

static bool read_queries(struct replayer *replayer, struct played_frame *played,
                         struct error *error)
{
    size_t count = replayer->index.query_counts.items[replayer->position];
    struct item *queries = arena_alloc(&replayer->arena, count, sizeof *queries);
    for (size_t i = 0; i < count; i++) {
        const Recording__Record *record =
            record_read(&replayer->reader, &replayer->offset, &replayer->arena);
        if (!record || record->body_case != RECORDING__RECORD__BODY_QUERY)
            return has_changed(error);
        if (!item_from_wire(record->query, &replayer->arena, &queries[i], error))
            return error_prefix(error, "query %zu: ", i);
    }
    played->queries = queries;
    played->query_count = count;
    return true;
}

static void compare(struct replayer *replayer, const Recording__Frame *stored,
                    struct played_frame *played)
{
    played->recorded_event_count = stored->event_count;
    if (replayer->options.override_count > 0 || replayer->index.info.sim_version != SIM_VERSION)
        return;
    const struct sim_result *result = &played->result;
    played->events_differ =
        events_hash(0, result->events, result->event_count) != stored->events_hash;
    played->state_differs =
        state_hash(replayer->sim, played->index, &replayer->beliefs) != stored->state_hash;
}

bool replayer_step(struct replayer *replayer, struct played_frame *played, struct error *error)
{
    if (replayer->position == replayer->index.info.frame_count)
        return error_set(error, "%s: it has no more frames", replayer->path);
    drop_spent_meshes(replayer);
    *played = (struct played_frame){.index = replayer->position};
    const Recording__Frame *stored;
    uint64_t start = replayer->offset;
    if (!read_to_frame(replayer, played, &stored, error) ||
        !read_items(replayer, stored, &played->frame, error) ||
        !read_queries(replayer, played, error)) {
        replayer->offset = start;
        return error_prefix(error, "%s: frame %zu: ", replayer->path, replayer->position);
    }
    overrides_apply(&replayer->options, played->restored, &played->frame, &replayer->arena);
    played->result = sim_step(replayer->sim, &played->frame);
    compare(replayer, stored, played);
    replayer->position++;
    return true;
}

/* Doubles the spacing, so that those kept stay spread over the whole recording. */
static void thin_keyframes(struct replayer *replayer)
{
    replayer->keyframe_spacing *= 2;
    size_t kept = 0;
    array_for(keyframe, &replayer->keyframes) {
        if (keyframe->position % replayer->keyframe_spacing == 0) {
            replayer->keyframes.items[kept++] = *keyframe;
        } else {
            replayer->keyframe_bytes -= keyframe->checkpoint.count;
            array_free(&keyframe->checkpoint);
        }
    }
    replayer->keyframes.count = kept;
}

static void keep_keyframe(struct replayer *replayer)
{
    size_t count = replayer->keyframes.count;
    if (replayer->position % replayer->keyframe_spacing != 0 ||
        (count > 0 && replayer->keyframes.items[count - 1].position >= replayer->position))
        return;
    struct keyframe keyframe = {replayer->position, replayer->offset};
    sim_save(replayer->sim, &keyframe.checkpoint);
    replayer->keyframe_bytes += keyframe.checkpoint.count;
    array_push(&replayer->keyframes, keyframe);
    if (replayer->keyframes.count > KEYFRAMES_MAX || replayer->keyframe_bytes > KEYFRAME_BYTES_MAX)
        thin_keyframes(replayer);
}

/* False if a mesh that it names has been dropped. */
static bool jump_to(struct replayer *replayer, const struct keyframe *keyframe)
{
    ARRAY(struct model *) models = {0};
    for (size_t i = 0; i < replayer->index.meshes.count; i++)
        if (replayer->meshes[i].model)
            array_push(&models, replayer->meshes[i].model);
    struct error error;
    bool loaded = load(replayer, keyframe->checkpoint.items, keyframe->checkpoint.count,
                       models.items, models.count, &error);
    array_free(&models);
    if (loaded) {
        replayer->position = keyframe->position;
        replayer->offset = keyframe->offset;
    }
    return loaded;
}

bool replayer_seek(struct replayer *replayer, size_t position, struct error *error)
{
    const struct keyframe *nearest = NULL;
    array_for(keyframe, &replayer->keyframes)
        if (keyframe->position <= position)
            nearest = keyframe;
    bool goes_back = position < replayer->position;
    bool jumped = nearest && (goes_back || nearest->position > replayer->position) &&
                  jump_to(replayer, nearest);
    if (goes_back && !jumped)
        restart(replayer);
    while (replayer->position < position) {
        struct played_frame played;
        if (!replayer_step(replayer, &played, error))
            return false;
        keep_keyframe(replayer);
    }
    return true;
}

size_t replayer_position_at(const struct replayer *replayer, int64_t time_us)
{
    const struct recording_info *info = &replayer->index.info;
    size_t position = 0;
    while (position < info->frame_count && info->times_us[position] <= time_us)
        position++;
    return position;
}
