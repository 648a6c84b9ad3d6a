/* `percept ping`: whether a daemon answers, and what it holds. It also serves as a health probe. */
#include "cli/connect.h"
#include "client_lib/src/host/inspector.h"

#include <inttypes.h>
#include <uv.h>

static void print_world(const HostLink__WorldInfo *world)
{
    connect_print_line("world %s: %" PRIu64 " entities, %" PRIu64 " observers, at %.3f s%s%s",
                       world->name, world->entities, world->observers, (double)world->time_us / 1e6,
                       world->has_host ? "" : ", no host", world->allows_tuning ? ", tunable" : "");
}

static enum exit_status run(const struct arguments *arguments)
{
    percept_host *inspector;
    struct error error;
    uint64_t start_ns = uv_hrtime();
    enum exit_status status =
        connect_inspector(arguments, argument(arguments, "world"), &inspector, &error);
    if (status != EXIT_OK)
        return command_fail(status, &error);
    connect_print_line("perceptd %s at %s answered in %.1f ms",
                       percept_inspector_release(inspector), connect_address(arguments),
                       (double)(uv_hrtime() - start_ns) / 1e6);
    const HostLink__Answer *directory = percept_inspector_directory(inspector);
    for (size_t i = 0; i < directory->n_worlds; i++)
        print_world(directory->worlds[i]);
    percept_host_destroy(inspector);
    return EXIT_OK;
}

static const struct flag flags[] = {CONNECT_FLAGS, {0}};

const struct command command_ping = {
    .name = "ping",
    .operands = "",
    .summary = "Check that a daemon answers, and list its worlds.",
    .flags = flags,
    .run = run,
};
