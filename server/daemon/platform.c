#include "daemon/platform.h"

#include "net/host_link/unix_socket.h"

#include <stdlib.h>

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

#else

#include <signal.h>
#include <sys/resource.h>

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

#endif

void platform_notify(const char *state)
{
    const char *path = getenv("NOTIFY_SOCKET");
    if (path)
        unix_socket_send(path, state);
}
