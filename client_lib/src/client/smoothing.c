#include "smoothing.h"

#include "proto/heap.h"

#include <math.h>
#include <string.h>

#define FASTEST_PER_S 5.8     /* just under 0.1 in each frame at 60 frames a second */
#define SHORTEST_GLIDE_S 0.05 /* so that packets that arrive together cause no jerk */
#define LONGEST_GLIDE_S 0.25  /* the default replication.interval_s */
#define FORGOTTEN_S 5.0       /* a meter that is not read for this long may be dropped */

/* The game's clock may be any at all, and may even step back. */
static double seconds_since(int64_t then_us, int64_t now_us)
{
    return fmax(0, ((double)now_us - (double)then_us) / 1e6);
}

/* Where the meter is, or would go. */
static size_t place_of(const struct smooth_meters *meters, uint64_t observer, uint64_t target)
{
    size_t low = 0;
    size_t high = meters->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const struct smooth_meter *meter = &meters->all[middle];
        if (meter->observer < observer || (meter->observer == observer && meter->target < target))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool make_room(struct smooth_meters *meters, int64_t now_us)
{
    if (meters->count < meters->capacity)
        return true;
    size_t kept = 0;
    for (size_t i = 0; i < meters->count; i++) {
        const struct smooth_meter *meter = &meters->all[i];
        if ((meter->shown > 0 || meter->goal > 0) &&
            seconds_since(meter->asked_us, now_us) < FORGOTTEN_S)
            meters->all[kept++] = *meter;
    }
    meters->count = kept;
    if (2 * kept < meters->capacity)
        return true;
    size_t capacity = 2 * kept + 8;
    struct smooth_meter *all = heap_resize(meters->all, kept * sizeof *all, capacity * sizeof *all);
    if (!all)
        return false;
    meters->all = all;
    meters->capacity = capacity;
    return true;
}

/* NULL if memory has run out. */
static struct smooth_meter *add(struct smooth_meters *meters, uint64_t observer, uint64_t target,
                                int64_t now_us)
{
    if (!make_room(meters, now_us))
        return NULL;
    size_t place = place_of(meters, observer, target);
    struct smooth_meter *meter = &meters->all[place];
    memmove(meter + 1, meter, (meters->count++ - place) * sizeof *meter);
    *meter = (struct smooth_meter){observer, target, .asked_us = now_us, .goal_us = INT64_MIN};
    return meter;
}

static void aim(struct smooth_meter *meter, double goal, int64_t now_us)
{
    double glide_s =
        fmin(fmax(seconds_since(meter->goal_us, now_us), SHORTEST_GLIDE_S), LONGEST_GLIDE_S);
    double speed_per_s = fabs(goal - meter->shown) / glide_s;
    /* A player who has been detected must see so at once. */
    meter->speed_per_s = goal >= 1 ? FASTEST_PER_S : fmin(speed_per_s, FASTEST_PER_S);
    meter->goal = goal;
    meter->goal_us = now_us;
}

double smooth_meters_read(struct smooth_meters *meters, uint64_t observer, uint64_t target,
                          double goal, int64_t now_us)
{
    size_t place = place_of(meters, observer, target);
    bool known = place < meters->count && meters->all[place].observer == observer &&
                 meters->all[place].target == target;
    if (!known && goal == 0)
        return 0;
    struct smooth_meter *meter =
        known ? &meters->all[place] : add(meters, observer, target, now_us);
    if (!meter)
        return goal;
    if (goal != meter->goal)
        aim(meter, goal, now_us);
    double step = meter->speed_per_s * seconds_since(meter->asked_us, now_us);
    meter->shown =
        goal > meter->shown ? fmin(goal, meter->shown + step) : fmax(goal, meter->shown - step);
    meter->asked_us = now_us;
    return meter->shown;
}

void smooth_meters_free(struct smooth_meters *meters)
{
    heap_free(meters->all);
}
