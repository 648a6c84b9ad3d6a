/* A game server in miniature. It streams a scene to the daemon, prints what the guards make of it,
 * and plays on if the daemon is restarted. */
#include "example.h"
#include "scene.h"

#include <inttypes.h>
#include <time.h>

enum {
    LEVEL = 1000000 /* the id of the level's mesh, and of the occluder that places it */
};

struct game {
    percept_host *host;
    struct game_scene scene;
    const char *level, *token_path;
};

/* A real game would send the token to the player over its own connection. */
static void admit(const struct game *game, uint64_t player)
{
    percept_item *client = percept_host_item(game->host, "client");
    percept_set_id(client, "id", player);
    percept_set_id(client, "entity", player);
    const char *token = percept_host_token(game->host, client);
    if (!token)
        check(game->host, PERCEPT_INVALID);
    FILE *file = fopen(game->token_path, "w");
    if (!file || fprintf(file, "%s\n", token) < 0 || fclose(file) != 0) {
        perror(game->token_path);
        exit(EXIT_FAILURE);
    }
}

static void add_character(percept_host *host, const struct actor *actor)
{
    percept_item *entity = percept_host_entity(host, actor->id);
    percept_set_numbers(entity, "at", actor->at, 3);
    percept_set_numbers(entity, "facing", actor->facing, 3);
    percept_set_number(entity, "team", actor->role == GUARD ? 1 : 2);
    if (actor->role == GUARD)
        percept_set_text(entity, "profile", "guard");
}

static void add_door(percept_host *host, const struct actor *door)
{
    percept_item *box = percept_host_occluder(host, door->id);
    percept_set_text(box, "name", "door");
    percept_set_numbers(box, "box.center", door->route[0], 3);
    percept_set_numbers(box, "box.size", door->route[1], 3);
    percept_set_number(box, "enabled", !door->open);

    percept_item *doorway = percept_host_item(host, "opening");
    percept_set_id(doorway, "id", door->id);
    percept_set_numbers(doorway, "at", door->route[0], 3);
    percept_set_id(doorway, "door", door->id);
}

/* Describes the world as it is now. It runs at the start, and whenever the world was lost. */
static void set_up(const struct game *game)
{
    percept_host *host = game->host;
    check(host, percept_host_load_level(host, LEVEL, game->level));
    percept_set_id(percept_host_occluder(host, LEVEL), "mesh.id", LEVEL);

    percept_item *guard = percept_host_profile(host, "guard");
    percept_set_text(guard, "extends", "percept/guard");
    percept_set_number(guard, "sight.range_m", 20);
    percept_set_number(guard, "sight.half_angle_deg", 50);

    for (size_t i = 0; i < game->scene.count; i++) {
        const struct actor *actor = &game->scene.actors[i];
        if (actor->role == DOOR)
            add_door(host, actor);
        else
            add_character(host, actor);
        if (actor->role == PLAYER)
            admit(game, actor->id);
    }
}

static void work_door(const struct game *game, struct actor *door)
{
    const struct actor *visitor = scene_visitor(&game->scene, door);
    if (door->open == (visitor != NULL))
        return;
    door->open = !door->open;
    percept_set_number(percept_host_occluder(game->host, door->id), "enabled", !door->open);
    if (visitor)
        percept_host_sound(game->host, visitor->id, 65); /* the hinges creak */
}

static void play(struct game *game, int64_t time_us)
{
    for (size_t i = 0; i < game->scene.count; i++) {
        struct actor *actor = &game->scene.actors[i];
        actor_move(actor, time_us / 1e6);
        if (actor->role == DOOR)
            work_door(game, actor);
        else
            percept_host_poses(game->host, 1, &actor->id, actor->at, actor->facing, NULL);
    }
    /* A frame that cannot go now stays open, and goes with a later one. */
    percept_status status = percept_host_submit(game->host, time_us);
    if (status != PERCEPT_BUSY && status != PERCEPT_DISCONNECTED)
        check(game->host, status);
}

static void react(const struct game *game, const percept_event *event)
{
    double time_s = event->time_us / 1e6;
    switch (event->kind) {
    case PERCEPT_EVENT_SENSE:
        printf("%6.2f s  guard %" PRIu64 ": %s of %" PRIu64 " %s", time_s, event->observer,
               event->name, event->target, percept_phase_name(event->phase));
        if (event->phase == PERCEPT_PHASE_INACTIVE)
            printf(" (%s)", percept_reason_name(event->reason));
        putchar('\n');
        break;
    case PERCEPT_EVENT_STATE:
        printf("%6.2f s  guard %" PRIu64 ": %" PRIu64 " is %s\n", time_s, event->observer,
               event->target, percept_state_name(event->state));
        break;
    case PERCEPT_EVENT_WORLD_LOST:
        puts("The world was lost; setting it up again.");
        set_up(game);
        break;
    case PERCEPT_EVENT_RESTORED:
        printf("Beliefs are restored from %.2f s.\n", time_s);
        break;
    default:
        break;
    }
}

int main(int argc, char **argv)
{
    if (argc != 7) {
        fputs("Usage: game ADDRESS WORLD LEVEL SCENE_FILE TOKEN_FILE SECONDS\n"
              "LEVEL names one in the daemon's folder. 0 seconds plays until stopped.\n",
              stderr);
        return 2;
    }
    static struct game game;
    game.level = argv[3];
    game.token_path = argv[5];
    if (!scene_read(&game.scene, argv[4]))
        return 2;
    double duration_s = strtod(argv[6], NULL);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);

    game.host = connect_host(argv[1], argv[2]);
    set_up(&game);
    for (int64_t tick = 0; duration_s == 0 || tick <= duration_s * TICK_HZ; tick++) {
        play(&game, time_us_of(tick));
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / TICK_HZ}, NULL);
        /* Polling is also what reconnects. Only a refusal is final. */
        if (percept_host_poll(game.host, 100) == PERCEPT_DENIED)
            check(game.host, PERCEPT_DENIED);
        for (percept_event event; next_event(game.host, &event);)
            react(&game, &event);
    }
    percept_host_destroy(game.host);
    return 0;
}
