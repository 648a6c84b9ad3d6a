/* The whole step against the peers' sight alone, turn about, comparing every pair. */
#include "bench/baseline.h"
#include "bench/rows.h"
#include "bench/script.h"

enum {
    /* Each side plays this many in a turn: few, so that both meet the same load on the machine, but
     * not one, since neither would share a core with the other. */
    TURN_FRAMES = 10,
    STREAM_FRAMES = 30,
    BULLET_FRAMES = 3,
    DEFAULT_INTERVAL_FRAMES = TICK_HZ / 10
};

struct referee {
    const struct workload *workload;
    const struct soup *soup;
    pair_array changes[TURN_FRAMES], theirs[TURN_FRAMES];
    pair_array ours; /* what a host would believe from the events so far */
    json_int_t mismatches, grazes;
};

static int compare_pairs(const void *a, const void *b)
{
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void judge_difference(struct referee *referee, int frame, uint64_t pair)
{
    const struct vec3 *at = workload_at(referee->workload, frame);
    struct vec3 eye = vec3_add(at[pair >> 32], (struct vec3){0, EYE_HEIGHT_M, 0}), points[3];
    size_t count = points_in_view(eye, workload_facing(referee->workload, frame)[pair >> 32],
                                  at[(uint32_t)pair], points);
    bool grazes = false;
    /* One mismatch already fails the run, so a flood of them is not worth examining. */
    for (size_t i = 0; i < count && !grazes && referee->mismatches < 100; i++)
        grazes = soup_grazes(referee->soup, eye, points[i]);
    ++*(grazes ? &referee->grazes : &referee->mismatches);
}

static void note_changes(const struct sim_result *result, pair_array *changes)
{
    for (size_t i = 0; i < result->event_count; i++) {
        const struct event *event = &result->events[i];
        if (event->kind == EVENT_SENSE && strcmp(event->text, "sight") == 0)
            array_push(changes, (event->observer - 1) << 32 | (event->target - 1));
    }
}

/* A pair's events alternate, so each one switches it. Leaves the pairs sorted. */
static void apply_changes(pair_array *pairs, pair_array *changes)
{
    array_append(pairs, changes->items, changes->count);
    array_free(changes);
    array_sort(pairs, compare_pairs);
    size_t kept = 0;
    array_for(pair, pairs)
        if (kept > 0 && pairs->items[kept - 1] == *pair)
            kept--;
        else
            pairs->items[kept++] = *pair;
    pairs->count = kept;
}

static void compare_frame(struct referee *referee, int frame)
{
    pair_array *ours = &referee->ours, *theirs = &referee->theirs[frame % TURN_FRAMES];
    apply_changes(ours, &referee->changes[frame % TURN_FRAMES]);
    array_sort(theirs, compare_pairs);
    for (size_t i = 0, j = 0; i < ours->count || j < theirs->count;) {
        uint64_t a = i < ours->count ? ours->items[i] : UINT64_MAX;
        uint64_t b = j < theirs->count ? theirs->items[j] : UINT64_MAX;
        if (a != b)
            judge_difference(referee, frame, a < b ? a : b);
        i += a <= b;
        j += b <= a;
    }
    array_free(theirs);
}

static double time_peer(struct baseline *baseline, enum method method, int frame)
{
    double start = cpu_ms();
    baseline_step(baseline, method, frame);
    return cpu_ms() - start;
}

static double median_of_peer(struct baseline *baseline, enum method method, int frames)
{
    samples times = {0};
    for (int i = 0; i < frames; i++)
        array_push(&times, time_peer(baseline, method,
                                     WARM_FRAMES + i * baseline->workload->recipe.frames / frames));
    return take_median(&times);
}

static void add_other_peers(json_t *row, struct baseline *baseline, struct soup *soup)
{
    if (embree_has_streams())
        json_object_set_new(
            row, "embree_stream_p50_ms",
            json_real(median_of_peer(baseline, METHOD_EMBREE_STREAM, STREAM_FRAMES)));
    struct bullet *bullet = bullet_create((float *)soup->vertices.items, soup->vertices.count,
                                          soup->indices.items, soup->indices.count / 3);
    baseline->bullet = bullet;
    json_object_set_new(row, "bullet_p50_ms",
                        json_real(median_of_peer(baseline, METHOD_BULLET, BULLET_FRAMES)));
    bullet_destroy(bullet);
}

static json_t *race(struct baseline *baseline, struct referee *referee, double level_mb)
{
    const struct workload *workload = baseline->workload;
    struct script_run player = script_run_start((struct script){workload}, (struct sim_options){0});
    samples ours = {0}, theirs = {0};
    double events = 0, frames = workload->frames;
    for (int first = 0; first < workload->frames; first += TURN_FRAMES) {
        int end = first + TURN_FRAMES < workload->frames ? first + TURN_FRAMES : workload->frames;
        for (int frame = first; frame < end; frame++) {
            array_push(&theirs, time_peer(baseline, METHOD_EMBREE, frame));
            array_append(&referee->theirs[frame - first], baseline->visible.items,
                         baseline->visible.count);
        }
        for (int frame = first; frame < end; frame++) {
            script_run_step(&player, frame);
            array_push(&ours, player.cpu_ms);
            events += (double)player.result.event_count;
            note_changes(&player.result, &referee->changes[frame - first]);
        }
        for (int frame = first; frame < end; frame++)
            compare_frame(referee, frame);
        if (end <= WARM_FRAMES)
            ours.count = theirs.count = 0;
    }
    double our_p99 = percentile(&ours, 99), their_p99 = percentile(&theirs, 99);
    double our_p50 = take_median(&ours), their_p50 = take_median(&theirs);
    return json_pack("{ss sf sI sI sf sf sf sf sf sf sf sf sf}", "workload", workload->recipe.name,
                     "speedup", their_p50 / our_p50, "mismatches", referee->mismatches,
                     "grazing_differences", referee->grazes, "p50_ms", our_p50, "p99_ms", our_p99,
                     "baseline_p50_ms", their_p50, "baseline_p99_ms", their_p99, "memory_mb",
                     level_mb + script_run_stop(&player), "rays_per_frame",
                     (double)baseline->rays / frames, "share_blocked",
                     (double)baseline->blocked / (double)baseline->rays, "targets_per_cone",
                     (double)baseline->candidates / frames / (double)workload->observers,
                     "events_per_frame", events / frames);
}

static struct embree *start_embree(struct soup *soup)
{
    struct embree *embree = embree_create(soup);
    if (!embree)
        give_up("Embree does not start on this CPU");
    return embree;
}

/* No pair is compared here: the two sides sample at other moments, and only ours has hysteresis. */
json_t *measure_default_profile(const struct workload *workload)
{
    struct soup soup = soup_of(model_level(workload->model));
    struct embree *embree = start_embree(&soup);
    struct baseline baseline = {workload, embree, .resting_frames = DEFAULT_INTERVAL_FRAMES - 1};
    struct script_run run = script_run_start(
        (struct script){workload, .extras.default_profile = true}, (struct sim_options){0});
    samples ours = {0}, theirs = {0};
    for (int first = 0; first < workload->frames; first += TURN_FRAMES) {
        int end = first + TURN_FRAMES < workload->frames ? first + TURN_FRAMES : workload->frames;
        for (int frame = first; frame < end; frame++)
            array_push(&theirs, time_peer(&baseline, METHOD_EMBREE, frame));
        for (int frame = first; frame < end; frame++) {
            script_run_step(&run, frame);
            array_push(&ours, run.cpu_ms);
        }
        if (end <= WARM_FRAMES)
            ours.count = theirs.count = 0;
    }
    script_run_stop(&run);
    baseline_free(&baseline);
    embree_destroy(embree);
    soup_free(&soup);
    double our_p50 = take_median(&ours), their_p50 = take_median(&theirs);
    return json_pack("{ss ss sf sf sf}", "measure", "default_profile", "map", workload->recipe.name,
                     "speedup", their_p50 / our_p50, "p50_ms", our_p50, "baseline_p50_ms",
                     their_p50);
}

json_t *measure_speed(const struct workload *workload, double level_mb, bool all_peers)
{
    struct soup soup = soup_of(model_level(workload->model));
    struct embree *embree = start_embree(&soup);
    struct baseline baseline = {workload, embree};
    struct referee referee = {workload, &soup};
    json_t *row = race(&baseline, &referee, level_mb);
    if (all_peers)
        add_other_peers(row, &baseline, &soup);
    array_free(&referee.ours);
    baseline_free(&baseline);
    embree_destroy(embree);
    soup_free(&soup);
    return row;
}
