/* `percept view`: serves the page on loopback until it is stopped. */
#include "cli/connect.h"
#include "viewer/site.h"

#include <signal.h>
#include <stdio.h>
#include <uv.h>

static void on_stop(uv_signal_t *watcher, int number)
{
    (void)number;
    uv_stop(watcher->loop);
}

/* The address goes out only once a signal would end the command cleanly. */
static void announce_and_wait(const char *address, const char *key)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    uv_signal_t watchers[COUNT_OF(numbers)];
    uv_loop_t *loop = uv_default_loop();
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uv_signal_init(loop, &watchers[i]);
        uv_signal_start(&watchers[i], on_stop, numbers[i]);
    }
    printf("http://%s/%s/\n", address, key);
    fflush(stdout);
    fputs("Open that address in a browser. Ctrl-C stops the viewer.\n", stderr);
    uv_run(loop, UV_RUN_DEFAULT);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        uv_close((uv_handle_t *)&watchers[i], NULL);
    uv_run(loop, UV_RUN_NOWAIT);
}

static bool serve(struct source *source, unsigned port, struct error *error)
{
    struct site site;
    if (!site_init(&site, source, error))
        return false;
    char address[sizeof "127.0.0.1:4294967295"];
    snprintf(address, sizeof address, "127.0.0.1:%u", port);
    struct http_server *server = http_start(address, site_serve, &site, error);
    if (!server)
        return false;
    announce_and_wait(http_address(server), site.key);
    http_stop(server);
    return true;
}

static enum exit_status open_source(const struct arguments *arguments, struct source **source,
                                    struct error *error)
{
    if (arguments->operand_count == 0)
        return source_open_live(arguments, source, error);
    if (argument(arguments, "connect") || argument(arguments, "world") ||
        argument(arguments, "secret-file")) {
        error_format(error, "percept view: give a file, or the options of a live world, not both");
        return EXIT_BAD_INPUT;
    }
    return source_open_file(arguments->operands[0], source, error);
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    double port = 0;
    if (!argument_number(arguments, "port", 0, UINT16_MAX, &port, &error))
        return command_fail(EXIT_BAD_INPUT, &error);
    if (port != (unsigned)port) {
        error_format(&error, "--port is %g, but must be a whole number", port);
        return command_fail(EXIT_BAD_INPUT, &error);
    }
    struct source *source;
    enum exit_status status = open_source(arguments, &source, &error);
    if (status != EXIT_OK)
        return command_fail(status, &error);
    bool served = serve(source, (unsigned)port, &error);
    source->close(source);
    return served ? EXIT_OK : command_fail(EXIT_BAD_INPUT, &error);
}

const struct command command_view = {
    .name = "view",
    .operands = "[SCENARIO|RECORDING]",
    .most_operands = 1,
    .summary = "Show a live world, a scenario or a recording in a browser.",
    .flags = (const struct flag[]){{"port", "N", "The port on 127.0.0.1 (a free one)."},
                                   CONNECT_FLAGS,
                                   {0}},
    .run = run,
};
