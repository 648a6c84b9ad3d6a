/* Checks one field against its row, and converts it to the row's C type. */
#include "base/format.h"
#include "base/settings.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

#define BODY_REACH_LIMIT_M 1000.0
#define SCALE_LEAST 1e-6
#define SCALE_MOST 1e6

/* One field on its way into one member. */
struct store {
    const struct setting *row;
    const struct field *field;
    enum coordinates coordinates;
    void *member;
    struct error *error;
};

static void describe_choices(const struct setting *row, char *text, size_t size)
{
    size_t used = format_text(text, size, row->type == SETTING_CHOICE ? "one of" : "any of");
    for (size_t i = 0; row->choices[i] && used < size; i++)
        used += format_text(text + used, size - used, "%s %s", i ? "," : "", row->choices[i]);
}

void setting_describe(const struct setting *row, char *text, size_t size)
{
    static const char *const fixed[] = {
        [SETTING_BOOL] = "true or false",
        [SETTING_POSITION] = "[x, y, z]",
        [SETTING_DIRECTION] = "[x, y, z], not all 0",
        [SETTING_SIZE] = "[x, y, z], each above 0",
        [SETTING_SCALE] = "[x, y, z], each 0.000001 to 1000000 or the negative of that",
        [SETTING_ROTATION] = "a quaternion [x, y, z, w]",
        [SETTING_TRIPLE] = "[forward, up, right] in metres",
        [SETTING_POINTS] = "1 to 8 heights or [forward, up, right], within 1000 m",
        [SETTING_NUMBERS] = NULL};
    if (fixed[row->type])
        format_text(text, size, "%s", fixed[row->type]);
    else if (row->type == SETTING_CHOICE || row->type == SETTING_CHOICES)
        describe_choices(row, text, size);
    else if (row->type == SETTING_ID)
        format_text(text, size, "an id%s", row->least > 0 ? ", not 0" : "");
    else if (row->type == SETTING_TEXT)
        format_text(text, size, "text of %.0f to %.0f bytes", row->least, row->most);
    else if (row->type == SETTING_TEXTS)
        format_text(text, size, "up to %.0f names", row->most);
    else if (row->type == SETTING_IDS)
        format_text(text, size, "up to %.0f ids", row->most);
    else if (row->type == SETTING_NUMBERS)
        format_text(text, size, "up to %d numbers, each %.10g to %.10g", NUMBER_LIST_MAX,
                    row->least, row->most);
    else if (row->type == SETTING_POSITIONS)
        format_text(text, size, "up to %.0f of [x, y, z]", row->most);
    else
        format_text(text, size,
                    row->flags & SETTING_ABOVE ? "%sabove %.10g and at most %.10g%s"
                                               : "%s%.10g to %.10g%s",
                    row->type == SETTING_INTEGER ? "a whole number, " : "", row->least, row->most,
                    row->type == SETTING_LENGTH ? " m" : "");
}

static void describe_field(const struct field *field, char *text, size_t size)
{
    static const char *const kinds[] = {"numbers", "vectors", "ids", "texts"};
    const double *numbers = field->numbers;
    if (field->count == 0)
        format_text(text, size, "empty");
    else if (field->count == 1 && field->kind == FIELD_NUMBERS)
        format_text(text, size, isnan(numbers[0]) ? "NaN" : "%.10g", numbers[0]);
    else if (field->count == 1 && field->kind == FIELD_IDS)
        format_text(text, size, "%" PRIu64, field->ids[0]);
    else if (field->count == 1 && field->kind == FIELD_TEXTS)
        format_text(text, size, "\"%.80s\"", field->texts[0]);
    else if (field->kind == FIELD_VECTORS ? field->count == 1
                                          : field->kind == FIELD_NUMBERS && field->count == 3)
        format_text(text, size, "[%.10g, %.10g, %.10g]", numbers[0], numbers[1], numbers[2]);
    else
        format_text(text, size, "a list of %zu %s", field->count, kinds[field->kind]);
}

static bool refuse(const struct store *store)
{
    char given[128], wanted[256];
    describe_field(store->field, given, sizeof given);
    setting_describe(store->row, wanted, sizeof wanted);
    const char *help = store->row->help;
    int first = help[0] >= 'A' && help[0] <= 'Z' && help[1] > 'Z' ? help[0] - 'A' + 'a' : help[0];
    int rest = (int)strlen(help) - 2; /* less the first letter and the full stop */
    return error_set(store->error, "%s is %s, but must be %s (%c%.*s)", store->field->name, given,
                     wanted, first, rest > 0 ? rest : 0, help[0] ? help + 1 : "");
}

static bool store_scalar(const struct store *store)
{
    const struct setting *row = store->row;
    const struct field *field = store->field;
    if (field->count != 1 || (field->kind != FIELD_NUMBERS && field->kind != FIELD_IDS))
        return refuse(store);
    double value = field->kind == FIELD_IDS ? (double)field->ids[0] : field->numbers[0];
    if (row->type == SETTING_LENGTH)
        value /= coordinates_units_per_m(store->coordinates);
    bool in_range = row->type == SETTING_BOOL
                        ? value == 0 || value == 1
                        : value <= row->most && (row->flags & SETTING_ABOVE ? value > row->least
                                                                            : value >= row->least);
    if (!in_range || (row->type == SETTING_INTEGER && value != floor(value)))
        return refuse(store);
    if (row->type == SETTING_BOOL)
        *(bool *)store->member = value != 0;
    else if (row->type == SETTING_INTEGER)
        *(uint32_t *)store->member = (uint32_t)value;
    else if (row->type == SETTING_SECONDS)
        *(int64_t *)store->member = (int64_t)floor(value * 1e6 + 0.5);
    else
        *(double *)store->member = value;
    return true;
}

static bool store_id(const struct store *store)
{
    uint64_t id;
    if (store->field->count != 1 || !field_id(store->field, 0, &id) ||
        (id == 0 && store->row->least > 0))
        return refuse(store);
    *(uint64_t *)store->member = id;
    return true;
}

static bool store_choices(const struct store *store)
{
    const struct field *field = store->field;
    bool single = store->row->type == SETTING_CHOICE;
    if ((field->count > 0 && field->kind != FIELD_TEXTS) || (single && field->count != 1))
        return refuse(store);
    uint32_t value = 0;
    for (size_t i = 0; i < field->count; i++) {
        uint32_t index = 0;
        const char *const *choices = store->row->choices;
        while (choices[index] && !text_matches(choices[index], field->texts[i]))
            index++;
        if (!choices[index]) {
            struct field culprit = *field;
            culprit.texts += i;
            culprit.count = 1;
            return refuse(&(struct store){store->row, &culprit, .error = store->error});
        }
        value |= single ? index : 1U << index;
    }
    *(uint32_t *)store->member = value;
    return true;
}

static bool check_text(const struct store *store, const char *text, double least, double most)
{
    double length = (double)strlen(text);
    if (length < least || length > most)
        return error_set(store->error, "%s has a text of %.0f bytes, but it must have %.0f to %.0f",
                         store->field->name, length, least, most);
    if (!text_is_printable(text))
        return error_set(store->error, "%s has \"%.80s\", which is not printable UTF-8",
                         store->field->name, text);
    return true;
}

static bool store_text(const struct store *store)
{
    const struct field *field = store->field;
    if (field->count > 1 || (field->count == 1 && field->kind != FIELD_TEXTS))
        return refuse(store);
    const char *text = field->count == 1 ? field->texts[0] : "";
    if (!check_text(store, text, store->row->least, store->row->most))
        return false;
    *(const char **)store->member = text;
    return true;
}

static bool store_list(const struct store *store)
{
    const struct field *field = store->field;
    enum setting_type type = store->row->type;
    if ((double)field->count > store->row->most)
        return refuse(store);
    for (size_t i = 0; i < field->count; i++) {
        uint64_t id;
        if (type == SETTING_IDS
                ? !field_id(field, i, &id)
                : field->kind != (type == SETTING_TEXTS ? FIELD_TEXTS : FIELD_VECTORS))
            return refuse(store);
        if (type == SETTING_TEXTS && !check_text(store, field->texts[i], 1, NAME_MAX_BYTES))
            return false;
        if (type != SETTING_POSITIONS)
            continue;
        struct vec3 given = vec3_from(field->numbers + 3 * i);
        if (!position_check(field->name, coordinates_position_in(store->coordinates, given),
                            store->error))
            return error_prefix(store->error, "row %zu: ", i);
    }
    if (type == SETTING_TEXTS)
        *(struct text_list *)store->member = (struct text_list){field->texts, field->count};
    else
        *(struct field *)store->member = *field;
    return true;
}

bool position_check(const char *name, struct vec3 position, struct error *error)
{
    if (!vec3_is_finite(position))
        return error_set(error, "%s holds NaN or infinity", name);
    if (vec3_largest(position) > COORDINATE_LIMIT_M)
        return error_set(error, "%s is %.0f m from the origin along an axis; the limit is %.0f m",
                         name, vec3_largest(position), COORDINATE_LIMIT_M);
    return true;
}

bool direction_check(const char *name, struct vec3 direction, struct error *error)
{
    if (!vec3_is_finite(direction))
        return error_set(error, "%s holds NaN or infinity", name);
    if (vec3_largest(direction) == 0)
        return error_set(error, "%s is zero, so it has no direction", name);
    return true;
}

static bool each_within(struct vec3 value, double least, double most)
{
    return value.x >= least && value.y >= least && value.z >= least && vec3_largest(value) <= most;
}

static bool store_vector(const struct store *store)
{
    const struct field *field = store->field;
    if (field->kind == FIELD_VECTORS ? field->count != 1
                                     : field->kind != FIELD_NUMBERS || field->count != 3)
        return refuse(store);
    struct vec3 value = vec3_from(field->numbers);
    bool fits = true;
    if (store->row->type == SETTING_POSITION) {
        value = coordinates_position_in(store->coordinates, value);
        if (!position_check(field->name, value, store->error))
            return false;
    } else if (store->row->type == SETTING_DIRECTION) {
        if (!direction_check(field->name, value, store->error))
            return false;
        value = vec3_unit(coordinates_axes_in(store->coordinates, value));
    } else if (store->row->type == SETTING_SIZE) {
        double units = coordinates_units_per_m(store->coordinates);
        value = coordinates_scale_in(store->coordinates, value);
        value = (struct vec3){value.x / units, value.y / units, value.z / units};
        fits = each_within(value, 1e-9, 2 * COORDINATE_LIMIT_M);
        if (vec3_largest(value) > 2 * COORDINATE_LIMIT_M && each_within(value, 0, INFINITY))
            return error_set(store->error,
                             "%s is too large: a side of %g m is over the limit of %g m",
                             store->field->name, vec3_largest(value), 2 * COORDINATE_LIMIT_M);
    } else if (store->row->type == SETTING_SCALE) {
        value = coordinates_scale_in(store->coordinates, value);
        struct vec3 magnitude = {fabs(value.x), fabs(value.y), fabs(value.z)};
        fits = each_within(magnitude, SCALE_LEAST, SCALE_MOST);
    } else {
        fits = each_within(value, store->row->least, store->row->most);
    }
    if (!fits)
        return refuse(store);
    *(struct vec3 *)store->member = value;
    return true;
}

static bool store_rotation(const struct store *store)
{
    if (store->field->kind != FIELD_NUMBERS || store->field->count != 4)
        return refuse(store);
    const double *q = store->field->numbers;
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (!(length > 1e-9 && length < 1e9))
        return error_set(store->error,
                         "%s has length %g, so it is no rotation; none is [0, 0, 0, 1]",
                         store->field->name, length);
    struct quat unit = {q[0] / length, q[1] / length, q[2] / length, q[3] / length};
    *(struct quat *)store->member = coordinates_rotation_in(store->coordinates, unit);
    return true;
}

static bool store_points(const struct store *store)
{
    const struct field *field = store->field;
    if (field->count < 1 || field->count > BODY_POINTS_MAX ||
        (field->kind != FIELD_NUMBERS && field->kind != FIELD_VECTORS))
        return refuse(store);
    struct body_points points = {.count = (uint32_t)field->count};
    for (size_t i = 0; i < field->count; i++) {
        points.offsets[i] = field->kind == FIELD_VECTORS ? vec3_from(field->numbers + 3 * i)
                                                         : (struct vec3){0, field->numbers[i], 0};
        if (!each_within(points.offsets[i], -BODY_REACH_LIMIT_M, BODY_REACH_LIMIT_M))
            return refuse(store);
    }
    *(struct body_points *)store->member = points;
    return true;
}

static bool store_numbers(const struct store *store)
{
    const struct field *field = store->field;
    if (field->count > NUMBER_LIST_MAX || (field->count > 0 && field->kind != FIELD_NUMBERS))
        return refuse(store);
    struct number_list list = {.count = (uint32_t)field->count};
    for (size_t i = 0; i < field->count; i++) {
        list.values[i] = field->numbers[i];
        if (!(list.values[i] >= store->row->least && list.values[i] <= store->row->most))
            return refuse(store);
    }
    *(struct number_list *)store->member = list;
    return true;
}

bool setting_store(const struct setting *row, const struct field *field,
                   enum coordinates coordinates, void *settings, struct error *error)
{
    static bool (*const storers[])(const struct store *) = {[SETTING_BOOL] = store_scalar,
                                                            [SETTING_NUMBER] = store_scalar,
                                                            [SETTING_LENGTH] = store_scalar,
                                                            [SETTING_INTEGER] = store_scalar,
                                                            [SETTING_ID] = store_id,
                                                            [SETTING_SECONDS] = store_scalar,
                                                            [SETTING_CHOICE] = store_choices,
                                                            [SETTING_CHOICES] = store_choices,
                                                            [SETTING_TEXT] = store_text,
                                                            [SETTING_TEXTS] = store_list,
                                                            [SETTING_IDS] = store_list,
                                                            [SETTING_POSITION] = store_vector,
                                                            [SETTING_POSITIONS] = store_list,
                                                            [SETTING_DIRECTION] = store_vector,
                                                            [SETTING_SIZE] = store_vector,
                                                            [SETTING_SCALE] = store_vector,
                                                            [SETTING_ROTATION] = store_rotation,
                                                            [SETTING_TRIPLE] = store_vector,
                                                            [SETTING_POINTS] = store_points,
                                                            [SETTING_NUMBERS] = store_numbers};
    if (field->count == 0 && row->flags & SETTING_OPTIONAL) {
        setting_reset(row, settings);
        return true;
    }
    return storers[row->type](
        &(struct store){row, field, coordinates, (char *)settings + row->offset, error});
}

void setting_reset(const struct setting *row, void *settings)
{
    void *member = (char *)settings + row->offset;
    double initial = row->flags & SETTING_OPTIONAL ? NAN : row->initial;
    struct error unused; /* a test checks every default */
    if (row->initial_list) {
        setting_store(row, row->initial_list, COORDINATES_GLTF, settings, &unused);
        return;
    }
    switch (row->type) {
    case SETTING_BOOL:
        *(bool *)member = row->initial != 0;
        break;
    case SETTING_NUMBER:
    case SETTING_LENGTH:
        *(double *)member = initial;
        break;
    case SETTING_INTEGER:
    case SETTING_CHOICE:
    case SETTING_CHOICES:
        *(uint32_t *)member = (uint32_t)row->initial;
        break;
    case SETTING_ID:
        *(uint64_t *)member = (uint64_t)row->initial;
        break;
    case SETTING_SECONDS:
        *(int64_t *)member = (int64_t)floor(row->initial * 1e6 + 0.5);
        break;
    case SETTING_POSITION:
    case SETTING_DIRECTION:
    case SETTING_SIZE:
    case SETTING_SCALE:
    case SETTING_TRIPLE:
        *(struct vec3 *)member = (struct vec3){initial, initial, initial};
        break;
    case SETTING_ROTATION:
        *(struct quat *)member = (struct quat){.w = 1};
        break;
    default: /* texts and lists start as NULL or empty */
        break;
    }
}
