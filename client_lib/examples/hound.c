/* A blind hound follows a fox's trail round two bends. Scent is a custom sense: a name in a
 * profile, and marks that the fox leaves behind. */
#include "example.h"

#include <math.h>
#include <string.h>

enum {
    HOUND = 1,
    FOX = 2,
    HEAD_START_S = 10,
    HOUND_SPEED_MPS = 4
};

struct hound {
    double at[3], goal[3];
    bool caught;
};

static void set_up(percept_host *host)
{
    percept_item *profile = percept_host_profile(host, "hound");
    percept_set_text(profile, "extends", "percept/dog");
    percept_set_number(profile, "sight.enabled", false);
    percept_set_number(profile, "senses.scent.radius_m", 2);

    percept_item *hound = percept_host_entity(host, HOUND);
    percept_set_text(hound, "profile", "hound");
    percept_set_number(hound, "team", 1);
    percept_set_number(percept_host_entity(host, FOX), "team", 2);
}

/* Three sides of a square, and then it rests. */
static void move_fox(percept_host *host, int64_t tick)
{
    double run_m = 1 + 3.0 * tick / TICK_HZ;
    double at[3] = {fmin(run_m, 15) - fmin(fmax(run_m - 30, 0), 15), 0,
                    fmin(fmax(run_m - 15, 0), 15)};
    percept_set_numbers(percept_host_entity(host, FOX), "at", at, 3);
    if (tick % (TICK_HZ / 2) != 0)
        return;
    percept_item *mark = percept_host_item(host, "trail");
    percept_set_id(mark, "owner", FOX);
    percept_set_text(mark, "sense", "scent");
    percept_set_numbers(mark, "at", at, 3);
    percept_set_number(mark, "radius_m", 0.5);
    percept_set_number(mark, "duration_s", 20);
}

static void move_hound(percept_host *host, struct hound *hound)
{
    double distance_m = hypot(hound->goal[0] - hound->at[0], hound->goal[2] - hound->at[2]);
    double step_m = (double)HOUND_SPEED_MPS / TICK_HZ;
    double share = distance_m > step_m ? step_m / distance_m : 1;
    for (int axis = 0; axis < 3; axis++)
        hound->at[axis] += (hound->goal[axis] - hound->at[axis]) * share;
    percept_set_numbers(percept_host_entity(host, HOUND), "at", hound->at, 3);
}

static void notice(struct hound *hound, const percept_event *event)
{
    /* The belief is placed at the freshest mark in reach, which leads along the trail. */
    if (event->kind == PERCEPT_EVENT_BELIEF)
        memcpy(hound->goal, event->position, sizeof hound->goal);
    if (event->kind == PERCEPT_EVENT_SENSE && strcmp(event->name, "touch") == 0)
        hound->caught = true;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: hound ADDRESS\n", stderr);
        return 2;
    }
    percept_host *host = connect_host(argv[1], "hound");
    set_up(host);

    struct hound hound = {0};
    for (int64_t tick = 0; tick < 60 * TICK_HZ && !hound.caught; tick++) {
        move_fox(host, tick);
        if (tick >= HEAD_START_S * TICK_HZ)
            move_hound(host, &hound);
        if (tick >= HEAD_START_S * TICK_HZ && tick % TICK_HZ == 0)
            printf("%2d s  at %.1f, %.1f\n", (int)(tick / TICK_HZ), hound.at[0], hound.at[2]);
        percept_set_id(percept_host_query(host, "beliefs", 1), "observer", HOUND);

        check(host, percept_host_submit(host, time_us_of(tick)));
        check(host, percept_host_poll(host, PATIENCE_MS));
        for (percept_event event; next_event(host, &event);)
            notice(&hound, &event);
    }
    puts(hound.caught ? "The hound has found the fox." : "The fox got away.");
    percept_host_destroy(host);
    return 0;
}
