#include "sim/checkpoint/cause_records.h"

#include "sim/senses/hearing/settings.h"
#include "sim/senses/sound_history.h"

#define DECIBELS -1e9, 1e9

struct stored_cause {
    const char *name;
};

static const struct column name_columns[] = {COLUMN("name", struct stored_cause, name, TEXT, ANY)};

static bool load_name(struct checkpoint_loader *loader, void *record)
{
    const char *name = ((const struct stored_cause *)record)->name;
    if (!name || !name[0] || strlen(name) > NAME_MAX_BYTES)
        return inconsistent(loader, "a cause with no name");
    const char *kept = text_pool_keep(&loader->sim->loaded_causes, name);
    array_push(&loader->causes, kept);
    return true;
}

static const struct record_kind name_kind =
    RECORD_KIND("cause", struct stored_cause, name_columns, load_name);

uint32_t save_cause(struct cause_saver *saver, const char *cause)
{
    if (!cause)
        return 0;
    uint32_t index = id_map_find(&saver->by_address, (uintptr_t)cause);
    if (index != NO_INDEX)
        return index + 1;
    size_t known = saver->names.texts.count;
    index = text_pool_add(&saver->names, cause);
    if (index == known)
        archive_write(saver->writer, &name_kind.type, &(struct stored_cause){cause});
    id_map_put(&saver->by_address, (uintptr_t)cause, index);
    return index + 1;
}

bool load_cause(struct checkpoint_loader *loader, uint32_t number, const char **cause)
{
    if (number > loader->causes.count)
        return inconsistent(loader, "an unknown cause");
    *cause = number > 0 ? loader->causes.items[number - 1] : NULL;
    return true;
}

void cause_saver_free(struct cause_saver *saver)
{
    text_pool_free(&saver->names);
    id_map_free(&saver->by_address);
}

struct stored_instant {
    struct past_instant instant;
    uint32_t cause;
};

#define INSTANT(name, member, ...) COLUMN(name, struct stored_instant, instant.member, __VA_ARGS__)

static const struct column instant_columns[] = {
    COLUMN("cause", struct stored_instant, cause, U32, 1, UINT32_MAX),
    INSTANT("target", target, U32, SLOT),
    INSTANT("place", place, U8, 0, PLACES_MAX),
    INSTANT("is_clue", is_clue, BOOL, ANY),
    INSTANT("emitter", emitter, U64, ANY),
    INSTANT("time_us", time_us, I64, MOMENT),
    INSTANT("strength", strength, DOUBLE, UNIT),
    INSTANT("position", position, VEC3, PLACE),
    INSTANT("raised_us", raised_us, I64, MOMENT),
    INSTANT("raised_emitter", raised_emitter, U64, ANY),
    INSTANT("raised_to", raised_to, DOUBLE, UNIT),
    INSTANT("spokesman", spokesman.id, U64, ANY),
    INSTANT("spokesman_us", spokesman.heard_us, I64, MOMENT),
    INSTANT("spokesman_confidence", spokesman.confidence, DOUBLE, UNIT),
};

static bool load_instant(struct checkpoint_loader *loader, void *record)
{
    struct stored_instant *stored = record;
    struct past_instant *instant = &stored->instant;
    struct mind *mind = loader->mind;
    size_t index = mind ? mind_find(mind, instant->target) : NO_INDEX;
    if (!mind || index == NO_INDEX || stored->cause == 0 ||
        (mind->instants.count > 0 &&
         mind->instants.items[mind->instants.count - 1].target > instant->target))
        return inconsistent(loader, "an impossible instant");
    while (index < mind->beliefs.count && mind->beliefs.items[index].place != instant->place)
        index++;
    if (index == mind->beliefs.count || mind->keys.items[index].target != instant->target)
        return inconsistent(loader, "an instant with no belief");
    if (!load_cause(loader, stored->cause, &instant->cause))
        return false;
    mind->beliefs.items[index].has_instants = true;
    array_push(&mind->instants, *instant);
    return true;
}

static const struct record_kind instant_kind =
    RECORD_KIND("instant", struct stored_instant, instant_columns, load_instant);

void save_instants(struct cause_saver *saver, const struct mind *mind)
{
    array_for(instant, &mind->instants)
        archive_write(saver->writer, &instant_kind.type,
                      &(struct stored_instant){*instant, save_cause(saver, instant->cause)});
}

struct stored_sound {
    uint32_t source; /* a slot, or NOBODY */
    struct past_sound sound;
};

static const struct column sound_columns[] = {
    COLUMN("source", struct stored_sound, source, U32, SLOT),
    COLUMN("time_us", struct stored_sound, sound.time_us, I64, MOMENT),
    COLUMN("at", struct stored_sound, sound.at, VEC3, PLACE),
    COLUMN("loudness_db", struct stored_sound, sound.loudness_db, DOUBLE, DECIBELS),
};

static bool load_sound(struct checkpoint_loader *loader, void *record)
{
    const struct stored_sound *stored = record;
    const struct world *world = &loader->sim->world;
    if (stored->source != NOBODY && !loaded_entity(loader, stored->source))
        return false;
    const struct entity *source =
        stored->source != NOBODY ? world_entity(world, stored->source) : NULL;
    struct sense_cache *history = senses_world_state(&loader->sim->senses, &hearing_table);
    sound_history_add(history, world, source, stored->sound.at, stored->sound.loudness_db);
    loader->sound = sound_history_find(history, world, source);
    loader->sound->time_us = stored->sound.time_us;
    return true;
}

static const struct column hearer_columns[] = {
    COLUMN("serial", struct hearer, serial, U64, ANY),
    COLUMN("strength", struct hearer, strength, DOUBLE, UNIT),
};

static bool load_hearer(struct checkpoint_loader *loader, void *record)
{
    if (!loader->sound)
        return inconsistent(loader, "a hearer of no sound");
    array_push(&loader->sound->hearers, *(const struct hearer *)record);
    return true;
}

struct stored_route {
    struct sound_view view;
    struct field_list points;
};

static const struct column route_columns[] = {
    COLUMN("time_us", struct stored_route, view.time_us, I64, MOMENT),
    COLUMN("source", struct stored_route, view.source, U64, ANY),
    COLUMN("listener", struct stored_route, view.listener, U64, ANY),
    COLUMN("level_db", struct stored_route, view.level_db, DOUBLE, DECIBELS),
    COLUMN("points", struct stored_route, points, FIELDS, ANY),
};

static bool load_route(struct checkpoint_loader *loader, void *record)
{
    struct stored_route *stored = record;
    const struct field *points = stored->points.fields;
    struct sound_view *view = sound_log_add(&loader->sim->senses.sounds);
    if (!view || stored->points.count != 1 || points->kind != FIELD_VECTORS ||
        points->count > SOUND_VIEW_POINTS_MAX)
        return inconsistent(loader, "an impossible sound");
    *view = stored->view;
    for (; view->point_count < points->count; view->point_count++)
        view->points[view->point_count] = vec3_from(points->numbers + 3 * view->point_count);
    return true;
}

static const struct record_kind sound_kind =
    RECORD_KIND("last_sound", struct stored_sound, sound_columns, load_sound);
static const struct record_kind hearer_kind =
    RECORD_KIND("hearer", struct hearer, hearer_columns, load_hearer);
static const struct record_kind route_kind =
    RECORD_KIND("sound_route", struct stored_route, route_columns, load_route);

static void save_sound(const struct past_sound *sound, uint32_t source,
                       struct archive_writer *writer)
{
    if (!sound)
        return;
    archive_write(writer, &sound_kind.type, &(struct stored_sound){source, *sound});
    array_for(hearer, &sound->hearers)
        archive_write(writer, &hearer_kind.type, hearer);
}

void save_sounds(const struct sim *sim, struct archive_writer *writer)
{
    const struct world *world = &sim->world;
    for (size_t i = 0; sim->senses.list[i]; i++) {
        if (sim->senses.list[i]->table != &hearing_table)
            continue;
        const struct sense_cache *history = &sim->senses.world_states[i];
        save_sound(sound_history_find(history, world, NULL), NOBODY, writer);
        for (uint32_t slot = 0; slot < world->entities.count; slot++)
            if (entity_lives(world_entity(world, slot)))
                save_sound(sound_history_find(history, world, world_entity(world, slot)), slot,
                           writer);
    }
    array_for(view, &sim->senses.sounds.recent) {
        const struct field points = {"", FIELD_VECTORS, view->point_count,
                                     .numbers = &view->points[0].x};
        archive_write(writer, &route_kind.type, &(struct stored_route){*view, {&points, 1}});
    }
}

const struct record_kind *const cause_records[] = {&instant_kind, &hearer_kind, &sound_kind,
                                                   &route_kind,   &name_kind,   NULL};
