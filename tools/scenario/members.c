#include "scenario/members.h"

#include "cli/connect.h"
#include "scenario/lines.h"
#include "scenario/send.h"
#include "spectate/pass.h"
#include "spectate/summary_line.h"

#include <uv.h>

enum {
    GLANCE_MS = 2
};

void members_init(struct members *members, const struct scenario *scenario, percept_host *host,
                  const char *daemon)
{
    size_t count = scenario->clients.count;
    *members = (struct members){host, daemon, memory_alloc(count, sizeof(struct member)), count};
    for (size_t i = 0; i < count; i++) {
        members->all[i].plan = &scenario->clients.items[i];
        members->all[i].relayed = members->all[i].plan->relay || strcmp(daemon, "local:") == 0;
    }
}

void members_free(struct members *members)
{
    for (size_t i = 0; i < members->count; i++) {
        struct member *member = &members->all[i];
        percept_client_destroy(member->client);
        array_for(line, &member->lines)
            json_decref(*line);
        array_free(&member->lines);
    }
    memory_free(members->all);
}

static void on_changed(void *context, const percept_client *client, uint64_t observer)
{
    struct member *member = context;
    array_push(&member->lines, line_from_summary(client, member->plan->name, observer));
}

static enum exit_status member_failed(const struct member *member, percept_status status,
                                      struct error *error)
{
    error_format(error, "client \"%s\": %s", member->plan->name,
                 percept_client_error(member->client));
    place_prefix(member->plan->grant.place, error);
    return status == PERCEPT_DENIED || status == PERCEPT_INVALID ? EXIT_BAD_INPUT
                                                                 : EXIT_UNREACHABLE;
}

enum exit_status members_join(struct members *members, struct member *member, struct error *error)
{
    member->light = -1;
    member->client = percept_client_create(on_changed, member);
    if (!member->client) {
        error_format(error, "out of memory");
        return EXIT_BAD_INPUT;
    }
    percept_item *item = percept_host_item(members->host, "client");
    send_fields(item, &member->plan->grant.item);
    percept_set_number(item, "progress", true);
    if (member->relayed) {
        percept_set_number(item, "relay", true);
        member->holds_lines = !member->plan->relay && member->plan->join_us > 0;
        return EXIT_OK;
    }
    const char *token = percept_host_token(members->host, item);
    if (!token) {
        item_refused(&member->plan->grant, percept_host_error(members->host), error);
        return EXIT_BAD_INPUT;
    }
    char address[LINK_PATH_BYTES];
    pass_reachable_address(percept_host_client_address(members->host), members->daemon, address,
                           sizeof address);
    percept_status status = percept_client_connect(member->client, address, token);
    if (status != PERCEPT_OK)
        return member_failed(member, status, error);
    uint64_t deadline_ns = uv_hrtime() + ANSWER_TIMEOUT_MS * UINT64_C(1000000);
    do
        status = percept_client_poll(member->client, GLANCE_MS);
    while (status == PERCEPT_DISCONNECTED && uv_hrtime() < deadline_ns);
    return status == PERCEPT_OK ? EXIT_OK : member_failed(member, status, error);
}

void members_remove_entity(struct members *members, uint64_t entity)
{
    for (size_t i = 0; i < members->count; i++)
        if (members->all[i].client && members->all[i].plan->entity == entity &&
            !members->all[i].plan->persistent)
            members->all[i].has_left = true;
}

static bool is_present(const struct member *member)
{
    return member->client && !member->has_left;
}

void members_take(struct members *members, const percept_event *event)
{
    if (event->id == 0 || event->id > members->count)
        return;
    struct member *member = &members->all[event->id - 1];
    if (!is_present(member))
        return;
    if (event->kind == PERCEPT_EVENT_PROGRESS) {
        member->has_goal = true;
        member->goal = (uint64_t)event->value;
        return;
    }
    percept_client_receive(member->client, event->bytes, event->byte_count);
    size_t size;
    for (const void *bytes; (bytes = percept_client_outgoing(member->client, &size));)
        percept_host_relay(members->host, event->id, bytes, size);
}

static bool is_behind(const struct member *member)
{
    return member->has_goal && percept_client_sequence(member->client) < member->goal;
}

enum exit_status members_poll(struct members *members, struct error *error)
{
    for (size_t i = 0; i < members->count; i++) {
        struct member *member = &members->all[i];
        if (!is_present(member) || member->relayed)
            continue;
        percept_status status =
            percept_client_poll(member->client, is_behind(member) ? GLANCE_MS : 0);
        if (status != PERCEPT_OK && status != PERCEPT_DISCONNECTED)
            return member_failed(member, status, error);
    }
    return EXIT_OK;
}

const struct member *members_laggard(const struct members *members)
{
    for (size_t i = 0; i < members->count; i++) {
        const struct member *member = &members->all[i];
        if (is_present(member) && (!member->has_goal || is_behind(member)))
            return member;
    }
    return NULL;
}

/* The order in which packets arrive is not the same in every run. */
static int by_observer(const void *left, const void *right)
{
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    int order = ORDER(line_read_id(json_object_get(a, "observer")),
                      line_read_id(json_object_get(b, "observer")));
    return order ? order
                 : ORDER(json_number_value(json_object_get(a, "t")),
                         json_number_value(json_object_get(b, "t")));
}

json_t *members_collect(struct members *members, int64_t time_us)
{
    json_t *lines = json_array();
    for (size_t i = 0; i < members->count; i++) {
        struct member *member = &members->all[i];
        bool held = member->holds_lines;
        member->has_goal = member->holds_lines = false;
        if (held)
            continue;
        array_sort(&member->lines, by_observer);
        array_for(line, &member->lines)
            json_array_append_new(lines, *line);
        member->lines.count = 0;
        json_t *light = is_present(member) ? line_from_light(member->client, member->plan->name,
                                                             time_us, &member->light)
                                           : NULL;
        if (light)
            json_array_append_new(lines, light);
    }
    return lines;
}
