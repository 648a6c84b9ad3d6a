#include "net/http/monitor.h"

#include "net/http/http.h"

#define LOOP_DEADLINE_NS UINT64_C(2000000000)

struct monitor {
    struct http_server *server;
    monitor_collect *collect;
    void *context;
    uv_async_t wake;

    uv_mutex_t lock; /* guards the rest */
    uv_cond_t answered;
    struct visit {
        byte_array *metrics_text; /* NULL if the visit only checks that the loop turns */
        bool done;
    } * visit;
    bool stopping;
};

static void on_wake(uv_async_t *wake)
{
    struct monitor *monitor = wake->data;
    uv_mutex_lock(&monitor->lock);
    struct visit *visit = monitor->visit;
    if (visit && !visit->done) {
        if (visit->metrics_text) {
            struct metrics metrics = {0};
            monitor->collect(monitor->context, &metrics);
            metrics_write(&metrics, visit->metrics_text);
            array_free(&metrics.worlds);
        }
        visit->done = true;
        uv_cond_signal(&monitor->answered);
    }
    uv_mutex_unlock(&monitor->lock);
}

static bool visit_loop(struct monitor *monitor, byte_array *metrics_text)
{
    struct visit visit = {.metrics_text = metrics_text};
    uv_mutex_lock(&monitor->lock);
    monitor->visit = &visit;
    uv_async_send(&monitor->wake);
    while (!visit.done && !monitor->stopping)
        if (uv_cond_timedwait(&monitor->answered, &monitor->lock, LOOP_DEADLINE_NS) != 0)
            break;
    monitor->visit = NULL;
    uv_mutex_unlock(&monitor->lock);
    return visit.done;
}

static void serve(void *context, const struct http_request *request, struct http_response *response)
{
    bool wants_metrics = strcmp(request->path, "/metrics") == 0;
    if (!wants_metrics && strcmp(request->path, "/healthz") != 0)
        http_say(response, 404, "not found; try /metrics or /healthz");
    else if (!visit_loop(context, wants_metrics ? &response->body : NULL))
        http_say(response, 503, "the event loop does not answer");
    else if (wants_metrics)
        response->type = "text/plain; version=0.0.4; charset=utf-8";
    else
        http_say(response, 200, "ok");
}

static void on_closed(uv_handle_t *wake)
{
    struct monitor *monitor = wake->data;
    uv_cond_destroy(&monitor->answered);
    uv_mutex_destroy(&monitor->lock);
    memory_free(monitor);
}

struct monitor *monitor_start(uv_loop_t *loop, const char *address, monitor_collect *collect,
                              void *context, struct error *error)
{
    struct monitor *monitor = memory_alloc(1, sizeof *monitor);
    *monitor = (struct monitor){.collect = collect, .context = context, .wake.data = monitor};
    if (uv_mutex_init(&monitor->lock) != 0 || uv_cond_init(&monitor->answered) != 0 ||
        uv_async_init(loop, &monitor->wake, on_wake) != 0) {
        error_format(error, "cannot serve HTTP: the system is out of resources");
        memory_free(monitor);
        return NULL;
    }
    monitor->server = http_start(address, serve, monitor, error);
    if (!monitor->server) {
        monitor_stop(monitor);
        return NULL;
    }
    return monitor;
}

const char *monitor_address(const struct monitor *monitor)
{
    return http_address(monitor->server);
}

void monitor_stop(struct monitor *monitor)
{
    if (!monitor)
        return;
    uv_mutex_lock(&monitor->lock);
    monitor->stopping = true;
    uv_cond_signal(&monitor->answered);
    uv_mutex_unlock(&monitor->lock);
    http_stop(monitor->server);
    uv_close((uv_handle_t *)&monitor->wake, on_closed);
}
