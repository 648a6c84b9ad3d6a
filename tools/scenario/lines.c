#include "scenario/lines.h"

#include "base/json_writer.h"

json_t *line_id(uint64_t id)
{
    char text[JSON_ID_BYTES];
    return json_loads(json_id_text(id, text), JSON_DECODE_ANY, NULL);
}

uint64_t line_read_id(const json_t *id)
{
    return json_is_string(id) ? strtoull(json_string_value(id), NULL, 10)
                              : (uint64_t)json_integer_value(id);
}

/* To six decimals: a microsecond, a micrometre. */
json_t *line_number(double number)
{
    if (!isfinite(number))
        return json_null();
    if (fabs(number) >= 1e15)
        return json_real(number);
    double rounded = round(number * 1e6) / 1e6;
    return rounded == floor(rounded) ? json_integer((json_int_t)rounded) : json_real(rounded);
}

json_t *line_position(struct vec3 position)
{
    return json_pack("[ooo]", line_number(position.x), line_number(position.y),
                     line_number(position.z));
}

struct vec3 line_read_position(const json_t *position)
{
    return (struct vec3){json_number_value(json_array_get(position, 0)),
                         json_number_value(json_array_get(position, 1)),
                         json_number_value(json_array_get(position, 2))};
}

const char *line_text(const json_t *line, const char *key)
{
    const char *text = json_string_value(json_object_get(line, key));
    return text ? text : "";
}

json_t *line_start(int64_t time_us, const char *event)
{
    return json_pack("{so ss}", "t", line_number((double)time_us / 1e6), "event", event);
}

static json_t *id_list(const uint64_t *ids, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, line_id(ids[i]));
    return list;
}

static void set_text(json_t *line, const char *key, const char *text)
{
    json_object_set_new(line, key, json_string(text));
}

static void set_position(json_t *line, const char *key, struct vec3 position,
                         enum coordinates coordinates)
{
    json_object_set_new(line, key, line_position(coordinates_position_out(coordinates, position)));
}

static void add_sense(json_t *line, const struct event *event, enum coordinates coordinates)
{
    set_text(line, "sense", event->text);
    set_text(line, "phase", phase_names[event->phase]);
    if (event->phase == PHASE_INACTIVE) {
        set_text(line, "reason", reason_names[event->reason]);
        return;
    }
    json_object_set_new(line, "strength", line_number(event->value));
    set_position(line, "position", event->position, coordinates);
    json_object_set_new(line, "emitter", line_id(event->emitter));
    const struct event_extra *extra = event->extra;
    bool is_heard = extra && strcmp(event->text, "hearing") == 0;
    if (is_heard)
        json_object_set_new(line, "level_db", line_number(extra->level_db));
    if (is_heard || (extra && extra->tags.count > 0)) {
        json_t *tags = json_array();
        for (size_t i = 0; i < extra->tags.count; i++)
            json_array_append_new(tags, json_string(extra->tags.items[i]));
        json_object_set_new(line, "tags", tags);
    }
    if (extra && strcmp(event->text, "touch") == 0 && vec3_is_finite(extra->contact))
        set_position(line, "contact", extra->contact, coordinates);
}

static void add_belief(json_t *line, const struct event *event, enum coordinates coordinates)
{
    set_text(line, "state", state_names[event->state]);
    json_object_set_new(line, "confidence", line_number(event->value));
    set_position(line, "position", event->position, coordinates);
}

static void add_target(json_t *line, const struct event *event)
{
    json_object_set_new(line, "target", line_id(event->target));
    if (event->place != 0)
        json_object_set_new(line, "place", json_integer(event->place));
}

static void add_clue(json_t *line, const struct event *event, enum coordinates coordinates)
{
    json_object_set_new(line, "value", line_number(event->value));
    set_position(line, "position", event->position, coordinates);
    if (event->emitter != 0)
        json_object_set_new(line, "emitter", line_id(event->emitter));
}

static void add_sensor(json_t *line, const struct event *event)
{
    const struct event_extra *extra = event->extra;
    if (extra && extra->category && extra->category[0])
        set_text(line, "category", extra->category);
    set_text(line, "key", event->text);
    json_object_set_new(line, "value",
                        extra && extra->is_list ? id_list(extra->ids, extra->id_count)
                                                : line_number(event->value));
}

json_t *line_from_event(const struct event *event, enum coordinates coordinates)
{
    static const char *const names[] = {
        [EVENT_SENSE] = "sense",         [EVENT_STATE] = "state",      [EVENT_THREAT] = "threat",
        [EVENT_AWARENESS] = "awareness", [EVENT_SENSOR] = "sensor",    [EVENT_CLUE] = "clue",
        [EVENT_ALERT] = "alert",         [EVENT_SEARCHED] = "searched"};
    if (event->kind >= COUNT_OF(names) || !names[event->kind])
        return NULL;
    json_t *line = line_start(event->time_us, names[event->kind]);
    json_object_set_new(line, "observer", line_id(event->observer));
    if (event->kind != EVENT_AWARENESS && event->kind != EVENT_SENSOR)
        add_target(line, event);
    if (event->kind == EVENT_STATE && event->text && event->text[0])
        set_text(line, "cause", event->text);
    if (event->kind == EVENT_SENSE)
        add_sense(line, event, coordinates);
    else if (event->kind == EVENT_STATE)
        add_belief(line, event, coordinates);
    else if (event->kind == EVENT_THREAT)
        set_text(line, "level", threat_names[event->threat]);
    else if (event->kind == EVENT_AWARENESS)
        set_text(line, "level", awareness_names[event->awareness]);
    else if (event->kind == EVENT_SENSOR)
        add_sensor(line, event);
    else if (event->kind == EVENT_CLUE)
        add_clue(line, event, coordinates);
    else if (event->kind == EVENT_ALERT)
        json_object_set_new(line, "value", line_number(event->value));
    return line;
}

static void add_subjects(json_t *line, const struct item *query)
{
    static const char *const keys[] = {"observer", "target", "category", "key", "entity"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct field *field = field_find(query->fields, query->field_count, keys[i]);
        uint64_t id;
        if (field && field_id(field, 0, &id))
            json_object_set_new(line, keys[i], line_id(id));
        else if (field && field->kind == FIELD_TEXTS && field->count == 1)
            set_text(line, keys[i], field->texts[0]);
    }
}

static json_t *belief_list(const struct sim_answer *answer, enum coordinates coordinates)
{
    json_t *list = json_array();
    for (size_t i = 0; i < answer->belief_count; i++) {
        const struct event *belief = &answer->beliefs[i];
        json_t *row = json_object();
        add_target(row, belief);
        add_belief(row, belief, coordinates);
        set_text(row, "threat", threat_names[belief->threat]);
        set_text(row, "awareness", awareness_names[belief->awareness]);
        json_object_set_new(row, "seen", json_boolean(belief->seen));
        json_array_append_new(list, row);
    }
    return list;
}

static void add_search_points(json_t *line, const struct sim_answer *answer)
{
    json_t *points = json_array(), *shares = json_array();
    for (size_t i = 0; i + 4 <= answer->number_count; i += 4) {
        json_array_append_new(points, line_position(vec3_from(answer->numbers + i)));
        json_array_append_new(shares, line_number(answer->numbers[i + 3]));
    }
    json_object_set_new(line, "points", points);
    json_object_set_new(line, "shares", shares);
}

json_t *line_from_answer(int64_t time_us, const struct item *query, const struct sim_answer *answer,
                         enum coordinates coordinates)
{
    /* `sensor` lines are changes of value; a forced poll must not be taken for one. */
    json_t *line = line_start(time_us, strcmp(query->verb, "sensor") == 0 ? "poll" : query->verb);
    add_subjects(line, query);
    if (strcmp(query->verb, "beliefs") == 0) {
        json_object_set_new(line, "targets", belief_list(answer, coordinates));
    } else if (strcmp(query->verb, "search_points") == 0) {
        add_search_points(line, answer);
    } else if (strcmp(query->verb, "lines_of_sight") == 0) {
        json_t *shares = json_array();
        for (size_t i = 0; i < answer->number_count; i++)
            json_array_append_new(shares, line_number(answer->numbers[i]));
        json_object_set_new(line, "shares", shares);
    } else {
        json_object_set_new(line, "value",
                            answer->is_list ? id_list(answer->ids, answer->id_count)
                                            : line_number(answer->value));
    }
    return line;
}

json_t *line_from_explanation(int64_t time_us, const char *explanation)
{
    json_t *facts = json_loads(explanation, 0, NULL);
    json_t *line = json_is_object(facts) ? line_start(time_us, "explain") : NULL;
    if (line)
        json_object_update_missing(line, facts);
    json_decref(facts);
    return line;
}
