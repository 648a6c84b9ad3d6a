#include "net/host_link/socket.h"

#include "net/host_link/unix_socket.h"
#include "proto/host_link/address.h"

#include <string.h>

enum {
    LISTEN_BACKLOG = 512,
    /* The system answers for a host at a breakpoint, so this finds only a machine that is gone. */
    KEEPALIVE_S = 30
};

union ip_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

static int to_ip(const struct link_address *address, union ip_address *ip)
{
    return address->family == LINK_IPV6 ? uv_ip6_addr(address->name, address->port, &ip->v6)
                                        : uv_ip4_addr(address->name, address->port, &ip->v4);
}

static void name_ip(const union ip_address *ip, char *name, size_t size)
{
    if (ip->any.sa_family == AF_INET6)
        uv_ip6_name(&ip->v6, name, size);
    else
        uv_ip4_name(&ip->v4, name, size);
}

static void name_listener(const uv_tcp_t *tcp, char bound[ADDRESS_TEXT_BYTES])
{
    union ip_address ip = {0};
    int size = sizeof ip;
    uv_tcp_getsockname(tcp, &ip.any, &size);
    char name[INET6_ADDRSTRLEN] = "";
    name_ip(&ip, name, sizeof name);
    if (ip.any.sa_family == AF_INET6)
        snprintf(bound, ADDRESS_TEXT_BYTES, "[%s]:%u", name, ntohs(ip.v6.sin6_port));
    else
        snprintf(bound, ADDRESS_TEXT_BYTES, "%s:%u", name, ntohs(ip.v4.sin_port));
}

static int bind_listener(uv_loop_t *loop, const struct link_address *address,
                         union socket *listener)
{
    if (address->family == LINK_UNIX) {
        unix_socket_remove_if_dead(address->name);
        uv_pipe_init(loop, &listener->pipe, 0);
        return uv_pipe_bind(&listener->pipe, address->name);
    }
    uv_tcp_init(loop, &listener->tcp);
    union ip_address ip;
    int status = to_ip(address, &ip);
    return status != 0 ? status : uv_tcp_bind(&listener->tcp, &ip.any, 0);
}

bool socket_listen(uv_loop_t *loop, const char *address, uv_connection_cb on_connection,
                   union socket *listener, char bound[ADDRESS_TEXT_BYTES], struct error *error)
{
    struct link_address parsed;
    const char *fault = link_address_parse(address, &parsed);
    if (fault)
        return error_set(error, "\"%s\" %s", address, fault);
    int status = bind_listener(loop, &parsed, listener);
    if (status == 0)
        status = uv_listen(&listener->stream, LISTEN_BACKLOG, on_connection);
    /* libuv reports a missing folder as a denied permission. */
    if (status != 0)
        return error_set(error, "cannot listen on %s: %s%s", address, uv_strerror(status),
                         parsed.family == LINK_UNIX && status == UV_EACCES ? ", or no such folder"
                                                                           : "");
    if (parsed.family == LINK_UNIX)
        snprintf(bound, ADDRESS_TEXT_BYTES, "%s", address);
    else
        name_listener(&listener->tcp, bound);
    return true;
}

void socket_stop(union socket *listener)
{
    if (listener->handle.type != UV_UNKNOWN_HANDLE)
        uv_close(&listener->handle, NULL);
}

bool socket_accept(union socket *listener, union socket *socket, char origin[ADDRESS_TEXT_BYTES])
{
    if (listener->handle.type == UV_NAMED_PIPE) {
        snprintf(origin, ADDRESS_TEXT_BYTES, "unix");
        uv_pipe_init(listener->handle.loop, &socket->pipe, 0);
        return uv_accept(&listener->stream, &socket->stream) == 0;
    }
    uv_tcp_init(listener->handle.loop, &socket->tcp);
    union ip_address ip = {0};
    int size = sizeof ip;
    if (uv_accept(&listener->stream, &socket->stream) != 0 ||
        uv_tcp_getpeername(&socket->tcp, &ip.any, &size) != 0)
        return false;
    name_ip(&ip, origin, ADDRESS_TEXT_BYTES);
    uv_tcp_nodelay(&socket->tcp, 1);
    uv_tcp_keepalive(&socket->tcp, 1, KEEPALIVE_S);
    return true;
}

bool address_is_local(const char *address)
{
    struct link_address parsed;
    if (link_address_parse(address, &parsed))
        return false;
    if (parsed.family == LINK_UNIX)
        return true;
    union ip_address ip;
    if (to_ip(&parsed, &ip) != 0)
        return false;
    static const uint8_t loopback_v6[16] = {[15] = 1};
    return parsed.family == LINK_IPV6 ? memcmp(&ip.v6.sin6_addr, loopback_v6, 16) == 0
                                      : ntohl(ip.v4.sin_addr.s_addr) >> 24 == 127;
}
