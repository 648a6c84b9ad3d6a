/* A real daemon with one small match in it: guard 1 faces player 2, and rival 3 is behind it. A
 * failure fails the test. */
#pragma once

#include "integration/support/daemon.h"

#include <criterion/criterion.h>
#include <percept/client.h>
#include <percept/host.h>

enum {
    GUARD = 1,
    PLAYER = 2,
    RIVAL = 3,
    FRAME_US = 50000
};

struct client_stage {
    struct test_daemon daemon;
    const char *secret_file;
    percept_host *host;
    int64_t time_us;
    uint64_t progress[64];       /* by client id, from the last frame */
    percept_client *relayed[64]; /* by client id; the stage carries their bytes */
    const char *revoked[64];     /* by client id: the verb that last ended its grant */
    size_t losses;               /* of the world */
    const char *refused;         /* what the last frame refused, or NULL */
    const char *checkpoint;
    size_t checkpoint_size;
};

extern struct client_stage stage;

/* `config` is the text of a config file, or NULL. */
void stage_start(const char *config);
void stage_stop(void);
percept_host *stage_connect(const char *world, const char *coordinates);
void stage_set_up(void);
void stage_guard(uint64_t id, double z);
void stage_move(uint64_t id, double x, double z);

/* Submits that many frames, and takes their events. */
void stage_frames(int count);
void stage_take_events(uint32_t timeout_ms);

/* A `client` item that asks for progress. Entity 0 makes a spectator. */
percept_item *stage_grant(uint64_t id, uint64_t entity);
/* Lasts until the test ends. */
const char *stage_token(const percept_item *grant);

/* The stage destroys its clients when it stops. */
percept_client *stage_client(percept_changed changed, void *context);
percept_client *stage_dial(const char *token);
percept_client *stage_join(const char *token);
/* Hangs up as a timeout would. The client dials again when it is next polled. */
void stage_drop_connection(percept_client *client);
void stage_await(percept_client *client, percept_status status);
void stage_expect_refusal(percept_client *client, percept_status status, const char *words);
/* Waits until the client, direct or relayed, has all of the last frame. */
void stage_catch_up(percept_client *client, uint64_t id);

/* A counter of the client link, from the daemon's metrics. */
double stage_counter(const char *name);

/* Runs the statement that follows until `condition` holds. */
#define UNTIL(condition)                                                                           \
    for (int64_t until_ms = now_ms() + PATIENCE_MS; !(condition);                                  \
         stage_check_time(until_ms, #condition))
void stage_check_time(int64_t until_ms, const char *condition);
