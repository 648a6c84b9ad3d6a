/* libuv quotes the command line, and puts the child in a job that Windows ends with its parent. */
#include "cli/child_process.h"

#include "base/memory.h"

#include <signal.h>
#include <uv.h>

struct windows_child {
    uv_loop_t loop;
    uv_process_t process;
    uv_pipe_t output;
    uv_timer_t timer;
    uv_buf_t room;
    size_t got;
    bool is_waiting, has_exited;
    int64_t status;
};

static void on_exit_status(uv_process_t *process, int64_t status, int signal_number)
{
    (void)signal_number;
    struct windows_child *child = process->loop->data;
    child->has_exited = true;
    child->status = status;
}

static void free_child(struct windows_child *child)
{
    uv_close((uv_handle_t *)&child->process, NULL);
    uv_close((uv_handle_t *)&child->output, NULL);
    uv_close((uv_handle_t *)&child->timer, NULL);
    uv_run(&child->loop, UV_RUN_DEFAULT);
    uv_loop_close(&child->loop);
    memory_free(child);
}

struct child_process *child_start(const char *const *words)
{
    struct windows_child *child = memory_alloc(1, sizeof *child);
    if (uv_loop_init(&child->loop) != 0) {
        memory_free(child);
        return NULL;
    }
    child->loop.data = child;
    uv_timer_init(&child->loop, &child->timer);
    uv_pipe_init(&child->loop, &child->output, 0);
    uv_stdio_container_t streams[] = {
        {.flags = UV_IGNORE},
        {.flags = UV_CREATE_PIPE | UV_WRITABLE_PIPE, .data.stream = (uv_stream_t *)&child->output},
        {.flags = UV_INHERIT_FD, .data.fd = 2}};
    uv_process_options_t options = {.exit_cb = on_exit_status,
                                    .file = words[0],
                                    .args = (char **)words,
                                    .stdio_count = COUNT_OF(streams),
                                    .stdio = streams};
    if (uv_spawn(&child->loop, &child->process, &options) == 0)
        return (struct child_process *)child;
    free_child(child);
    return NULL;
}

static void give_room(uv_handle_t *handle, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    *room = ((struct windows_child *)handle->loop->data)->room;
}

static void on_read(uv_stream_t *stream, ssize_t got, const uv_buf_t *room)
{
    (void)room;
    struct windows_child *child = stream->loop->data;
    if (got == 0)
        return;
    child->got = got > 0 ? (size_t)got : 0;
    child->is_waiting = false;
    uv_read_stop(stream);
}

static void on_timeout(uv_timer_t *timer)
{
    ((struct windows_child *)timer->loop->data)->is_waiting = false;
}

size_t child_read(struct child_process *handle, char *bytes, size_t size, int timeout_ms)
{
    struct windows_child *child = (struct windows_child *)handle;
    child->room = uv_buf_init(bytes, (unsigned)size);
    child->got = 0;
    child->is_waiting = uv_read_start((uv_stream_t *)&child->output, give_room, on_read) == 0;
    uv_timer_start(&child->timer, on_timeout, (uint64_t)timeout_ms, 0);
    while (child->is_waiting)
        uv_run(&child->loop, UV_RUN_ONCE);
    uv_timer_stop(&child->timer);
    uv_read_stop((uv_stream_t *)&child->output);
    return child->got;
}

/* Windows has no signal that asks one program to stop, so one that still runs is terminated. */
bool child_stop(struct child_process *handle, struct error *error)
{
    struct windows_child *child = (struct windows_child *)handle;
    bool was_running = uv_process_kill(&child->process, SIGTERM) == 0;
    while (!child->has_exited)
        uv_run(&child->loop, UV_RUN_ONCE);
    int64_t status = was_running ? 0 : child->status;
    free_child(child);
    return status == 0 || error_set(error, "exited with status %lld", (long long)status);
}
