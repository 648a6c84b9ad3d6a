#include "viewer/chronicle.h"

#include "base/json_writer.h"
#include "base/text.h"
#include "engine/inspect/entity_search.h"

#include <uv.h>

enum {
    DETECTIONS_MAX = 100000,
    DETECTIONS_PER_REPLY = 2000
};

static const char *name_of(struct chronicle *chronicle, const struct world_view *view, uint64_t id)
{
    uint32_t slot = id ? world_view_find(view, id) : NO_INDEX;
    struct entity_view entity;
    return slot != NO_INDEX && world_view_entity(view, slot, &entity) && entity.name[0]
               ? arena_text(&chronicle->texts, entity.name)
               : "";
}

static void note_entity(struct chronicle *chronicle, const struct entity_view *entity, size_t frame)
{
    uint64_t hash = text_hash(id_mix(entity->id), entity->name) | 1;
    if (id_map_find(&chronicle->named, hash) != NO_INDEX)
        return;
    id_map_put(&chronicle->named, hash, 0);
    array_push(
        &chronicle->entities,
        (struct chronicled_entity){entity->id, arena_text(&chronicle->texts, entity->name), frame});
}

/* It looks at beliefs, since the host's subscriptions may have left state events out. */
static void note_detections(struct chronicle *chronicle, const struct world_view *view,
                            uint32_t slot, uint64_t observer, size_t frame)
{
    world_view_beliefs(view, slot, STATE_BIT(STATE_DETECTED) | STATE_BIT(STATE_TRACKED),
                       &chronicle->beliefs);
    array_for(belief, &chronicle->beliefs) {
        uint64_t pair = id_mix(id_mix(observer) + belief->target) | 1;
        id_map_put(&chronicle->detected, pair, 0);
        if (id_map_find(&chronicle->were_detected, pair) != NO_INDEX)
            continue;
        if (chronicle->detections.count == DETECTIONS_MAX) {
            chronicle->omitted++;
            continue;
        }
        array_push(&chronicle->detections,
                   (struct chronicled_detection){
                       frame, observer, belief->target, name_of(chronicle, view, observer),
                       name_of(chronicle, view, belief->target),
                       arena_text(&chronicle->texts, belief->cause ? belief->cause : "")});
    }
}

static void note_frame(struct chronicle *chronicle)
{
    const struct world_view *view = sim_world_view(replayer_sim(chronicle->replayer));
    size_t frame = replayer_position(chronicle->replayer);
    struct id_map last = chronicle->detected;
    chronicle->detected = chronicle->were_detected;
    chronicle->were_detected = last;
    id_map_clear(&chronicle->detected);
    for (uint32_t slot = 0; slot < world_view_slot_count(view); slot++) {
        struct entity_view entity;
        if (!world_view_entity(view, slot, &entity))
            continue;
        note_entity(chronicle, &entity, frame);
        if (world_view_replication(view, slot))
            note_detections(chronicle, view, slot, entity.id, frame);
    }
}

static bool is_whole(const struct chronicle *chronicle)
{
    return replayer_position(chronicle->replayer) ==
           replayer_info(chronicle->replayer)->frame_count;
}

bool chronicle_read(struct chronicle *chronicle, const char *path, uint64_t deadline_ns,
                    struct error *error)
{
    if (!chronicle->replayer && !(chronicle->replayer = replayer_open(path, NULL, error)))
        return false;
    while (!is_whole(chronicle)) {
        struct played_frame played;
        if (!replayer_step(chronicle->replayer, &played, error))
            return false;
        note_frame(chronicle);
        if (uv_hrtime() > deadline_ns)
            break;
    }
    return true;
}

void chronicle_write_detections(const struct chronicle *chronicle, uint64_t from, byte_array *json)
{
    const int64_t *times_us = replayer_info(chronicle->replayer)->times_us;
    uint64_t next = from;
    write_open(json, NULL, '{');
    write_open(json, "detections", '[');
    for (; next < chronicle->detections.count && next - from < DETECTIONS_PER_REPLY; next++) {
        const struct chronicled_detection *detection = &chronicle->detections.items[next];
        write_open(json, NULL, '{');
        write_number(json, "frame", (double)detection->frame, 0);
        write_number(json, "time_s", (double)times_us[detection->frame - 1] / 1e6, 3);
        write_id(json, "observer", detection->observer);
        write_id(json, "target", detection->target);
        write_text(json, "observer_name", detection->observer_name);
        write_text(json, "target_name", detection->target_name);
        write_text(json, "cause", detection->cause);
        write_close(json, '}');
    }
    write_close(json, ']');
    write_number(json, "omitted", (double)chronicle->omitted, 0);
    write_bool(json, "done", is_whole(chronicle) && next >= chronicle->detections.count);
    write_close(json, '}');
}

void chronicle_write_search(const struct chronicle *chronicle, const char *text, byte_array *json)
{
    struct entity_search search = entity_search_begin(text, json);
    array_for(entity, &chronicle->entities)
        entity_search_offer(&search, entity->id, entity->name, entity->frame);
    entity_search_end(&search);
}

void chronicle_free(struct chronicle *chronicle)
{
    replayer_close(chronicle->replayer);
    array_free(&chronicle->detections);
    array_free(&chronicle->entities);
    array_free(&chronicle->beliefs);
    id_map_free(&chronicle->named);
    id_map_free(&chronicle->detected);
    id_map_free(&chronicle->were_detected);
    arena_free(&chronicle->texts);
}
