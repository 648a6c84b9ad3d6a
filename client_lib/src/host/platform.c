#include "platform.h"

#include <string.h>

#ifdef _WIN32

#include <winsock2.h>

#include <afunix.h>
#include <ws2tcpip.h>

typedef SOCKET socket_handle;
#define SEND_FLAGS 0

int64_t percept_clock_us(void)
{
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return now.QuadPart / rate.QuadPart * 1000000 +
           now.QuadPart % rate.QuadPart * 1000000 / rate.QuadPart;
}

static const char *describe(int error)
{
    switch (error) {
    case WSAECONNREFUSED:
        return "Connection refused";
    case WSAECONNRESET:
    case WSAECONNABORTED:
        return "Connection reset by peer";
    case WSAETIMEDOUT:
        return "Connection timed out";
    case WSAEADDRINUSE:
        return "Address already in use";
    default:
        return "Network error";
    }
}

/* NULL if the last call merely could not finish yet. */
static const char *last_failure(socket_handle handle)
{
    int error = WSAGetLastError(), size = sizeof error;
    /* Winsock says this both while connecting and when that has failed. */
    if (error == WSAENOTCONN)
        getsockopt(handle, SOL_SOCKET, SO_ERROR, (char *)&error, &size);
    return error == 0 || error == WSAEWOULDBLOCK ? NULL : describe(error);
}

static intptr_t make_socket(int family, const char **cause)
{
    WSADATA data;
    *cause = "Winsock gave no socket";
    if (WSAStartup(MAKEWORD(2, 2), &data) != 0)
        return NO_STREAM;
    socket_handle handle = WSASocketW(family, SOCK_STREAM, 0, NULL, 0, WSA_FLAG_NO_HANDLE_INHERIT);
    if (handle == INVALID_SOCKET) {
        WSACleanup();
        return NO_STREAM;
    }
    u_long on = 1;
    ioctlsocket(handle, FIONBIO, &on);
    return (intptr_t)handle;
}

/* On Windows, SO_REUSEADDR would let another program take the port over. */
#define LISTEN_OPTION SO_EXCLUSIVEADDRUSE

/* The new socket inherits its listener's mode. Each open socket holds one WSAStartup. */
static intptr_t accept_socket(socket_handle listener)
{
    WSADATA data;
    socket_handle handle = accept(listener, NULL, NULL);
    if (handle == INVALID_SOCKET)
        return NO_STREAM;
    WSAStartup(MAKEWORD(2, 2), &data);
    return (intptr_t)handle;
}

static const char *connect_failure(socket_handle handle)
{
    return last_failure(handle);
}

void percept_stream_close(intptr_t stream)
{
    closesocket((socket_handle)stream);
    WSACleanup();
}

void percept_stream_wait(intptr_t stream, bool to_write, int timeout_ms)
{
    WSAPOLLFD wanted = {(socket_handle)stream, POLLRDNORM | (to_write ? POLLWRNORM : 0), 0};
    if (stream == NO_STREAM)
        Sleep((DWORD)timeout_ms);
    else
        WSAPoll(&wanted, 1, timeout_ms);
}

#else

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

typedef int socket_handle;
#ifdef MSG_NOSIGNAL
#define SEND_FLAGS MSG_NOSIGNAL
#else
#define SEND_FLAGS 0
#endif

int64_t percept_clock_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* NULL if the last call merely could not finish yet. The BSDs say ENOTCONN while connecting. */
static const char *last_failure(socket_handle handle)
{
    (void)handle;
    return errno == EAGAIN || errno == EINTR || errno == ENOTCONN ? NULL : strerror(errno);
}

#define LISTEN_OPTION SO_REUSEADDR

static intptr_t configure_socket(int handle)
{
    if (handle < 0)
        return NO_STREAM;
    fcntl(handle, F_SETFD, FD_CLOEXEC);
    fcntl(handle, F_SETFL, O_NONBLOCK);
#ifdef SO_NOSIGPIPE
    setsockopt(handle, SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int));
#endif
    return handle;
}

static intptr_t make_socket(int family, const char **cause)
{
    intptr_t stream = configure_socket(socket(family, SOCK_STREAM, 0));
    if (stream == NO_STREAM)
        *cause = strerror(errno);
    return stream;
}

static intptr_t accept_socket(socket_handle listener)
{
    return configure_socket(accept(listener, NULL, NULL));
}

static const char *connect_failure(socket_handle handle)
{
    (void)handle;
    return errno == EINPROGRESS || errno == EINTR ? NULL : strerror(errno);
}

void percept_stream_close(intptr_t stream)
{
    close((socket_handle)stream);
}

void percept_stream_wait(intptr_t stream, bool to_write, int timeout_ms)
{
    struct pollfd wanted = {(socket_handle)stream, POLLIN | (to_write ? POLLOUT : 0), 0};
    poll(&wanted, 1, timeout_ms);
}

#endif

enum {
    TRANSFER_MAX_BYTES = 1 << 30 /* Winsock counts in int */
};

union socket_address {
    struct sockaddr any;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
    struct sockaddr_un local;
};

/* Gives its size, or 0. */
static socklen_t resolve(const struct link_address *address, union socket_address *out)
{
    memset(out, 0, sizeof *out);
    if (address->family == LINK_UNIX) {
        out->local.sun_family = AF_UNIX;
        memcpy(out->local.sun_path, address->name, strlen(address->name));
        return sizeof out->local;
    }
    if (address->family == LINK_IPV6) {
        out->ipv6.sin6_family = AF_INET6;
        out->ipv6.sin6_port = htons(address->port);
        return inet_pton(AF_INET6, address->name, &out->ipv6.sin6_addr) == 1 ? sizeof out->ipv6 : 0;
    }
    out->ipv4.sin_family = AF_INET;
    out->ipv4.sin_port = htons(address->port);
    return inet_pton(AF_INET, address->name, &out->ipv4.sin_addr) == 1 ? sizeof out->ipv4 : 0;
}

bool percept_address_is_loopback(const struct link_address *address)
{
    union socket_address resolved;
    if (address->family == LINK_UNIX || resolve(address, &resolved) == 0)
        return false;
    if (address->family == LINK_IPV6)
        return IN6_IS_ADDR_LOOPBACK(&resolved.ipv6.sin6_addr);
    return ntohl(resolved.ipv4.sin_addr.s_addr) >> 24 == 127;
}

static void turn_on(socket_handle handle, int level, int option)
{
    setsockopt(handle, level, option, (const char *)&(int){1}, sizeof(int));
}

static const char *start_connecting(socket_handle handle, const struct sockaddr *to, socklen_t size)
{
    if (to->sa_family != AF_UNIX)
        turn_on(handle, IPPROTO_TCP, TCP_NODELAY);
    return connect(handle, to, size) == 0 ? NULL : connect_failure(handle);
}

static const char *start_listening(socket_handle handle, const struct sockaddr *at, socklen_t size)
{
    turn_on(handle, SOL_SOCKET, LISTEN_OPTION);
    return bind(handle, at, size) == 0 && listen(handle, SOMAXCONN) == 0 ? NULL
                                                                         : last_failure(handle);
}

/* `start` returns NULL on success, and otherwise the cause. */
static intptr_t open_stream(const struct link_address *address,
                            const char *(*start)(socket_handle, const struct sockaddr *, socklen_t),
                            const char **cause)
{
    union socket_address resolved;
    socklen_t size = resolve(address, &resolved);
    *cause = "Not an IP address";
    intptr_t stream = size > 0 ? make_socket(resolved.any.sa_family, cause) : NO_STREAM;
    if (stream == NO_STREAM)
        return NO_STREAM;
    *cause = start((socket_handle)stream, &resolved.any, size);
    if (!*cause)
        return stream;
    percept_stream_close(stream);
    return NO_STREAM;
}

intptr_t percept_stream_open(const struct link_address *address, const char **cause)
{
    return open_stream(address, start_connecting, cause);
}

intptr_t percept_stream_listen(const struct link_address *address, const char **cause)
{
    return open_stream(address, start_listening, cause);
}

intptr_t percept_stream_accept(intptr_t listener)
{
    intptr_t stream = accept_socket((socket_handle)listener);
    if (stream != NO_STREAM)
        turn_on((socket_handle)stream, IPPROTO_TCP, TCP_NODELAY);
    return stream;
}

static int one_transfer(size_t size)
{
    return size < TRANSFER_MAX_BYTES ? (int)size : TRANSFER_MAX_BYTES;
}

size_t percept_stream_write(intptr_t stream, const void *bytes, size_t size, const char **cause)
{
    ptrdiff_t taken = send((socket_handle)stream, bytes, one_transfer(size), SEND_FLAGS);
    *cause = taken < 0 ? last_failure((socket_handle)stream) : NULL;
    return taken < 0 ? 0 : (size_t)taken;
}

ptrdiff_t percept_stream_read(intptr_t stream, void *bytes, size_t size, const char **cause)
{
    ptrdiff_t got = recv((socket_handle)stream, bytes, one_transfer(size), 0);
    if (got > 0)
        return got;
    *cause = got == 0 ? "Connection closed" : last_failure((socket_handle)stream);
    return *cause ? -1 : 0;
}
