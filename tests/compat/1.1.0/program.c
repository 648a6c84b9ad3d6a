/* A game built against this release's headers. It runs in the folder that holds its files.
 *
 *   program play ADDRESS [FOLDER]   plays a match; saves a checkpoint and packets in FOLDER
 *   program restore ADDRESS         goes on from the stored checkpoint
 *   program receive                 gives a client the stored packets */
#include <percept/client.h>
#include <percept/host.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GUARD = 1,
    THIEF = 2,
    LEVEL = 3,
    PLAYER = 4,
    DOG = 5,
    YARD = 6,
    HILL = 7,
    FRAMES = 30,
    FRAME_US = 100000
};

static percept_host *host;
static percept_client *client;
static FILE *checkpoint, *packets;
static unsigned char contents[1 << 16];

static void check(percept_status status)
{
    if (status == PERCEPT_OK)
        return;
    fprintf(stderr, "%s: %s %s\n", percept_status_name(status), percept_host_error(host),
            percept_client_error(client));
    exit(1);
}

static FILE *open_file(const char *folder, const char *name, const char *mode)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        exit(1);
    }
    return file;
}

static size_t read_file(const char *name)
{
    FILE *file = open_file(".", name, "rb");
    size_t size = fread(contents, 1, sizeof contents, file);
    fclose(file);
    return size;
}

static void take(const percept_event *event)
{
    if (event->kind == PERCEPT_EVENT_REFUSED) {
        printf("refused: %s\n", event->text);
    } else if (event->kind == PERCEPT_EVENT_STATE || event->kind == PERCEPT_EVENT_BELIEF) {
        printf("%s at z %.0f\n", percept_state_name(event->state), event->position[2]);
    } else if (event->kind == PERCEPT_EVENT_SENSE) {
        printf("%s %s%s%s\n", event->name, percept_phase_name(event->phase),
               event->tag_count ? " " : "", event->tag_count ? event->tags[0] : "");
    } else if (event->kind == PERCEPT_EVENT_REPLY && checkpoint) {
        fwrite(event->bytes, 1, event->byte_count, checkpoint);
    } else if (event->kind == PERCEPT_EVENT_RELAY && packets) {
        fputc((int)(event->byte_count & 255), packets);
        fputc((int)(event->byte_count >> 8), packets);
        fwrite(event->bytes, 1, event->byte_count, packets);
    }
}

static void settle(void)
{
    check(percept_host_poll(host, 60000));
    percept_event event = {.size = sizeof event};
    while (percept_host_next_event(host, &event))
        take(&event);
}

static void upload_yard(void)
{
    const double vertices[] = {190, 0, -10, 210, 0, -10, 200, 0, 10}, heights[] = {0, 0, 0, 1};
    const uint32_t indices[] = {0, 1, 2}, materials[] = {0};
    const char *const names[] = {"stone"};
    check(percept_host_upload_triangles_with_materials(host, YARD, vertices, 3, indices, 1,
                                                       materials, names, 1));
    check(percept_host_upload_heightfield_with_diagonal(host, HILL, heights, 2, 2, 1,
                                                        PERCEPT_DIAGONAL_ANTI));
}

/* Far from the match, so that it adds no event, but it is in the frames and the checkpoint. */
static void furnish_yard(void)
{
    percept_set_id(percept_host_occluder(host, YARD), "mesh.id", YARD);
    percept_item *item = percept_host_item(host, "walkable");
    percept_set_id(item, "id", YARD);
    percept_set_id(item, "mesh.id", YARD);
    item = percept_host_item(host, "link");
    percept_set_id(item, "id", 1);
    percept_set_vector(item, "from", 195, 0, -8);
    percept_set_vector(item, "to", 205, 0, -8);
    item = percept_host_occluder(host, HILL);
    percept_set_vector(item, "capsule.center", 202, 1, 0);
    percept_set_number(item, "capsule.radius_m", 0.3);
    percept_set_number(item, "capsule.height_m", 2);
    percept_set_number(item, "movable", true);
    item = percept_host_item(host, "light");
    percept_set_id(item, "id", 1);
    percept_set_vector(item, "at", 200, 3, 0);
    percept_set_number(item, "range_m", 8);
    item = percept_host_item(host, "stance");
    percept_set_text(item, "name", "sitting");
    percept_set_vector(item, "eye", 0.2, 0.6, 0);
    item = percept_host_entity(host, DOG);
    percept_set_text(item, "profile", "percept/dog");
    percept_set_text(item, "stance", "sitting");
    percept_set_vector(item, "at", 200, 0, 0);
    percept_host_looks(host, 1, &(uint64_t){DOG}, (const double[]){0, 0, 1});
}

/* The thief stands behind a pillar, and then steps out. */
static void play(void)
{
    percept_set_id(percept_host_occluder(host, LEVEL), "mesh.id", LEVEL);
    percept_item *item = percept_host_profile(host, "guard");
    percept_set_number(item, "replication.enabled", true);
    item = percept_host_entity(host, GUARD);
    percept_set_text(item, "profile", "guard");
    percept_set_number(item, "team", 1);
    percept_set_vector(item, "at", 8.5, 0, 0);
    percept_set_number(percept_host_entity(host, THIEF), "team", 2);
    item = percept_host_item(host, "client");
    percept_set_id(item, "id", PLAYER);
    percept_set_id(item, "entity", THIEF);
    percept_set_number(item, "relay", true);
    percept_set_number(item, "persistent", true);
    percept_set_number(item, "light", true);
    furnish_yard();

    for (int frame = 0; frame < FRAMES; frame++) {
        const uint64_t id = THIEF;
        const double at[3] = {12, 0, frame < 5 ? 0 : 2};
        const char *const tags[] = {"step"};
        percept_host_poses(host, 1, &id, at, NULL, NULL);
        if (frame == 1)
            percept_set_texts(percept_host_sound(host, THIEF, 70), "tags", tags, 1);
        if (frame == FRAMES - 1)
            percept_host_query(host, "checkpoint", 1);
        check(percept_host_submit(host, frame * FRAME_US));
        settle();
    }
}

static void restore(void)
{
    check(percept_host_restore(host, contents, read_file("checkpoint")));
    settle();
    percept_set_id(percept_host_query(host, "beliefs", 1), "observer", GUARD);
    settle();
    percept_set_vector(percept_host_entity(host, THIEF), "at", 12, 0, 0);
    check(percept_host_submit(host, (FRAMES + 1) * FRAME_US));
    settle();
}

static void receive(void)
{
    size_t total = read_file("client_packets");
    for (size_t at = 0, size; at < total; at += 2 + size) {
        size = contents[at] | (size_t)contents[at + 1] << 8;
        check(percept_client_receive(client, contents + at + 2, size));
    }
    check(percept_client_status(client));
    double smooth = percept_client_smooth_meter(client, GUARD, THIEF, 0);
    if (percept_client_light(client) != 1 || !(smooth >= 0 && smooth <= 1))
        puts("the light gem or the smooth meter is wrong");
    percept_summary summary = {.size = sizeof summary};
    percept_target target = {.size = sizeof target};
    percept_client_summary(client, GUARD, &summary);
    percept_client_target(client, GUARD, 0, &target);
    printf("%s: %d is %s at z %.0f, meter %.0f, watched %d\n",
           percept_awareness_name(summary.awareness), (int)target.target,
           percept_state_name(target.state), target.position[2],
           percept_client_meter(client, GUARD, THIEF), percept_client_watched(client, 0, THIEF));
}

int main(int argc, char **argv)
{
    host = percept_host_create();
    client = percept_client_create(NULL, NULL);
    if (argc > 2) {
        check(percept_host_connect(host, argv[2], "compat", 60000));
        check(percept_host_upload_level(host, LEVEL, contents, read_file("level.plevel")));
        upload_yard();
    }
    if (argc > 3) {
        checkpoint = open_file(argv[3], "checkpoint", "wb");
        packets = open_file(argv[3], "client_packets", "wb");
    }
    if (argc < 3)
        receive();
    else if (strcmp(argv[1], "play") == 0)
        play();
    else
        restore();
    percept_client_destroy(client);
    percept_host_destroy(host);
    return 0;
}
