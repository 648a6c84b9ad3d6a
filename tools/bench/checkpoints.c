/* How long the host waits in the frames in which the daemon takes a checkpoint. Frames follow one
 * another with no pause, so whatever the daemon does after a result delays the next one. */
#include "bench/remote.h"
#include "bench/rows.h"

#define SIDE_M 200.0
#define STRIDE_M 0.05

enum {
    TARGETS = 500,
    OBSERVERS = 3000,
    CROWD = TARGETS + OBSERVERS,
    FRAME_US = 40000,
    INTERVAL_FRAMES = 75,
    CHECKPOINTS = 7
};

struct wandering_crowd {
    uint64_t ids[CROWD];
    double at[CROWD][3], facing[CROWD][3];
};

static double unit_random(uint64_t key)
{
    return (double)(id_mix(key) >> 11) / 0x1p53;
}

static void add_crowd(percept_host *host, struct wandering_crowd *crowd)
{
    percept_host_profile(host, "zombie");
    for (uint64_t i = 0; i < CROWD; i++) {
        double angle = unit_random(3 * i + 1) * 2 * M_PI;
        crowd->ids[i] = i + 1;
        crowd->at[i][0] = unit_random(3 * i + 2) * SIDE_M;
        crowd->at[i][2] = unit_random(3 * i + 3) * SIDE_M;
        crowd->facing[i][0] = cos(angle);
        crowd->facing[i][2] = sin(angle);
        percept_item *entity = percept_host_entity(host, i + 1);
        percept_set_number(entity, "team", i < TARGETS ? 1 : 2);
        percept_set_text(entity, "profile", i < TARGETS ? "" : "zombie");
    }
}

static double wait_for_frame(percept_host *host, struct wandering_crowd *crowd, int frame)
{
    for (size_t i = 0; i < CROWD; i++) {
        for (size_t axis = 0; axis < 3; axis += 2) {
            crowd->at[i][axis] += STRIDE_M * crowd->facing[i][axis];
            if (crowd->at[i][axis] < 0 || crowd->at[i][axis] > SIDE_M)
                crowd->facing[i][axis] = -crowd->facing[i][axis];
        }
    }
    double start_ms = wall_ms();
    percept_host_poses(host, CROWD, crowd->ids, crowd->at[0], crowd->facing[0], NULL);
    if (percept_host_submit(host, (int64_t)frame * FRAME_US) != PERCEPT_OK ||
        percept_host_poll(host, 60000) != PERCEPT_OK)
        give_up("%s", percept_host_error(host));
    for (percept_event event = {.size = sizeof event}; percept_host_next_event(host, &event);)
        continue;
    return wall_ms() - start_ms;
}

json_t *measure_checkpoints(const char *perceptd)
{
    struct remote remote = remote_start(perceptd);
    struct wandering_crowd *crowd = memory_alloc(1, sizeof *crowd);
    percept_host *host = percept_host_create();
    percept_set_number(percept_host_options(host), "checkpoint_interval_s",
                       INTERVAL_FRAMES * FRAME_US / 1e6);
    if (percept_host_connect(host, remote_address(&remote, "host"), "bench", 5000) != PERCEPT_OK)
        give_up("%s", percept_host_error(host));
    add_crowd(host, crowd);
    /* The records are copied after the result of frame 0 of each interval, and so delay frame 1.
     * The next 48 frames each follow a slice of the rest. */
    samples copying = {0}, slicing = {0}, usual = {0};
    for (int frame = 0; frame < (CHECKPOINTS + 1) * INTERVAL_FRAMES; frame++) {
        double wait_ms = wait_for_frame(host, crowd, frame);
        int phase = frame % INTERVAL_FRAMES;
        samples *kind = phase == 1 ? &copying : phase > 1 && phase < 50 ? &slicing : &usual;
        if (frame > INTERVAL_FRAMES)
            array_push(kind, wait_ms);
    }
    percept_host_destroy(host);
    memory_free(crowd);
    remote_stop(&remote);
    double copy = take_median(&copying), slice = take_median(&slicing), rest = take_median(&usual);
    return json_pack("{ss sf sf sf sf}", "measure", "checkpoints", "ratio",
                     greater(copy, slice) / rest, "copy_frame_ms", copy, "slice_frame_ms", slice,
                     "usual_ms", rest);
}
