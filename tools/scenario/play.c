/* One frame at a time: send its steps, wait for its results, wait until every client has its
 * summaries, print. Nothing overlaps, so every run prints the same lines in the same order. */
#include "scenario/play.h"

#include "base/text.h"
#include "cli/connect.h"
#include "scenario/hunts.h"
#include "scenario/members.h"
#include "scenario/meshes.h"
#include "scenario/private_daemon.h"
#include "scenario/reactions.h"
#include "scenario/results.h"
#include "scenario/send.h"

#include <uv.h>

/* A refusal carries an item's index or a query's request. Requests start above every index. */
#define FIRST_REQUEST (UINT64_C(1) << 32)
#define NS_PER_MS UINT64_C(1000000)

enum {
    GLANCE_MS = 20
};

/* A query of the open frame. */
struct asked_query {
    struct file_item source;
    uint64_t hunter; /* who asked it, or 0 if the scenario did */
};

struct player {
    const struct scenario *scenario;
    const struct play_options *options;
    percept_host *host;
    struct members members;
    struct actors actors;
    struct reactions reactions;
    int64_t time_us, previous_us;
    size_t next_step;
    ARRAY(struct file_item) sources; /* of the open frame's items; zeroed for an actor's */
    ARRAY(struct asked_query) queries;
    struct arena frame_arena;
    event_array beliefs;
    struct error *error;
};

static enum exit_status emit(struct player *player, json_t *line)
{
    if (line && player->options->printer)
        printer_print(player->options->printer, line);
    if (line && player->options->expectations)
        expectations_observe(player->options->expectations, line);
    bool good =
        !line || reactions_observe(&player->reactions, line, player->time_us, player->error);
    json_decref(line);
    return good ? EXIT_OK : EXIT_BAD_INPUT;
}

static void send_poses(percept_host *host, const struct item *item)
{
    const struct field *ids = field_find(item->fields, item->field_count, "ids");
    const struct field *at = field_find(item->fields, item->field_count, "at");
    const struct field *facing = field_find(item->fields, item->field_count, "facing");
    percept_host_poses(host, ids->count, ids->ids, at ? at->numbers : NULL,
                       facing ? facing->numbers : NULL, NULL);
    const struct field *look = field_find(item->fields, item->field_count, "look");
    if (look)
        percept_host_looks(host, ids->count, ids->ids, look->numbers);
}

static void send_query(struct player *player, const struct step *step, uint64_t hunter)
{
    percept_item *query = percept_host_query(player->host, step->source.item.verb,
                                             FIRST_REQUEST + player->queries.count);
    send_fields(query, &step->source.item);
    if (step_is(step, "explain"))
        percept_set_number(query, "json", true);
    array_push(&player->queries, (struct asked_query){step->source, hunter});
}

static void send_item(struct player *player, const struct step *step)
{
    const struct item *item = &step->source.item;
    if (step->kind == STEP_POSES)
        send_poses(player->host, item);
    else
        send_fields(percept_host_item(player->host, item->verb), item);
    array_push(&player->sources, step->source);
    if (player->options->printer)
        printer_note_item(player->options->printer, item);
    if (strcmp(item->verb, "remove") == 0)
        members_remove_entity(&player->members, step_id(step, "id"));
}

static bool play_step(struct player *player, const struct step *step)
{
    if (!actors_follow(&player->actors, step, player->time_us, player->error))
        return false;
    if (step->kind == STEP_QUERY)
        send_query(player, step, 0);
    else if (step->kind < STEP_WALK)
        send_item(player, step);
    return true;
}

/* Reactions are to the last frame, so they come before this one's own steps. */
static bool play_steps(struct player *player)
{
    const struct scenario *scenario = player->scenario;
    step_array steps = {0};
    reactions_take_due(&player->reactions, player->time_us, &player->frame_arena, &steps);
    for (; player->next_step < scenario->steps.count &&
           scenario->steps.items[player->next_step].time_us <= player->time_us;
         player->next_step++)
        array_push(&steps, scenario->steps.items[player->next_step]);
    bool good = true;
    array_for(step, &steps)
        good = good && play_step(player, step);
    array_free(&steps);
    return good;
}

static void skip_sources(struct player *player, size_t count)
{
    array_extend(&player->sources, player->sources.count + count);
}

static enum exit_status build_frame(struct player *player)
{
    player->sources.count = player->queries.count = 0;
    arena_reset(&player->frame_arena);
    skip_sources(player, actors_advance(&player->actors, player->time_us, player->host));
    if (!play_steps(player))
        return EXIT_BAD_INPUT;
    skip_sources(player, actors_make_footsteps(&player->actors, player->host));
    array_for(actor, &player->actors.all) {
        struct step query;
        if (hunt_question(actor, player->time_us, &player->frame_arena, &query))
            send_query(player, &query, actor->id);
    }
    for (size_t i = 0; i < player->members.count; i++) {
        struct member *member = &player->members.all[i];
        /* An ENet client logs in between frames, and is sent the state of the one before. */
        int64_t gets_us = member->relayed ? player->time_us : player->previous_us;
        if (member->client || member->plan->join_us > gets_us)
            continue;
        array_push(&player->sources, member->plan->grant);
        enum exit_status status = members_join(&player->members, member, player->error);
        if (status != EXIT_OK)
            return status;
    }
    return EXIT_OK;
}

static const struct asked_query *query_of(const struct player *player, uint64_t request)
{
    bool is_known = request >= FIRST_REQUEST && request - FIRST_REQUEST < player->queries.count;
    return is_known ? &player->queries.items[request - FIRST_REQUEST] : NULL;
}

/* What a refusal is about, or NULL. */
static const struct file_item *source_of(const struct player *player, uint64_t id)
{
    if (id < player->sources.count)
        return player->sources.items[id].place.file ? &player->sources.items[id] : NULL;
    const struct asked_query *query = query_of(player, id);
    return query ? &query->source : NULL;
}

static enum exit_status take_reply(struct player *player, const percept_event *reply)
{
    const struct asked_query *query = query_of(player, reply->id);
    if (!query)
        return EXIT_OK;
    json_t *line = result_answer(player->time_us, &query->source.item, reply, &player->beliefs);
    if (!query->hunter)
        return emit(player, line);
    hunt_take_answer(&player->actors, actors_find(&player->actors, query->hunter), line,
                     player->time_us);
    json_decref(line);
    return EXIT_OK;
}

static enum exit_status take_event(struct player *player, const percept_event *event)
{
    const struct file_item whole_file = {.place = {player->scenario->root->place.file}};
    const struct file_item *source = source_of(player, event->id);
    struct error warning;
    switch (event->kind) {
    case PERCEPT_EVENT_REFUSED:
        item_refused(source ? source : &whole_file, event->text, player->error);
        return EXIT_BAD_INPUT;
    case PERCEPT_EVENT_WORLD_LOST:
        error_format(player->error, "the daemon restarted, and the world was lost");
        return EXIT_UNREACHABLE;
    case PERCEPT_EVENT_WARNING:
        error_format(&warning, "%s", event->text);
        /* A game plays on without its recording, but here the recording was asked for. */
        if (text_matches("record_file:*", warning.message)) {
            *player->error = warning;
            return EXIT_BAD_INPUT;
        }
        fprintf(stderr, "warning: %s\n", warning.message);
        break;
    case PERCEPT_EVENT_RELAY:
    case PERCEPT_EVENT_PROGRESS:
        members_take(&player->members, event);
        break;
    case PERCEPT_EVENT_BELIEF:
        result_keep_belief(event, &player->beliefs);
        break;
    case PERCEPT_EVENT_REPLY:
        return take_reply(player, event);
    default:
        return emit(player, result_line(event));
    }
    return EXIT_OK;
}

/* One turn of every link. `answered` is whether the host has the results of all that it sent. */
static enum exit_status serve(struct player *player, uint32_t timeout_ms, bool *answered)
{
    percept_status polled = percept_host_poll(player->host, timeout_ms);
    *answered = polled == PERCEPT_OK;
    enum exit_status status =
        polled == PERCEPT_TIMEOUT ? EXIT_OK : connect_outcome(player->host, polled, player->error);
    percept_event event = {.size = sizeof event};
    while (status == EXIT_OK && percept_host_next_event(player->host, &event))
        status = take_event(player, &event);
    return status == EXIT_OK ? members_poll(&player->members, player->error) : status;
}

static enum exit_status await_frame(struct player *player)
{
    uint64_t deadline_ns = 0;
    for (;;) {
        bool answered;
        enum exit_status status = serve(player, GLANCE_MS, &answered);
        const struct member *laggard = members_laggard(&player->members);
        if (status != EXIT_OK || (answered && !laggard))
            return status;
        if (!answered)
            continue;
        if (deadline_ns == 0) {
            deadline_ns = uv_hrtime() + ANSWER_TIMEOUT_MS * NS_PER_MS;
        } else if (uv_hrtime() > deadline_ns) {
            error_format(player->error, "client \"%s\" did not get its summaries within %d s",
                         laggard->plan->name, ANSWER_TIMEOUT_MS / 1000);
            return EXIT_UNREACHABLE;
        } else if (laggard->relayed || !laggard->has_goal) {
            uv_sleep(1); /* with its results in, the host's poll does not wait */
        }
    }
}

/* The links are served meanwhile, or a slow tick would time them out. */
static enum exit_status await_clock(struct player *player, uint64_t due_ns)
{
    enum exit_status status = EXIT_OK;
    for (uint64_t now_ns; status == EXIT_OK && (now_ns = uv_hrtime()) < due_ns;) {
        uint64_t left_ms = (due_ns - now_ns + NS_PER_MS - 1) / NS_PER_MS;
        bool answered;
        uv_sleep(left_ms < GLANCE_MS ? left_ms : GLANCE_MS);
        status = serve(player, 0, &answered);
    }
    return status;
}

static enum exit_status play_frame(struct player *player)
{
    enum exit_status status = build_frame(player);
    if (status == EXIT_OK)
        status = connect_outcome(player->host, percept_host_submit(player->host, player->time_us),
                                 player->error);
    if (status == EXIT_OK)
        status = await_frame(player);
    json_t *summaries = members_collect(&player->members, player->time_us);
    for (size_t i = 0; status == EXIT_OK && i < json_array_size(summaries); i++)
        status = emit(player, json_incref(json_array_get(summaries, i)));
    json_decref(summaries);
    if (player->options->printer)
        fflush(player->options->printer->out);
    return status;
}

static void warn_of_unplayed(const struct player *player)
{
    if (player->next_step == player->scenario->steps.count)
        return;
    struct error warning;
    error_format(&warning,
                 "warning: this step is after the last frame, at %g s, and was not played",
                 (double)player->time_us / 1e6);
    place_prefix(player->scenario->steps.items[player->next_step].source.place, &warning);
    fprintf(stderr, "%s\n", warning.message);
}

static enum exit_status play_frames(struct player *player)
{
    const struct scenario_settings *settings = &player->scenario->settings;
    uint64_t start_ns = uv_hrtime();
    for (int64_t frame = 0;; frame++) {
        int64_t time_us = llround((double)frame * 1e6 / settings->tick_hz);
        if (time_us > settings->duration_us)
            break;
        player->previous_us = player->time_us;
        player->time_us = time_us;
        enum exit_status status = EXIT_OK;
        if (player->options->realtime)
            status = await_clock(player, start_ns + (uint64_t)time_us * 1000);
        if (status == EXIT_OK)
            status = play_frame(player);
        if (status != EXIT_OK)
            return status;
    }
    warn_of_unplayed(player);
    return EXIT_OK;
}

static enum exit_status connect_host(const struct player *player, const char *address)
{
    const struct play_options *options = player->options;
    percept_item *set = percept_host_options(player->host);
    percept_set_text(set, "coordinates", coordinates_names[player->scenario->settings.coordinates]);
    percept_set_number(set, "progress", player->members.count > 0);
    percept_set_number(set, "checkpoint_interval_s", 0);
    percept_set_number(set, "allow_tuning", options->realtime);
    if (options->secret_file)
        percept_set_text(set, "secret_file", options->secret_file);
    if (options->record_file)
        percept_set_text(set, "record_file", options->record_file);
    const char *world = options->world ? options->world : CONNECT_DEFAULT_WORLD;
    return connect_outcome(player->host,
                           percept_host_connect(player->host, address, world, CONNECT_TIMEOUT_MS),
                           player->error);
}

static enum exit_status play_at(const char *address, const struct scenario *scenario,
                                const struct play_options *options, struct error *error)
{
    struct player player = {.scenario = scenario,
                            .options = options,
                            .host = percept_host_create(),
                            .actors = {.coordinates = scenario->settings.coordinates},
                            .reactions = {.scenario = scenario},
                            .error = error};
    if (!player.host) {
        error_format(error, "out of memory");
        return EXIT_BAD_INPUT;
    }
    members_init(&player.members, scenario, player.host, address);
    enum exit_status status = connect_host(&player, address);
    if (status == EXIT_OK)
        status = meshes_upload(scenario, player.host, &player.actors, error);
    if (status == EXIT_OK)
        status = play_frames(&player);
    members_free(&player.members);
    percept_host_destroy(player.host);
    actors_free(&player.actors);
    reactions_free(&player.reactions);
    arena_free(&player.frame_arena);
    array_free(&player.queries);
    array_free(&player.sources);
    array_free(&player.beliefs);
    return status;
}

enum exit_status scenario_play(const struct scenario *scenario, const struct play_options *options,
                               struct error *error)
{
    if (!reactions_check(scenario, error))
        return EXIT_BAD_INPUT;
    if (options->address)
        return play_at(options->address, scenario, options, error);
    struct private_daemon daemon;
    enum exit_status status = private_daemon_start(&daemon, options->secret_file, error)
                                  ? play_at(daemon.address, scenario, options, error)
                                  : EXIT_UNREACHABLE;
    struct error ending;
    if (private_daemon_stop(&daemon, &ending) || status != EXIT_OK)
        return status;
    *error = ending;
    return EXIT_UNREACHABLE;
}
