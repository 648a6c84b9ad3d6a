/* The host library's transport for "local:". A request is done during `send`, and its responses
 * wait in the world until `receive`. Every call into the world goes through `enter`. */
#include "client_lib/src/host/link.h"
#include "client_lib/src/host/platform.h"
#include "local/float_mode.h"
#include "local/world.h"
#include "proto/heap.h"

enum {
    /* Only a mesh that builds on its own thread is ever waited for. */
    WAIT_MS = 1
};

struct local_connection {
    struct memory_account *memory;
    struct local_world world;
};

/* The arguments and the outcome of one call into the world. */
struct local_call {
    struct link *link;
    struct local_world *world;
    const HostLink__Request *head;
    const void *rest;
    size_t size;
    bool opened;
    struct error error;
};

static const struct allocator library_heap = {heap_allocate, heap_free};

static void close_link(struct link *link)
{
    struct local_connection *local = link->connection;
    struct float_mode games = float_mode_set_default();
    local_world_close(&local->world, memory_account_failed(local->memory));
    float_mode_restore(&games);
    memory_account_destroy(local->memory);
    heap_free(local);
    link->connection = NULL;
}

static void end_link(struct link *link, percept_status status, const char *cause)
{
    if (link->connection)
        close_link(link);
    percept_link_end(link, status, cause);
}

static void end_without_memory(struct link *link)
{
    end_link(link, PERCEPT_NO_MEMORY, "it ran out of memory, and the world has ended");
}

/* False if memory ran out. The game then has all of the world's memory back. */
static bool enter(struct link *link, void (*work)(void *call), struct local_call *call)
{
    struct local_connection *local = link->connection;
    call->link = link;
    call->world = &local->world;
    struct float_mode games = float_mode_set_default();
    bool finished = memory_run(local->memory, work, call);
    float_mode_restore(&games);
    if (!finished)
        end_without_memory(link);
    return finished;
}

static void open_world(void *context)
{
    struct local_call *call = context;
    const struct link *link = call->link;
    call->opened =
        local_world_open(call->world, &link->login, &link->keys, &link->jobs, &call->error);
}

static percept_status open_link(struct link *link)
{
    if (link->role != HOST_LINK__ROLE__ROLE_HOST) {
        end_link(link, PERCEPT_INVALID,
                 "only the game is in its process; connect to its inspect_listen address");
        return link->error.status;
    }
    struct local_connection *local = link->connection = heap_allocate_zeroed(1, sizeof *local);
    if (!local || !(local->memory = memory_account_create(&library_heap))) {
        end_without_memory(link);
        return link->error.status;
    }
    struct local_call call = {0};
    if (enter(link, open_world, &call) && !call.opened)
        end_link(link, PERCEPT_DENIED, call.error.message);
    if (!call.opened)
        return link->error.status;
    link->state = LINK_UP;
    link->error = (struct last_error){0};
    return PERCEPT_OK;
}

static void take_request(void *context)
{
    const struct local_call *call = context;
    local_world_request(call->world, call->head, call->rest, call->size);
}

static bool send_request(struct link *link, HostLink__Request *head, const void *rest, size_t size)
{
    if (head->body_case != HOST_LINK__REQUEST__BODY_GOODBYE)
        return enter(link, take_request,
                     &(struct local_call){.head = head, .rest = rest, .size = size});
    /* The last results still hold the end of a recording, so the link ends once they are read. */
    ((struct local_connection *)link->connection)->world.is_ending = true;
    return true;
}

static bool has_responses(const struct link *link)
{
    return local_world_peek(&((struct local_connection *)link->connection)->world) != NULL;
}

static HostLink__Response *receive_response(struct link *link, struct link_arena *arena,
                                            size_t *bytes)
{
    struct local_world *world = &((struct local_connection *)link->connection)->world;
    const struct packet *packet = local_world_peek(world);
    if (!packet) {
        if (world->is_ending)
            end_link(link, PERCEPT_DENIED, "the world has ended");
        return NULL;
    }
    HostLink__Response *response =
        link_unpack(&host_link__response__descriptor, arena, packet->bytes + LINK_PREFIX_BYTES,
                    packet->size - LINK_PREFIX_BYTES);
    *bytes += packet->size;
    local_world_pop(world);
    if (!response)
        end_without_memory(link);
    return response;
}

static void serve_world(void *context)
{
    local_world_serve(((const struct local_call *)context)->world);
}

static void service_link(struct link *link)
{
    enter(link, serve_world, &(struct local_call){0});
}

static void wait_for_link(struct link *link, int64_t deadline_us)
{
    const struct local_connection *local = link->connection;
    if (!has_responses(link) && !local->world.is_ending && percept_clock_us() < deadline_us)
        percept_stream_wait(NO_STREAM, false, WAIT_MS);
}

const struct transport *percept_local_transport(void)
{
    static const struct transport transport = {.open = open_link,
                                               .send = send_request,
                                               .receive = receive_response,
                                               .wait = wait_for_link,
                                               .close = close_link,
                                               .has_responses = has_responses,
                                               .service = service_link};
    return &transport;
}
