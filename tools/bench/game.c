/* What real games add to the best case, as the CPU time of the whole daemon: decoding, the step,
 * encoding, checkpoints, summaries and sending. */
#include "bench/clients.h"
#include "bench/rows.h"

#include <time.h>

enum {
    /* The daemons take turns of this many frames, so that all meet the same load on the machine. */
    TURN_FRAMES = 10
};

struct game_recipe {
    const char *name;
    struct script_extras extras;
    size_t doors, players;
    const char *disclosure; /* the players'; NULL for the default */
    size_t adds_to; /* how many recipes back is the one that it is compared with; 0 for the first */
};

/* The first adds nothing to the default profile, and the others are compared with it. */
static const struct game_recipe recipes[] = {
    {"plain"},
    {"pieces", {.piece_triangles = 16}},
    {"clutter", {.barrels = 1000}},
    {"footsteps", {.footstep_db = 80}},
    {"steady_sounds", {.steady_db = 60}},
    {"openings", {.footstep_db = 80, .openings = 100}},
    {"ray_budget", {.ray_budget = true}},
    {"players", .players = 100},
    {"team_players", .players = 100, .disclosure = "team"},
    {"many_players", .players = 1000},
    {"together",
     {.piece_triangles = 16, .footstep_db = 60, .sensors = true},
     .doors = 40,
     .players = 100},
    {"together_lit",
     {.piece_triangles = 16,
      .footstep_db = 60,
      .sensors = true,
      .lights = 200,
      .moving_lights = 20},
     .doors = 40,
     .players = 100,
     .adds_to = 1},
    {"preset", {.preset = true}},
};

struct timed_game {
    struct remote remote;
    struct remote_world world;
    clockid_t clock;
    client_array players;
    double total_ms, worst_ms;
};

static double daemon_cpu_ms(const struct timed_game *game)
{
    struct timespec now;
    if (clock_gettime(game->clock, &now) != 0)
        give_up("the daemon's CPU time cannot be read");
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void game_start(struct timed_game *game, const struct game_recipe *recipe,
                       const struct workload *workload, const char *perceptd)
{
    struct script script = {workload, .replicates = recipe->players > 0, .doors = recipe->doors,
                            .extras = recipe->extras};
    script.extras.default_profile = true;
    *game = (struct timed_game){remote_start(perceptd)};
    game->world = remote_world_start(&game->remote, "bench", script);
    if (clock_getcpuclockid(game->remote.process, &game->clock) != 0)
        give_up("the daemon's CPU time cannot be read");
    remote_world_step(&game->world, 0);
    size_t targets = workload->agents - workload->observers;
    for (size_t i = 0; i < recipe->players; i++)
        add_client(&game->players, &game->remote, game->world.host,
                   workload->observers + 1 + i % targets, recipe->disclosure);
}

static void game_take_turn(struct timed_game *game, int first)
{
    double before = daemon_cpu_ms(game);
    for (int frame = first;
         frame < first + TURN_FRAMES && frame < game->world.script.workload->frames; frame++) {
        remote_world_step(&game->world, frame);
        remote_world_settle(&game->world);
        await_logins(&game->players);
        double after = daemon_cpu_ms(game);
        if (frame >= WARM_FRAMES) {
            game->total_ms += after - before;
            game->worst_ms = greater(game->worst_ms, after - before);
        }
        before = after;
    }
}

static void game_stop(struct timed_game *game)
{
    close_clients(&game->players);
    remote_world_stop(&game->world);
    remote_stop(&game->remote);
}

/* `games` has the plain game, this one, and perhaps this one on the other daemon. */
static json_t *row_of(const struct game_recipe *recipe, const struct workload *workload,
                      const struct timed_game *games, size_t count)
{
    double frames = workload->frames - WARM_FRAMES;
    json_t *row = json_pack("{ss ss sf sf sf}", "game", recipe->name, "map", workload->recipe.name,
                            "mean_ms", games[1].total_ms / frames, "worst_ms", games[1].worst_ms,
                            recipe->adds_to > 0 ? "times_unlit" : "times_plain",
                            games[1].total_ms / games[0].total_ms);
    if (count > 2)
        json_object_update_new(row,
                               json_pack("{sf sf sf}", "other_mean_ms", games[2].total_ms / frames,
                                         "other_worst_ms", games[2].worst_ms, "speedup_over_other",
                                         games[2].total_ms / games[1].total_ms));
    return row;
}

json_t *measure_game(const struct workload *workload, size_t index, const char *perceptd,
                     const char *other_perceptd)
{
    if (index >= COUNT_OF(recipes))
        return NULL;
    struct timed_game games[3];
    size_t count = other_perceptd ? 3 : 2;
    size_t base = recipes[index].adds_to > 0 ? index - recipes[index].adds_to : 0;
    /* An earlier release has neither lights nor presets. */
    if (recipes[index].extras.lights > 0 || recipes[index].extras.preset)
        count = 2;
    for (size_t i = 0; i < count; i++)
        game_start(&games[i], &recipes[i == 0 ? base : index], workload,
                   i == 2 ? other_perceptd : perceptd);
    for (int first = 1; first < workload->frames; first += TURN_FRAMES)
        for (size_t i = 0; i < count; i++)
            game_take_turn(&games[i], first);
    json_t *row = row_of(&recipes[index], workload, games, count);
    for (size_t i = 0; i < count; i++)
        game_stop(&games[i]);
    return row;
}
