#include "proxy.h"

#include "integration/support/scratch.h"

#include <criterion/criterion.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    GLANCE_MS = 20
};

static struct sockaddr_un local_address(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    return address;
}

/* Until either end closes, or the connection's bytes are spent. */
static void carry(struct host_proxy *proxy, int host, int daemon)
{
    proxy->random = proxy->random * 1664525 + 1013904223;
    size_t left = proxy->least_bytes + (proxy->random >> 8) % proxy->least_bytes;
    struct pollfd ends[2] = {{host, POLLIN, 0}, {daemon, POLLIN, 0}};
    while (!proxy->stopping && poll(ends, 2, GLANCE_MS) >= 0) {
        for (int from = 0; from < 2; from++) {
            if (!ends[from].revents)
                continue;
            char bytes[4096];
            ssize_t size = read(ends[from].fd, bytes, left < sizeof bytes ? left : sizeof bytes);
            if (size <= 0 || send(ends[!from].fd, bytes, (size_t)size, MSG_NOSIGNAL) != size)
                return;
            if (from == 0)
                array_append(&proxy->sent, bytes, (size_t)size);
            left -= (size_t)size;
            if (left == 0) {
                proxy->cuts++;
                return;
            }
        }
    }
}

static void *serve(void *context)
{
    struct host_proxy *proxy = context;
    struct sockaddr_un target = local_address(proxy->daemon_path);
    while (!proxy->stopping) {
        if (poll(&(struct pollfd){proxy->listener, POLLIN, 0}, 1, GLANCE_MS) <= 0)
            continue;
        int host = accept(proxy->listener, NULL, NULL), daemon = socket(AF_UNIX, SOCK_STREAM, 0);
        if (connect(daemon, (struct sockaddr *)&target, sizeof target) == 0)
            carry(proxy, host, daemon);
        close(host);
        close(daemon);
    }
    return NULL;
}

void proxy_start(struct host_proxy *proxy, const char *daemon, size_t least_bytes)
{
    const char *path = scratch_path("proxy");
    *proxy = (struct host_proxy){.address = scratch_format("unix:%s", path),
                                 .daemon_path = daemon + strlen("unix:"),
                                 .least_bytes = least_bytes,
                                 .listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    struct sockaddr_un address = local_address(path);
    cr_assert_eq(bind(proxy->listener, (struct sockaddr *)&address, sizeof address), 0);
    cr_assert_eq(listen(proxy->listener, 8), 0);
    cr_assert_eq(pthread_create(&proxy->thread, NULL, serve, proxy), 0);
}

void proxy_stop(struct host_proxy *proxy)
{
    proxy->stopping = true;
    pthread_join(proxy->thread, NULL);
    close(proxy->listener);
    unlink(proxy->address + strlen("unix:"));
}
