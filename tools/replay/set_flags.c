#include "replay/set_flags.h"

#include "base/text.h"
#include "files/recording/override.h"
#include "files/yaml/items.h"
#include "sim/catalog.h"

/* A profile's name may hold dots too, so the longest known one that fits wins. */
static bool find_profile(const struct known_profiles *known, const char *key, struct arena *arena,
                         const char **profile, struct error *error)
{
    *profile = arena_format(arena, "%.*s", (int)strcspn(key, "."), key);
    struct nearest nearest = {.wanted = *profile};
    size_t longest = 0;
    for (size_t i = 0; i < known->names.count; i++) {
        const char *name = known->names.items[i];
        size_t length = strlen(name);
        nearest_offer(&nearest, name);
        if (length > longest && strncmp(key, name, length) == 0 && key[length] == '.') {
            longest = length;
            *profile = name;
        }
    }
    if (longest > 0 || known->may_have_others)
        return true;
    if (nearest.best[0])
        return error_set(error, "%s has no profile \"%s\"; did you mean \"%s\"?", known->owner,
                         *profile, nearest.best);
    return error_set(error, "%s has no profile \"%s\"", known->owner, *profile);
}

static bool read_one(const char *text, const struct known_profiles *known, struct arena *arena,
                     struct replayer_override *override, struct error *error)
{
    size_t key_length = strcspn(text, "=");
    const char *key = arena_format(arena, "%.*s", (int)key_length, text);
    if (!text[key_length] || !strchr(key, '.'))
        return error_set(error, "it must be PROFILE.SETTING=VALUE, as in guard.sight.range_m=25");
    if (!find_profile(known, key, arena, &override->profile, error))
        return false;
    const char *setting = key + strlen(override->profile) + 1;
    if (strcmp(setting, "name") == 0)
        return error_set(error, "a profile's name is not a setting");
    struct catalog catalog;
    catalog_init(&catalog, NULL);
    const struct schema *schema = catalog_verb(&catalog, "profile", error);
    struct item_reader reader = {arena, known->coordinates};
    return schema &&
           field_parse(&reader, schema, setting, text + key_length + 1, &override->field, error);
}

bool set_flag_read(const char *text, const struct known_profiles *known, struct arena *arena,
                   struct replayer_override *override, struct error *error)
{
    return read_one(text, known, arena, override, error) || error_prefix(error, "--set %s: ", text);
}

bool set_flags_read(const struct arguments *arguments, const struct recording_info *info,
                    struct arena *arena, struct replayer_options *options, struct error *error)
{
    struct replayer_override *overrides =
        arena_alloc(arena, arguments->flag_count, sizeof *overrides);
    /* A checkpoint has profiles of its own. */
    struct known_profiles known = {"the recording",
                                   {info->profiles.items, info->profiles.count},
                                   info->has_restore,
                                   info->coordinates};
    options->overrides = overrides;
    options->override_count = 0;
    for (size_t i = 0; i < arguments->flag_count; i++) {
        const struct given_flag *flag = &arguments->flags[i];
        if (strcmp(flag->name, "set") == 0 &&
            !set_flag_read(flag->value, &known, arena, &overrides[options->override_count++],
                           error))
            return false;
    }
    return true;
}

static bool was_refused(const struct sim_result *result, size_t item)
{
    for (size_t i = 0; i < result->event_count; i++)
        if (result->events[i].kind == EVENT_REFUSED && result->events[i].extra->item == item)
            return true;
    return false;
}

bool set_flags_check(const struct played_frame *recorded, const struct played_frame *changed,
                     struct error *error)
{
    for (size_t i = 0; i < changed->result.event_count; i++) {
        const struct event *event = &changed->result.events[i];
        if (event->kind != EVENT_REFUSED || event->extra->item >= changed->frame.item_count)
            continue;
        if (item_profile_name(&changed->frame.items[event->extra->item]) &&
            !was_refused(&recorded->result, event->extra->item))
            return error_set(error, "--set: at %.3f s: %s", (double)event->time_us / 1e6,
                             event->text);
    }
    return true;
}
