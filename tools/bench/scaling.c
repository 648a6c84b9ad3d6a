/* The simulation against itself: two variants take each frame in turn. */
#include "bench/rows.h"
#include "bench/script.h"
#include "system/pool.h"

enum {
    REPLAY_DOORS = 40
};

struct duel {
    double p50_ms[2], memory_mb[2];
    bool same_events;
};

static struct duel duel(struct script_run first, struct script_run second, bool by_wall_clock)
{
    struct script_run players[2] = {first, second};
    samples times[2] = {0};
    for (int frame = 0; frame < first.script.workload->frames; frame++)
        for (int i = 0; i < 2; i++) {
            script_run_step(&players[i], frame);
            if (frame >= WARM_FRAMES)
                array_push(&times[i], by_wall_clock ? players[i].wall_ms : players[i].cpu_ms);
        }
    struct duel outcome = {.same_events = players[0].hash == players[1].hash};
    for (int i = 0; i < 2; i++) {
        outcome.p50_ms[i] = take_median(&times[i]);
        outcome.memory_mb[i] = script_run_stop(&players[i]);
    }
    return outcome;
}

static struct script_run plain(struct script script)
{
    return script_run_start(script, (struct sim_options){0});
}

json_t *measure_threads(const struct workload *workload)
{
    struct workers *pool = pool_create(2);
    struct script script = {workload};
    struct duel outcome =
        duel(plain(script), script_run_start(script, (struct sim_options){.workers = pool}), true);
    pool_destroy(pool);
    return json_pack("{ss sf sf sf sb}", "measure", "threads", "ratio",
                     outcome.p50_ms[0] / outcome.p50_ms[1], "one_thread_p50_ms", outcome.p50_ms[0],
                     "two_threads_p50_ms", outcome.p50_ms[1], "identical", outcome.same_events);
}

json_t *measure_sniper(const struct workload *workload)
{
    struct duel outcome = duel(plain((struct script){workload}),
                               plain((struct script){workload, .sniper = true}), false);
    return json_pack("{ss sf sf sf}", "measure", "sniper", "added_percent",
                     100 * (outcome.p50_ms[1] / outcome.p50_ms[0] - 1), "without_p50_ms",
                     outcome.p50_ms[0], "with_p50_ms", outcome.p50_ms[1]);
}

json_t *measure_scale(const struct workload *few, const struct workload *many)
{
    struct duel outcome = duel(plain((struct script){few}), plain((struct script){many}), false);
    return json_pack("{ss sf sf sf sf sf sf}", "measure", "scale", "time_ratio",
                     outcome.p50_ms[1] / outcome.p50_ms[0], "memory_ratio",
                     outcome.memory_mb[1] / outcome.memory_mb[0], "few_p50_ms", outcome.p50_ms[0],
                     "many_p50_ms", outcome.p50_ms[1], "few_mb", outcome.memory_mb[0], "many_mb",
                     outcome.memory_mb[1]);
}

json_t *measure_replay(const struct workload *workload)
{
    struct workers *pool = pool_create(3);
    struct script script = {workload, .doors = REPLAY_DOORS};
    struct duel threaded = duel(
        plain(script),
        script_run_start(script, (struct sim_options){.workers = pool, .portable = true}), false);
    pool_destroy(pool);
    struct duel portable = duel(
        plain(script), script_run_start(script, (struct sim_options){.portable = true}), false);
    struct duel uncached =
        duel(plain(script), script_run_start(script, (struct sim_options){.without_caches = true}),
             false);
    return json_pack("{ss sb sf sf sf}", "measure", "replay", "identical",
                     threaded.same_events && portable.same_events && uncached.same_events,
                     "with_doors_p50_ms", portable.p50_ms[0], "portable_p50_ms", portable.p50_ms[1],
                     "without_caches_p50_ms", uncached.p50_ms[1]);
}
