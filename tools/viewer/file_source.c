#include "base/json_writer.h"
#include "base/text.h"
#include "coverage/coverage.h"
#include "engine/inspect/inspect.h"
#include "files/recording/replayer.h"
#include "scenario/record.h"
#include "sim/world/entity.h"
#include "viewer/chronicle.h"
#include "viewer/source.h"

#include <inttypes.h>
#include <stdio.h>
#include <uv.h>

enum {
    /* Requests are served one at a time, so none may play for long. */
    SEEK_BUDGET_NS = 150000000,
    HISTORY_BUDGET_NS = 30000000,
    HISTORY_SAMPLES = 2000,
    HISTORY_TARGETS = 32,
    PATH_SIZE = 4096
};

struct cursor {
    struct replayer *replayer;
    size_t furthest; /* up to this frame the player has kept states, and so seeks quickly */
};

struct file_source {
    struct source source;
    struct arena texts;
    char *title;
    const char *path, *scratch_folder; /* the folder is NULL unless the recording is temporary */
    struct cursor shown;
    struct cursor scout; /* runs ahead for the plot; opened when first needed */
    struct chronicle chronicle;
};

static const char *warning_for(const struct recording_info *info)
{
    if (info->sim_version != SIM_VERSION)
        return "recorded by another version of the simulation, so the match may have gone "
               "otherwise";
    return info->cut_short ? "the recording was cut short, and plays up to the cut" : "";
}

static void describe(struct source *source, byte_array *reply)
{
    struct file_source *file = (struct file_source *)source;
    const struct recording_info *info = replayer_info(file->shown.replayer);
    write_open(reply, NULL, '{');
    write_text(reply, "title", file->title);
    write_text(reply, "warning", warning_for(info));
    write_open(reply, "times_s", '[');
    for (size_t i = 0; i < info->frame_count; i++)
        write_number(reply, NULL, (double)info->times_us[i] / 1e6, 6);
    write_close(reply, ']');
    write_close(reply, '}');
}

/* Stops short of the frame at the deadline. */
static bool approach(struct cursor *cursor, uint64_t frame, uint64_t deadline_ns,
                     struct error *error)
{
    struct replayer *replayer = cursor->replayer;
    size_t count = replayer_info(replayer)->frame_count;
    if (frame < 1 || frame > count)
        return error_set(error, "frame %" PRIu64 " is not among the recording's 1 to %zu", frame,
                         count);
    if (!replayer_seek(replayer, frame < cursor->furthest ? frame : cursor->furthest, error))
        return false;
    while (replayer_position(replayer) < frame) {
        if (!replayer_seek(replayer, cursor->furthest + 1, error))
            return false;
        cursor->furthest++;
        if (uv_hrtime() > deadline_ns)
            break;
    }
    return true;
}

static bool seek(struct source *source, uint64_t frame, bool *arrived, struct error *error)
{
    struct cursor *shown = &((struct file_source *)source)->shown;
    bool moved = approach(shown, frame, uv_hrtime() + SEEK_BUDGET_NS, error);
    *arrived = replayer_position(shown->replayer) == frame;
    return moved;
}

static bool ask(struct source *source, const char *request, byte_array *reply, struct error *error)
{
    struct sim *sim = replayer_sim(((struct file_source *)source)->shown.replayer);
    return inspect_answer(sim, request, strlen(request), reply, error);
}

static int by_falling_confidence(const void *a, const void *b)
{
    const struct belief_view *first = a, *second = b;
    return ORDER(second->confidence, first->confidence);
}

static void write_sample(struct replayer *replayer, uint64_t observer, byte_array *reply)
{
    const struct world_view *world_view = sim_world_view(replayer_sim(replayer));
    uint32_t slot = world_view_find(world_view, observer);
    struct observer_view view;
    belief_view_array beliefs = {0};
    if (slot != NO_INDEX && world_view_observer(world_view, slot, &view))
        world_view_beliefs(world_view, slot, EVERY_STATE, &beliefs);
    array_sort(&beliefs, by_falling_confidence);
    write_open(reply, NULL, '{');
    write_number(reply, "x", (double)replayer_position(replayer), 0);
    write_open(reply, "confidences", '{');
    for (size_t i = 0; i < beliefs.count && i < HISTORY_TARGETS; i++) {
        char target[24];
        snprintf(target, sizeof target, "%" PRIu64, beliefs.items[i].target);
        write_number(reply, target, beliefs.items[i].confidence, 3);
    }
    write_close(reply, '}');
    write_close(reply, '}');
    array_free(&beliefs);
}

static bool history(struct source *source, uint64_t observer, uint64_t from, byte_array *reply,
                    struct error *error)
{
    struct file_source *file = (struct file_source *)source;
    if (!file->scout.replayer && !(file->scout.replayer = replayer_open(file->path, NULL, error)))
        return false;
    size_t count = replayer_info(file->scout.replayer)->frame_count;
    uint64_t deadline_ns = uv_hrtime() + HISTORY_BUDGET_NS;
    write_open(reply, NULL, '{');
    write_open(reply, "samples", '[');
    do {
        if (!approach(&file->scout, from, deadline_ns, error))
            return false;
        if (replayer_position(file->scout.replayer) < from)
            break;
        write_sample(file->scout.replayer, observer, reply);
        from += 1 + count / HISTORY_SAMPLES;
    } while (from <= count && uv_hrtime() < deadline_ns);
    write_close(reply, ']');
    write_number(reply, "next", (double)from, 0);
    write_close(reply, '}');
    return true;
}

static bool search(struct source *source, const char *text, byte_array *reply, struct error *error)
{
    struct file_source *file = (struct file_source *)source;
    if (!chronicle_read(&file->chronicle, file->path, uv_hrtime(), error))
        return false;
    chronicle_write_search(&file->chronicle, text, reply);
    return true;
}

static bool detections(struct source *source, uint64_t from, byte_array *reply, struct error *error)
{
    struct file_source *file = (struct file_source *)source;
    if (!chronicle_read(&file->chronicle, file->path, uv_hrtime() + HISTORY_BUDGET_NS, error))
        return false;
    chronicle_write_detections(&file->chronicle, from, reply);
    return true;
}

static bool coverage(struct source *source, byte_array *reply, struct error *error)
{
    struct coverage measured = {0};
    bool good = coverage_measure(((struct file_source *)source)->path,
                                 &(struct coverage_options){.team = TEAM_MAX}, &measured, error);
    if (good)
        coverage_write_json(&measured, reply);
    coverage_free(&measured);
    return good;
}

static void close_file(struct source *source)
{
    struct file_source *file = (struct file_source *)source;
    replayer_close(file->shown.replayer);
    replayer_close(file->scout.replayer);
    chronicle_free(&file->chronicle);
    if (file->scratch_folder) {
        remove(file->path);
        remove(file->scratch_folder);
    }
    arena_free(&file->texts);
    memory_free(file);
}

static enum exit_status record_scenario(struct file_source *file, struct error *error)
{
    char parent[PATH_SIZE];
    size_t size = sizeof parent;
    uv_fs_t made = {0};
    int status = uv_os_tmpdir(parent, &size);
    if (status == 0)
        status = uv_fs_mkdtemp(NULL, &made,
                               arena_format(&file->texts, "%s/percept-view-XXXXXX", parent), NULL);
    if (status == 0)
        file->scratch_folder = arena_text(&file->texts, made.path);
    uv_fs_req_cleanup(&made);
    if (status != 0) {
        error_format(error, "cannot make a temporary folder (see TMPDIR): %s", uv_strerror(status));
        return EXIT_BAD_INPUT;
    }
    const char *scenario = file->path;
    file->path = arena_format(&file->texts, "%s/scenario.prec", file->scratch_folder);
    return scenario_record(scenario, file->path, error);
}

static bool open_replayer(struct file_source *file, struct error *error)
{
    file->shown.replayer = replayer_open(file->path, NULL, error);
    if (file->shown.replayer && replayer_info(file->shown.replayer)->frame_count == 0)
        return error_set(error, "%s: the recording has no frames", file->path);
    return file->shown.replayer;
}

enum exit_status source_open_file(const char *path, struct source **source, struct error *error)
{
    struct file_source *file = memory_alloc(1, sizeof *file);
    file->source = (struct source){describe, seek,       ask,      history,
                                   search,   detections, coverage, .close = close_file};
    file->path = path;
    const char *slash = strrchr(path, '/');
    file->title = arena_text(&file->texts, slash ? slash + 1 : path);
    text_make_printable(file->title);

    enum exit_status status = recording_recognise(path) ? EXIT_OK : record_scenario(file, error);
    if (status == EXIT_OK && !open_replayer(file, error))
        status = EXIT_BAD_INPUT;
    if (status == EXIT_OK)
        *source = &file->source;
    else
        close_file(&file->source);
    return status;
}
