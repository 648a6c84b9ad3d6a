#include "files/recording/player.h"

#include "files/level/cooked.h"
#include "files/level/file.h"
#include "files/recording/index.h"
#include "files/recording/override.h"
#include "files/recording/state_hash.h"
#include "net/host_link/items.h"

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

struct player {
    char *path;
    struct player_options options;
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

static struct sim_options sim_options_of(const struct player *player)
{
    return (struct sim_options){.coordinates = player->index.info.coordinates,
                                .limits = &player->index.limits,
                                .workers = player->options.workers,
                                .portable = player->options.portable};
}

static void replace_sim(struct player *player, struct sim *sim)
{
    if (player->sim)
        sim_destroy(player->sim);
    player->sim = sim;
}

static void restart(struct player *player)
{
    struct sim_options options = sim_options_of(player);
    replace_sim(player, sim_create(&options));
    player->position = 0;
    player->offset = player->index.start;
}

struct player *player_open(const char *path, const struct player_options *options,
                           struct error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        error_format(error, "%s: %s", path, strerror(errno));
        return NULL;
    }
    struct player *player = memory_alloc(1, sizeof *player);
    player->path = memory_copy_text(path);
    player->options = options ? *options : (struct player_options){0};
    player->reader = (struct record_reader){.file = file, .size = file_size(path)};
    if (!recording_index_read(&player->reader, &player->index, error)) {
        error_format_prefix(error, "%s: ", path);
        player_close(player);
        return NULL;
    }
    player->meshes = memory_alloc(player->index.meshes.count, sizeof *player->meshes);
    player->keyframe_spacing = KEYFRAME_LEAST_SPACING;
    restart(player);
    return player;
}

void player_close(struct player *player)
{
    if (!player)
        return;
    replace_sim(player, NULL);
    for (size_t i = 0; player->meshes && i < player->index.meshes.count; i++)
        model_release(player->meshes[i].model);
    free(player->meshes);
    array_for(keyframe, &player->keyframes)
        array_free(&keyframe->checkpoint);
    array_free(&player->keyframes);
    array_free(&player->beliefs);
    arena_free(&player->arena);
    recording_index_free(&player->index);
    array_free(&player->reader.bytes);
    fclose(player->reader.file);
    free(player->path);
    free(player);
}

const struct recording_info *player_info(const struct player *player)
{
    return &player->index.info;
}

size_t player_position(const struct player *player)
{
    return player->position;
}

struct sim *player_sim(struct player *player)
{
    return player->sim;
}

static bool has_changed(struct error *error)
{
    return error_set(error, "the file has changed since it was opened");
}

static bool build_mesh(struct player *player, size_t number, struct error *error)
{
    struct arena arena = {0};
    uint64_t offset = player->index.meshes.items[number].offset;
    const Recording__Record *record = record_read(&player->reader, &offset, &arena);
    const Recording__Mesh *mesh =
        record && record->body_case == RECORDING__RECORD__BODY_MESH ? record->mesh : NULL;
    struct level level;
    uint8_t hash[MODEL_HASH_BYTES];
    bool good = mesh && mesh->hash.len == MODEL_HASH_BYTES
                    ? cooked_decode(mesh->cooked.data, mesh->cooked.len, &level, hash, error)
                    : has_changed(error);
    if (good) {
        player->meshes[number] =
            (struct built_mesh){model_build(&level, mesh->hash.data), mesh->cooked.len};
        player->built_bytes += mesh->cooked.len;
    }
    arena_free(&arena);
    return good;
}

static bool find_mesh(struct player *player, size_t number, struct model **model,
                      struct error *error)
{
    if (number >= player->index.meshes.count)
        return has_changed(error);
    if (!player->meshes[number].model && !build_mesh(player, number, error))
        return error_prefix(error, "mesh %zu: ", number);
    *model = player->meshes[number].model;
    return true;
}

/* A match that streams its level may place far more than memory holds. */
static void drop_spent_meshes(struct player *player)
{
    for (size_t i = 0; i < player->index.meshes.count && player->built_bytes > BUILT_BYTES_MAX;
         i++) {
        if (player->index.meshes.items[i].last_frame >= player->position)
            continue;
        model_release(player->meshes[i].model);
        player->built_bytes -= player->meshes[i].bytes;
        player->meshes[i] = (struct built_mesh){0};
    }
}

static bool load(struct player *player, const void *checkpoint, size_t size,
                 struct model *const *models, size_t model_count, struct error *error)
{
    struct sim_options options = sim_options_of(player);
    struct sim *sim = sim_load(&options, checkpoint, size, models, model_count, error);
    if (!sim)
        return error_prefix(error, "a checkpoint cannot be restored: ");
    replace_sim(player, sim);
    return true;
}

static bool play_restore(struct player *player, const Recording__Restore *restore,
                         struct error *error)
{
    struct model **models = arena_alloc(&player->arena, restore->n_meshes, sizeof *models);
    for (size_t i = 0; i < restore->n_meshes; i++)
        if (!find_mesh(player, restore->meshes[i], &models[i], error))
            return false;
    return load(player, restore->checkpoint.data, restore->checkpoint.len, models,
                restore->n_meshes, error);
}

/* Plays any restore on the way. */
static bool read_to_frame(struct player *player, struct played_frame *played,
                          const Recording__Frame **frame, struct error *error)
{
    for (;;) {
        arena_reset(&player->arena);
        const Recording__Record *record =
            record_read(&player->reader, &player->offset, &player->arena);
        if (!record)
            return has_changed(error);
        if (record->body_case == RECORDING__RECORD__BODY_FRAME) {
            *frame = record->frame;
            return true;
        }
        if (record->body_case != RECORDING__RECORD__BODY_RESTORE)
            continue;
        if (!play_restore(player, record->restore, error))
            return false;
        played->restored = true;
    }
}

static bool read_items(struct player *player, const Recording__Frame *stored, struct frame *frame,
                       struct error *error)
{
    struct item *items = arena_alloc(&player->arena, stored->n_items, sizeof *items);
    for (size_t i = 0; i < stored->n_items; i++)
        if (!item_from_wire(stored->items[i], &player->arena, &items[i], error))
            return error_prefix(error, "item %zu: ", i);
    for (size_t i = 0; i < stored->n_placing_items; i++) {
        if (i >= stored->n_placed_meshes || stored->placing_items[i] >= stored->n_items)
            return has_changed(error);
        if (!find_mesh(player, stored->placed_meshes[i], &items[stored->placing_items[i]].model,
                       error))
            return false;
    }
    *frame = (struct frame){stored->time_us, items, stored->n_items};
    return true;
}

static bool read_queries(struct player *player, struct played_frame *played, struct error *error)
{
    size_t count = player->index.query_counts.items[player->position];
    struct item *queries = arena_alloc(&player->arena, count, sizeof *queries);
    for (size_t i = 0; i < count; i++) {
        const Recording__Record *record =
            record_read(&player->reader, &player->offset, &player->arena);
        if (!record || record->body_case != RECORDING__RECORD__BODY_QUERY)
            return has_changed(error);
        if (!item_from_wire(record->query, &player->arena, &queries[i], error))
            return error_prefix(error, "query %zu: ", i);
    }
    played->queries = queries;
    played->query_count = count;
    return true;
}

static void compare(struct player *player, const Recording__Frame *stored,
                    struct played_frame *played)
{
    played->recorded_event_count = stored->event_count;
    if (player->options.override_count > 0 || player->index.info.sim_version != SIM_VERSION)
        return;
    const struct sim_result *result = &played->result;
    played->events_differ =
        events_hash(0, result->events, result->event_count) != stored->events_hash;
    played->state_differs =
        state_hash(player->sim, played->index, &player->beliefs) != stored->state_hash;
}

bool player_step(struct player *player, struct played_frame *played, struct error *error)
{
    if (player->position == player->index.info.frame_count)
        return error_set(error, "%s: it has no more frames", player->path);
    drop_spent_meshes(player);
    *played = (struct played_frame){.index = player->position};
    const Recording__Frame *stored;
    uint64_t start = player->offset;
    if (!read_to_frame(player, played, &stored, error) ||
        !read_items(player, stored, &played->frame, error) ||
        !read_queries(player, played, error)) {
        player->offset = start;
        return error_prefix(error, "%s: frame %zu: ", player->path, player->position);
    }
    overrides_apply(&player->options, played->restored, &played->frame, &player->arena);
    played->result = sim_step(player->sim, &played->frame);
    compare(player, stored, played);
    player->position++;
    return true;
}

/* Doubles the spacing, so that those kept stay spread over the whole recording. */
static void thin_keyframes(struct player *player)
{
    player->keyframe_spacing *= 2;
    size_t kept = 0;
    array_for(keyframe, &player->keyframes) {
        if (keyframe->position % player->keyframe_spacing == 0) {
            player->keyframes.items[kept++] = *keyframe;
        } else {
            player->keyframe_bytes -= keyframe->checkpoint.count;
            array_free(&keyframe->checkpoint);
        }
    }
    player->keyframes.count = kept;
}

static void keep_keyframe(struct player *player)
{
    size_t count = player->keyframes.count;
    if (player->position % player->keyframe_spacing != 0 ||
        (count > 0 && player->keyframes.items[count - 1].position >= player->position))
        return;
    struct keyframe keyframe = {player->position, player->offset};
    sim_save(player->sim, &keyframe.checkpoint);
    player->keyframe_bytes += keyframe.checkpoint.count;
    array_push(&player->keyframes, keyframe);
    if (player->keyframes.count > KEYFRAMES_MAX || player->keyframe_bytes > KEYFRAME_BYTES_MAX)
        thin_keyframes(player);
}

/* False if a mesh that it names has been dropped. */
static bool jump_to(struct player *player, const struct keyframe *keyframe)
{
    ARRAY(struct model *) models = {0};
    for (size_t i = 0; i < player->index.meshes.count; i++)
        if (player->meshes[i].model)
            array_push(&models, player->meshes[i].model);
    struct error error;
    bool loaded = load(player, keyframe->checkpoint.items, keyframe->checkpoint.count, models.items,
                       models.count, &error);
    array_free(&models);
    if (loaded) {
        player->position = keyframe->position;
        player->offset = keyframe->offset;
    }
    return loaded;
}

bool player_seek(struct player *player, size_t position, struct error *error)
{
    const struct keyframe *nearest = NULL;
    array_for(keyframe, &player->keyframes)
        if (keyframe->position <= position)
            nearest = keyframe;
    bool goes_back = position < player->position;
    bool jumped =
        nearest && (goes_back || nearest->position > player->position) && jump_to(player, nearest);
    if (goes_back && !jumped)
        restart(player);
    while (player->position < position) {
        struct played_frame played;
        if (!player_step(player, &played, error))
            return false;
        keep_keyframe(player);
    }
    return true;
}

size_t player_position_at(const struct player *player, int64_t time_us)
{
    const struct recording_info *info = &player->index.info;
    size_t position = 0;
    while (position < info->frame_count && info->times_us[position] <= time_us)
        position++;
    return position;
}
