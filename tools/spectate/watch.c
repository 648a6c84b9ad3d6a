/* `percept watch`: a spectator in the terminal. */
#include "cli/connect.h"
#include "scenario/printer.h"
#include "spectate/meters.h"
#include "spectate/pass.h"
#include "spectate/summary_line.h"

#include <errno.h>
#include <signal.h>
#include <uv.h>

enum {
    REDRAW_MS = 100,
    USUAL_HEIGHT = 24
};

struct shown_pose {
    uint64_t observer;
    json_t *line;
};

struct watch {
    percept_client *client;
    struct pass pass;
    struct printer printer;
    struct name_directory names;
    bool on_screen, poses;
    double light; /* as last printed */
    uv_tty_t terminal;
    ARRAY(struct shown_pose) shown; /* by observer */
};

static volatile sig_atomic_t stopping;

static void on_signal(int number)
{
    (void)number;
    stopping = 1;
}

/* Puts the name beside the id in JSON, and lets the timeline use it. */
static void add_name(struct watch *watch, json_t *object, const char *id_key, const char *name_key)
{
    uint64_t id = line_read_id(json_object_get(object, id_key));
    const char *name = directory_name(&watch->names, id);
    if (!name)
        return;
    json_object_set_new(object, name_key, json_string(name));
    const struct field fields[] = {IDS_FIELD("id", id), TEXTS_FIELD("name", name)};
    printer_note_item(&watch->printer, &(struct item){"entity", fields, COUNT_OF(fields)});
}

static void print_light(struct watch *watch)
{
    json_t *line = line_from_light(watch->client, "watch", 0, &watch->light);
    if (!line)
        return;
    json_object_del(line, "t"); /* the wire does not date it */
    if (watch->printer.json)
        printer_print(&watch->printer, line);
    else if (watch->light >= 0)
        printf("light %.2f\n", watch->light);
    json_decref(line);
}

static void on_changed(void *context, const percept_client *client, uint64_t observer)
{
    struct watch *watch = context;
    if (watch->on_screen)
        return;
    json_t *line = line_from_summary(client, "watch", observer);
    add_name(watch, line, "observer", "observer_name");
    json_t *targets = json_object_get(line, "targets");
    for (size_t i = 0; i < json_array_size(targets); i++)
        add_name(watch, json_array_get(targets, i), "target", "target_name");
    printer_print(&watch->printer, line);
    json_decref(line);
}

/* Poses have no callback, so the last ones printed are kept to compare with. */
static void print_new_poses(struct watch *watch)
{
    size_t count = percept_client_posed(watch->client, NULL, 0);
    uint64_t *observers = memory_alloc(count, sizeof *observers);
    percept_client_posed(watch->client, observers, count);
    for (size_t i = 0, place = 0; i < count; i++) {
        while (place < watch->shown.count && watch->shown.items[place].observer < observers[i])
            place++;
        if (place == watch->shown.count || watch->shown.items[place].observer != observers[i])
            *array_insert(&watch->shown, place) = (struct shown_pose){observers[i], NULL};
    }
    memory_free(observers);
    array_for(shown, &watch->shown) {
        json_t *line = line_from_pose(watch->client, shown->observer);
        if (!json_equal(line, shown->line))
            printer_print(&watch->printer, line);
        json_decref(shown->line);
        shown->line = line;
        if (json_is_null(json_object_get(line, "at"))) {
            json_decref(line);
            shown->line = NULL;
        }
    }
    array_keep(&watch->shown, shown, shown->line != NULL);
}

static void redraw(struct watch *watch, percept_status status)
{
    if (watch->poses)
        print_new_poses(watch);
    if (!watch->on_screen) {
        print_light(watch);
        return;
    }
    int width;
    int height;
    if (uv_tty_get_winsize(&watch->terminal, &width, &height) != 0 || height == 0)
        height = USUAL_HEIGHT;
    meters_draw(stdout, watch->client, &watch->names,
                status == PERCEPT_OK ? "Watching. Ctrl-C stops."
                                     : percept_client_error(watch->client),
                height);
}

static enum exit_status follow(struct watch *watch, double duration_s, struct error *error)
{
    uint64_t started_ms = uv_hrtime() / 1000000;
    uint64_t drawn_ms = 0;
    bool has_joined = false;
    for (percept_status before = PERCEPT_DISCONNECTED; !stopping;) {
        percept_status status = percept_client_poll(watch->client, REDRAW_MS);
        uint64_t elapsed_ms = uv_hrtime() / 1000000 - started_ms;
        bool is_over = (double)elapsed_ms >= duration_s * 1000;
        has_joined |= status == PERCEPT_OK;
        if (status == PERCEPT_DENIED || (!has_joined && elapsed_ms >= CONNECT_TIMEOUT_MS)) {
            error_format(error, "%s: %s", watch->pass.address, percept_client_error(watch->client));
            return status == PERCEPT_DENIED ? EXIT_BAD_INPUT : EXIT_UNREACHABLE;
        }
        if (status != before && !watch->on_screen)
            fprintf(stderr, "%s: %s\n", watch->pass.address,
                    status == PERCEPT_OK ? "watching" : percept_client_error(watch->client));
        before = status;
        if (is_over || elapsed_ms - drawn_ms >= REDRAW_MS) {
            redraw(watch, status);
            drawn_ms = elapsed_ms;
        }
        if (fflush(stdout) != 0 || (is_over && has_joined))
            break;
    }
    return EXIT_OK;
}

static bool read_viewpoint(const char *text, double at[3], struct error *error)
{
    const char *next = text;
    for (int axis = 0; axis < 3; axis++) {
        char *end;
        at[axis] = strtod(next, &end);
        if (end == next || !isfinite(at[axis]) || *end != (axis < 2 ? ',' : '\0'))
            return error_set(error, "--at is \"%s\", but must be three numbers, as in 1,0,-2",
                             text);
        next = end + 1;
    }
    return true;
}

static bool read_token(const char *path, struct pass *pass, struct error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return error_set(error, "%s: %s", path, strerror(errno));
    pass->token[fread(pass->token, 1, sizeof pass->token - 1, file)] = '\0';
    fclose(file);
    return true;
}

static enum exit_status get_pass(const struct arguments *arguments, struct pass *pass,
                                 struct error *error)
{
    const char *path = argument(arguments, "token-file");
    const char *address = argument(arguments, "client-address");
    enum exit_status status = EXIT_BAD_INPUT;
    if (!path) {
        /* It never leaves this process, so it may last for as long as a token can. */
        struct token_request request = {.role = token_role_names[TOKEN_SPECTATOR],
                                        .expires_s = TOKEN_LIFE_MAX_S};
        status = pass_issue(arguments, request, pass, error);
    } else if (!address) {
        error_format(error, "--token-file needs --client-address");
    } else if (read_token(path, pass, error)) {
        status = EXIT_OK;
    }
    if (address)
        (void)snprintf(pass->address, sizeof pass->address, "%s", address);
    return status;
}

static enum exit_status watch_world(struct watch *watch, const struct arguments *arguments,
                                    struct error *error)
{
    double at[3];
    double duration_s = INFINITY;
    const char *viewpoint = argument(arguments, "at");
    if ((viewpoint && !read_viewpoint(viewpoint, at, error)) ||
        !argument_number(arguments, "duration-s", 0, 1e9, &duration_s, error))
        return EXIT_BAD_INPUT;
    if (watch->poses && !watch->printer.json) {
        error_format(error, "--poses needs --json");
        return EXIT_BAD_INPUT;
    }
    enum exit_status status = get_pass(arguments, &watch->pass, error);
    if (status == EXIT_OK && argument(arguments, "names"))
        status = directory_open(&watch->names, arguments, error);
    if (status != EXIT_OK)
        return status;
    percept_client_spectate(watch->client, viewpoint ? at : NULL, watch->poses);
    if (percept_client_connect(watch->client, watch->pass.address, watch->pass.token) !=
        PERCEPT_OK) {
        error_format(error, "%s", percept_client_error(watch->client));
        return EXIT_BAD_INPUT;
    }
    signal(SIGINT, on_signal);
    signal(SIGTERM, on_signal);
    return follow(watch, duration_s, error);
}

static enum exit_status run(const struct arguments *arguments)
{
    struct watch watch = {
        .printer = {.out = stdout, .json = argument(arguments, "json") != NULL},
        .poses = argument(arguments, "poses") != NULL,
        .light = -1,
    };
    watch.client = percept_client_create(on_changed, &watch);
    if (!watch.client)
        abort();
    watch.on_screen = !watch.printer.json && uv_guess_handle(1) == UV_TTY &&
                      uv_tty_init(uv_default_loop(), &watch.terminal, 1, 0) == 0;
    /* libuv leaves the terminal non-blocking, which stdio cannot write to. */
    if (watch.on_screen)
        uv_stream_set_blocking((uv_stream_t *)&watch.terminal, 1);

    struct error error;
    enum exit_status status = watch_world(&watch, arguments, &error);
    if (watch.on_screen) {
        uv_close((uv_handle_t *)&watch.terminal, NULL);
        uv_run(uv_default_loop(), UV_RUN_NOWAIT);
    }
    array_for(shown, &watch.shown)
        json_decref(shown->line);
    array_free(&watch.shown);
    directory_close(&watch.names);
    printer_free(&watch.printer);
    percept_client_destroy(watch.client);
    return status == EXIT_OK ? status : command_fail(status, &error);
}

static const struct flag flags[] = {
    CONNECT_FLAGS,
    {"json", NULL, "Print each summary as a line of JSON."},
    {"names", NULL, "Show entities' names, which come over the host link."},
    {"poses", NULL, "With --json, print observers' poses too."},
    {"at", "X,Y,Z", "Measure relevance from here (no test of distance)."},
    {"duration-s", "SECONDS", "Stop after this long (run until Ctrl-C)."},
    {"client-address", "HOST:PORT", "The daemon's ENet port (wherever it says that is)."},
    {"token-file", "FILE", "Log in with this token, and leave the host link alone."},
    {0},
};

const struct command command_watch = {
    .name = "watch",
    .operands = "",
    .summary = "Watch a live world's detection meters, as a spectator.",
    .flags = flags,
    .run = run,
};
