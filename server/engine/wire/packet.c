#include "engine/wire/packet.h"

#include "base/memory.h"
#include "proto/host_link/framing.h"

#include <stdlib.h>

static void *allocate(size_t size)
{
    return memory_resize(NULL, size, 1);
}

const struct link_heap accounted_heap = {allocate, memory_free};

struct packet *packet_create(const HostLink__Response *response)
{
    size_t size = link_packed_size(&response->base);
    struct packet *packet = memory_resize(NULL, 1, sizeof *packet + size);
    *packet = (struct packet){.references = 1, .size = size};
    link_pack(&response->base, packet->bytes);
    return packet;
}

struct packet *packet_retain(struct packet *packet)
{
    packet->references++;
    return packet;
}

void packet_release(struct packet *packet)
{
    if (--packet->references == 0)
        memory_free(packet);
}
