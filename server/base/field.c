#include "base/field.h"

#include <string.h>

const struct field *field_find(const struct field *fields, size_t count, const char *name)
{
    while (count-- > 0)
        if (strcmp(fields[count].name, name) == 0)
            return &fields[count];
    return NULL;
}

bool field_id(const struct field *field, size_t index, uint64_t *id)
{
    if (index >= field->count || (field->kind != FIELD_IDS && field->kind != FIELD_NUMBERS))
        return false;
    if (field->kind == FIELD_IDS) {
        *id = field->ids[index];
        return true;
    }
    double number = field->numbers[index];
    if (!(number >= 0 && number <= 0x1p53))
        return false;
    *id = (uint64_t)number;
    return (double)*id == number;
}

struct field field_copy(const struct field *field, struct arena *arena)
{
    struct field copy = {
        .name = arena_text(arena, field->name), .kind = field->kind, .count = field->count};
    if (field->kind == FIELD_IDS) {
        copy.ids = arena_copy(arena, field->ids, field->count, sizeof *field->ids);
    } else if (field->kind == FIELD_TEXTS) {
        const char **texts = arena_alloc(arena, field->count, sizeof *texts);
        for (size_t i = 0; i < field->count; i++)
            texts[i] = arena_text(arena, field->texts[i]);
        copy.texts = texts;
    } else {
        size_t width = field->kind == FIELD_VECTORS ? 3 : 1;
        copy.numbers = arena_copy(arena, field->numbers, field->count, width * sizeof(double));
    }
    return copy;
}
