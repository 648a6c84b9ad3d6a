#include "net/host_link/unix_socket.h"

#ifdef _WIN32

void unix_socket_send(const char *path, const char *text)
{
    (void)path;
    (void)text;
}

void unix_socket_remove_if_dead(const char *path)
{
    (void)path; /* A named pipe goes with its process. */
}

#else

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* A socket that never blocks, connected to `address`; or -1, with the cause in `fault`. */
static int connect_unix(int type, const struct sockaddr_un *address, size_t path_bytes, int *fault)
{
    int fd = socket(AF_UNIX, type, 0);
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + path_bytes);
    if (fd >= 0 && fcntl(fd, F_SETFL, O_NONBLOCK) == 0 &&
        connect(fd, (const struct sockaddr *)address, size) == 0)
        return fd;
    *fault = errno;
    if (fd >= 0)
        close(fd);
    return -1;
}

void unix_socket_send(const char *path, const char *text)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if ((path[0] != '/' && path[0] != '@') || strlen(path) >= sizeof address.sun_path)
        return;
    memcpy(address.sun_path, path, strlen(path) + 1);
    if (path[0] == '@')
        address.sun_path[0] = '\0';
    int fault, fd = connect_unix(SOCK_DGRAM, &address, strlen(path), &fault);
    if (fd < 0)
        return;
    send(fd, text, strlen(text), 0);
    close(fd);
}

void unix_socket_remove_if_dead(const char *path)
{
    struct stat status;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (lstat(path, &status) != 0 || !S_ISSOCK(status.st_mode) ||
        strlen(path) >= sizeof address.sun_path)
        return;
    memcpy(address.sun_path, path, strlen(path) + 1);
    int fault = 0, fd = connect_unix(SOCK_STREAM, &address, strlen(path) + 1, &fault);
    if (fd >= 0)
        close(fd);
    else if (fault == ECONNREFUSED)
        unlink(path);
}

#endif
