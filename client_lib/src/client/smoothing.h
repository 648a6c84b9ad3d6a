/* Meters that move smoothly between summaries, for drawing.
 *
 * A meter glides to the latest value over about the time that the value took to change, so it
 * arrives as the next summary does. It never guesses ahead: a guess would fill a meter for a player
 * who has just reached cover. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct smooth_meter {
    uint64_t observer, target;
    double shown, goal, speed_per_s;
    int64_t asked_us, goal_us; /* when it was last read, and when its goal last changed */
};

/* The meters that the game has asked for and that are not at rest at 0. A zeroed one is empty. */
struct smooth_meters {
    struct smooth_meter *all; /* by observer, then target */
    size_t count, capacity;
};

/* Moves a meter towards `goal` up to `now_us`, and gives it. With no memory it gives `goal`. */
double smooth_meters_read(struct smooth_meters *meters, uint64_t observer, uint64_t target,
                          double goal, int64_t now_us);
void smooth_meters_free(struct smooth_meters *meters);
