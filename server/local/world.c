#include "local/world.h"

#include "engine/wire/rules.h"
#include "local/inspectors.h"
#include "local/players.h"

static void take_output(void *context, struct output output, const struct engine_status *status)
{
    struct local_world *world = context;
    world->status = *status;
    if (output.kind == OUTPUT_ANSWER) {
        inspectors_deliver(world->inspectors, output.packet->bytes, output.packet->size);
        packet_release(output.packet);
    } else {
        array_push(&world->responses, output.packet);
    }
}

static void queue_welcome(struct local_world *world)
{
    HostLink__Welcome welcome = HOST_LINK__WELCOME__INIT;
    welcome.release = PERCEPT_RELEASE;
    welcome.client_address = "local:";
    welcome.message_bytes = ENGINE_DEFAULT_MESSAGE_BYTES;
    welcome.window = UINT32_MAX; /* each request is done at once, so none ever waits */
    welcome.created = true;
    welcome.instance = 1;
    welcome.match = binary(world->match, sizeof world->match);
    struct arena arena = {0};
    rules_to_wire(&welcome, &arena);
    struct packet *packet = packet_create(RESPONSE(WELCOME, welcome, &welcome));
    arena_free(&arena);
    array_push(&world->responses, packet);
}

static void start_engine(struct local_world *world)
{
    world->engine = engine_create(&(struct engine_setup){
        .name = world->name,
        .match = world->match,
        .options = world->options.world,
        .world_limits = &world->options.world_limits,
        .client_limits = &world->options.client_limits,
        .services = world->services.lent,
        .emit = take_output,
        .context = world,
    });
}

bool local_world_open(struct local_world *world, const HostLink__Login *login,
                      const struct link_keys *keys, const percept_jobs *jobs, struct error *error)
{
    if (!local_options_read(login, &world->arena, &world->options, error))
        return false;
    const char *address = world->options.process.inspect_listen;
    if (address && address[0] && !(world->inspectors = inspectors_open(address, keys, error)))
        return false;
    memcpy(world->name, login->world, strlen(login->world) + 1);
    memcpy(world->match, login->match.data, sizeof world->match);
    local_services_start(&world->services, &world->options.process, jobs);
    world->players = players_open(world->name, world->match, keys);
    if (!world->players)
        memory_abandon_run();
    world->services.lent.clients = players_transport(world->players);
    queue_welcome(world);
    start_engine(world);
    return true;
}

void local_world_close(struct local_world *world, bool abandoned)
{
    inspectors_close(world->inspectors);
    if (world->engine && !abandoned)
        engine_destroy(world->engine);
    local_services_stop(&world->services);
    players_close(world->players);
}

void local_world_request(struct local_world *world, const HostLink__Request *head, const void *body,
                         size_t size)
{
    if (head->sequence != 0)
        engine_request(world->engine, head->sequence, body, size);
    else if (head->body_case == HOST_LINK__REQUEST__BODY_RELAY)
        engine_relay(world->engine, head->relay);
}

static void ask_engine(void *context, const uint8_t *request, size_t size)
{
    engine_inspect(((struct local_world *)context)->engine, 1, request, size);
}

void local_world_serve(struct local_world *world)
{
    engine_serve(world->engine);
    if (!world->inspectors)
        return;
    struct inspected_world inspected = {
        engine_status_describe(&world->status, &world->options.world), ask_engine, world};
    inspected.info.name = world->name;
    inspected.info.match = binary(world->match, sizeof world->match);
    inspected.info.has_host = true;
    inspectors_serve(world->inspectors, &inspected);
}

const struct packet *local_world_peek(const struct local_world *world)
{
    bool any = world->responses_read < world->responses.count;
    return any ? world->responses.items[world->responses_read] : NULL;
}

void local_world_pop(struct local_world *world)
{
    packet_release(world->responses.items[world->responses_read++]);
    if (world->responses_read == world->responses.count)
        world->responses_read = world->responses.count = 0;
}
