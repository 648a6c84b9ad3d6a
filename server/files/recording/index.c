#include "files/recording/index.h"

#include "base/text.h"
#include "engine/wire/items.h"
#include "files/recording/override.h"

#include <errno.h>

static const char *keep_text(struct recording_index *index, const char *text)
{
    char *kept = arena_text(&index->arena, text);
    text_make_printable(kept);
    return kept;
}

/* One that this release does not know is skipped, and one that it alone knows keeps its default. */
static bool read_limit(const Recording__Limit *limit, struct world_limits *limits,
                       struct error *error)
{
    for (size_t i = 0; i < world_limits_table.count; i++) {
        const struct setting *row = &world_limits_table.rows[i];
        struct field field = NUMBERS_FIELD(row->name, limit->value);
        if (strcmp(row->name, limit->name) == 0)
            return setting_store(row, &field, COORDINATES_GLTF, limits, error);
    }
    return true;
}

static bool read_header(const Recording__Record *record, struct recording_index *index,
                        struct error *error)
{
    if (!record || record->body_case != RECORDING__RECORD__BODY_HEADER)
        return error_set(error, "the recording's header is cut short or damaged");
    const Recording__Header *header = record->header;
    struct recording_info *info = &index->info;
    info->world = keep_text(index, header->world);
    info->release = keep_text(index, header->release);
    info->sim_version = header->sim_version;
    while (strcmp(coordinates_names[info->coordinates], header->coordinates) != 0)
        if (++info->coordinates == COORDINATES_COUNT)
            return error_set(error, "this release does not know the coordinates \"%s\"",
                             keep_text(index, header->coordinates));
    settings_reset(&world_limits_table, &index->limits);
    for (size_t i = 0; i < header->n_limits; i++)
        if (!read_limit(header->limits[i], &index->limits, error))
            return false;
    return true;
}

static bool note_uses(struct recording_index *index, const uint32_t *meshes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (meshes[i] >= index->meshes.count)
            return false;
        index->meshes.items[meshes[i]].last_frame = index->times_us.count;
    }
    return true;
}

static void note_profile(struct recording_index *index, const HostLink__Item *stored)
{
    struct arena arena = {0};
    struct item item;
    struct error error;
    const char *name =
        item_from_wire(stored, &arena, &item, &error) ? item_profile_name(&item) : NULL;
    size_t i = 0;
    while (name && i < index->profiles.count && strcmp(index->profiles.items[i], name) != 0)
        i++;
    if (name && i == index->profiles.count && i < index->limits.definitions)
        array_push(&index->profiles, keep_text(index, name));
    arena_free(&arena);
}

static bool note_frame(struct recording_index *index, const Recording__Frame *frame)
{
    if (frame->n_placing_items != frame->n_placed_meshes ||
        !note_uses(index, frame->placed_meshes, frame->n_placed_meshes))
        return false;
    for (size_t i = 0; i < frame->n_placing_items; i++)
        if (frame->placing_items[i] >= frame->n_items)
            return false;
    for (size_t i = 0; i < frame->n_items; i++)
        if (strcmp(frame->items[i]->verb, "profile") == 0)
            note_profile(index, frame->items[i]);
    /* The simulation refuses a bad time and stays where it was. */
    bool in_range = frame->time_us >= 0 && frame->time_us <= TIME_LIMIT_US;
    size_t count = index->times_us.count;
    int64_t time_us = in_range ? frame->time_us : count ? index->times_us.items[count - 1] : 0;
    array_push(&index->times_us, time_us);
    array_push(&index->query_counts, 0);
    return true;
}

static bool note_record(struct recording_index *index, const Recording__Record *record,
                        uint64_t offset, bool follows_frame)
{
    size_t frame = index->times_us.count;
    switch (record->body_case) {
    case RECORDING__RECORD__BODY_FRAME:
        return note_frame(index, record->frame);
    case RECORDING__RECORD__BODY_MESH:
        array_push(&index->meshes, (struct indexed_mesh){offset, frame});
        return record->mesh->hash.len == MODEL_HASH_BYTES;
    case RECORDING__RECORD__BODY_RESTORE:
        index->info.has_restore = true;
        return note_uses(index, record->restore->meshes, record->restore->n_meshes);
    case RECORDING__RECORD__BODY_QUERY:
        if (follows_frame && frame > 0)
            index->query_counts.items[frame - 1]++;
        return true;
    case RECORDING__RECORD__BODY_STOPPED:
        index->info.stopped = keep_text(index, record->stopped);
        return true;
    default:
        return true;
    }
}

static void read_records(struct record_reader *reader, struct recording_index *index)
{
    struct arena arena = {0};
    uint64_t offset = index->start;
    bool follows_frame = false;
    for (;;) {
        index->info.good_bytes = offset;
        arena_reset(&arena);
        const Recording__Record *record = record_read(reader, &offset, &arena);
        if (!record || !note_record(index, record, index->info.good_bytes, follows_frame))
            break;
        if (record->body_case != RECORDING__RECORD__BODY_QUERY)
            follows_frame = record->body_case == RECORDING__RECORD__BODY_FRAME;
    }
    arena_free(&arena);
    index->info.cut_short = index->info.good_bytes < reader->size;
    index->info.frame_count = index->times_us.count;
    index->info.profiles = (struct text_list){index->profiles.items, index->profiles.count};
    index->info.times_us = index->times_us.items;
}

bool recording_index_read(struct record_reader *reader, struct recording_index *index,
                          struct error *error)
{
    unsigned char signature[STORED_SIGNATURE_BYTES];
    size_t size = fread(signature, 1, sizeof signature, reader->file);
    if (ferror(reader->file))
        return error_set(error, "%s", strerror(errno));
    index->start = STORED_SIGNATURE_BYTES;
    if (!stored_check(&recording_format, signature, size, error) ||
        !read_header(record_read(reader, &index->start, &index->arena), index, error))
        return false;
    read_records(reader, index);
    return true;
}

void recording_index_free(struct recording_index *index)
{
    array_free(&index->times_us);
    array_free(&index->query_counts);
    array_free(&index->meshes);
    array_free(&index->profiles);
    arena_free(&index->arena);
}
