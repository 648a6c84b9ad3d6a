#include "sim/world/definition.h"

bool definition_merge(struct definition *merged, const struct definition *old,
                      const struct item *item, struct error *error)
{
    size_t old_count = old ? old->count : 0;
    *merged = (struct definition){0};
    merged->fields =
        arena_alloc(&merged->arena, old_count + item->field_count, sizeof(struct field));
    for (size_t i = 0; i < old_count; i++)
        if (!field_find(item->fields, item->field_count, old->fields[i].name))
            merged->fields[merged->count++] = field_copy(&old->fields[i], &merged->arena);
    for (size_t i = 0; i < item->field_count; i++)
        if (field_find(item->fields, item->field_count, item->fields[i].name) == &item->fields[i])
            merged->fields[merged->count++] = field_copy(&item->fields[i], &merged->arena);
    if (merged->count <= ITEM_FIELDS_MAX)
        return true;
    definition_free(merged);
    return error_set(error, "it would have more than %d settings", ITEM_FIELDS_MAX);
}

static const char *text_of(const struct field *field)
{
    return field && field->kind == FIELD_TEXTS && field->count > 0 ? field->texts[0] : "";
}

const char *definition_text(const struct definition *definition, const char *name)
{
    return text_of(field_find(definition->fields, definition->count, name));
}

const char *item_text(const struct item *item, const char *name)
{
    return text_of(field_find(item->fields, item->field_count, name));
}

void definition_free(struct definition *definition)
{
    arena_free(&definition->arena);
    *definition = (struct definition){0};
}
