#include "scenario/send.h"

void send_fields(percept_item *target, const struct item *item)
{
    for (size_t i = 0; i < item->field_count; i++) {
        const struct field *field = &item->fields[i];
        switch (field->kind) {
        case FIELD_NUMBERS:
            percept_set_numbers(target, field->name, field->numbers, field->count);
            break;
        case FIELD_VECTORS:
            percept_set_vectors(target, field->name, field->numbers, field->count);
            break;
        case FIELD_IDS:
            percept_set_ids(target, field->name, field->ids, field->count);
            break;
        case FIELD_TEXTS:
            percept_set_texts(target, field->name, field->texts, field->count);
            break;
        }
    }
}
