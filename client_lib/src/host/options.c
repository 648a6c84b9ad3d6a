#include "options.h"

#include "proto/portable.h"

#include <string.h>

#define HANG_TIMEOUT_DEFAULT_S 5.0
#define HANG_TIMEOUT_MIN_S 0.25
#define HANG_TIMEOUT_MAX_S 86400.0

static const char *const own_options[] = {"secret", "secret_file", "hang_timeout_s", "record_file"};

/* A daemon's own config decides these, so a game can keep them set whichever address it uses. */
static const char *const in_process_options[] = {"threads", "levels", "inspect_listen"};
#define LIMITS_PREFIX "limits."

static percept_status refuse(percept_host *host, const char *subject, const char *complaint)
{
    return percept_fail(&host->error, PERCEPT_INVALID, "%s %s", subject, complaint);
}

/* An empty list leaves `text` NULL, as no field does. */
static percept_status read_text(percept_host *host, const HostLink__Item *options, const char *name,
                                const char **text)
{
    const HostLink__Field *field = percept_item_field(options, name);
    *text = percept_item_text(options, name);
    if (field && !*text && field->n_texts + field->n_numbers + field->n_ids > 0)
        return refuse(host, name, "must be one text");
    return PERCEPT_OK;
}

static percept_status read_secret(percept_host *host, const HostLink__Item *options)
{
    const char *secret, *path;
    if (read_text(host, options, "secret", &secret) != PERCEPT_OK ||
        read_text(host, options, "secret_file", &path) != PERCEPT_OK)
        return PERCEPT_INVALID;
    if (secret && path)
        return refuse(host, "secret", "and secret_file are both set; give one");
    struct link_keys *keys = &host->link.keys;
    const char *complaint = path ? link_keys_read(path, keys) : link_keys_derive(secret, keys);
    if (!complaint && keys->read_only && !host_is_inspector(host))
        complaint = "is an inspector's key, which may only read; a host needs the secret";
    return complaint ? refuse(host, path ? path : "the secret", complaint) : PERCEPT_OK;
}

static percept_status read_hang_timeout(percept_host *host, const HostLink__Item *options)
{
    const HostLink__Field *field = percept_item_field(options, "hang_timeout_s");
    double seconds = !field                  ? HANG_TIMEOUT_DEFAULT_S
                     : field->n_numbers == 1 ? field->numbers[0]
                                             : 0;
    if (!(seconds >= HANG_TIMEOUT_MIN_S && seconds <= HANG_TIMEOUT_MAX_S))
        return refuse(host, "hang_timeout_s", "must be a number from 0.25 to 86400");
    host->link.hang_timeout_us = (int64_t)(seconds * 1e6);
    return PERCEPT_OK;
}

static percept_status open_recording(percept_host *host, percept_item *options)
{
    const char *path;
    if (read_text(host, &options->wire, "record_file", &path) != PERCEPT_OK)
        return PERCEPT_INVALID;
    if (!path || host->recording)
        return PERCEPT_OK;
    host->recording = portable_fopen(path, "wb");
    if (!host->recording)
        return refuse(host, path, "cannot be opened for writing");
    percept_set_number(options, "record", 1);
    return PERCEPT_OK;
}

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static bool is_own(const char *name)
{
    return is_among(name, own_options, sizeof own_options / sizeof *own_options);
}

static bool is_for_in_process(const char *name)
{
    return strncmp(name, LIMITS_PREFIX, strlen(LIMITS_PREFIX)) == 0 ||
           is_among(name, in_process_options,
                    sizeof in_process_options / sizeof *in_process_options);
}

/* Every other option is a number or a choice. A text under another name is likely a secret under a
 * misspelt one, which must not cross the wire: its name alone gets the daemon's suggestion. */
static void withhold_text(HostLink__Field *field)
{
    if (strcmp(field->name, "coordinates") != 0)
        field->n_texts = 0;
}

static percept_status list_daemon_options(percept_host *host, const HostLink__Item *options)
{
    bool is_remote = host->link.transport == percept_socket_transport();
    queue_clear(&host->daemon_options);
    for (size_t i = 0; i < options->n_fields; i++) {
        HostLink__Field *field = options->fields[i];
        if (is_own(field->name) || (is_remote && is_for_in_process(field->name)))
            continue;
        if (is_remote)
            withhold_text(field);
        if (!percept_queue_append(&host->daemon_options, &field, sizeof field))
            return fail_no_memory(&host->error);
    }
    host->link.options = options;
    host->link.login.options = queue_front(&host->daemon_options);
    host->link.login.n_options = QUEUE_COUNT(&host->daemon_options, HostLink__Field *);
    return PERCEPT_OK;
}

percept_item *percept_host_options(percept_host *host)
{
    return (percept_item *)builder_items(&host->options)[0];
}

percept_status percept_options_read(percept_host *host)
{
    percept_item *options = percept_host_options(host);
    if (host->options.error.status != PERCEPT_OK) {
        host->error = host->options.error;
        return host->error.status;
    }
    percept_status status = read_secret(host, &options->wire);
    if (status == PERCEPT_OK)
        status = read_hang_timeout(host, &options->wire);
    if (status == PERCEPT_OK)
        status = open_recording(host, options);
    return status == PERCEPT_OK ? list_daemon_options(host, &options->wire) : status;
}
