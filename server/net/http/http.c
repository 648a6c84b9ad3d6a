#include "net/http/http.h"

#include <errno.h>
#include <stdio.h>
#include <uv.h>

/* After uv.h, which picks the socket headers on Windows. */
#include <microhttpd.h>

enum {
    CONNECTION_LIMIT = 64,
    IDLE_LIMIT_S = 10,
    ADDRESS_SIZE = INET6_ADDRSTRLEN + sizeof "[]:65535"
};

struct http_server {
    struct MHD_Daemon *daemon;
    http_handler *handler;
    void *context;
    char address[ADDRESS_SIZE];
};

/* On every response: a page may load only what this server gives, and no other page may use it. */
static const char *const safety_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"Cache-Control", "no-store"},
    {"Allow", "GET, HEAD"},
};

const char *http_header(const struct http_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *http_parameter(const struct http_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

void http_say(struct http_response *response, unsigned status, const char *line)
{
    response->status = status;
    response->type = "text/plain; charset=utf-8";
    response->body.count = 0;
    array_append(&response->body, line, strlen(line));
    array_push(&response->body, '\n');
}

static enum MHD_Result send_response(struct MHD_Connection *connection,
                                     struct http_response *response)
{
    struct MHD_Response *reply = MHD_create_response_from_buffer_with_free_callback(
        response->body.count, response->body.items, memory_free);
    if (!reply) {
        array_free(&response->body);
        return MHD_NO;
    }
    bool complete = MHD_add_response_header(reply, "Content-Type", response->type);
    for (size_t i = 0; complete && i < COUNT_OF(safety_headers); i++)
        complete = MHD_add_response_header(reply, safety_headers[i][0], safety_headers[i][1]);
    enum MHD_Result result =
        complete ? MHD_queue_response(connection, response->status, reply) : MHD_NO;
    MHD_destroy_response(reply);
    return result;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *upload, size_t *upload_size, void **state)
{
    (void)version, (void)upload;
    struct http_server *server = context;
    bool reads = strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
    /* An answer to the first call, which has only the headers, would close the connection. */
    if (reads && !*state) {
        *state = server;
        return MHD_YES;
    }
    if (*upload_size > 0)
        return MHD_NO;
    struct http_response response = {.status = MHD_HTTP_OK, .type = "text/plain; charset=utf-8"};
    if (reads)
        server->handler(server->context, &(struct http_request){path, connection}, &response);
    else
        http_say(&response, MHD_HTTP_METHOD_NOT_ALLOWED, "only GET and HEAD are allowed");
    return send_response(connection, &response);
}

static bool parse_address(const char *text, struct sockaddr_storage *address)
{
    const char *colon = strrchr(text, ':');
    if (!colon || strlen(text) >= ADDRESS_SIZE || colon[1] < '0' || colon[1] > '9')
        return false;
    char *end, host[ADDRESS_SIZE];
    long port = strtol(colon + 1, &end, 10);
    if (*end || port > UINT16_MAX)
        return false;
    int bracket = text[0] == '[' && colon[-1] == ']';
    snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * bracket, text + bracket);
    return bracket ? uv_ip6_addr(host, (int)port, (struct sockaddr_in6 *)address) == 0
                   : uv_ip4_addr(host, (int)port, (struct sockaddr_in *)address) == 0;
}

struct http_server *http_start(const char *address, http_handler *handler, void *context,
                               struct error *error)
{
    struct sockaddr_storage parsed = {0};
    if (!parse_address(address, &parsed)) {
        error_format(error, "the HTTP address \"%s\" must be IP:PORT, such as 127.0.0.1:9100",
                     address);
        return NULL;
    }
    struct http_server *server = memory_alloc(1, sizeof *server);
    *server = (struct http_server){.handler = handler, .context = context};
    unsigned flags = MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC |
                     (parsed.ss_family == AF_INET6 ? MHD_USE_DUAL_STACK : 0);
    errno = 0;
    server->daemon =
        MHD_start_daemon(flags, 0, NULL, NULL, on_request, server, MHD_OPTION_SOCK_ADDR, &parsed,
                         MHD_OPTION_CONNECTION_LIMIT, (unsigned)CONNECTION_LIMIT,
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_LIMIT_S, MHD_OPTION_END);
    if (!server->daemon) {
        error_format(error, "cannot listen for HTTP on %s: %s", address,
                     errno ? strerror(errno) : "libmicrohttpd would not start");
        memory_free(server);
        return NULL;
    }
    const union MHD_DaemonInfo *bound =
        MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT);
    snprintf(server->address, sizeof server->address, "%.*s:%u",
             (int)(strrchr(address, ':') - address), address, (unsigned)bound->port);
    return server;
}

const char *http_address(const struct http_server *server)
{
    return server->address;
}

void http_stop(struct http_server *server)
{
    if (server)
        MHD_stop_daemon(server->daemon);
    memory_free(server);
}
