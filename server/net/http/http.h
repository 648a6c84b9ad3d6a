/* A small read-only HTTP server: libmicrohttpd on one thread of its own. */
#pragma once

#include "base/array.h"
#include "base/error.h"

struct http_server;

struct http_request {
    const char *path;
    struct MHD_Connection *connection;
};

/* NULL if the request has none such. */
const char *http_header(const struct http_request *request, const char *name);
const char *http_parameter(const struct http_request *request, const char *name);

/* Starts as an empty 200 of plain text. */
struct http_response {
    unsigned status;
    const char *type;
    byte_array body;
};

/* Replaces the response with one line of plain text. */
void http_say(struct http_response *response, unsigned status, const char *line);

/* Called for each GET or HEAD, one at a time, on the server's thread. */
typedef void http_handler(void *context, const struct http_request *request,
                          struct http_response *response);

/* `address` is "IP:PORT" or "[IPv6]:PORT"; port 0 picks a free one. NULL on failure. */
struct http_server *http_start(const char *address, http_handler *handler, void *context,
                               struct error *error);
/* As bound. */
const char *http_address(const struct http_server *server);
/* Waits for a handler that is running. NULL is allowed. */
void http_stop(struct http_server *server);
