#include "files/recording/override.h"

const char *item_profile_name(const struct item *item)
{
    if (strcmp(item->verb, "profile") != 0)
        return NULL;
    const struct field *name = field_find(item->fields, item->field_count, "name");
    return name && name->kind == FIELD_TEXTS && name->count == 1 ? name->texts[0] : NULL;
}

static void set_field(struct item *item, const struct field *field, struct arena *arena)
{
    struct field *fields = arena_alloc(arena, item->field_count + 1, sizeof *fields);
    size_t count = 0;
    for (size_t i = 0; i < item->field_count; i++)
        if (strcmp(item->fields[i].name, field->name) != 0)
            fields[count++] = item->fields[i];
    fields[count++] = *field;
    item->fields = fields;
    item->field_count = count;
}

bool override_item(const struct replayer_override *override, struct item *item, struct arena *arena)
{
    const char *name = item_profile_name(item);
    bool touches = name && strcmp(name, override->profile) == 0;
    if (touches)
        set_field(item, &override->field, arena);
    return touches;
}

static struct item bare_profile(const char *const *name, struct arena *arena)
{
    struct field field = {.name = "name", .kind = FIELD_TEXTS, .count = 1, .texts = name};
    return (struct item){
        .verb = "profile", .fields = arena_copy(arena, &field, 1, sizeof field), .field_count = 1};
}

void overrides_apply(const struct replayer_options *options, bool restored, struct frame *frame,
                     struct arena *arena)
{
    if (options->override_count == 0)
        return;
    const struct replayer_override *overrides = options->overrides;
    size_t count = frame->item_count;
    struct item *items = arena_alloc(arena, count + options->override_count, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = frame->items[i];
    for (size_t i = 0; restored && i < options->override_count; i++)
        items[count++] = bare_profile(&overrides[i].profile, arena);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < options->override_count; j++)
            override_item(&overrides[j], &items[i], arena);
    frame->items = items;
    frame->item_count = count;
}
