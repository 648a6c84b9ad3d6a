/* What the links add: the host's round trip, a crowd of players, and a spectator's bytes. */
#include "bench/clients.h"
#include "bench/rows.h"

#define PACKET_BYTES "percept_client_link_packet_bytes_total"
#define TARGET_STATES "percept_client_link_target_states_total"
#define REPLICATION_S "percept_client_link_replication_seconds_total"

/* The replication defaults. */
#define SUMMARY_TARGETS 3
#define SUMMARY_INTERVAL_S 0.25

enum {
    PLAYERS = 1000
};

json_t *measure_in_process(const struct workload *workload)
{
    struct remote_world world = remote_world_start(NULL, "bench", (struct script){workload});
    struct script_run alone = script_run_start((struct script){workload}, (struct sim_options){0});
    samples frames = {0}, steps = {0};
    for (int frame = 0; frame < workload->frames; frame++) {
        double frame_ms = remote_world_step(&world, frame);
        script_run_step(&alone, frame);
        if (frame >= WARM_FRAMES) {
            array_push(&frames, frame_ms);
            array_push(&steps, alone.wall_ms);
        }
    }
    script_run_stop(&alone);
    remote_world_stop(&world);
    double whole = take_median(&frames), step = take_median(&steps);
    return json_pack("{ss sf sf sf}", "measure", "in_process", "ratio", whole / step, "p50_ms",
                     whole, "step_p50_ms", step);
}

json_t *measure_round_trip(const struct workload *workload, const char *perceptd)
{
    struct remote remote = remote_start(perceptd);
    struct remote_world world = remote_world_start(&remote, "bench", (struct script){workload});
    struct script_run player = script_run_start((struct script){workload}, (struct sim_options){0});
    samples trips = {0}, steps = {0};
    for (int frame = 0; frame < workload->frames; frame++) {
        double trip_ms = remote_world_step(&world, frame);
        remote_world_settle(&world);
        script_run_step(&player, frame);
        if (frame >= WARM_FRAMES) {
            array_push(&trips, trip_ms);
            array_push(&steps, player.wall_ms);
        }
    }
    script_run_stop(&player);
    remote_world_stop(&world);
    remote_stop(&remote);
    double p99 = percentile(&trips, 99), trip = take_median(&trips), step = take_median(&steps);
    return json_pack("{ss sf sf sf sf}", "measure", "round_trip", "ratio", trip / step, "p50_ms",
                     trip, "p99_ms", p99, "step_p50_ms", step);
}

/* A world, and what its frames cost. */
struct timed_world {
    struct remote_world world;
    const char *step_metric;
    double stepped_s;
    samples trips, steps;
};

static void step_timed(struct timed_world *timed, const struct remote *remote, int frame)
{
    double trip_ms = remote_world_step(&timed->world, frame);
    remote_world_settle(&timed->world);
    double stepped_s = remote_metric(remote, timed->step_metric);
    if (frame >= WARM_FRAMES) {
        array_push(&timed->trips, trip_ms);
        array_push(&timed->steps, (stepped_s - timed->stepped_s) * 1e3);
    }
    timed->stepped_s = stepped_s;
}

json_t *measure_players(const struct workload *workload, const char *perceptd)
{

    struct remote remote = remote_start(perceptd);
    struct script script = {workload, .replicates = true};
    struct timed_world empty = {remote_world_start(&remote, "empty", script),
                                "percept_step_seconds_sum{world=\"empty\"}"};
    struct timed_world full = {remote_world_start(&remote, "full", script),
                               "percept_step_seconds_sum{world=\"full\"}"};
    client_array players = {0};
    size_t targets = workload->agents - workload->observers;
    for (int frame = 0; frame < workload->frames; frame++) {
        for (size_t i = 0; frame == 1 && i < PLAYERS; i++)
            add_client(&players, &remote, full.world.host, workload->observers + 1 + i % targets,
                       NULL);
        step_timed(&empty, &remote, frame);
        poll_clients(&players); /* so that both worlds start with caches as cold */
        step_timed(&full, &remote, frame);
        await_logins(&players);
    }
    double replication_ms = remote_metric(&remote, REPLICATION_S) * 1e3 / workload->frames;
    close_clients(&players);
    remote_world_stop(&empty.world);
    remote_world_stop(&full.world);
    remote_stop(&remote);
    double without = take_median(&empty.steps), with = take_median(&full.steps);
    return json_pack("{ss sf sf sf sf sf sf}", "measure", "players", "step_added_percent",
                     100 * (with / without - 1), "step_without_p50_ms", without, "step_with_p50_ms",
                     with, "round_trip_without_p50_ms", take_median(&empty.trips),
                     "round_trip_with_p50_ms", take_median(&full.trips), "replication_ms_per_frame",
                     replication_ms);
}

json_t *measure_payload(const struct workload *workload, const char *perceptd)
{
    struct remote remote = remote_start(perceptd);
    struct remote_world world =
        remote_world_start(&remote, "bench", (struct script){workload, .replicates = true});
    client_array spectator = {0};
    add_client(&spectator, &remote, world.host, 0, NULL);
    for (int frame = 0; frame < workload->frames; frame++) {
        /* In real time, since resends and rate limits go by the clock. */
        double next_ms = wall_ms() + 1e3 / TICK_HZ;
        remote_world_step(&world, frame);
        await_logins(&spectator);
        while (wall_ms() < next_ms)
            percept_client_poll(spectator.items[0], 2);
    }
    double bytes = remote_metric(&remote, PACKET_BYTES);
    double states = remote_metric(&remote, TARGET_STATES);
    close_clients(&spectator);
    remote_world_stop(&world);
    remote_stop(&remote);
    double seconds = (double)workload->frames / TICK_HZ;
    double unthrottled = (double)workload->observers * SUMMARY_TARGETS / SUMMARY_INTERVAL_S;
    return json_pack("{ss sf sf sf sf sf}", "measure", "payload", "bytes_per_state", bytes / states,
                     "bytes_per_s", bytes / seconds, "states_per_s", states / seconds,
                     "unthrottled_states_per_s", unthrottled, "unthrottled_bytes_per_s",
                     unthrottled * bytes / states);
}
