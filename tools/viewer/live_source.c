#include "base/json_writer.h"
#include "base/text.h"
#include "cli/connect.h"
#include "client_lib/src/host/inspector.h"
#include "proto/host_link/keys.h"
#include "viewer/source.h"

#include <sodium.h>

struct live_source {
    struct source source;
    const struct arguments *arguments;
    percept_host *inspector; /* NULL from a failure of the link until the next question */
    char *title;
};

static enum exit_status reach(struct live_source *live, struct error *error)
{
    if (live->inspector)
        return EXIT_OK;
    return connect_inspector(live->arguments, connect_world(live->arguments), &live->inspector,
                             error);
}

/* A new link cannot take a late answer for the next one, and finds a world that was remade. */
static void drop_link(struct live_source *live)
{
    percept_host_destroy(live->inspector);
    live->inspector = NULL;
}

static void describe(struct source *source, byte_array *reply)
{
    write_open(reply, NULL, '{');
    write_text(reply, "title", ((struct live_source *)source)->title);
    write_close(reply, '}');
}

static bool ask(struct source *source, const char *request, byte_array *reply, struct error *error)
{
    struct live_source *live = (struct live_source *)source;
    if (reach(live, error) != EXIT_OK)
        return false;
    percept_event answer;
    enum exit_status status = connect_outcome(
        live->inspector, percept_inspector_snapshot(live->inspector, 1, request, strlen(request)),
        error);
    if (status == EXIT_OK)
        status = connect_answer(live->inspector, &answer, error);
    if (status == EXIT_OK) {
        array_append(reply, answer.bytes, answer.byte_count);
        return true;
    }
    drop_link(live);
    return false;
}

static bool search(struct source *source, const char *text, byte_array *reply, struct error *error)
{
    byte_array request = {0};
    write_open(&request, NULL, '{');
    write_text(&request, "ask", "search");
    write_text(&request, "text", text);
    write_close(&request, '}');
    array_push(&request, '\0');
    bool answered = ask(source, (const char *)request.items, reply, error);
    array_free(&request);
    return answered;
}

static bool refresh(struct live_source *live, struct error *error)
{
    if (live->inspector &&
        percept_inspector_refresh(live->inspector, CONNECT_TIMEOUT_MS) != PERCEPT_OK)
        drop_link(live);
    return reach(live, error) == EXIT_OK;
}

static void standing(struct source *source, byte_array *reply)
{
    struct live_source *live = (struct live_source *)source;
    struct error error;
    write_open(reply, NULL, '{');
    if (refresh(live, &error)) {
        const HostLink__WorldInfo *world = percept_inspector_directory(live->inspector)->worlds[0];
        char match[2 * LINK_MATCH_BYTES + 1];
        write_text(reply, "title", percept_inspector_world(live->inspector));
        write_text(reply, "match",
                   sodium_bin2hex(match, sizeof match, world->match.data, LINK_MATCH_BYTES));
        write_bool(reply, "has_host", world->has_host);
        write_number(reply, "frames", (double)world->frames, 0);
    } else {
        write_text(reply, "ended", error.message);
    }
    write_close(reply, '}');
}

static void close_live(struct source *source)
{
    struct live_source *live = (struct live_source *)source;
    percept_host_destroy(live->inspector);
    memory_free(live->title);
    memory_free(live);
}

enum exit_status source_open_live(const struct arguments *arguments, struct source **source,
                                  struct error *error)
{
    struct live_source *live = memory_alloc(1, sizeof *live);
    live->source = (struct source){.describe = describe,
                                   .ask = ask,
                                   .search = search,
                                   .standing = standing,
                                   .close = close_live};
    live->arguments = arguments;
    enum exit_status status = reach(live, error);
    if (status != EXIT_OK) {
        close_live(&live->source);
        return status;
    }
    live->title = memory_copy_text(percept_inspector_world(live->inspector));
    text_make_printable(live->title);
    *source = &live->source;
    return EXIT_OK;
}
