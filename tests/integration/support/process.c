#include "integration/support/process.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    GLANCE_MS = 5
};

int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void sleep_ms(int64_t duration_ms)
{
    struct timespec left = {duration_ms / 1000, duration_ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

static void redirect(int descriptor, const char *path, int flags)
{
    int file = open(path, flags | O_CLOEXEC);
    if (file < 0 || dup2(file, descriptor) < 0)
        _exit(126);
}

static _Noreturn void become(const struct process *process, const char *const *words, pid_t parent)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(126);
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, process->out_path, O_WRONLY);
    redirect(STDERR_FILENO, process->err_path, O_WRONLY);
    /* Otherwise a Criterion executable would take itself for this test's worker. */
    unsetenv("BXFI_MAP");
    execvp(words[0], (char *const *)words);
    _exit(127);
}

struct process process_start(const char *const *words)
{
    static int started;
    started++;
    struct process process = {
        .out_path = scratch_write(scratch_format("process-%d.out", started), ""),
        .err_path = scratch_write(scratch_format("process-%d.err", started), ""),
    };
    pid_t parent = getpid();
    process.pid = fork();
    if (process.pid == 0)
        become(&process, words, parent);
    cr_assert(process.pid > 0, "fork: %s", strerror(errno));
    return process;
}

bool process_running(struct process *process)
{
    int status;
    if (process->pid > 0 && waitpid(process->pid, &status, WNOHANG) == process->pid) {
        process->pid = 0;
        process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return process->pid > 0;
}

struct outcome process_wait(struct process *process)
{
    int64_t deadline_ms = now_ms() + PATIENCE_MS;
    while (process_running(process)) {
        if (now_ms() > deadline_ms)
            cr_assert_fail("it did not exit:\n%s", scratch_read(process->err_path, NULL));
        sleep_ms(GLANCE_MS);
    }
    return (struct outcome){process->status, scratch_read(process->out_path, NULL),
                            scratch_read(process->err_path, NULL)};
}

struct outcome process_end(struct process *process, int signal_number)
{
    if (process_running(process))
        kill(process->pid, signal_number);
    return process_wait(process);
}

const char *process_await(struct process *process, const char *path, const char *text)
{
    int64_t deadline_ms = now_ms() + PATIENCE_MS;
    for (;;) {
        bool running = process_running(process);
        const char *written = scratch_read(path, NULL);
        if (strstr(written, text))
            return written;
        if (!running || now_ms() > deadline_ms)
            cr_assert_fail("it %s without writing \"%s\":\n%s", running ? "ran on" : "exited", text,
                           scratch_read(process->err_path, NULL));
        sleep_ms(GLANCE_MS);
    }
}

struct outcome run_program(const char *const *words)
{
    struct process process = process_start(words);
    return process_wait(&process);
}
