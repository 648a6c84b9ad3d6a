/* `percept replay`: runs a recording again, and checks it against what happened the first time. */
#include "replay/changes.h"
#include "replay/output.h"
#include "replay/set_flags.h"
#include "system/pool.h"

enum {
    THREADS_MAX = 256
};

struct replay {
    const char *path;
    const char *explained; /* the pair to explain, in place of printing lines; or NULL */
    struct replayer_options options;
    struct replayer *recorded;
    struct replayer *changed; /* the same match under --set, or NULL */
    size_t frame_count;       /* to play */
    struct printer printer;
    struct changes changes;
    struct arena arena;
    bool diverged;
};

static void print_caveats(const struct replay *replay, const struct recording_info *info)
{
    double end_s = info->frame_count ? (double)info->times_us[info->frame_count - 1] / 1e6 : 0;
    if (info->cut_short)
        fprintf(stderr,
                "warning: %s is cut short or damaged at byte %llu; it plays up to there: %zu "
                "frames, to %.3f s\n",
                replay->path, (unsigned long long)info->good_bytes, info->frame_count, end_s);
    if (info->stopped)
        fprintf(stderr, "warning: %s ends early, at %.3f s: %s\n", replay->path, end_s,
                info->stopped);
    if (info->sim_version != SIM_VERSION)
        fprintf(stderr,
                "warning: %s is from simulation version %u (release %s), and this is version %d; "
                "it plays, but events may differ and hashes are not compared\n",
                replay->path, info->sim_version, info->release, SIM_VERSION);
}

static bool choose_end(struct replay *replay, const struct arguments *arguments,
                       struct error *error)
{
    const struct recording_info *info = replayer_info(replay->recorded);
    double at_s = NAN;
    if (!argument_number(arguments, "at", 0, (double)TIME_LIMIT_US / 1e6, &at_s, error))
        return false;
    replay->frame_count = info->frame_count;
    if (!is_set(at_s))
        return true;
    int64_t at_us = llround(at_s * 1e6);
    replay->frame_count = replayer_position_at(replay->recorded, at_us);
    if (replay->frame_count == 0)
        return error_set(error, "%s: it has no frame at or before %g s", replay->path, at_s);
    int64_t last_us = info->times_us[replay->frame_count - 1];
    if (replay->frame_count == info->frame_count && last_us < at_us)
        fprintf(stderr, "warning: %s ends at %.3f s\n", replay->path, (double)last_us / 1e6);
    return true;
}

static bool open_players(struct replay *replay, const struct arguments *arguments,
                         struct error *error)
{
    double threads = 1;
    if (!argument_number(arguments, "threads", 1, THREADS_MAX, &threads, error))
        return false;
    replay->options.workers = pool_create((size_t)threads);
    replay->options.portable = argument(arguments, "portable") != NULL;
    replay->recorded = replayer_open(replay->path, &replay->options, error);
    if (!replay->recorded)
        return false;
    const struct recording_info *info = replayer_info(replay->recorded);
    print_caveats(replay, info);
    if (!set_flags_read(arguments, info, &replay->arena, &replay->options, error))
        return false;
    if (replay->options.override_count == 0)
        return true;
    replay->changed = replayer_open(replay->path, &replay->options, error);
    return replay->changed != NULL;
}

static void note_divergence(struct replay *replay, const struct played_frame *played)
{
    if (replay->diverged || !(played->events_differ || played->state_differs))
        return;
    replay->diverged = true;
    fflush(stdout);
    fprintf(stderr, "%s: the replay first differs in frame %zu, at %.6f s: ", replay->path,
            played->index, (double)played->frame.time_us / 1e6);
    if (played->events_differ)
        fprintf(stderr, "its %zu events are not the %zu that were recorded\n",
                played->result.event_count, played->recorded_event_count);
    else
        fputs("its events are the same, but its poses or beliefs are not\n", stderr);
}

static struct sim *shown_sim(struct replay *replay)
{
    return replayer_sim(replay->changed ? replay->changed : replay->recorded);
}

static void show_frame(struct replay *replay, const struct played_frame *shown)
{
    for (size_t i = 0; i < shown->frame.item_count; i++)
        printer_note_item(&replay->printer, &shown->frame.items[i]);
    if (!replay->explained)
        output_frame(&replay->printer, shown_sim(replay), shown);
}

/* Plays both runs side by side, and prints only how they differ. */
static bool sum_up_changes(struct replay *replay, struct error *error)
{
    for (size_t i = 0; i < replay->frame_count; i++) {
        struct played_frame recorded, changed;
        if (!replayer_step(replay->recorded, &recorded, error) ||
            !replayer_step(replay->changed, &changed, error) ||
            !set_flags_check(&recorded, &changed, error))
            return false;
        note_divergence(replay, &recorded);
        changes_note(&replay->changes, RUN_RECORDED, replayer_sim(replay->recorded));
        changes_note(&replay->changes, RUN_CHANGED, replayer_sim(replay->changed));
    }
    if (!replay->explained)
        changes_print(&replay->changes, replay->printer.json ? stderr : stdout);
    return true;
}

/* The summary comes first, since the lines may be many thousands. So the changed run is played
 * twice, which costs time but no memory. */
static bool play(struct replay *replay, struct error *error)
{
    if (replay->changed &&
        !(sum_up_changes(replay, error) && replayer_seek(replay->changed, 0, error)))
        return false;
    for (size_t i = 0; i < replay->frame_count; i++) {
        struct played_frame shown;
        if (!replayer_step(replay->changed ? replay->changed : replay->recorded, &shown, error))
            return false;
        note_divergence(replay, &shown);
        show_frame(replay, &shown);
    }
    if (replay->explained)
        return output_explanation(&replay->printer, shown_sim(replay), replay->explained, error);
    fflush(stdout);
    if (!replay->changed && !replay->diverged &&
        replayer_info(replay->recorded)->sim_version == SIM_VERSION)
        fprintf(stderr, "%zu frames replayed identically\n", replay->frame_count);
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct replay replay = {.path = arguments->operands[0],
                            .explained = argument(arguments, "explain"),
                            .printer = {.out = stdout,
                                        .json = argument(arguments, "json") != NULL,
                                        .threat = argument(arguments, "threat") != NULL}};
    struct error error;
    bool good = open_players(&replay, arguments, &error) &&
                choose_end(&replay, arguments, &error) && play(&replay, &error);
    replayer_close(replay.recorded);
    replayer_close(replay.changed);
    pool_destroy(replay.options.workers);
    printer_free(&replay.printer);
    changes_free(&replay.changes);
    arena_free(&replay.arena);
    if (!good)
        return command_fail(EXIT_BAD_INPUT, &error);
    return replay.diverged ? EXIT_MISMATCH : EXIT_OK;
}

static const struct flag flags[] = {
    {"json", NULL, "Print one JSON object a line."},
    {"threat", NULL, "Print changes of threat level too."},
    {"set", "PROFILE.SETTING=VALUE", "Replay with this setting, and sum up what changed."},
    {"at", "SECONDS", "Stop at this game time."},
    {"explain", "OBSERVER,TARGET", "Print only why, where it stops; by ids or names."},
    {"threads", "N", "Simulate on N threads (default 1)."},
    {"portable", NULL, "Use only the instructions that every CPU has."},
    {0}};

const struct command command_replay = {
    "replay", "FILE", 1, 1, "Run a recording again, as it was or with other settings.", flags, run};
