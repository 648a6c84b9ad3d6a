/* The splitting of Douglas and Peucker (1973), with a ray in place of a tolerance. It starts with
 * the straight line. A leg that loses more than the path does between the same two points is split
 * at the point of the path that is furthest from it, which is where a taut string would turn.
 *
 * Rays decide, so sound flies straight over the tables and pits that a person walks round, and no
 * flaw in the surface can let it through a wall for nothing. A path that follows a wall before it
 * cuts across can leave a false corner, so corners that later ones have made needless are dropped.
 * A split never makes a route shorter or straighter, so the work ends once the route is fainter
 * than dropping corners could make up for. */
#include "sim/senses/hearing/corners.h"

#include "sim/world/passages.h"

#define HALF_PI 1.5707963267948966
/* A path from cell to cell also bends in the open, where no string would. A point there is chosen
 * only if its squared distance is ten times that of any point on a rim. */
#define OPEN_WEIGHT 0.1F
/* Covers the rounding of the flood's losses. */
#define LOSS_SLACK_DB 0.01

/* What false corners are taken to cost at most, in a route with one corner and with more. */
#define FALSE_CORNER_DB 1
#define FALSE_CORNERS_DB 3

#define SOUND_NAME (UINT32_MAX - 1)
#define EAR_NAME UINT32_MAX

struct taut_point {
    const struct path_point *point;
    double leg_db;  /* the loss on the leg that starts here, once that has been cast */
    bool is_needed; /* the line between its present neighbours is known to be blocked */
};

struct taut_path {
    const struct corner_query *query;
    struct corner_scratch *scratch;
    struct taut_point points[CORNERS_MAX + 2]; /* from the sound to the ear */
    size_t count;
    double length_m, turns_db;
};

static struct vec3 at_ear_height(struct vec3 point)
{
    return (struct vec3){point.x, point.y + PASSAGE_EAR_M, point.z};
}

static void trace_path(struct corner_scratch *scratch, const struct corner_query *query)
{
    const struct walkable *walkable = &query->world->walkable;
    const struct flood_node *nodes = query->flood->nodes.items;
    scratch->path.count = 0;
    array_push(&scratch->path,
               (struct path_point){query->ear->at, EAR_NAME, nodes[query->node].loss_db});
    for (uint32_t index = query->node; index != NO_INDEX; index = nodes[index].parent) {
        const struct flood_node *node = &nodes[index];
        array_push(&scratch->path,
                   (struct path_point){at_ear_height(walkable->cells.items[node->cell].at),
                                       2 * index, node->loss_db, node->on_rim ? 1 : OPEN_WEIGHT});
        if (!(node->passage & PASSAGE_BENDS))
            continue;
        const struct walkable_cell *from = &walkable->cells.items[nodes[node->parent].cell];
        struct vec3 via = walkable_via(walkable, from, &from->edges.items[node->edge]);
        array_push(&scratch->path,
                   (struct path_point){at_ear_height(via), 2 * index + 1, node->loss_db, 1});
    }
    array_push(&scratch->path, (struct path_point){query->sound->origin, SOUND_NAME});
}

/* The path is stored backwards, so `from` comes after `to`, with at least one point between. */
static const struct path_point *furthest_between(const struct path_point *from,
                                                 const struct path_point *to)
{
    struct vec3 run = vec3_sub(to->at, from->at);
    double inverse = 1 / (vec3_dot(run, run) + 1e-12), most = -1;
    const struct path_point *furthest = to + 1;
    for (const struct path_point *point = to + 1; point < from; point++) {
        struct vec3 offset = vec3_sub(point->at, from->at);
        offset = vec3_along(offset, run, -clamp(vec3_dot(offset, run) * inverse, 0, 1));
        double score = vec3_dot(offset, offset) * point->weight;
        if (score > most) {
            most = score;
            furthest = point;
        }
    }
    return furthest;
}

/* The angle comes from formula 4.4.45 of Abramowitz and Stegun, which is within 0.004 degrees, and
 * gives the same bits everywhere. */
static double turn_loss_db(struct vec3 before, struct vec3 after)
{
    double lengths = sqrt(vec3_dot(before, before) * vec3_dot(after, after));
    double cosine = lengths > 0 ? clamp(vec3_dot(before, after) / lengths, -1, 1) : 1;
    double x = fabs(cosine);
    double angle = sqrt(1 - x) * (1.5707288 + x * (-0.2121144 + x * (0.074261 - x * 0.0187293)));
    return (cosine < 0 ? 2 * HALF_PI - angle : angle) * (BEND_LOSS_DB / HALF_PI);
}

static struct vec3 point_at(const struct taut_path *taut, size_t index)
{
    return taut->points[index].point->at;
}

static double turn_at(const struct taut_path *taut, size_t corner)
{
    struct vec3 at = point_at(taut, corner);
    return GRAZING_LOSS_DB + turn_loss_db(vec3_sub(at, point_at(taut, corner - 1)),
                                          vec3_sub(point_at(taut, corner + 1), at));
}

static void measure(struct taut_path *taut)
{
    taut->length_m = taut->turns_db = 0;
    for (size_t i = 1; i < taut->count; i++) {
        taut->length_m += vec3_distance(point_at(taut, i - 1), point_at(taut, i));
        taut->turns_db += i + 1 < taut->count ? turn_at(taut, i) : 0;
    }
}

static double walls_db(const struct taut_path *taut)
{
    double loss_db = 0;
    for (size_t i = 0; i + 1 < taut->count; i++)
        loss_db += taut->points[i].leg_db;
    return loss_db;
}

static double level_of(const struct taut_path *taut)
{
    return sound_level_db(taut->query->sound, taut->length_m, taut->turns_db + walls_db(taut));
}

static void split_leg(struct taut_path *taut, size_t leg)
{
    struct taut_point *points = taut->points;
    const struct path_point *corner = furthest_between(points[leg].point, points[leg + 1].point);
    for (size_t i = taut->count++; i > leg + 1; i--)
        points[i] = points[i - 1];
    points[leg + 1] = (struct taut_point){corner, 0, true};
    points[leg].is_needed = points[leg + 2].is_needed = false;
    measure(taut);
}

/* INFINITY if the leg should be split. */
static double cast_leg(const struct corner_query *query, const struct path_point *from,
                       const struct path_point *to)
{
    bool is_last = to->name == EAR_NAME;
    struct ray_filter filter =
        sound_filter(query->world, query->sound->source, is_last ? query->ear->listener : NULL);
    double limit_db = from - to > 1 ? to->loss_db - from->loss_db + LOSS_SLACK_DB : INFINITY;
    return scene_sound_loss_within(query->world->scene, from->at,
                                   is_last ? to->at : passage_overshoot(from->at, to->at), &filter,
                                   limit_db, &(struct sound_hint){0});
}

static double leg_loss_db(const struct taut_path *taut, size_t first, size_t last)
{
    const struct path_point *from = taut->points[first].point, *to = taut->points[last].point;
    if (to->name == EAR_NAME)
        return cast_leg(taut->query, from, to);
    uint64_t serial = taut->query->serial;
    struct remembered_leg *memory =
        &taut->scratch->legs[id_mix((serial * 31 + from->name) << 32 | to->name) % LEG_MEMORY];
    if (memory->sound != serial || memory->from != from->name || memory->to != to->name)
        *memory =
            (struct remembered_leg){serial, from->name, to->name, cast_leg(taut->query, from, to)};
    return memory->loss_db;
}

/* False once the route cannot be louder than this. */
static bool split_until_clear(struct taut_path *taut, double to_beat_db)
{
    split_leg(taut, 0);
    if (level_of(taut) + FALSE_CORNER_DB <= to_beat_db)
        return false;
    for (size_t leg = 0; leg + 1 < taut->count;) {
        double loss_db = leg_loss_db(taut, leg, leg + 1);
        if (isfinite(loss_db))
            taut->points[leg++].leg_db = loss_db;
        else if (taut->count < COUNT_OF(taut->points))
            split_leg(taut, leg);
        else
            return false;
        if (loss_db > 0 && level_of(taut) + FALSE_CORNERS_DB <= to_beat_db)
            return false;
    }
    return true;
}

static void drop_false_corners(struct taut_path *taut)
{
    struct taut_point *points = taut->points;
    size_t count = taut->count;
    for (size_t i = 1; i + 1 < taut->count && taut->count > 3;) {
        double loss_db = points[i].is_needed ? INFINITY : leg_loss_db(taut, i - 1, i + 1);
        if (loss_db > points[i - 1].leg_db + points[i].leg_db) {
            i++;
            continue;
        }
        memmove(&points[i], &points[i + 1], (--taut->count - i) * sizeof *points);
        points[i - 1].leg_db = loss_db;
        points[i].is_needed = false;
    }
    if (taut->count < count)
        measure(taut);
}

void corners_improve(struct corner_scratch *scratch, const struct corner_query *query,
                     struct route *route)
{
    const struct flood_node *node = &query->flood->nodes.items[query->node];
    double to_beat_db = route_level_to_beat(route, query->ear);
    if (sound_level_db(query->sound, flood_taut_length_m(node->length_m), node->loss_db) <=
        to_beat_db)
        return;
    trace_path(scratch, query);
    struct taut_path taut; /* not zeroed whole, since few of its points are ever used */
    taut.query = query;
    taut.scratch = scratch;
    taut.points[0] = (struct taut_point){&scratch->path.items[scratch->path.count - 1]};
    taut.points[1] = (struct taut_point){scratch->path.items};
    taut.count = 2;
    if (!split_until_clear(&taut, to_beat_db))
        return;
    drop_false_corners(&taut);
    if (level_of(&taut) <= to_beat_db)
        return;
    route_replace(route, ROUTE_WALKABLE, query->sound, taut.length_m,
                  taut.turns_db + walls_db(&taut));
    for (size_t i = 1; i + 1 < taut.count; i++)
        array_push(&route->corners, (struct route_corner){point_at(&taut, i), turn_at(&taut, i)});
}
