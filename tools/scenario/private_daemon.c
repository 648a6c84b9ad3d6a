#include "scenario/private_daemon.h"

#include "base/memory.h"
#include "files/yaml/path.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#define ANY_PORT "127.0.0.1:0"

enum {
    READY_TIMEOUT_MS = 30000,
    STOP_TIMEOUT_MS = 10000,
    STATUS_NOT_RUN = 127
};

static const char *find_program(struct arena *arena)
{
    static const char *const places[] = {"perceptd", "../server/perceptd"};
    char self[PATH_MAX];
    size_t size = sizeof self;
    bool known = uv_exepath(self, &size) == 0;
    for (size_t i = 0; known && i < COUNT_OF(places); i++) {
        const char *path = path_beside(self, places[i], arena);
        if (access(path, X_OK) == 0)
            return path;
    }
    return "perceptd";
}

static _Noreturn void become_daemon(const char *program, const char *secret_file, int output,
                                    pid_t parent)
{
    const char *words[] = {program,
                           "--quiet",
                           "--host-listen",
                           ANY_PORT,
                           "--client-listen",
                           ANY_PORT,
                           "--http-listen",
                           ANY_PORT,
                           secret_file ? "--secret-file" : NULL,
                           secret_file,
                           NULL};
    /* The parent may have died before the request took effect. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
        dup2(output, STDOUT_FILENO) >= 0)
        execvp(program, (char *const *)words);
    _exit(STATUS_NOT_RUN);
}

static bool read_ready_line(struct private_daemon *daemon, int input)
{
    char line[1024];
    size_t used = 0;
    while (used < sizeof line && !memchr(line, '\n', used)) {
        struct pollfd wait = {.fd = input, .events = POLLIN};
        ssize_t got = poll(&wait, 1, READY_TIMEOUT_MS) == 1
                          ? read(input, line + used, sizeof line - used)
                          : 0;
        if (got <= 0)
            return false;
        used += (size_t)got;
    }
    json_t *ready = json_loadb(line, used, 0, NULL);
    const char *address = json_string_value(json_object_get(ready, "host"));
    snprintf(daemon->address, sizeof daemon->address, "%s", address ? address : "");
    json_decref(ready);
    return daemon->address[0];
}

bool private_daemon_start(struct private_daemon *daemon, const char *secret_file,
                          struct error *error)
{
    *daemon = (struct private_daemon){0};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_set(error, "cannot start perceptd: %s", strerror(errno));
    struct arena arena = {0};
    const char *program = find_program(&arena);
    pid_t parent = getpid(), child = fork();
    if (child == 0)
        become_daemon(program, secret_file, ends[1], parent);
    if (child < 0)
        error_format(error, "cannot start perceptd: %s", strerror(errno));
    else
        error_format(error,
                     "%s did not start; install it beside percept or on PATH, or use --connect",
                     program);
    close(ends[1]);
    daemon->pid = child > 0 ? child : 0;
    bool ready = child > 0 && read_ready_line(daemon, ends[0]);
    close(ends[0]);
    arena_free(&arena);
    return ready;
}

bool private_daemon_stop(struct private_daemon *daemon, struct error *error)
{
    if (daemon->pid == 0)
        return true;
    int status = 0;
    kill(daemon->pid, SIGTERM);
    for (int waited_ms = 0; waitpid(daemon->pid, &status, WNOHANG) == 0; waited_ms++) {
        if (waited_ms == STOP_TIMEOUT_MS)
            kill(daemon->pid, SIGKILL);
        uv_sleep(1);
    }
    daemon->pid = 0;
    if (WIFSIGNALED(status))
        return error_set(error, "perceptd was ended by signal %d", WTERMSIG(status));
    return WEXITSTATUS(status) == 0 ||
           error_set(error, "perceptd exited with status %d", WEXITSTATUS(status));
}
