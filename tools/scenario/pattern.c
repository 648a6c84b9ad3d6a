#include "scenario/pattern.h"

#include "base/format.h"
#include "scenario/line_keys.h"
#include "scenario/lines.h"

#define NUMBER_WITHIN 0.01
#define POSITION_WITHIN_M 0.05
/* Lets 0.51 be within 0.01 of 0.5, which in binary it is not. */
#define ROUNDING 1e-9

struct pattern_rules pattern_usual_rules(const struct scenario *scenario)
{
    double units_per_m = coordinates_units_per_m(scenario->settings.coordinates);
    return (struct pattern_rules){NUMBER_WITHIN, POSITION_WITHIN_M * units_per_m, &scenario->names};
}

bool pattern_is_range(const struct node *node)
{
    size_t ends = (node_find(node, "min") != NULL) + (node_find(node, "max") != NULL);
    return ends > 0 && ends == node->count;
}

bool pattern_range(const struct node *node, double *min, double *max)
{
    const struct node *lower = node_find(node, "min"), *upper = node_find(node, "max");
    *min = -INFINITY;
    *max = INFINITY;
    return pattern_is_range(node) && (!lower || node_number(lower, min)) &&
           (!upper || node_number(upper, max)) && *min <= *max;
}

static enum key_shape shape_of(const char *name)
{
    const struct line_key *key = line_key_find(name);
    return key ? key->shape : KEY_ANY;
}

static bool is_entity(enum key_shape shape)
{
    return shape == KEY_ENTITY || shape == KEY_OBSERVER;
}

static const json_t *member(const json_t *object, const char *key)
{
    const char *name;
    json_t *value = json_object_get(object, key);
    if (value)
        return value;
    json_object_foreach((json_t *)object, name, value)
        if (same_word(name, key))
            return value;
    return NULL;
}

static bool id_fits(const struct node *wanted, const json_t *got, const struct names *names)
{
    uint64_t id = node_is_name(wanted) ? names_id(names, ID_ENTITY, wanted->text) : 0;
    return (json_is_integer(got) || json_is_string(got)) && (id != 0 || node_id(wanted, &id)) &&
           id == line_read_id(got);
}

static bool scalar_fits(const struct node *wanted, const json_t *got, enum key_shape shape,
                        struct pattern_rules rules)
{
    double number;
    bool truth;
    if (is_entity(shape))
        return id_fits(wanted, got, rules.names);
    if (json_is_string(got))
        return shape == KEY_WORD ? same_word(wanted->text, json_string_value(got))
                                 : strcmp(wanted->text, json_string_value(got)) == 0;
    if (json_is_number(got) && node_number(wanted, &number))
        return fabs(number - json_number_value(got)) <= rules.number_within + ROUNDING;
    if (!node_bool(wanted, &truth))
        return false;
    return json_is_boolean(got) ? truth == json_is_true(got)
                                : json_is_number(got) && json_number_value(got) == truth;
}

/* The coordinates that are given as numbers must together be near enough; others are ranges. */
static bool position_fits(const struct node *wanted, const json_t *got, double within)
{
    double squared = 0;
    for (size_t i = 0; i < wanted->count; i++) {
        double at = json_number_value(json_array_get(got, i)), number, min, max;
        if (node_number(wanted->values[i], &number))
            squared += (at - number) * (at - number);
        else if (!pattern_range(wanted->values[i], &min, &max) || at < min || at > max)
            return false;
    }
    return sqrt(squared) <= within + ROUNDING;
}

static bool fits(const struct node *wanted, const json_t *got, enum key_shape shape,
                 struct pattern_rules rules)
{
    double min, max;
    if (wanted->kind == NODE_NULL)
        return !got || json_is_null(got);
    if (wanted->kind == NODE_SCALAR)
        return scalar_fits(wanted, got, shape, rules);
    if (json_is_number(got) && pattern_range(wanted, &min, &max))
        return json_number_value(got) >= min && json_number_value(got) <= max;
    if (wanted->kind == NODE_MAP)
        return json_is_object(got) && pattern_fits(wanted, got, rules);
    if (!json_is_array(got) || json_array_size(got) != wanted->count)
        return false;
    if (shape == KEY_POSITION)
        return position_fits(wanted, got, rules.position_within);
    enum key_shape each = shape == KEY_VALUE       ? KEY_ENTITY
                          : shape == KEY_POSITIONS ? KEY_POSITION
                                                   : KEY_ANY;
    for (size_t i = 0; i < wanted->count; i++)
        if (!fits(wanted->values[i], json_array_get(got, i), each, rules))
            return false;
    return true;
}

bool pattern_fits(const struct node *pattern, const json_t *line, struct pattern_rules rules)
{
    for (size_t i = 0; i < pattern->count; i++) {
        const char *name = pattern->keys[i]->text;
        if (!fits(pattern->values[i], member(line, name), shape_of(name), rules))
            return false;
    }
    return true;
}

bool pattern_selects(const struct node *pattern, const json_t *line, struct pattern_rules rules)
{
    if (strcmp(line_text(line, "event"), "threat") == 0 && !node_find(pattern, "event"))
        return false;
    return !pattern || pattern_fits(pattern, line, rules);
}

static void write_text(byte_array *out, const char *text, const char *after)
{
    char *printable = memory_copy_text(text);
    text_make_printable(printable);
    format_append(out, "%s%s", printable, after);
    memory_free(printable);
}

void pattern_write(byte_array *out, const struct node *pattern)
{
    if (pattern->kind == NODE_SCALAR || pattern->kind == NODE_NULL) {
        write_text(out, pattern->kind == NODE_NULL ? "null" : pattern->text, "");
        return;
    }
    array_push(out, pattern->keys ? '{' : '[');
    for (size_t i = 0; i < pattern->count; i++) {
        write_text(out, i > 0 ? ", " : "", "");
        if (pattern->keys)
            write_text(out, pattern->keys[i]->text, ": ");
        pattern_write(out, pattern->values[i]);
    }
    array_push(out, pattern->keys ? '}' : ']');
}

static void write_object(byte_array *out, const json_t *object, const struct node *pattern,
                         const struct names *names)
{
    const char *name, *separator = "";
    json_t *value;
    array_push(out, '{');
    json_object_foreach((json_t *)object, name, value) {
        const struct node *wanted = node_find(pattern, name);
        if (pattern && !wanted && strcmp(name, "t") != 0)
            continue;
        write_text(out, separator, "");
        separator = ", ";
        write_text(out, name, ": ");
        /* An entity is shown as the pattern has it, so that the two can be compared. */
        const char *entity = is_entity(shape_of(name)) && (!wanted || node_is_name(wanted))
                                 ? names_of(names, ID_ENTITY, line_read_id(value))
                                 : NULL;
        if (entity)
            write_text(out, entity, "");
        else
            pattern_write_line(out, value, wanted, names);
    }
    for (size_t i = 0; pattern && pattern->keys && i < pattern->count; i++) {
        if (member(object, pattern->keys[i]->text))
            continue;
        write_text(out, separator, "no ");
        separator = ", ";
        write_text(out, pattern->keys[i]->text, "");
    }
    array_push(out, '}');
}

void pattern_write_line(byte_array *out, const json_t *line, const struct node *pattern,
                        const struct names *names)
{
    if (json_is_object(line)) {
        write_object(out, line, pattern, names);
    } else if (json_is_array(line)) {
        array_push(out, '[');
        for (size_t i = 0; i < json_array_size(line); i++) {
            write_text(out, i > 0 ? ", " : "", "");
            pattern_write_line(out, json_array_get(line, i),
                               pattern && i < pattern->count ? pattern->values[i] : NULL, names);
        }
        array_push(out, ']');
    } else if (json_is_string(line)) {
        write_text(out, json_string_value(line), "");
    } else {
        char scalar[32];
        size_t size =
            json_dumpb(line, scalar, sizeof scalar, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        array_append(out, scalar, size <= sizeof scalar ? size : 0);
    }
}
