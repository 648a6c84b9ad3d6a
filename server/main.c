/* perceptd: its start, its signals and its exit. */
#include "base/text.h"
#include "daemon/checks.h"
#include "daemon/daemon.h"
#include "daemon/invocation.h"
#include "daemon/log.h"
#include "daemon/platform.h"
#include "system/console.h"

#include <jansson.h>
#include <signal.h>

enum {
    EXIT_BAD_INPUT = 2,
    /* Unlike a bad config, a busy port or a missing interface may mend itself, so a supervisor must
     * be able to tell the two apart. */
    EXIT_CANNOT_LISTEN = 3
};

static const int signal_numbers[] = {SIGTERM, SIGINT, SIGHUP};

struct daemon_process {
    const struct invocation *invocation;
    struct daemon *daemon;
    uv_signal_t signals[COUNT_OF(signal_numbers)];
};

static int fail(int status, struct error *error)
{
    text_make_printable(error->message);
    fprintf(stderr, "perceptd: %s\n", error->message);
    return status;
}

static void reload(struct daemon_process *process)
{
    struct daemon_config config;
    struct error error;
    if (!process->invocation->config_path) {
        log_warning(NULL, "there is no config file to reload");
        return;
    }
    if (invocation_load(process->invocation, &config, &error) &&
        check_folders(&config.settings, true, &error)) {
        daemon_reload(process->daemon, &config);
        log_info(NULL, "reloaded %s", process->invocation->config_path);
    } else {
        log_error(NULL, "%s; the old settings stay", error.message);
    }
    daemon_config_free(&config);
}

/* With its handlers closed, a second signal ends the process at once. */
static void stop(struct daemon_process *process)
{
    for (size_t i = 0; i < COUNT_OF(process->signals); i++)
        uv_close((uv_handle_t *)&process->signals[i], NULL);
    daemon_stop(process->daemon);
}

static void on_signal(uv_signal_t *handle, int number)
{
    if (number == SIGHUP) {
        reload(handle->data);
        return;
    }
    log_info(NULL, "stopping");
    platform_notify("STOPPING=1");
    stop(handle->data);
}

static void announce(const struct daemon_addresses *addresses, bool has_secret)
{
    log_info(NULL, "perceptd %s listens for hosts at %s, clients at %s and HTTP at %s, %s",
             PERCEPT_RELEASE, addresses->host, addresses->client, addresses->http,
             has_secret ? "with a secret" : "with no secret");
    json_t *line = json_pack("{sb ss ss ss}", "ready", 1, "host", addresses->host, "client",
                             addresses->client, "http", addresses->http);
    json_dumpf(line, stdout, JSON_COMPACT);
    json_decref(line);
    putchar('\n');
    fflush(stdout);
    platform_notify("READY=1");
}

static int serve(const struct invocation *invocation, struct daemon_config *config,
                 const struct link_keys *keys)
{
    uv_loop_t loop;
    struct error error = {"the system granted no event loop"};
    platform_start();
    if (uv_loop_init(&loop) != 0)
        return fail(EXIT_FAILURE, &error);
    log_start(config->settings.log_format == LOG_FORMAT_JSON,
              invocation->quiet ? LOG_LEVEL_WARNING : LOG_LEVEL_INFO);
    struct daemon_process process = {.invocation = invocation};
    process.daemon = daemon_create(&loop, config, keys);
    for (size_t i = 0; i < COUNT_OF(process.signals); i++) {
        uv_signal_init(&loop, &process.signals[i]);
        process.signals[i].data = &process;
        uv_signal_start(&process.signals[i], on_signal, signal_numbers[i]);
    }

    struct daemon_addresses addresses;
    bool listening = daemon_listen(process.daemon, &addresses, &error);
    if (listening)
        announce(&addresses, keys->has_secret);
    else
        stop(&process);
    uv_run(&loop, UV_RUN_DEFAULT);

    daemon_free(process.daemon);
    uv_loop_close(&loop);
    return listening ? EXIT_SUCCESS : fail(EXIT_CANNOT_LISTEN, &error);
}

static int run(const struct invocation *invocation)
{
    struct daemon_config config;
    struct link_keys keys;
    struct error error;
    int status = EXIT_SUCCESS;
    if (!invocation_load(invocation, &config, &error) ||
        !check_access(&config.settings, invocation->insecure, &keys, &error) ||
        !check_folders(&config.settings, !invocation->check, &error))
        status = fail(EXIT_BAD_INPUT, &error);
    else if (invocation->check)
        puts("The settings are good.");
    else
        status = serve(invocation, &config, &keys);
    daemon_config_free(&config);
    return status;
}

int main(int count, char **words)
{
    console_start();
    struct invocation invocation = {0};
    struct error error;
    int status = EXIT_SUCCESS;
    if (!invocation_parse(count - 1, words + 1, &invocation, &error))
        status = fail(EXIT_BAD_INPUT, &error);
    else if (invocation.help)
        invocation_print_help(stdout);
    else if (invocation.version)
        puts("perceptd " PERCEPT_RELEASE);
    else
        status = run(&invocation);
    invocation_free(&invocation);
    return status;
}
