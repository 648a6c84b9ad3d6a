/* libuv's processes are not used here, since on Linux they survive a parent that is killed. */
#include "cli/child_process.h"

#include "base/memory.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum {
    STOP_TIMEOUT_MS = 10000,
    STATUS_NOT_RUN = 127
};

struct child_process {
    pid_t pid;
    int output;
};

static _Noreturn void become(const char *const *words, int output, pid_t parent)
{
    /* The parent may have died before the request took effect. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
        dup2(output, STDOUT_FILENO) >= 0)
        execvp(words[0], (char *const *)words);
    _exit(STATUS_NOT_RUN);
}

struct child_process *child_start(const char *const *words)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    pid_t parent = getpid(), pid = fork();
    if (pid == 0)
        become(words, ends[1], parent);
    close(ends[1]);
    if (pid > 0)
        return memory_copy(&(struct child_process){pid, ends[0]}, 1, sizeof(struct child_process));
    close(ends[0]);
    return NULL;
}

size_t child_read(struct child_process *child, char *bytes, size_t size, int timeout_ms)
{
    struct pollfd wait = {.fd = child->output, .events = POLLIN};
    ssize_t got = poll(&wait, 1, timeout_ms) == 1 ? read(child->output, bytes, size) : 0;
    return got > 0 ? (size_t)got : 0;
}

bool child_stop(struct child_process *child, struct error *error)
{
    int status = 0;
    kill(child->pid, SIGTERM);
    for (int waited_ms = 0; waitpid(child->pid, &status, WNOHANG) == 0; waited_ms++) {
        if (waited_ms == STOP_TIMEOUT_MS)
            kill(child->pid, SIGKILL);
        uv_sleep(1);
    }
    close(child->output);
    memory_free(child);
    if (WIFSIGNALED(status))
        return error_set(error, "was ended by signal %d", WTERMSIG(status));
    return WEXITSTATUS(status) == 0 ||
           error_set(error, "exited with status %d", WEXITSTATUS(status));
}
