#include "spectate/directory.h"

#include "base/memory.h"
#include "cli/connect.h"
#include "client_lib/src/host/inspector.h"

#include <inttypes.h>
#include <uv.h>

enum {
    NEW_ID_MS = 250, /* the least time between fetches for an id that is not in the list */
    STALE_MS = 5000  /* after this the list is fetched anyway, since names can change */
};

static uint64_t clock_ms(void)
{
    return uv_hrtime() / 1000000;
}

/* A terminal obeys the ASCII controls, and U+0080 to U+009F too. */
static void make_printable(json_t *name)
{
    char *text = memory_copy_text(json_string_value(name));
    for (unsigned char *at = (unsigned char *)text; at && *at; at++) {
        if (at[0] == 0xc2 && at[1] < 0xa0)
            at[0] = at[1] = '?';
        else if (*at < ' ' || *at == 0x7f)
            *at = '?';
    }
    json_string_set(name, text);
    memory_free(text);
}

static enum exit_status fetch(struct name_directory *directory, struct error *error)
{
    static const char request[] = "{\"ask\": \"names\"}";
    percept_event answer;
    percept_host *inspector = directory->inspector;
    percept_host_poll(inspector, 0); /* reconnects, if the daemon was restarted */
    enum exit_status status = connect_outcome(
        inspector, percept_inspector_snapshot(inspector, 1, request, sizeof request - 1), error);
    if (status == EXIT_OK)
        status = connect_answer(inspector, &answer, error);
    directory->fetched_ms = clock_ms();
    if (status != EXIT_OK)
        return status;
    json_t *names = json_loadb(answer.bytes, answer.byte_count, 0, NULL);
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at))
        make_printable(json_object_iter_value(at));
    /* An entity that has just been removed is still named in the summary that clears it. */
    json_t *gone = json_object_size(directory->names) <= 2 * json_object_size(names) + 64
                       ? directory->names
                       : NULL;
    json_object_update_missing(names, gone);
    json_decref(directory->names);
    directory->names = names;
    return EXIT_OK;
}

enum exit_status directory_open(struct name_directory *directory, const struct arguments *arguments,
                                struct error *error)
{
    enum exit_status status =
        connect_inspector(arguments, connect_world(arguments), &directory->inspector, error);
    if (status == EXIT_OK)
        return fetch(directory, error);
    directory->inspector = NULL;
    error_prefix(error, "--names needs the host link: ");
    return status;
}

const char *directory_name(struct name_directory *directory, uint64_t id)
{
    if (!directory->inspector || id == 0)
        return NULL;
    char key[sizeof "18446744073709551615"];
    (void)snprintf(key, sizeof key, "%" PRIu64, id);
    bool is_listed = json_object_get(directory->names, key) != NULL;
    /* If the daemon is away, the old names serve: the client link reports the outage. */
    if (clock_ms() - directory->fetched_ms >= (is_listed ? STALE_MS : NEW_ID_MS))
        (void)fetch(directory, &(struct error){0});
    const char *name = json_string_value(json_object_get(directory->names, key));
    return name && *name ? name : NULL;
}

void directory_close(struct name_directory *directory)
{
    percept_host_destroy(directory->inspector);
    json_decref(directory->names);
}
