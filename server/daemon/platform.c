#include "daemon/platform.h"

#ifdef _WIN32

void platform_start(void)
{
}

struct tm platform_utc(int64_t seconds)
{
    time_t time = seconds;
    struct tm calendar = {0};
    gmtime_s(&calendar, &time);
    return calendar;
}

void platform_notify(const char *state)
{
    (void)state;
}

void platform_remove_dead_socket(const char *path)
{
    (void)path; /* A named pipe goes with its process. */
}

#else

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

void platform_start(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

struct tm platform_utc(int64_t seconds)
{
    time_t time = (time_t)seconds;
    struct tm calendar = {0};
    gmtime_r(&time, &calendar);
    return calendar;
}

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

void platform_notify(const char *state)
{
    const char *path = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!path || (path[0] != '/' && path[0] != '@') || strlen(path) >= sizeof address.sun_path)
        return;
    memcpy(address.sun_path, path, strlen(path) + 1);
    if (path[0] == '@')
        address.sun_path[0] = '\0'; /* Linux's abstract names */
    int fault, fd = connect_unix(SOCK_DGRAM, &address, strlen(path), &fault);
    if (fd < 0)
        return;
    send(fd, state, strlen(state), 0);
    close(fd);
}

void platform_remove_dead_socket(const char *path)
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
