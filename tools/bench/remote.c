#include "bench/remote.h"

#include "bench/measure.h"
#include "engine/level/cooked.h"

#include <arpa/inet.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define ANY_PORT "127.0.0.1:0"

enum {
    PATIENCE_MS = 60000
};

struct remote remote_start(const char *perceptd)
{
    int output[2];
    pid_t process = pipe(output) == 0 ? fork() : -1;
    if (process < 0)
        give_up("%s cannot be started", perceptd);
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(output[1], STDOUT_FILENO);
        /* Its log has a line for each of a thousand logins. */
        if (freopen("/dev/null", "w", stderr))
            execl(perceptd, perceptd, "--host-listen", ANY_PORT, "--client-listen", ANY_PORT,
                  "--http-listen", ANY_PORT, NULL);
        _exit(1);
    }
    close(output[1]);
    json_t *ready = json_loadfd(output[0], JSON_DISABLE_EOF_CHECK, NULL);
    close(output[0]);
    if (!ready)
        give_up("%s printed no ready line", perceptd);
    return (struct remote){process, ready};
}

void remote_stop(struct remote *remote)
{
    kill(remote->process, SIGTERM);
    waitpid(remote->process, NULL, 0);
    json_decref(remote->ready);
}

const char *remote_address(const struct remote *remote, const char *link)
{
    return json_string_value(json_object_get(remote->ready, link));
}

double remote_metric(const struct remote *remote, const char *name)
{
    static const char request[] = "GET /metrics HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n";
    long port = strtol(strrchr(remote_address(remote, "http"), ':') + 1, NULL, 10);
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
    int link = socket(AF_INET, SOCK_STREAM, 0);
    FILE *reply = NULL;
    if (link >= 0 && connect(link, (struct sockaddr *)&address, sizeof address) == 0 &&
        send(link, request, strlen(request), MSG_NOSIGNAL) > 0)
        reply = fdopen(link, "r");
    if (!reply)
        give_up("the daemon's metrics cannot be read");
    double value = NAN;
    size_t length = strlen(name);
    for (char line[512]; fgets(line, sizeof line, reply);)
        if (strncmp(line, name, length) == 0 && line[length] == ' ')
            value = strtod(line + length, NULL);
    fclose(reply);
    if (isnan(value))
        give_up("the daemon has no metric %s", name);
    return value;
}

static void require(percept_host *host, percept_status status)
{
    if (status != PERCEPT_OK)
        give_up("%s", percept_host_error(host));
}

static void read_results(percept_host *host)
{
    require(host, percept_host_poll(host, PATIENCE_MS));
    for (percept_event event = {sizeof event}; percept_host_next_event(host, &event);)
        if (event.kind == PERCEPT_EVENT_REFUSED)
            give_up("the daemon refused %s: %s", event.name, event.text);
}

struct remote_world remote_world_start(const struct remote *remote, const char *name,
                                       struct script script)
{
    percept_host *host = percept_host_create();
    if (!host)
        give_up("out of memory");
    const char *address = remote ? remote_address(remote, "host") : "local:";
    require(host, percept_host_connect(host, address, name, PATIENCE_MS));
    const model_array *meshes = script_meshes(&script);
    for (size_t i = 0; i < meshes->count; i++) {
        byte_array cooked = {0};
        uint8_t hash[MODEL_HASH_BYTES];
        cooked_encode(model_level(meshes->items[i]), &cooked, hash);
        require(host, percept_host_upload_level(host, i + 1, cooked.items, cooked.count));
        array_free(&cooked);
    }
    read_results(host);
    return (struct remote_world){host, script};
}

static void send_item(percept_host *host, const struct item *item)
{
    const struct poses *poses = &item->poses;
    if (poses->count > 0) {
        percept_host_poses(host, poses->count, poses->ids, poses->at, poses->facing, NULL);
        return;
    }
    percept_item *sent = percept_host_item(host, item->verb);
    for (const struct field *field = item->fields; field < item->fields + item->field_count;
         field++)
        if (field->kind == FIELD_IDS)
            percept_set_ids(sent, field->name, field->ids, field->count);
        else if (field->kind == FIELD_TEXTS)
            percept_set_texts(sent, field->name, field->texts, field->count);
        else
            percept_set_numbers(sent, field->name, field->numbers, field->count);
}

double remote_world_step(struct remote_world *world, int frame)
{
    struct frame input = script_frame(&world->script, frame);
    double start = wall_ms();
    for (size_t i = 0; i < input.item_count; i++)
        send_item(world->host, &input.items[i]);
    require(world->host, percept_host_submit(world->host, input.time_us));
    read_results(world->host);
    return wall_ms() - start;
}

void remote_world_settle(struct remote_world *world)
{
    percept_item *query = percept_host_query(world->host, "in_range", 1);
    percept_set_id(query, "observer", 1);
    percept_set_id(query, "target", world->script.workload->agents);
    read_results(world->host);
}

void remote_world_stop(struct remote_world *world)
{
    percept_host_destroy(world->host);
    script_free(&world->script);
}
