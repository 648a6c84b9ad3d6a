#include "scenario/private_daemon.h"

#include "base/memory.h"
#include "files/level/file.h"
#include "files/yaml/path.h"

#include <jansson.h>
#include <string.h>
#include <uv.h>

#define ANY_PORT "127.0.0.1:0"
#define PERCEPTD "perceptd" PROGRAM_SUFFIX

enum {
    READY_TIMEOUT_MS = 30000,
    PATH_BYTES = 4096
};

static const char *find_program(struct arena *arena)
{
    static const char *const places[] = {PERCEPTD, "../server/" PERCEPTD};
    char self[PATH_BYTES];
    size_t size = sizeof self;
    bool known = uv_exepath(self, &size) == 0;
    for (size_t i = 0; known && i < COUNT_OF(places); i++) {
        const char *path = path_beside(self, places[i], arena);
        if (file_size(path) > 0)
            return path;
    }
    return PERCEPTD;
}

static bool read_ready_line(struct private_daemon *daemon)
{
    char line[1024] = "";
    size_t used = 0;
    while (used < sizeof line && !memchr(line, '\n', used)) {
        size_t got = child_read(daemon->process, line + used, sizeof line - used, READY_TIMEOUT_MS);
        if (got == 0)
            return false;
        used += got;
    }
    json_t *ready = json_loadb(line, used, 0, NULL);
    const char *address = json_string_value(json_object_get(ready, "host"));
    snprintf(daemon->address, sizeof daemon->address, "%s", address ? address : "");
    json_decref(ready);
    return daemon->address[0];
}

bool private_daemon_start(struct private_daemon *daemon, const char *secret_file,
                          struct error *error)
{
    struct arena arena = {0};
    const char *words[] = {find_program(&arena),
                           "--quiet",
                           "--host-listen",
                           ANY_PORT,
                           "--client-listen",
                           ANY_PORT,
                           "--http-listen",
                           ANY_PORT,
                           secret_file ? "--secret-file" : NULL,
                           secret_file,
                           NULL};
    *daemon = (struct private_daemon){.process = child_start(words)};
    bool ready =
        (daemon->process && read_ready_line(daemon)) ||
        error_set(error, "%s did not start; install it beside percept or on PATH, or use --connect",
                  words[0]);
    arena_free(&arena);
    return ready;
}

bool private_daemon_stop(struct private_daemon *daemon, struct error *error)
{
    struct child_process *process = daemon->process;
    daemon->process = NULL;
    return !process || child_stop(process, error) || error_prefix(error, "perceptd ");
}
