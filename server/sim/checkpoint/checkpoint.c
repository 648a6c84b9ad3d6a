#include "sim/checkpoint/cause_records.h"

enum {
    /* Raised only for a change that reading by name cannot absorb. Every earlier one must load. */
    FORMAT_VERSION = 1
};

static const char magic[] = "percept-sim";

struct checkpoint_header {
    uint32_t version, coordinates;
    struct world_settings settings;
    int64_t time_us;
    uint64_t frame_count, last_serial;
    bool warned_misplaced, warned_of_beliefs;
};

#define ROW(name, member, ...) COLUMN(name, struct checkpoint_header, member, __VA_ARGS__)

static const struct column header_columns[] = {
    ROW("version", version, U32, 0, UINT32_MAX),
    ROW("coordinates", coordinates, U32, 0, COORDINATES_COUNT - 1),
    ROW("time_us", time_us, I64, 0, TIME_LIMIT_US),
    ROW("frame_count", frame_count, U64, ANY),
    ROW("last_serial", last_serial, U64, ANY),
    ROW("warned_misplaced", warned_misplaced, BOOL, ANY),
    ROW("warned_of_beliefs", warned_of_beliefs, BOOL, ANY),
};

static const struct record_type header_type = RECORD_TYPE_WITH(
    "header", header_columns, &world_settings_table, offsetof(struct checkpoint_header, settings));
static const struct record_type divider_type = {"observers"}, end_type = {"end"};

void sim_write(const struct sim *sim, struct archive_writer *writer)
{
    const struct world *world = &sim->world;
    array_append(writer->bytes, magic, sizeof magic);
    archive_write(writer, &header_type,
                  &(struct checkpoint_header){FORMAT_VERSION, world->coordinates, world->settings,
                                              world->time_us, sim->frame_count, world->last_serial,
                                              sim->warned_misplaced, sim->warned_of_beliefs});
    save_definitions(world, writer);
    save_entities(world, writer);
    save_level(world, writer);
    save_walkable(world, writer);
    save_stealth(world, writer);
    archive_write(writer, &divider_type, NULL);
    save_observers(sim, writer);
    save_sounds(sim, writer);
    save_searches(&sim->searches, writer);
    archive_write(writer, &end_type, NULL);
}

void sim_save(const struct sim *sim, byte_array *bytes)
{
    struct archive_writer writer = {.bytes = bytes};
    sim_write(sim, &writer);
    archive_writer_free(&writer);
}

static bool load_header(struct checkpoint_loader *loader, struct archive_reader *reader)
{
    struct sim *sim = loader->sim;
    struct checkpoint_header header = {0};
    const char *name = archive_next(reader);
    if (!name || strcmp(name, header_type.name) != 0)
        return inconsistent(loader, "no header");
    if (!archive_read(reader, &header_type, &header, loader->error))
        return false;
    if (header.version > FORMAT_VERSION)
        return error_set(loader->error, "it is in format %u, and this release reads up to %d",
                         header.version, FORMAT_VERSION);
    if (header.coordinates != sim->world.coordinates)
        return error_set(
            loader->error, "it is from a world in %s coordinates, and this one is in %s",
            coordinates_names[header.coordinates], coordinates_names[sim->world.coordinates]);
    sim->world.time_us = header.time_us;
    sim->world.settings = header.settings;
    sim->world.last_serial = header.last_serial;
    sim->frame_count = header.frame_count;
    sim->warned_misplaced = header.warned_misplaced;
    sim->warned_of_beliefs = header.warned_of_beliefs;
    return true;
}

static const struct record_kind *find_kind(const struct record_kind *const *const *lists,
                                           const char *name)
{
    for (; *lists; lists++)
        for (const struct record_kind *const *kind = *lists; *kind; kind++)
            if (strcmp((*kind)->type.name, name) == 0)
                return *kind;
    return NULL;
}

/* Loads records of the kinds listed, up to and including one of type `last`. */
static bool load_part(struct checkpoint_loader *loader, struct archive_reader *reader,
                      const struct record_kind *const *const *lists, const struct record_type *last)
{
    byte_array record = {0};
    bool good = true;
    const char *name;
    while (good && (name = archive_next(reader)) && strcmp(name, last->name) != 0) {
        const struct record_kind *kind = find_kind(lists, name);
        record.count = 0;
        array_extend(&record, kind ? kind->size : 0);
        good = kind ? archive_read(reader, &kind->type, record.items, loader->error) &&
                          kind->load(loader, record.items)
                    : error_set(loader->error, "it has an unknown record, \"%.80s\"", name);
    }
    array_free(&record);
    if (good && !name)
        return error_set(loader->error, "it is cut short or damaged");
    return good && archive_read(reader, last, NULL, loader->error);
}

static bool load(struct checkpoint_loader *loader, struct archive_reader *reader)
{
    static const struct record_kind *const *const world_part[] = {
        entity_records, level_records, walkable_records, stealth_records, NULL};
    static const struct record_kind *const *const observer_part[] = {
        observer_records, cause_records, habit_records, search_records, NULL};
    if (!load_header(loader, reader) || !load_part(loader, reader, world_part, &divider_type) ||
        !check_entities(loader) || !check_bodies(loader))
        return false;
    /* This gives each observer its senses and an empty mind, as a first frame would. */
    sim_commit(loader->sim);
    level_check_placed(&loader->sim->world, NULL, NULL);
    world_end_frame(&loader->sim->world);
    if (!load_part(loader, reader, observer_part, &end_type))
        return false;
    /* A checkpoint is input, so a broken invariant is an error here, and not an assertion. */
    const char *fault = sim_validate(loader->sim);
    return !fault || inconsistent(loader, fault);
}

struct sim *sim_load(const struct sim_options *options, const void *bytes, size_t size,
                     struct model *const *models, size_t model_count, struct error *error)
{
    if (size < sizeof magic || memcmp(bytes, magic, sizeof magic) != 0) {
        error_format(error, "these bytes are not a checkpoint");
        return NULL;
    }
    const unsigned char *start = bytes;
    struct archive_reader reader = {.next = start + sizeof magic, .end = start + size};
    struct checkpoint_loader loader = {sim_create(options), error};
    for (size_t i = 0; i < model_count; i++)
        model_index_add(&loader.models, models[i]);
    bool good = load(&loader, &reader);
    archive_close(&reader);
    array_free(&loader.causes);
    model_index_free(&loader.models);
    if (good)
        return loader.sim;
    error_format_prefix(error, "the checkpoint cannot be restored: ");
    sim_destroy(loader.sim);
    return NULL;
}

void sim_keep_only_definitions(struct sim *sim)
{
    const struct world *world = &sim->world;
    byte_array bytes = {0};
    struct archive_writer writer = {.bytes = &bytes};
    archive_write(&writer, &header_type,
                  &(struct checkpoint_header){FORMAT_VERSION, world->coordinates, world->settings});
    save_definitions(world, &writer);
    save_subscriptions(world, &writer);
    archive_write(&writer, &divider_type, NULL);
    archive_write(&writer, &end_type, NULL);
    archive_writer_free(&writer);

    sim_clear(sim);
    struct error error;
    struct archive_reader reader = {.next = bytes.items, .end = bytes.items + bytes.count};
    struct checkpoint_loader loader = {sim, &error};
    bool is_loaded = load(&loader, &reader);
    ASSERT(is_loaded);
    archive_close(&reader);
    array_free(&bytes);
}
