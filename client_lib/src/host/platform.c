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

static intptr_t make_socket(int family, const char **cause)
{
    int handle = socket(family, SOCK_STREAM, 0);
    if (handle < 0) {
        *cause = strerror(errno);
        return NO_STREAM;
    }
    fcntl(handle, F_SETFD, FD_CLOEXEC);
    fcntl(handle, F_SETFL, O_NONBLOCK);
#ifdef SO_NOSIGPIPE
    setsockopt(handle, SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int));
#endif
    return handle;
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

intptr_t percept_stream_open(const struct link_address *address, const char **cause)
{
    union socket_address target;
    socklen_t size = resolve(address, &target);
    *cause = "Not an IP address";
    intptr_t stream = size > 0 ? make_socket(target.any.sa_family, cause) : NO_STREAM;
    if (stream == NO_STREAM)
        return NO_STREAM;
    socket_handle handle = (socket_handle)stream;
    if (address->family != LINK_UNIX)
        setsockopt(handle, IPPROTO_TCP, TCP_NODELAY, (const char *)&(int){1}, sizeof(int));
    *cause = connect(handle, &target.any, size) == 0 ? NULL : connect_failure(handle);
    if (!*cause)
        return stream;
    percept_stream_close(stream);
    return NO_STREAM;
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
