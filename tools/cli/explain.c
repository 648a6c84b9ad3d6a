/* `percept explain`: why an observer does or does not sense a target, in a live world. */
#include "cli/connect.h"
#include "client_lib/src/host/inspector.h"
#include "engine/inspect/inspect.h"
#include "scenario/lines.h"

#include <stdio.h>

static enum exit_status pick_match(const json_t *matches, const char *name, uint64_t *id,
                                   struct error *error)
{
    const char *first = json_string_value(json_array_get(matches, 0));
    const char *second = json_string_value(json_array_get(matches, 1));
    if (second)
        error_format(error, "\"%s\" names several entities, such as %s and %s; give an id", name,
                     first, second);
    else if (inspect_parse_id(first, id))
        return EXIT_OK;
    else
        error_format(error, "no entity is named \"%s\"", name);
    return EXIT_BAD_INPUT;
}

/* Digits are an id; anything else is a name. */
static enum exit_status find_entity(percept_host *inspector, const char *word, uint64_t *id,
                                    struct error *error)
{
    if (inspect_parse_id(word, id))
        return EXIT_OK;
    json_t *request = json_pack("{ssss}", "ask", "find", "name", word);
    char *text = json_dumps(request, JSON_COMPACT);
    json_decref(request);
    if (!text) {
        error_format(error, "an entity's name must be UTF-8");
        return EXIT_BAD_INPUT;
    }
    percept_status sent = percept_inspector_snapshot(inspector, 0, text, strlen(text));
    free(text);
    percept_event reply;
    enum exit_status status = connect_outcome(inspector, sent, error);
    if (status == EXIT_OK)
        status = connect_answer(inspector, &reply, error);
    if (status != EXIT_OK)
        return status;
    json_t *matches = json_loadb(reply.bytes, reply.byte_count, 0, NULL);
    status = pick_match(matches, word, id, error);
    json_decref(matches);
    return status;
}

static enum exit_status print_json(const percept_event *reply, struct error *error)
{
    json_t *line = line_from_explanation(reply->time_us, reply->text);
    if (!line) {
        error_format(error, "the daemon's explanation is not a JSON object");
        return EXIT_UNREACHABLE;
    }
    json_dumpf(line, stdout, JSON_COMPACT | JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(line);
    return EXIT_OK;
}

static void print_lines(const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        connect_print_line("%.*s", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

static enum exit_status explain(percept_host *inspector, const struct arguments *arguments,
                                uint64_t client, struct error *error)
{
    uint64_t observer = 0, target = 0;
    enum exit_status status = find_entity(inspector, arguments->operands[0], &observer, error);
    if (status == EXIT_OK)
        status = find_entity(inspector, arguments->operands[1], &target, error);
    if (status != EXIT_OK)
        return status;

    bool json = argument(arguments, "json") != NULL;
    percept_item *query = percept_host_query(inspector, "explain", 0);
    percept_set_id(query, "observer", observer);
    percept_set_id(query, "target", target);
    percept_set_id(query, "client", client);
    percept_set_number(query, "json", json);
    percept_event reply;
    status = connect_answer(inspector, &reply, error);
    if (status != EXIT_OK)
        return status;
    if (json)
        return print_json(&reply, error);
    print_lines(reply.text);
    return EXIT_OK;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    uint64_t client = 0;
    const char *client_text = argument(arguments, "client");
    if (client_text && (!inspect_parse_id(client_text, &client) || client == 0)) {
        error_format(&error, "--client is \"%s\", but must be a client's id", client_text);
        return command_fail(EXIT_BAD_INPUT, &error);
    }
    percept_host *inspector;
    enum exit_status status =
        connect_inspector(arguments, connect_world(arguments), &inspector, &error);
    if (status == EXIT_OK)
        status = explain(inspector, arguments, client, &error);
    percept_host_destroy(inspector);
    return status == EXIT_OK ? EXIT_OK : command_fail(status, &error);
}

static const struct flag flags[] = {
    {"json", NULL, "Print one line of JSON, with every number."},
    {"client", "ID", "Also say why this client is or is not sent the belief."},
    CONNECT_FLAGS,
    {0},
};

const struct command command_explain = {
    .name = "explain",
    .operands = "OBSERVER TARGET",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Say why an observer does or does not sense a target. Each is an id or a name.",
    .flags = flags,
    .run = run,
};
