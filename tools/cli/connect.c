#include "cli/connect.h"

#include "base/memory.h"
#include "base/text.h"
#include "client_lib/src/host/inspector.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *connect_address(const struct arguments *arguments)
{
    const char *address = argument(arguments, "connect");
    return address ? address : LINK_DEFAULT_ADDRESS;
}

const char *connect_world(const struct arguments *arguments)
{
    const char *world = argument(arguments, "world");
    return world ? world : CONNECT_DEFAULT_WORLD;
}

percept_host *connect_prepare(const struct arguments *arguments)
{
    percept_host *host = percept_host_create();
    if (!host) {
        fputs("percept: out of memory\n", stderr);
        abort();
    }
    const char *secret_file = argument(arguments, "secret-file");
    if (secret_file)
        percept_set_text(percept_host_options(host), "secret_file", secret_file);
    return host;
}

/* A daemon's words are bound for a terminal. */
static void quote(struct error *error, const char *message)
{
    error_format(error, "%s", message);
    text_make_printable(error->message);
}

void connect_print_line(const char *format, ...)
{
    va_list values, again;
    va_start(values, format);
    va_copy(again, values);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    char *line = memory_alloc(size, 1);
    vsnprintf(line, size, format, again);
    va_end(again);
    va_end(values);
    text_make_printable(line);
    puts(line);
    memory_free(line);
}

enum exit_status connect_outcome(const percept_host *host, percept_status status,
                                 struct error *error)
{
    if (status == PERCEPT_OK)
        return EXIT_OK;
    quote(error, percept_host_error(host));
    bool unreachable = status == PERCEPT_DISCONNECTED || status == PERCEPT_TIMEOUT;
    return unreachable ? EXIT_UNREACHABLE : EXIT_BAD_INPUT;
}

enum exit_status connect_inspector(const struct arguments *arguments, const char *world,
                                   percept_host **inspector, struct error *error)
{
    percept_host *host = connect_prepare(arguments);
    if (world && !argument(arguments, "world"))
        world = "";
    percept_status status =
        percept_inspector_connect(host, connect_address(arguments), world, CONNECT_TIMEOUT_MS);
    enum exit_status outcome = connect_outcome(host, status, error);
    *inspector = outcome == EXIT_OK ? host : NULL;
    if (outcome != EXIT_OK)
        percept_host_destroy(host);
    return outcome;
}

enum exit_status connect_answer(percept_host *inspector, percept_event *reply, struct error *error)
{
    percept_status status = percept_host_poll(inspector, ANSWER_TIMEOUT_MS);
    if (status != PERCEPT_OK)
        return connect_outcome(inspector, status, error);
    *reply = (percept_event){.size = sizeof *reply};
    while (percept_host_next_event(inspector, reply)) {
        if (reply->kind == PERCEPT_EVENT_REPLY)
            return EXIT_OK;
        if (reply->kind == PERCEPT_EVENT_REFUSED) {
            quote(error, reply->text);
            return EXIT_BAD_INPUT;
        }
    }
    error_format(error, "the daemon gave no answer");
    return EXIT_UNREACHABLE;
}
