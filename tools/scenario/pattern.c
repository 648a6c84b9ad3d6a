#include "scenario/pattern.h"

#include "base/text.h"
#include "scenario/lines.h"

/* Lets 0.51 be within 0.01 of 0.5, which in binary it is not. */
#define ROUNDING 1e-9

enum key_shape {
    SHAPE_ANY,
    SHAPE_NUMBER,
    SHAPE_ID,
    SHAPE_BOOL,
    SHAPE_WORD,
    SHAPE_NAME,
    SHAPE_CLIENT,
    SHAPE_POSITION,
    SHAPE_VALUE, /* a number, or a list of ids */
    SHAPE_TARGETS
};

static const char *const event_names[] = {
    "sense",   "state",    "threat",       "awareness", "sensor",         "summary", "explain",
    "visible", "in_range", "all_in_range", "beliefs",   "lines_of_sight", "poll",    NULL};

static const struct line_key {
    const char *name;
    enum key_shape shape;
    const char *const *words[2];
} line_keys[] = {
    {"t", SHAPE_NUMBER},
    {"event", SHAPE_WORD, {event_names}},
    {"observer", SHAPE_ID},
    {"target", SHAPE_ID},
    {"emitter", SHAPE_ID},
    {"sense", SHAPE_NAME},
    {"phase", SHAPE_WORD, {phase_names}},
    {"reason", SHAPE_WORD, {reason_names}},
    {"strength", SHAPE_NUMBER},
    {"position", SHAPE_POSITION},
    {"contact", SHAPE_POSITION},
    {"level_db", SHAPE_NUMBER},
    {"tags", SHAPE_ANY},
    {"state", SHAPE_WORD, {state_names}},
    {"confidence", SHAPE_NUMBER},
    {"level", SHAPE_WORD, {awareness_names, threat_names}},
    {"awareness", SHAPE_WORD, {awareness_names}},
    {"threat", SHAPE_WORD, {threat_names}},
    {"seen", SHAPE_BOOL},
    {"key", SHAPE_NAME},
    {"category", SHAPE_NAME},
    {"value", SHAPE_VALUE},
    {"client", SHAPE_CLIENT},
    {"targets", SHAPE_TARGETS},
    {"senses", SHAPE_ANY},
    {"shares", SHAPE_ANY},
};

static const struct line_key *find_key(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(line_keys); i++)
        if (same_word(line_keys[i].name, name))
            return &line_keys[i];
    return NULL;
}

static bool refuse(const struct line_key *key, const struct node *value, const char *wanted,
                   const struct nearest *nearest, struct error *error)
{
    char text[80];
    error_format(error, "%s is %s, but must be %s", key->name,
                 node_describe(value, text, sizeof text), wanted);
    if (nearest && nearest->best[0])
        error_format(error, "%s; did you mean \"%s\"?", error->message, nearest->best);
    return node_blame(value, error);
}

static bool check_word(const struct line_key *key, const struct node *value, struct error *error)
{
    struct nearest nearest = {.wanted = value->text};
    struct error known = {"one of"};
    for (size_t i = 0; i < COUNT_OF(key->words); i++) {
        for (const char *const *word = key->words[i]; word && *word; word++) {
            if (value->kind == NODE_SCALAR && same_word(*word, value->text))
                return true;
            nearest_offer(&nearest, *word);
            error_format(&known, "%s%s %s", known.message, word == key->words[0] ? "" : ",", *word);
        }
    }
    return refuse(key, value, known.message, &nearest, error);
}

static bool check_client(const struct line_key *key, const struct node *value,
                         const struct scenario *scenario, struct error *error)
{
    struct nearest nearest = {.wanted = value->text};
    array_for(client, &scenario->clients) {
        if (strcmp(client->name, value->text) == 0)
            return true;
        nearest_offer(&nearest, client->name);
    }
    return refuse(key, value, "the name of one of the clients", &nearest, error);
}

static bool node_position(const struct node *node, struct vec3 *position)
{
    return node->kind == NODE_LIST && node->count == 3 &&
           node_number(node->values[0], &position->x) &&
           node_number(node->values[1], &position->y) && node_number(node->values[2], &position->z);
}

static bool check_value(const struct line_key *key, const struct node *value,
                        const struct scenario *scenario, struct error *error)
{
    double number;
    uint64_t id;
    bool truth;
    struct vec3 position;
    if (value->kind == NODE_NULL && value->text[0])
        return true;
    switch (key->shape) {
    case SHAPE_NUMBER:
        return node_number(value, &number) || refuse(key, value, "a plain number", NULL, error);
    case SHAPE_ID:
        return node_id(value, &id) || refuse(key, value, "an id", NULL, error);
    case SHAPE_BOOL:
        return node_bool(value, &truth) || refuse(key, value, "true or false", NULL, error);
    case SHAPE_WORD:
        return check_word(key, value, error);
    case SHAPE_NAME:
        return value->kind == NODE_SCALAR || refuse(key, value, "a name", NULL, error);
    case SHAPE_CLIENT:
        return check_client(key, value, scenario, error);
    case SHAPE_POSITION:
        return node_position(value, &position) || refuse(key, value, "[x, y, z]", NULL, error);
    case SHAPE_VALUE:
        return value->kind == NODE_LIST || node_number(value, &number) ||
               node_bool(value, &truth) ||
               refuse(key, value, "a number or a list of ids", NULL, error);
    case SHAPE_TARGETS:
        if (value->kind != NODE_LIST)
            return refuse(key, value, "a list", NULL, error);
        for (size_t i = 0; i < value->count; i++)
            if (!pattern_check(value->values[i], scenario, false, error))
                return false;
        return true;
    default:
        return true;
    }
}

bool pattern_check(const struct node *pattern, const struct scenario *scenario, bool any_key,
                   struct error *error)
{
    if (!node_expect(pattern, NODE_MAP, "a line", error))
        return false;
    for (size_t i = 0; i < pattern->count; i++) {
        const struct node *name = pattern->keys[i];
        const struct line_key *key = find_key(name->text);
        if (key && !check_value(key, pattern->values[i], scenario, error))
            return false;
        if (key || any_key)
            continue;
        struct nearest nearest = {.wanted = name->text};
        for (size_t j = 0; j < COUNT_OF(line_keys); j++)
            nearest_offer(&nearest, line_keys[j].name);
        return node_unknown_key(name, name->text, "a line", nearest.best, error);
    }
    return true;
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

static bool scalar_fits(const struct node *wanted, const json_t *got, enum key_shape shape,
                        double within)
{
    uint64_t id;
    double number;
    bool truth;
    if (shape == SHAPE_ID)
        return (json_is_integer(got) || json_is_string(got)) && node_id(wanted, &id) &&
               id == line_read_id(got);
    if (json_is_string(got))
        return shape == SHAPE_WORD ? same_word(wanted->text, json_string_value(got))
                                   : strcmp(wanted->text, json_string_value(got)) == 0;
    if (json_is_number(got) && node_number(wanted, &number))
        return fabs(number - json_number_value(got)) <= within + ROUNDING;
    if (!node_bool(wanted, &truth))
        return false;
    return json_is_boolean(got) ? truth == json_is_true(got)
                                : json_is_number(got) && json_number_value(got) == truth;
}

static bool fits(const struct node *wanted, const json_t *got, enum key_shape shape,
                 struct tolerance tolerance)
{
    struct vec3 at;
    if (wanted->kind == NODE_NULL)
        return !got || json_is_null(got);
    if (wanted->kind == NODE_SCALAR)
        return scalar_fits(wanted, got, shape, tolerance.number);
    if (wanted->kind == NODE_MAP)
        return json_is_object(got) && pattern_fits(wanted, got, tolerance);
    if (!json_is_array(got) || json_array_size(got) != wanted->count)
        return false;
    if (shape == SHAPE_POSITION && node_position(wanted, &at)) {
        double xyz[3];
        for (size_t i = 0; i < COUNT_OF(xyz); i++)
            xyz[i] = json_number_value(json_array_get(got, i));
        return vec3_distance(at, vec3_from(xyz)) <= tolerance.position + ROUNDING;
    }
    for (size_t i = 0; i < wanted->count; i++)
        if (!fits(wanted->values[i], json_array_get(got, i),
                  shape == SHAPE_VALUE ? SHAPE_ID : SHAPE_ANY, tolerance))
            return false;
    return true;
}

bool pattern_fits(const struct node *pattern, const json_t *line, struct tolerance tolerance)
{
    for (size_t i = 0; i < pattern->count; i++) {
        const char *name = pattern->keys[i]->text;
        const struct line_key *key = find_key(name);
        if (!fits(pattern->values[i], member(line, name), key ? key->shape : SHAPE_ANY, tolerance))
            return false;
    }
    return true;
}

static void write_text(FILE *out, const char *text, const char *after)
{
    char *printable = memory_copy_text(text);
    text_make_printable(printable);
    fprintf(out, "%s%s", printable, after);
    memory_free(printable);
}

void pattern_write(FILE *out, const struct node *pattern)
{
    if (pattern->kind == NODE_SCALAR || pattern->kind == NODE_NULL) {
        write_text(out, pattern->kind == NODE_NULL ? "null" : pattern->text, "");
        return;
    }
    fputc(pattern->keys ? '{' : '[', out);
    for (size_t i = 0; i < pattern->count; i++) {
        fputs(i > 0 ? ", " : "", out);
        if (pattern->keys)
            write_text(out, pattern->keys[i]->text, ": ");
        pattern_write(out, pattern->values[i]);
    }
    fputc(pattern->keys ? '}' : ']', out);
}

static void write_object(FILE *out, const json_t *object, const struct node *pattern)
{
    const char *name, *separator = "";
    json_t *value;
    fputc('{', out);
    json_object_foreach((json_t *)object, name, value) {
        const struct node *wanted = node_find(pattern, name);
        if (pattern && !wanted && strcmp(name, "t") != 0)
            continue;
        fputs(separator, out);
        separator = ", ";
        write_text(out, name, ": ");
        pattern_write_line(out, value, wanted);
    }
    for (size_t i = 0; pattern && pattern->keys && i < pattern->count; i++) {
        if (member(object, pattern->keys[i]->text))
            continue;
        fprintf(out, "%sno ", separator);
        separator = ", ";
        write_text(out, pattern->keys[i]->text, "");
    }
    fputc('}', out);
}

void pattern_write_line(FILE *out, const json_t *line, const struct node *pattern)
{
    if (json_is_object(line)) {
        write_object(out, line, pattern);
    } else if (json_is_array(line)) {
        fputc('[', out);
        for (size_t i = 0; i < json_array_size(line); i++) {
            fputs(i > 0 ? ", " : "", out);
            pattern_write_line(out, json_array_get(line, i),
                               pattern && i < pattern->count ? pattern->values[i] : NULL);
        }
        fputc(']', out);
    } else if (json_is_string(line)) {
        write_text(out, json_string_value(line), "");
    } else {
        json_dumpf(line, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    }
}
