/* The part of the example game that has nothing to do with Percept: who walks where.
 *
 * A scene file has a line for each actor: a role, an id, seconds for each leg of its route, and the
 * route's points as x y z. It walks there and back; with 0 seconds it stands, facing the second
 * point. A door's two points are its centre and its size. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ACTORS_MAX = 64,
    ROUTE_MAX = 16
};

struct actor {
    enum role {
        GUARD,
        PLAYER,
        DOOR
    } role;
    uint64_t id;
    double leg_s, route[ROUTE_MAX][3];
    int legs;
    double at[3], facing[3];
    bool open;
};

struct game_scene {
    struct actor actors[ACTORS_MAX];
    size_t count;
};

static inline void actor_move(struct actor *actor, double time_s)
{
    double walked = actor->leg_s > 0 ? time_s / actor->leg_s : 0;
    int leg = (int)walked % (2 * actor->legs);
    bool outward = leg < actor->legs;
    const double *from = actor->route[outward ? leg : 2 * actor->legs - leg];
    const double *to = actor->route[outward ? leg + 1 : 2 * actor->legs - leg - 1];
    for (int axis = 0; axis < 3; axis++) {
        actor->facing[axis] = to[axis] - from[axis];
        actor->at[axis] = from[axis] + actor->facing[axis] * (walked - (int)walked);
    }
}

/* A player within two metres of the door, or NULL. */
static inline const struct actor *scene_visitor(const struct game_scene *scene,
                                                const struct actor *door)
{
    for (const struct actor *actor = scene->actors; actor < scene->actors + scene->count; actor++) {
        double x = actor->at[0] - door->at[0], z = actor->at[2] - door->at[2];
        if (actor->role == PLAYER && x * x + z * z < 4)
            return actor;
    }
    return NULL;
}

static inline bool actor_parse(struct actor *actor, char *line)
{
    if (strncmp(line, "guard ", 6) == 0)
        actor->role = GUARD;
    else if (strncmp(line, "player ", 7) == 0)
        actor->role = PLAYER;
    else if (strncmp(line, "door ", 5) == 0)
        actor->role = DOOR;
    else
        return false;
    actor->id = strtoull(strchr(line, ' '), &line, 10);
    actor->leg_s = strtod(line, &line);
    int count = 0;
    for (char *end; count < 3 * ROUTE_MAX; count++, line = end) {
        actor->route[count / 3][count % 3] = strtod(line, &end);
        if (end == line)
            break;
    }
    actor->legs = count / 3 - 1;
    return actor->id && actor->legs > 0 && count % 3 == 0 && !line[strspn(line, " \r\n")];
}

/* Says what is wrong, if it fails. */
static inline bool scene_read(struct game_scene *scene, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        return false;
    }
    char line[1024];
    bool good = true;
    for (int number = 1; good && fgets(line, sizeof line, file); number++) {
        if (strchr("#\r\n", line[0]))
            continue;
        good = scene->count < ACTORS_MAX && actor_parse(&scene->actors[scene->count], line);
        if (good)
            actor_move(&scene->actors[scene->count++], 0);
        else
            fprintf(stderr, "%s:%d: expected ROLE ID SECONDS and 2 to %d points; %d actors fit\n",
                    path, number, ROUTE_MAX, ACTORS_MAX);
    }
    fclose(file);
    return good;
}
