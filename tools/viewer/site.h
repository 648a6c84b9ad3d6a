/* The viewer's HTTP paths: the page, and what it asks of a source. All lie under a random key. */
#pragma once

#include "net/http/http.h"
#include "viewer/source.h"

enum {
    SITE_KEY_DIGITS = 32
};

struct site {
    struct source *source;
    char key[SITE_KEY_DIGITS + 1];
};

bool site_init(struct site *site, struct source *source, struct error *error);
/* An http_handler, whose context is the site. */
void site_serve(void *context, const struct http_request *request, struct http_response *response);
