/* Entities' names, for `percept watch --names`.
 *
 * The client protocol carries no names, since a name can give away who is who. They come over the
 * host link instead, so only someone who may inspect the world gets them. */
#pragma once

#include "cli/command.h"

#include <jansson.h>
#include <percept/host.h>

/* A zeroed one knows no names. */
struct name_directory {
    percept_host *inspector;
    json_t *names; /* by decimal id */
    uint64_t fetched_ms;
};

enum exit_status directory_open(struct name_directory *directory, const struct arguments *arguments,
                                struct error *error);
/* NULL if the entity has none. It may ask the daemon again, and the name lasts until the next call.
 * Its control characters have been replaced, so it is safe to print. */
const char *directory_name(struct name_directory *directory, uint64_t id);
void directory_close(struct name_directory *directory);
