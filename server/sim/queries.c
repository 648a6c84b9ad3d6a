/* Questions about the last frame. None changes the simulation. */
#include "sim/senses/sight.h"
#include "sim/state.h"

struct question {
    uint64_t observer, target;
    double radius_m;
    struct field from, to;
    uint32_t layers;
    const char *key, *category;
};

#define ROW(...) SETTING(struct question, __VA_ARGS__)
#define OBSERVER_ROW REQUIRED_ID(struct question, observer, "The observer.")
#define TARGET_ROW REQUIRED_ID(struct question, target, "The target.")
#define RADIUS_ROW                                                                                 \
    ROW(radius_m, NUMBER, 0, 0, 1e6,                                                               \
        "The range, between their feet; sight's range_m unless given.", .flags = SETTING_OPTIONAL)
#define TABLE(name, ...)                                                                           \
    static const struct setting name##_rows[] = {__VA_ARGS__};                                     \
    static const struct settings_table name##_table =                                              \
        SETTINGS_TABLE("", struct question, name##_rows)

TABLE(visible, OBSERVER_ROW, TARGET_ROW);
TABLE(in_range, OBSERVER_ROW, TARGET_ROW, RADIUS_ROW);
TABLE(all_in_range, OBSERVER_ROW, RADIUS_ROW);
TABLE(beliefs, OBSERVER_ROW);
TABLE(lines, ROW(from, POSITIONS, 0, 0, 1e6, "Where each line starts.", .flags = SETTING_REQUIRED),
      ROW(to, POSITIONS, 0, 0, 1e6, "Where each ends.", .flags = SETTING_REQUIRED),
      ROW(layers, INTEGER, UINT32_MAX, 0, UINT32_MAX, "The layers of the materials that block."));
TABLE(sensor_question, ROW(observer, ID, 0, 0, 0, "The observer whose sensor is polled now."),
      ROW(category, TEXT, 0, 0, NAME_MAX_BYTES, "Or the category whose latest value is read."),
      REQUIRED_NAME(struct question, key, "The sensor's key."));

static bool read_question(const struct sim *sim, const struct query_verb *verb,
                          const struct item *item, struct question *question,
                          struct entity **observer, struct error *error)
{
    return world_read(&sim->world, &verb->schema, item, question, error) &&
           world_find_observer(&sim->world, "observer", question->observer, observer, error);
}

static bool answer_visible(struct sim *sim, const struct item *item, struct sim_answer *answer,
                           struct error *error)
{
    struct question question;
    struct entity *observer, *target;
    if (!read_question(sim, &visible_query, item, &question, &observer, error) ||
        !world_find(&sim->world, "target", question.target, &target, error))
        return false;
    struct channel *channel = senses_channel(&sim->senses, observer, sight_table.prefix);
    if (channel && target->target != observer->target) {
        struct sense_context context =
            senses_context(&sim->senses, &sim->main.senses, observer, channel);
        answer->value = senses_judge(&context, channel, target->target, NULL).sample.strength;
    }
    return true;
}

const struct query_verb visible_query = {
    {"visible",
     "The strength with which it would see the target now, whatever their teams; 0 if not.",
     {&visible_table}},
    answer_visible};

static double radius_of(const struct sim *sim, const struct question *question,
                        const struct entity *observer)
{
    const struct sight_settings *sight =
        profile_section(world_profile(&sim->world, observer), &sight_table);
    return is_set(question->radius_m) ? question->radius_m : sight->range_m;
}

static bool answer_in_range(struct sim *sim, const struct item *item, struct sim_answer *answer,
                            struct error *error)
{
    struct question question;
    struct entity *observer, *target;
    if (!read_question(sim, &in_range_query, item, &question, &observer, error) ||
        !world_find(&sim->world, "target", question.target, &target, error))
        return false;
    answer->value = vec3_distance(observer->at, target->at) <= radius_of(sim, &question, observer);
    return true;
}

const struct query_verb in_range_query = {
    {"in_range", "1 if the target is in range, else 0.", {&in_range_table}}, answer_in_range};

static void give_value(struct sim *sim, const struct sensor_settings *settings, double value,
                       const id_array *ids, struct sim_answer *answer)
{
    answer->value = value;
    answer->is_list = settings->output == OUTPUT_TARGETS;
    answer->id_count = answer->is_list ? ids->count : 0;
    answer->ids = arena_copy(&sim->answer_arena, ids->items, answer->id_count, sizeof(uint64_t));
}

static void poll_now(struct sim *sim, const struct entity *observer,
                     const struct sensor_settings *settings, struct sim_answer *answer)
{
    double value = sensor_measure(&sim->world, observer, settings, &sim->main.sensors);
    give_value(sim, settings, value, &sim->main.sensors.ids, answer);
}

static bool answer_all_in_range(struct sim *sim, const struct item *item, struct sim_answer *answer,
                                struct error *error)
{
    struct question question;
    struct entity *observer;
    if (!read_question(sim, &all_in_range_query, item, &question, &observer, error))
        return false;
    struct sensor_settings all_round = {.radius_m = radius_of(sim, &question, observer),
                                        .cos_half_angle = -2,
                                        .detect_layers = UINT32_MAX,
                                        .output = OUTPUT_TARGETS};
    poll_now(sim, observer, &all_round, answer);
    return true;
}

const struct query_verb all_in_range_query = {
    {"all_in_range",
     "The ids of the targets in range that pass its affiliation.",
     {&all_in_range_table}},
    answer_all_in_range};

static bool answer_beliefs(struct sim *sim, const struct item *item, struct sim_answer *answer,
                           struct error *error)
{
    struct question question;
    struct entity *observer;
    if (!read_question(sim, &beliefs_query, item, &question, &observer, error))
        return false;
    const struct mind *mind = &sim->minds.items[world_slot(&sim->world, observer)];
    int64_t now_us = sim->world.time_us;
    struct event *rows = arena_alloc(&sim->answer_arena, mind->beliefs.count, sizeof *rows);
    for (size_t i = 0; i < mind->beliefs.count; i++) {
        rows[i] = belief_event(mind, i, EVENT_BELIEF, mind_confidence(mind, i, now_us), now_us);
        rows[i].awareness = mind->beliefs.items[i].awareness;
        rows[i].seen = mind->beliefs.items[i].seen;
    }
    answer->beliefs = rows;
    answer->belief_count = mind->beliefs.count;
    answer->value = (double)answer->belief_count;
    return true;
}

const struct query_verb beliefs_query = {
    {"beliefs", "Everything that an observer believes.", {&beliefs_table}}, answer_beliefs};

static bool answer_lines(struct sim *sim, const struct item *item, struct sim_answer *answer,
                         struct error *error)
{
    const struct world *world = &sim->world;
    struct question question;
    if (!world_read(world, &lines_of_sight_query.schema, item, &question, error))
        return false;
    size_t count = question.from.count;
    if (question.to.count != count)
        return error_set(error, "from has %zu positions, but to has %zu", count, question.to.count);
    struct ray_filter filter = RAY_FILTER_ALL;
    filter.layers = question.layers;
    double *transmittances = arena_alloc(&sim->answer_arena, count, sizeof *transmittances);
    for (size_t i = 0; i < count; i++) {
        struct vec3 from = vec3_from(question.from.numbers + 3 * i);
        struct vec3 to =
            coordinates_position_in(world->coordinates, vec3_from(question.to.numbers + 3 * i));
        scene_sight(world->scene, coordinates_position_in(world->coordinates, from), &to, 1,
                    &filter, &transmittances[i]);
    }
    answer->numbers = transmittances;
    answer->number_count = count;
    answer->value = (double)count;
    return true;
}

const struct query_verb lines_of_sight_query = {
    {"lines_of_sight", "The share of sight, 0 to 1, that passes along each line.", {&lines_table}},
    answer_lines};

static bool read_category(struct sim *sim, const struct question *question,
                          struct sim_answer *answer, struct error *error)
{
    const struct sensor *latest = NULL;
    array_for(slot, &sim->world.observers) {
        const struct sensor *sensor = sensors_find(&sim->sensors.items[*slot], question->key);
        if (sensor && sensor->settings->category &&
            strcmp(sensor->settings->category, question->category) == 0 &&
            (!latest || sensor->changed_us >= latest->changed_us))
            latest = sensor;
    }
    if (!latest)
        return error_set(error, "no awake observer writes \"%s\" to the category \"%s\"",
                         question->key, question->category);
    give_value(sim, latest->settings, latest->value, &latest->ids, answer);
    return true;
}

static bool answer_sensor(struct sim *sim, const struct item *item, struct sim_answer *answer,
                          struct error *error)
{
    struct question question;
    struct entity *observer;
    if (!world_read(&sim->world, &sensor_query.schema, item, &question, error))
        return false;
    if ((question.observer != 0) == (question.category != NULL))
        return error_set(error, "it needs one of observer and category");
    if (question.category)
        return read_category(sim, &question, answer, error);
    if (!world_find_observer(&sim->world, "observer", question.observer, &observer, error))
        return false;
    const struct sensor_settings *settings =
        sensor_declared(&sim->world, observer, question.key, error);
    if (settings)
        poll_now(sim, observer, settings, answer);
    return settings != NULL;
}

const struct query_verb sensor_query = {
    {"sensor", "A sensor's value now, even a dormant observer's.", {&sensor_question_table}},
    answer_sensor};

struct light_question {
    uint64_t entity;
    struct vec3 at;
};

static const struct setting light_rows[] = {
    OPTIONAL_AT(struct light_question, "The point."),
    SETTING(struct light_question, entity, ID, 0, 0, 0,
            "Or the entity, for the mean over its body's points."),
};

static const struct settings_table light_table =
    SETTINGS_TABLE("", struct light_question, light_rows);

static bool answer_light(struct sim *sim, const struct item *item, struct sim_answer *answer,
                         struct error *error)
{
    const struct world *world = &sim->world;
    struct light_question question;
    struct entity *body = NULL;
    if (!world_read(world, &light_at_query.schema, item, &question, error))
        return false;
    if (is_set(question.at.x) == (question.entity != 0))
        return error_set(error, "it needs one of at and entity");
    if (question.entity != 0 && !world_find(world, "entity", question.entity, &body, error))
        return false;
    slot_array *scratch = &sim->main.senses.spare;
    answer->value =
        body ? light_on_body(world, body, scratch) : light_at_point(world, question.at, scratch);
    return true;
}

const struct query_verb light_at_query = {
    {"light_at", "The light, 0 to 1, at a point or on an entity.", {&light_table}}, answer_light};

bool sim_query(struct sim *sim, const struct item *query, struct sim_answer *answer,
               struct error *error)
{
    const struct schema *schema = catalog_query(&sim->catalog, query->verb, error);
    if (!schema)
        return false;
    arena_reset(&sim->answer_arena);
    *answer = (struct sim_answer){0};
    return query_verbs[schema - sim->catalog.queries]->answer(sim, query, answer, error) ||
           error_prefix(error, "%s: ", query->verb);
}

static void list_active_senses(struct sim *sim, uint32_t observer)
{
    const struct mind *mind = &sim->minds.items[observer];
    array_for(channel, &sim->senses.perceivers.items[observer].channels) {
        array_for(detection, &channel->detections) {
            uint32_t index = mind_find(mind, detection->target);
            if (!detection->told || index == NO_INDEX)
                continue;
            struct event event =
                belief_event(mind, index, EVENT_SENSE, detection->strength, sim->world.time_us);
            event.emitter = detection->emitter;
            event.text = channel->name;
            array_push(&sim->main.outbox.events, event);
        }
    }
}

struct sim_result sim_active_senses(struct sim *sim)
{
    event_array *events = &sim->main.outbox.events;
    events->count = 0;
    array_for(observer, &sim->world.observers)
        list_active_senses(sim, *observer);
    return (struct sim_result){events->items, events->count};
}
