#include "engine/wire/options.h"

#include "engine/wire/items.h"
#include "proto/host_link/framing.h"
#include "proto/host_link/keys.h"

#define SWITCH(member, help) SETTING(struct world_options, member, BOOL, 0, 0, 1, help)

static const struct setting rows[] = {
    SETTING(struct world_options, coordinates, CHOICE, COORDINATES_GLTF, 0, 0,
            "The game's axes and units.", .choices = coordinates_names),
    SETTING_AS("checkpoint_interval_s", struct world_options, checkpoint_interval_us, SECONDS, 5, 0,
               86400, "Game time between the checkpoints that recovery uses; 0 for none."),
    SWITCH(progress, "Whether each frame tells how far every client should have got."),
    SWITCH(allow_tuning, "Whether `percept tune` may edit this world's definitions."),
    SWITCH(record, "Whether the daemon sends the host a recording."),
};

static const struct settings_table table = SETTINGS_TABLE("", struct world_options, rows);

const struct schema world_options_schema = {
    .name = "options", .help = "What a host chooses when it creates a world.", .tables = {&table}};

bool world_options_read(const HostLink__Login *login, struct world_options *options,
                        struct error *error)
{
    if (!link_name_is_valid(login->world))
        return error_set(error, "a world's name must be 1 to %d letters, digits, _ or -",
                         LINK_NAME_BYTES);
    if (login->match.len != LINK_MATCH_BYTES || login->resume_key.len != LINK_RESUME_KEY_BYTES)
        return error_set(error, "a match id must have %d bytes, and a resume key %d",
                         LINK_MATCH_BYTES, LINK_RESUME_KEY_BYTES);
    struct arena arena = {0};
    const struct field *fields;
    bool good = fields_from_wire(login->options, login->n_options, &arena, &fields, error) &&
                settings_read(&world_options_schema, fields, login->n_options, COORDINATES_GLTF,
                              options, error);
    arena_free(&arena);
    return good || error_prefix(error, "options: ");
}
