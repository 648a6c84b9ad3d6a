#include "daemon/settings.h"

#include "engine/setup.h"
#include "proto/host_link/address.h"

#define CLIENT_ADDRESS "127.0.0.1:7401"
#define HTTP_ADDRESS "127.0.0.1:7402"
#define FREE_ADDRESS "127.0.0.1:0"

#define MIB (1 << 20)
#define TEXT(member, ...) SETTING(struct daemon_settings, member, TEXT, 0, 0, 4096, __VA_ARGS__)
#define LIMIT(member, ...) SETTING(struct daemon_limits, member, INTEGER, __VA_ARGS__)
#define DEADLINE(key, member, ...)                                                                 \
    SETTING_AS(key, struct daemon_limits, member, SECONDS, __VA_ARGS__)

static const char *const log_formats[] = {"text", "json", NULL};

static const struct setting setting_rows[] = {
    TEXT(host_listen, "Where hosts and inspectors connect: IP:PORT or unix:PATH.",
         .initial_list = &(const struct field)TEXTS_FIELD("host_listen", LINK_DEFAULT_ADDRESS)),
    TEXT(client_listen,
         "Where game clients connect over ENet: IPv4:PORT. By default " CLIENT_ADDRESS
         ", or a free loopback port if host_listen is changed."),
    TEXT(http_listen, "Where /metrics and /healthz are served: IP:PORT. By default " HTTP_ADDRESS
                      ", or a free loopback port if host_listen is changed."),
    TEXT(secret_file, "The file that holds the shared secret."),
    SETTING(struct daemon_settings, log_format, CHOICE, LOG_FORMAT_TEXT, 0, 0,
            "The form of the log on standard error.", .choices = log_formats),
    TEXT(levels, "The folder of cooked levels that hosts may load by name."),
    TEXT(record, "The folder in which each new world is recorded."),
    SETTING(struct daemon_settings, threads, INTEGER, 1, 1, 256,
            "Threads that run each world's senses."),
};

static const struct setting limit_rows[] = {
    LIMIT(worlds, 256, 1, 4096, "Worlds in the daemon."),
    LIMIT(connections, 768, 1, 65536, "Connections of hosts and inspectors."),
    LIMIT(connections_per_address, 128, 1, 65536,
          "Such connections from one IP address that have not yet logged in."),
    LIMIT(message_bytes, ENGINE_DEFAULT_MESSAGE_BYTES, MIB, 1024 * MIB,
          "One message from a host, such as a frame."),
    LIMIT(requests_in_flight, 64, 1, 4096,
          "A host's frames, queries and parts of uploads that await their results."),
    LIMIT(backlog_bytes, 64 * MIB, MIB, 2048.0 * MIB,
          "Messages that wait for a world, past which its host is not read."),
    LIMIT(unread_bytes, 64 * MIB, MIB, 2048.0 * MIB,
          "Results that wait to be written to a host, past which its world waits."),
    LIMIT(meshes, ENGINE_DEFAULT_MESHES, 1, 16000000, "Mesh ids in a world."),
    LIMIT(upload_bytes, ENGINE_DEFAULT_UPLOAD_BYTES, MIB, 2048.0 * MIB,
          "One mesh or checkpoint, and all of a world's meshes that wait to be built."),
    LIMIT(memory_mib, ENGINE_DEFAULT_MEMORY_MIB, 1, 1 << 24,
          "One world's memory in MiB, past which that world ends."),
    DEADLINE("login_s", login_us, 5, 0.1, 600, "Time for a host or inspector to log in."),
    DEADLINE("stall_s", stall_us, 30, 0.1, 86400, "Time for an inspector to read an answer."),
    DEADLINE("hostless_s", hostless_us, 120, 0, 604800,
             "How long a world lasts after its host's connection ends."),
};

static const struct settings_table settings_table =
    SETTINGS_TABLE("", struct daemon_settings, setting_rows);
static const struct settings_table limits_table =
    SETTINGS_TABLE("limits", struct daemon_limits, limit_rows);

const struct schema daemon_schema = {
    .name = "config",
    .help = "The daemon's config file.",
    .tables = {&settings_table, &limits_table, &world_limits_table, &client_limits_table},
};

/* Where each of the schema's tables is stored. */
static const size_t table_offsets[] = {
    offsetof(struct daemon_config, settings),
    offsetof(struct daemon_config, limits),
    offsetof(struct daemon_config, world_limits),
    offsetof(struct daemon_config, client_limits),
};

void daemon_config_init(struct daemon_config *config)
{
    *config = (struct daemon_config){0};
    for (size_t i = 0; i < COUNT_OF(table_offsets); i++)
        settings_reset(daemon_schema.tables[i], (char *)config + table_offsets[i]);
}

static bool check_address(const struct field *field, struct error *error)
{
    bool is_host = strcmp(field->name, "host_listen") == 0;
    bool is_client = strcmp(field->name, "client_listen") == 0;
    if (!is_host && !is_client && strcmp(field->name, "http_listen") != 0)
        return true;
    const char *text = field->count > 0 ? field->texts[0] : "";
    struct link_address address;
    const char *fault = link_address_parse(text, &address);
    if (!fault && is_client && address.family != LINK_IPV4)
        fault = "must be IPv4:PORT, which is all that ENet takes";
    if (!fault && !is_host && address.family == LINK_UNIX)
        fault = "must be IP:PORT";
    return !fault || error_set(error, "%s \"%s\" %s", field->name, text, fault);
}

bool daemon_config_set(struct daemon_config *config, const struct field *field, struct error *error)
{
    struct setting_path path;
    if (!schema_find(&daemon_schema, field->name, &path, error) ||
        !setting_check(path.row, field, COORDINATES_GLTF, error) || !check_address(field, error))
        return false;
    struct field copy = field_copy(field, &config->arena);
    return setting_store(path.row, &copy, COORDINATES_GLTF,
                         (char *)config + table_offsets[path.table], error);
}

/* A daemon that was moved off the usual address may well have a neighbour on the usual ports. */
void daemon_config_finish(struct daemon_config *config)
{
    struct daemon_settings *settings = &config->settings;
    bool usual = strcmp(settings->host_listen, LINK_DEFAULT_ADDRESS) == 0;
    if (!is_given(settings->client_listen))
        settings->client_listen = usual ? CLIENT_ADDRESS : FREE_ADDRESS;
    if (!is_given(settings->http_listen))
        settings->http_listen = usual ? HTTP_ADDRESS : FREE_ADDRESS;
}

void daemon_config_free(struct daemon_config *config)
{
    arena_free(&config->arena);
}
