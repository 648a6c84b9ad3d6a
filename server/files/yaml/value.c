#include "files/yaml/value.h"

#include "base/text.h"

struct conversion {
    const struct setting *row;
    struct arena *arena;
    struct field *field;
    struct error *error;
    const struct item_reader *reader;
    const char *verb;
};

static bool mismatch(const struct conversion *conversion, const struct node *node,
                     const char *wanted)
{
    char text[80];
    return node_fail(node, conversion->error, "%s is %s, but must be %s", conversion->field->name,
                     node_describe(node, text, sizeof text), wanted);
}

static bool read_number(const struct conversion *conversion, const struct node *node,
                        double *number)
{
    if (conversion->row->type == SETTING_BOOL) {
        bool value;
        bool known = node_bool(node, &value);
        *number = value;
        return known || mismatch(conversion, node, "true or false");
    }
    if (node_number(node, number))
        return true;
    bool starts_as_one = strspn(node->text, "+-.0123456789") > 0;
    return mismatch(conversion, node,
                    !starts_as_one            ? "a number"
                    : strchr(node->text, ',') ? "a number, with a point for decimals and no comma"
                                              : "a plain number, with no unit");
}

static bool read_numbers(const struct conversion *conversion, const struct node *const *nodes)
{
    double *numbers = arena_alloc(conversion->arena, conversion->field->count, sizeof *numbers);
    conversion->field->kind = FIELD_NUMBERS;
    conversion->field->numbers = numbers;
    for (size_t i = 0; i < conversion->field->count; i++)
        if (!read_number(conversion, nodes[i], &numbers[i]))
            return false;
    return true;
}

/* Among body points, a bare height is [0, height, 0]. */
static bool read_vectors(const struct conversion *conversion, const struct node *const *nodes)
{
    double *numbers = arena_alloc(conversion->arena, conversion->field->count, 3 * sizeof *numbers);
    conversion->field->kind = FIELD_VECTORS;
    conversion->field->numbers = numbers;
    for (size_t i = 0; i < conversion->field->count; i++, numbers += 3) {
        const struct node *node = nodes[i];
        if (node->kind == NODE_SCALAR && conversion->row->type == SETTING_POINTS) {
            if (!read_number(conversion, node, &numbers[1]))
                return false;
            continue;
        }
        if (node->kind != NODE_LIST || node->count != 3)
            return mismatch(conversion, node, "a list of three numbers");
        for (size_t axis = 0; axis < 3; axis++)
            if (!read_number(conversion, node->values[axis], &numbers[axis]))
                return false;
    }
    return true;
}

static bool read_id(const struct conversion *conversion, const struct node *node, uint64_t *id)
{
    const struct item_reader *reader = conversion->reader;
    if (reader->find_name && node_is_name(node))
        return reader->find_name(reader->names, conversion->verb, conversion->field->name, node, id,
                                 conversion->error);
    return node_id(node, id) ||
           mismatch(conversion, node, "an id: a whole number of up to 64 bits");
}

static bool read_ids(const struct conversion *conversion, const struct node *const *nodes)
{
    uint64_t *ids = arena_alloc(conversion->arena, conversion->field->count, sizeof *ids);
    conversion->field->kind = FIELD_IDS;
    conversion->field->ids = ids;
    for (size_t i = 0; i < conversion->field->count; i++)
        if (!read_id(conversion, nodes[i], &ids[i]))
            return false;
    return true;
}

static bool read_texts(const struct conversion *conversion, const struct node *const *nodes)
{
    const char **texts = arena_alloc(conversion->arena, conversion->field->count, sizeof *texts);
    conversion->field->kind = FIELD_TEXTS;
    conversion->field->texts = texts;
    for (size_t i = 0; i < conversion->field->count; i++) {
        if (nodes[i]->kind != NODE_SCALAR)
            return mismatch(conversion, nodes[i], "text");
        texts[i] = nodes[i]->text;
        for (const char *const *choice = conversion->row->choices; choice && *choice; choice++)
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

static bool convert(const struct conversion *conversion, const struct node *node)
{
    const struct node *const *nodes = node->kind == NODE_LIST ? node->values : &node;
    conversion->field->count = node->kind == NODE_LIST ? node->count : node->kind != NODE_NULL;
    switch (conversion->row->type) {
    case SETTING_ID:
    case SETTING_IDS:
        return read_ids(conversion, nodes);
    case SETTING_TEXTS:
        if (node->kind == NODE_SCALAR && strchr(node->text, ','))
            return mismatch(conversion, node, "a list in brackets, such as [a, b]");
        return read_texts(conversion, nodes);
    case SETTING_CHOICE:
    case SETTING_CHOICES:
    case SETTING_TEXT:
        return read_texts(conversion, nodes);
    case SETTING_POSITIONS:
        if (node->count > 0 && !has_list(node)) {
            conversion->field->count = 1;
            nodes = &node;
        }
        return read_vectors(conversion, nodes);
    case SETTING_POINTS:
        if (has_list(node))
            return read_vectors(conversion, nodes);
        if (node->kind == NODE_LIST && has_decimal_commas(node))
            return mismatch(conversion, node,
                            "written with points for decimals, such as [1.6, 1.0]");
        return read_numbers(conversion, nodes);
    case SETTING_POSITION:
    case SETTING_DIRECTION:
    case SETTING_SIZE:
    case SETTING_TRIPLE:
        if (node->kind == NODE_SCALAR || node->kind == NODE_MAP)
            return mismatch(conversion, node, "a list of three numbers in brackets");
        return read_numbers(conversion, nodes);
    default:
        return read_numbers(conversion, nodes);
    }
}

bool value_read(const struct item_reader *reader, const char *verb, const struct setting *row,
                const char *name, const struct node *node, struct field *field, struct error *error)
{
    *field = (struct field){.name = name};
    struct conversion conversion = {row, reader->arena, field, error, reader, verb};
    /* A blank is more often a value that was forgotten than a wish to clear one. */
    if (row->flags & SETTING_OPTIONAL && node->kind == NODE_NULL && !node->text[0])
        return mismatch(&conversion, node, "given a value, or null to clear it");
    if (!convert(&conversion, node))
        return false;
    return setting_check(row, field, reader->coordinates, error) || node_blame(node, error);
}
