/* A long run outside CI: 1,000 observers, 500 players, team mates and spectators that keep coming
 * and going, and malformed packets, against a daemon of its own.
 * It fails if the daemon's memory is not flat.
 *
 *     meson test -C build --benchmark --verbose soak      (SOAK_S sets its length; 600) */
#include "bench/random.h"
#include "integration/clients/raw.h"
#include "integration/clients/stage.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    GUARDS = 1000,
    FIRST_GUARD = 10000,
    CLIENTS = 500,
    FIRST_CLIENT = 100, /* also the id of the first entity */
    TEAMS = 7,
    SIDE_M = 400,
    REPORTS = 10
};

static struct random chance = {1};
static struct soak_client {
    percept_client *client;
    uint64_t id; /* of its client; a new one each time that it joins */
    unsigned team;
    bool spectates;
    double x, z, heading;
} members[CLIENTS];
static uint64_t summaries, last_id = FIRST_CLIENT;

static void on_changed(void *context, const percept_client *client, uint64_t observer)
{
    (void)context, (void)client, (void)observer;
    summaries++;
}

static void walk(struct soak_client *member, uint64_t id)
{
    member->heading += random_between(&chance, -0.2, 0.2);
    member->x = fmod(member->x + 0.2 * cos(member->heading) + SIDE_M, SIDE_M);
    member->z = fmod(member->z + 0.2 * sin(member->heading) + SIDE_M, SIDE_M);
    stage_move(id, member->x, member->z);
    percept_set_number(percept_host_entity(stage.host, id), "team", member->team);
}

/* One in four leaves for good, by a revocation or the removal of its entity, and a new client takes
 * its place. Of those who join, one in a hundred spectates and one in ten sees for its team. */
static void rejoin(size_t index)
{
    struct soak_client *member = &members[index];
    uint64_t entity = FIRST_CLIENT + index;
    uint64_t leaving = member->id ? random_below(&chance, 8) : UINT64_MAX;
    if (leaving == 0)
        percept_set_id(percept_host_item(stage.host, "revoke"), "id", member->id);
    if (leaving == 1)
        percept_host_remove(stage.host, entity);
    if (leaving == 1 && member->spectates)
        percept_set_id(percept_host_item(stage.host, "revoke"), "id", member->id);
    if (leaving <= 1 || member->id == 0)
        member->id = ++last_id;
    member->team = 2 + (unsigned)random_below(&chance, TEAMS);
    walk(member, entity);
    uint64_t role = random_below(&chance, 100);
    member->spectates = role == 0;
    percept_item *grant = stage_grant(member->id, member->spectates ? 0 : entity);
    if (role >= 90)
        percept_set_text(grant, "disclosure", "team");
    percept_set_number(grant, "progress", false);
    percept_client_destroy(members[index].client);
    members[index].client = percept_client_create(on_changed, NULL);
    percept_client_connect(members[index].client, stage.daemon.client,
                           percept_host_token(stage.host, grant));
}

/* Noise as a datagram, and as a packet on a connection that is then left open. */
static void send_noise(ENetHost *host)
{
    unsigned char bytes[1500];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)random_next(&chance);
    ENetAddress daemon = raw_address(stage.daemon.client);
    size_t size = 1 + random_below(&chance, sizeof bytes);
    enet_socket_send(host->socket, &daemon, &(ENetBuffer){.data = bytes, .dataLength = size}, 1);
    enet_host_connect(host, &daemon, 1, 0);
    bytes[0] = (unsigned char)random_below(&chance, 6);
    for (ENetEvent event; enet_host_service(host, &event, 0) > 0;) {
        if (event.type == ENET_EVENT_TYPE_CONNECT)
            enet_peer_send(event.peer, 0,
                           enet_packet_create(bytes, size, ENET_PACKET_FLAG_RELIABLE));
        else if (event.type == ENET_EVENT_TYPE_RECEIVE)
            enet_packet_destroy(event.packet);
    }
}

static void play_frame(ENetHost *noisy)
{
    for (size_t i = 0; i < CLIENTS; i++)
        walk(&members[i], FIRST_CLIENT + i);
    rejoin(random_below(&chance, CLIENTS));
    stage_frames(1);
    if (stage.refused)
        cr_assert_fail("%s", stage.refused);
    for (size_t i = 0; i < CLIENTS; i++)
        if (percept_client_poll(members[i].client, 0) == PERCEPT_DENIED)
            cr_assert_fail("%s", percept_client_error(members[i].client));
    send_noise(noisy);
}

static double resident_mb(void)
{
    char status[4096] = "";
    FILE *file = fopen(scratch_format("/proc/%d/status", stage.daemon.process.pid), "r");
    cr_assert(file && fread(status, 1, sizeof status - 1, file) > 0);
    fclose(file);
    return strtod(strstr(status, "VmRSS:") + strlen("VmRSS:"), NULL) / 1024;
}

static void populate(void)
{
    for (uint64_t id = FIRST_GUARD; id < FIRST_GUARD + GUARDS; id++) {
        stage_guard(id, 0);
        percept_set_vector(percept_host_entity(stage.host, id), "at",
                           random_between(&chance, 0, SIDE_M), 0,
                           random_between(&chance, 0, SIDE_M));
    }
    for (size_t i = 0; i < CLIENTS; i++) {
        members[i].x = random_between(&chance, 0, SIDE_M);
        members[i].z = random_between(&chance, 0, SIDE_M);
        members[i].heading = random_between(&chance, 0, 2 * M_PI);
        rejoin(i);
    }
}

Test(soak, memory_stays_flat, .fini = stage_stop)
{
    const char *length = getenv("SOAK_S");
    int64_t length_ms = 1000 * (length ? strtol(length, NULL, 10) : 600);
    /* The limit is reached early on, so that the table of grants has stopped growing. */
    stage_start("limits: {client_grants: 1000}");
    populate();
    ENetHost *noisy = enet_host_create(NULL, 64, 1, 0, 0);
    double memory_mb[REPORTS];
    int64_t started_ms = now_ms();
    for (int report = 0; report < REPORTS; report++) {
        /* The least, since passing buffers add about a tenth to any one reading. */
        memory_mb[report] = INFINITY;
        while (now_ms() - started_ms < length_ms * (report + 1) / REPORTS) {
            play_frame(noisy);
            memory_mb[report] = fmin(memory_mb[report], resident_mb());
            int64_t early_ms = started_ms + stage.time_us / 1000 - now_ms();
            sleep_ms(early_ms > 0 ? early_ms : 0);
        }
        printf("%4d s: %.1f MB, %d frames, %.0f clients, %.0f logins, %.0f malformed, %llu "
               "summaries\n",
               (int)((now_ms() - started_ms) / 1000), memory_mb[report],
               (int)(stage.time_us / FRAME_US), stage_counter("clients"), stage_counter("logins"),
               stage_counter("malformed"), (unsigned long long)summaries);
        fflush(stdout);
    }
    enet_host_destroy(noisy);
    for (size_t i = 0; i < CLIENTS; i++)
        percept_client_destroy(members[i].client);
    cr_assert_leq(memory_mb[REPORTS - 1], 1.05 * memory_mb[REPORTS / 2 - 1],
                  "it grew in the second half");
}
