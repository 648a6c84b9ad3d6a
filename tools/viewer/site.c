#include "viewer/site.h"

#include "engine/inspect/inspect.h"
#include "viewer/assets.h"

#include <sodium.h>

enum {
    STILL_SEEKING = 202,
    BAD_REQUEST = 400,
    FORBIDDEN = 403,
    NOT_FOUND = 404,
    SEARCH_BYTES_MAX = 256
};

bool site_init(struct site *site, struct source *source, struct error *error)
{
    if (sodium_init() < 0)
        return error_set(error, "cannot make a key: the system gives no random numbers");
    unsigned char key[SITE_KEY_DIGITS / 2];
    randombytes_buf(key, sizeof key);
    sodium_bin2hex(site->key, sizeof site->key, key, sizeof key);
    site->source = source;
    return true;
}

/* Any other name may be one that a web site has pointed at this machine. Any port will do, since
 * a tunnel may have changed it. */
static bool is_loopback_host(const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host && i < COUNT_OF(names); i++) {
        size_t length = strlen(names[i]);
        uint64_t port;
        if (strncmp(host, names[i], length) == 0)
            return !host[length] ||
                   (host[length] == ':' && inspect_parse_id(host + length + 1, &port));
    }
    return false;
}

static bool is_from_own_page(const struct http_request *request)
{
    static const char scheme[] = "http://";
    const char *host = http_header(request, "Host"), *origin = http_header(request, "Origin");
    if (!is_loopback_host(host))
        return false;
    return !origin || (strncmp(origin, scheme, strlen(scheme)) == 0 &&
                       strcmp(origin + strlen(scheme), host) == 0);
}

/* What follows "/KEY/", or NULL. */
static const char *after_key(const struct site *site, const char *path)
{
    bool has_key = strlen(path) >= SITE_KEY_DIGITS + 2 && path[SITE_KEY_DIGITS + 1] == '/' &&
                   sodium_memcmp(path + 1, site->key, SITE_KEY_DIGITS) == 0;
    return has_key ? path + SITE_KEY_DIGITS + 2 : NULL;
}

static bool read_number(const struct http_request *request, const char *name, uint64_t *value,
                        struct error *error)
{
    return inspect_parse_id(http_parameter(request, name), value) ||
           error_set(error, "the parameter %s must be a whole number", name);
}

static bool serve_ask(struct source *source, const struct http_request *request,
                      struct http_response *response, struct error *error)
{
    const char *question = http_parameter(request, "request");
    if (!question)
        return error_set(error, "the parameter request is missing");
    uint64_t frame;
    bool arrived = true;
    if (source->seek && http_parameter(request, "frame") &&
        !(read_number(request, "frame", &frame, error) &&
          source->seek(source, frame, &arrived, error)))
        return false;
    if (arrived)
        return source->ask(source, question, &response->body, error);
    http_say(response, STILL_SEEKING, "null");
    return true;
}

static bool serve_history(struct source *source, const struct http_request *request,
                          struct http_response *response, struct error *error)
{
    uint64_t observer, from;
    if (!source->history)
        return error_set(error, "a live world has no history");
    return read_number(request, "observer", &observer, error) &&
           read_number(request, "from", &from, error) &&
           source->history(source, observer, from, &response->body, error);
}

static bool serve_detections(struct source *source, const struct http_request *request,
                             struct http_response *response, struct error *error)
{
    uint64_t from;
    return read_number(request, "from", &from, error) &&
           source->detections(source, from, &response->body, error);
}

static bool serve_search(struct source *source, const struct http_request *request,
                         struct http_response *response, struct error *error)
{
    const char *text = http_parameter(request, "text");
    if (!text || strlen(text) > SEARCH_BYTES_MAX)
        return error_set(error, "a search needs a text of at most %d bytes", SEARCH_BYTES_MAX);
    return source->search(source, text, &response->body, error);
}

static void serve_asset(const char *name, struct http_response *response)
{
    for (const struct asset *asset = viewer_assets; asset->name; asset++) {
        if (strcmp(asset->name, name) == 0) {
            response->type = asset->type;
            array_append(&response->body, asset->bytes, asset->size);
            return;
        }
    }
    http_say(response, NOT_FOUND, "not found");
}

static bool route(struct source *source, const char *name, const struct http_request *request,
                  struct http_response *response, struct error *error)
{
    response->type = "application/octet-stream";
    if (strcmp(name, "ask") == 0)
        return serve_ask(source, request, response, error);
    if (strcmp(name, "history") == 0)
        return serve_history(source, request, response, error);
    if (strcmp(name, "search") == 0)
        return serve_search(source, request, response, error);
    if (strcmp(name, "detections") == 0 && source->detections)
        return serve_detections(source, request, response, error);
    if (strcmp(name, "coverage") == 0 && source->coverage)
        return source->coverage(source, &response->body, error);
    if (strcmp(name, "info") == 0)
        source->describe(source, &response->body);
    else if (strcmp(name, "standing") == 0 && source->standing)
        source->standing(source, &response->body);
    else
        serve_asset(*name ? name : "index.html", response);
    return true;
}

void site_serve(void *context, const struct http_request *request, struct http_response *response)
{
    struct site *site = context;
    const char *name = after_key(site, request->path);
    struct error error;
    if (!is_from_own_page(request))
        http_say(response, FORBIDDEN, "only this machine's own page may use percept view");
    else if (!name)
        http_say(response, FORBIDDEN, "open the whole address that percept view printed");
    else if (!route(site->source, name, request, response, &error))
        http_say(response, BAD_REQUEST, error.message);
}
