/* A small game on the public API, which keeps a copy of every event. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "integration/support/daemon.h"

#include <criterion/criterion.h>
#include <percept/host.h>

#define SECRET "0123456789abcdef0123456789abcdef"

enum {
    GUARD = 1, /* at the origin, facing +x; it sees 20 m with no falloff, in every frame */
    THIEF = 2, /* an enemy, 8 m in front of it */
    TICK_US = 100000
};

struct host_game {
    percept_host *host;
    int64_t time_us; /* of the next frame */
    ARRAY(percept_event) events;
    struct arena arena;
    /* Called for PERCEPT_EVENT_WORLD_LOST. */
    void (*set_up)(struct host_game *game);
};

#define assert_status(game, call, expected)                                                        \
    do {                                                                                           \
        percept_status got_ = (call);                                                              \
        cr_assert_eq(got_, expected, "%s gave %s: %s", #call, percept_status_name(got_),           \
                     percept_host_error((game)->host));                                            \
    } while (0)
#define assert_ok(game, call) assert_status(game, call, PERCEPT_OK)
#define assert_contains(text, part)                                                                \
    cr_assert(strstr(text, part), "expected \"%s\" in: %s", part, text)

/* Not yet connected, so that options can be set. */
struct host_game game_create(void);
void game_option(struct host_game *game, const char *name, double value);
void game_connect(struct host_game *game, const char *address, const char *world);
/* Connected to the world "match", with the guard and the thief in its open frame. */
struct host_game game_start(const char *address);
void game_end(struct host_game *game);

void add_guard_and_thief(struct host_game *game);
percept_item *add_enemy(struct host_game *game, uint64_t id, double x, double y, double z);
/* A box between the guard and the thief. */
percept_item *add_door(struct host_game *game, uint64_t id);
void move(struct host_game *game, uint64_t id, double x, double y, double z);
percept_item *ask_pair(struct host_game *game, const char *verb, uint64_t request, uint64_t target);

void game_take_events(struct host_game *game);
/* Polls, through any reconnection, until all results are in. */
void game_settle(struct host_game *game);
/* Submits the open frame, and settles. */
void game_step(struct host_game *game);
void game_steps(struct host_game *game, int count);
/* Sends the open queries, and gives the reply to this one. */
percept_event game_reply(struct host_game *game, uint64_t request);
/* Whether the guard sees the target, by a query. */
bool game_sees(struct host_game *game, uint64_t target);
/* Kills the daemon and starts another. The game's set-up is then in its open frame. */
void game_lose_daemon(struct host_game *game, struct test_daemon *daemon);

size_t count_events(const struct host_game *game, percept_event_kind kind);
/* Fails the test if there is none. */
percept_event last_event(const struct host_game *game, percept_event_kind kind);
/* The refusal with this `id`; likewise. */
percept_event refusal_of(const struct host_game *game, uint64_t id);
void assert_nothing_refused(const struct host_game *game);
/* The guard's sight of the target, an event a character: '+' for active and '-' for inactive. */
const char *sight_history(struct host_game *game, uint64_t target);
/* The simulation's events from that index on, exactly, a line each. */
const char *transcript(struct host_game *game, size_t first);

/* --- Meshes --- */

/* A wall across x = 0, 4 m wide and 3 m high. */
void upload_wall(struct host_game *game, uint64_t mesh);
void place_mesh(struct host_game *game, uint64_t occluder, uint64_t mesh, double x, double y,
                double z);

/* --- A longer match --- */

enum {
    FIRST_WALKER = 100,
    WALKERS = 12
};

/* Adds the walkers' poses and sounds for the next frame. They go in and out of the guard's view. */
void add_walkers(struct host_game *game);
/* The guard's sight of each walker must have begun, and must alternate. */
void assert_walkers_paired(struct host_game *game);
