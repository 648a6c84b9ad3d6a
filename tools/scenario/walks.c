#include "scenario/walks.h"

#include <inttypes.h>

bool walks_advance(struct walks *walks, int64_t time_us, percept_host *host)
{
    ARRAY(uint64_t) ids = {0};
    ARRAY(double) positions = {0};
    array_for(walker, &walks->walkers) {
        if (walker->speed == 0)
            continue;
        /* From the start each time, so that the path does not depend on the frame rate. */
        double covered = walker->speed * (double)(time_us - walker->start_us) / 1e6;
        struct vec3 way = vec3_sub(walker->to, walker->from);
        if (covered < vec3_length(way)) {
            walker->at = vec3_along(walker->from, vec3_unit(way), covered);
        } else {
            walker->at = walker->to;
            walker->speed = 0;
        }
        double xyz[] = {walker->at.x, walker->at.y, walker->at.z};
        array_push(&ids, walker->id);
        array_append(&positions, xyz, COUNT_OF(xyz));
    }
    bool moved = ids.count > 0;
    if (moved)
        percept_host_poses(host, ids.count, ids.items, positions.items, NULL, NULL);
    array_free(&ids);
    array_free(&positions);
    return moved;
}

static struct walker *find(struct walks *walks, uint64_t id)
{
    uint32_t index = id ? id_map_find(&walks->walker_by_id, id) : NO_INDEX;
    return index == NO_INDEX ? NULL : &walks->walkers.items[index];
}

static void place(struct walker *walker, const double *at)
{
    if (walker)
        *walker = (struct walker){.id = walker->id, .at = vec3_from(at)};
}

static const struct field *field_of(const struct step *step, const char *name)
{
    return field_find(step->source.item.fields, step->source.item.field_count, name);
}

static bool start_walk(struct walks *walks, const struct step *step, int64_t time_us,
                       struct error *error)
{
    struct walker *walker = find(walks, step_id(step, "id"));
    if (!walker) {
        error_format(error, "walk: id is %" PRIu64 ", but there is no such entity at this time",
                     step_id(step, "id"));
        return item_refused(&step->source, error->message, error);
    }
    walker->from = walker->at;
    walker->to = vec3_from(field_of(step, "to")->numbers);
    walker->start_us = time_us;
    walker->speed = field_of(step, "speed_mps")->numbers[0] * walks->units_per_m;
    return true;
}

bool walks_follow(struct walks *walks, const struct step *step, int64_t time_us,
                  struct error *error)
{
    const char *verb = step->source.item.verb;
    const struct field *at = field_of(step, "at");
    uint64_t id = step_id(step, "id");
    struct walker *walker = find(walks, id);
    if (step->kind == STEP_WALK)
        return start_walk(walks, step, time_us, error);
    if (step->kind == STEP_POSES) {
        for (size_t i = 0; at && i < at->count; i++)
            place(find(walks, field_of(step, "ids")->ids[i]), at->numbers + 3 * i);
    } else if (strcmp(verb, "entity") == 0 && id) {
        if (!walker) {
            id_map_put(&walks->walker_by_id, id, walks->walkers.count);
            array_push(&walks->walkers, (struct walker){.id = id});
        }
        if (at && at->count == 3)
            place(find(walks, id), at->numbers);
    } else if (strcmp(verb, "remove") == 0 && walker) {
        walker->speed = 0;
        id_map_remove(&walks->walker_by_id, id);
    }
    return true;
}

void walks_free(struct walks *walks)
{
    array_free(&walks->walkers);
    id_map_free(&walks->walker_by_id);
}
