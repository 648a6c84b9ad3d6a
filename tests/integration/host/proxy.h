/* A loopback proxy for the host link, which breaks each connection in mid-stream. */
#pragma once

#include "base/array.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

struct host_proxy {
    const char *address;
    atomic_int cuts;
    byte_array sent; /* all that went towards the daemon; read it once stopped */

    const char *daemon_path;
    size_t least_bytes;
    uint32_t random;
    int listener;
    atomic_bool stopping;
    pthread_t thread;
};

/* `daemon` is "unix:PATH". A connection lasts for one to two times `least_bytes`, both ways. */
void proxy_start(struct host_proxy *proxy, const char *daemon, size_t least_bytes);
void proxy_stop(struct host_proxy *proxy);
