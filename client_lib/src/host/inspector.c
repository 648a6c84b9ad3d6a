#include "inspector.h"

#include "host.h"
#include "requests.h"

static percept_status send_inspect(percept_host *inspector, HostLink__Inspect *inspect,
                                   uint64_t label)
{
    if (inspector->link.state != LINK_UP)
        return percept_host_link_error(inspector);
    size_t size = host_link__inspect__get_packed_size(inspect) + ENVELOPE_BYTES + LINK_NAME_BYTES;
    if (size > inspector->message_bytes)
        return percept_fail(&inspector->error, PERCEPT_INVALID,
                            "the request takes %lu bytes, but the daemon's limit is %lu",
                            (unsigned long)size, (unsigned long)inspector->message_bytes);
    if (!percept_requests_add_inspect(inspector, inspect, REQUEST_PLAIN, label))
        return fail_no_memory(&inspector->error);
    percept_outbox_send(&inspector->outbox, &inspector->link);
    return PERCEPT_OK;
}

percept_status percept_inspector_tune(percept_host *inspector)
{
    HostLink__Inspect inspect = HOST_LINK__INSPECT__INIT;
    inspect.topic = HOST_LINK__TOPIC__TOPIC_TUNE;
    inspect.items = builder_items(&inspector->frame);
    inspect.n_items = builder_count(&inspector->frame);
    percept_status status = inspector->frame.error.status;
    if (status == PERCEPT_OK)
        status = send_inspect(inspector, &inspect, 0);
    else
        inspector->error = inspector->frame.error;
    percept_builder_reset(&inspector->frame);
    return status;
}

percept_status percept_inspector_snapshot(percept_host *inspector, uint64_t request,
                                          const void *bytes, size_t size)
{
    HostLink__Inspect inspect = HOST_LINK__INSPECT__INIT;
    inspect.topic = HOST_LINK__TOPIC__TOPIC_SNAPSHOT;
    inspect.data = (ProtobufCBinaryData){size, (uint8_t *)bytes};
    return send_inspect(inspector, &inspect, request);
}

static percept_status choose_world(percept_host *inspector)
{
    const HostLink__Answer *directory = inspector->directory;
    if (directory->n_worlds == 0)
        return percept_fail(&inspector->error, PERCEPT_DENIED, "%s has no world",
                            inspector->link.peer);
    const HostLink__WorldInfo *world = directory->worlds[0];
    if (directory->n_worlds > 1)
        return percept_fail(&inspector->error, PERCEPT_DENIED,
                            "%s has %lu worlds; name one, as in --world %s", inspector->link.peer,
                            (unsigned long)directory->n_worlds, world->name);
    if (world->match.len != LINK_MATCH_BYTES || !link_name_is_valid(world->name))
        return percept_fail(&inspector->error, PERCEPT_DENIED, "the daemon's answer is malformed");
    snprintf(inspector->world, sizeof inspector->world, "%s", world->name);
    return PERCEPT_OK;
}

static percept_status read_directory(percept_host *inspector, uint32_t timeout_ms)
{
    inspector->directory = NULL;
    link_arena_reset(&inspector->directory_arena);
    HostLink__Inspect inspect = HOST_LINK__INSPECT__INIT;
    if (!percept_requests_add_inspect(inspector, &inspect, REQUEST_WORLDS, 0))
        return fail_no_memory(&inspector->error);
    percept_status status = percept_host_poll(inspector, timeout_ms);
    if (status != PERCEPT_OK)
        return status;
    if (!inspector->directory)
        return fail_no_memory(&inspector->error);
    if (inspector->directory->error[0])
        return percept_fail(&inspector->error, PERCEPT_DENIED, "%s", inspector->directory->error);
    return PERCEPT_OK;
}

percept_status percept_inspector_connect(percept_host *inspector, const char *address,
                                         const char *world, uint32_t timeout_ms)
{
    percept_status status =
        percept_host_start(inspector, HOST_LINK__ROLE__ROLE_INSPECTOR, address, world ? world : "");
    if (status != PERCEPT_OK)
        return status;
    status = read_directory(inspector, timeout_ms);
    return status == PERCEPT_OK && world ? choose_world(inspector) : status;
}

percept_status percept_inspector_refresh(percept_host *inspector, uint32_t timeout_ms)
{
    percept_status status = read_directory(inspector, timeout_ms);
    return status == PERCEPT_OK ? choose_world(inspector) : status;
}

const HostLink__Answer *percept_inspector_directory(const percept_host *inspector)
{
    return inspector->directory;
}

const char *percept_inspector_release(const percept_host *inspector)
{
    return inspector->release;
}

const char *percept_inspector_client_address(const percept_host *inspector)
{
    return inspector->directory->client_address;
}

const char *percept_inspector_world(const percept_host *inspector)
{
    return inspector->world;
}

const char *percept_inspector_coordinates(const percept_host *inspector)
{
    return inspector->directory->worlds[0]->coordinates;
}

const uint8_t *percept_inspector_match(const percept_host *inspector)
{
    return inspector->directory->worlds[0]->match.data;
}
