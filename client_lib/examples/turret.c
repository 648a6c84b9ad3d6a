/* A turret that scans, tracks what it detects, fires once it is sure, and goes back to scanning
 * three seconds after losing sight. It aims by its beliefs, never by the truth. */
#include "example.h"

#include <math.h>

enum {
    TURRET = 1,
    INTRUDER = 2,
    BUNKER = 3,
    GIVE_UP_US = 3000000,
    RELOAD_US = 500000
};

struct turret {
    percept_state state; /* of its belief about the intruder */
    bool engaged, sees;
    int64_t lost_us, fired_us;
    double facing[3];
};

static void set_up(percept_host *host)
{
    percept_item *profile = percept_host_profile(host, "turret");
    percept_set_text(profile, "extends", "percept/camera");
    percept_set_numbers(profile, "sight.detect_after_s", (double[]){0.3, 0.5}, 2);
    percept_set_number(profile, "sight.range_m", 40);
    percept_set_number(profile, "sight.half_angle_deg", 25);

    percept_item *turret = percept_host_entity(host, TURRET);
    percept_set_text(turret, "profile", "turret");
    percept_set_number(turret, "team", 1);
    percept_set_number(percept_host_entity(host, INTRUDER), "team", 2);

    percept_item *bunker = percept_host_occluder(host, BUNKER);
    percept_set_vector(bunker, "box.center", 6, 1.5, 13);
    percept_set_vector(bunker, "box.size", 1, 3, 20);
}

static void say(int64_t time_us, const char *what)
{
    printf("%5.2f s  %s\n", time_us / 1e6, what);
}

static void notice(struct turret *turret, const percept_event *event)
{
    if (event->kind == PERCEPT_EVENT_STATE)
        turret->state = event->state;
    if (event->kind != PERCEPT_EVENT_BELIEF)
        return;
    if (turret->sees && !event->seen) {
        turret->lost_us = event->time_us;
        say(event->time_us, "lost sight");
    }
    turret->sees = event->seen;
    if (turret->sees) { /* the turret stands at the origin */
        turret->facing[0] = event->position[0];
        turret->facing[2] = event->position[2];
    }
}

static void act(percept_host *host, struct turret *turret, int64_t now_us)
{
    bool engaged = turret->sees || (turret->engaged && now_us - turret->lost_us < GIVE_UP_US);
    if (engaged != turret->engaged || now_us == 0)
        say(now_us, engaged ? "tracking" : "scanning");
    turret->engaged = engaged;

    if (!engaged) {
        double angle = sin(now_us / 1e6); /* a radian to either side */
        turret->facing[0] = cos(angle);
        turret->facing[2] = sin(angle);
    }
    percept_set_numbers(percept_host_entity(host, TURRET), "facing", turret->facing, 3);

    bool sure = turret->sees && turret->state == PERCEPT_STATE_TRACKED;
    if (sure && now_us - turret->fired_us >= RELOAD_US) {
        turret->fired_us = now_us;
        percept_host_damage(host, INTRUDER, TURRET, 5);
        say(now_us, "firing");
    }
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: turret ADDRESS\n", stderr);
        return 2;
    }
    percept_host *host = connect_host(argv[1], "turret");
    set_up(host);

    struct turret turret = {0};
    for (int64_t tick = 0; tick < 15 * TICK_HZ; tick++) {
        int64_t now_us = time_us_of(tick);
        /* The intruder crosses in front of the turret, and on behind the bunker. */
        percept_set_vector(percept_host_entity(host, INTRUDER), "at", 8, 0, -10 + 1.5e-6 * now_us);
        act(host, &turret, now_us);
        percept_set_id(percept_host_query(host, "beliefs", 1), "observer", TURRET);

        check(host, percept_host_submit(host, now_us));
        check(host, percept_host_poll(host, PATIENCE_MS));
        for (percept_event event; next_event(host, &event);)
            notice(&turret, &event);
    }
    percept_host_destroy(host);
    return 0;
}
