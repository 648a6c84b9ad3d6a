#include "local/options.h"

#include "engine/wire/items.h"

static const struct setting rows[] = {
    SETTING(struct process_options, threads, INTEGER, 1, 1, 256,
            "Threads that run the senses, counting the caller."),
    SETTING(struct process_options, levels, TEXT, 0, 0, 4096,
            "The folder of cooked levels that the host may load by name."),
    SETTING(struct process_options, inspect_listen, TEXT, 0, 0, 4096,
            "Where inspectors connect: IP:PORT."),
};

static const struct settings_table process_table = SETTINGS_TABLE("", struct process_options, rows);

static bool store_fields(const struct field *fields, size_t count, struct arena *arena,
                         struct local_options *options, struct error *error)
{
    const struct schema schema = {.name = world_options_schema.name,
                                  .tables = {world_options_schema.tables[0], &process_table,
                                             &world_limits_table, &client_limits_table}};
    void *const stores[] = {&options->world, &options->process, &options->world_limits,
                            &options->client_limits};
    for (size_t i = 0; i < COUNT_OF(stores); i++)
        settings_reset(schema.tables[i], stores[i]);
    for (size_t i = 0; i < count; i++) {
        struct field copy = field_copy(&fields[i], arena);
        struct setting_path path;
        if (!schema_find(&schema, copy.name, &path, error) ||
            !setting_store(path.row, &copy, COORDINATES_GLTF, stores[path.table], error))
            return false;
    }
    return true;
}

bool local_options_read(const HostLink__Login *login, struct arena *arena,
                        struct local_options *options, struct error *error)
{
    const struct field *fields;
    return (fields_from_wire(login->options, login->n_options, arena, &fields, error) &&
            store_fields(fields, login->n_options, arena, options, error)) ||
           error_prefix(error, "options: ");
}
