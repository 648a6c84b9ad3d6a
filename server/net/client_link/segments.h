/* Writes several datagrams to one address, in one pass through the system's network stack where it
 * can. On Linux that is UDP segmentation offload, which makes a burst several times cheaper. */
#pragma once

#include <enet/enet.h>

enum {
    SEGMENTS_MAX = 48 /* Linux takes 64, and 64 KiB in all */
};

/* `bytes` holds datagrams of `segment_size` each, but for the last, which may be shorter. Those
 * that the socket has no room for are lost. */
void segments_send(ENetSocket socket, const ENetAddress *address, const unsigned char *bytes,
                   size_t size, size_t segment_size);
