#include "files/yaml/value.h"

#include "base/text.h"

struct reading {
    const struct setting *row;
    struct arena *arena;
    struct field *field;
    struct error *error;
};

static bool mismatch(const struct reading *reading, const struct node *node, const char *wanted)
{
    char text[80];
    return node_fail(node, reading->error, "%s is %s, but must be %s", reading->field->name,
                     node_describe(node, text, sizeof text), wanted);
}

static bool read_number(const struct reading *reading, const struct node *node, double *number)
{
    if (reading->row->type == SETTING_BOOL) {
        bool value;
        bool known = node_bool(node, &value);
        *number = value;
        return known || mismatch(reading, node, "true or false");
    }
    if (node_number(node, number))
        return true;
    bool starts_as_one = strspn(node->text, "+-.0123456789") > 0;
    return mismatch(reading, node,
                    !starts_as_one            ? "a number"
                    : strchr(node->text, ',') ? "a number, with a point for decimals and no comma"
                                              : "a plain number, with no unit");
}

static bool read_numbers(const struct reading *reading, const struct node *const *nodes)
{
    double *numbers = arena_alloc(reading->arena, reading->field->count, sizeof *numbers);
    reading->field->kind = FIELD_NUMBERS;
    reading->field->numbers = numbers;
    for (size_t i = 0; i < reading->field->count; i++)
        if (!read_number(reading, nodes[i], &numbers[i]))
            return false;
    return true;
}

/* Among body points, a bare height is [0, height, 0]. */
static bool read_vectors(const struct reading *reading, const struct node *const *nodes)
{
    double *numbers = arena_alloc(reading->arena, reading->field->count, 3 * sizeof *numbers);
    reading->field->kind = FIELD_VECTORS;
    reading->field->numbers = numbers;
    for (size_t i = 0; i < reading->field->count; i++, numbers += 3) {
        const struct node *node = nodes[i];
        if (node->kind == NODE_SCALAR && reading->row->type == SETTING_POINTS) {
            if (!read_number(reading, node, &numbers[1]))
                return false;
            continue;
        }
        if (node->kind != NODE_LIST || node->count != 3)
            return mismatch(reading, node, "a list of three numbers");
        for (size_t axis = 0; axis < 3; axis++)
            if (!read_number(reading, node->values[axis], &numbers[axis]))
                return false;
    }
    return true;
}

static bool read_ids(const struct reading *reading, const struct node *const *nodes)
{
    uint64_t *ids = arena_alloc(reading->arena, reading->field->count, sizeof *ids);
    reading->field->kind = FIELD_IDS;
    reading->field->ids = ids;
    for (size_t i = 0; i < reading->field->count; i++)
        if (!node_id(nodes[i], &ids[i]))
            return mismatch(reading, nodes[i], "an id: a whole number of up to 64 bits");
    return true;
}

static bool read_texts(const struct reading *reading, const struct node *const *nodes)
{
    const char **texts = arena_alloc(reading->arena, reading->field->count, sizeof *texts);
    reading->field->kind = FIELD_TEXTS;
    reading->field->texts = texts;
    for (size_t i = 0; i < reading->field->count; i++) {
        if (nodes[i]->kind != NODE_SCALAR)
            return mismatch(reading, nodes[i], "text");
        texts[i] = nodes[i]->text;
        for (const char *const *choice = reading->row->choices; choice && *choice; choice++)
            if (same_word(*choice, texts[i]))
                texts[i] = *choice;
    }
    return true;
}

static bool has_list(const struct node *node)
{
    for (size_t i = 0; i < node->count; i++)
        if (node->values[i]->kind == NODE_LIST)
            return true;
    return false;
}

/* [1,6, 1,0] is four whole numbers to YAML, but two heights to whoever typed it. */
static bool has_decimal_commas(const struct node *list)
{
    size_t tight = 0;
    for (size_t i = 1; i < list->count; i++) {
        const struct node *a = list->values[i - 1], *b = list->values[i];
        tight += a->place.line == b->place.line && !strchr(a->text, '.') && !strchr(b->text, '.') &&
                 a->place.column + strlen(a->text) + 1 == b->place.column;
    }
    return tight > 0 && tight * 2 == list->count && list->count > 2;
}

static bool convert(const struct reading *reading, const struct node *node)
{
    const struct node *const *nodes = node->kind == NODE_LIST ? node->values : &node;
    reading->field->count = node->kind == NODE_LIST ? node->count : node->kind != NODE_NULL;
    switch (reading->row->type) {
    case SETTING_ID:
    case SETTING_IDS:
        return read_ids(reading, nodes);
    case SETTING_TEXTS:
        if (node->kind == NODE_SCALAR && strchr(node->text, ','))
            return mismatch(reading, node, "a list in brackets, such as [a, b]");
        return read_texts(reading, nodes);
    case SETTING_CHOICE:
    case SETTING_CHOICES:
    case SETTING_TEXT:
        return read_texts(reading, nodes);
    case SETTING_POSITIONS:
        if (node->count > 0 && !has_list(node)) {
            reading->field->count = 1;
            nodes = &node;
        }
        return read_vectors(reading, nodes);
    case SETTING_POINTS:
        if (has_list(node))
            return read_vectors(reading, nodes);
        if (node->kind == NODE_LIST && has_decimal_commas(node))
            return mismatch(reading, node, "written with points for decimals, such as [1.6, 1.0]");
        return read_numbers(reading, nodes);
    case SETTING_POSITION:
    case SETTING_DIRECTION:
    case SETTING_SIZE:
    case SETTING_TRIPLE:
        if (node->kind == NODE_SCALAR || node->kind == NODE_MAP)
            return mismatch(reading, node, "a list of three numbers in brackets");
        return read_numbers(reading, nodes);
    default:
        return read_numbers(reading, nodes);
    }
}

bool value_read(const struct item_reader *reader, const struct setting *row, const char *name,
                const struct node *node, struct field *field, struct error *error)
{
    *field = (struct field){.name = name};
    struct reading reading = {row, reader->arena, field, error};
    /* A blank is more often a value that was forgotten than a wish to clear one. */
    if (row->flags & SETTING_OPTIONAL && node->kind == NODE_NULL && !node->text[0])
        return mismatch(&reading, node, "given a value, or null to clear it");
    if (!convert(&reading, node))
        return false;
    return setting_check(row, field, reader->coordinates, error) || node_blame(node, error);
}
