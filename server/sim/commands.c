/* The verbs with which the game tells an observer what to believe. */
#include "sim/state.h"

struct belief_command {
    uint64_t observer, target;
    struct vec3 at;
    double value, floor, ceiling;
    const char *tag;
    int64_t duration_us;
};

#define ROW(...) SETTING(struct belief_command, __VA_ARGS__)
#define PAIR_ROWS                                                                                  \
    REQUIRED_ID(struct belief_command, observer, "The observer."),                                 \
        ROW(target, ID, 0, 0, 0, "The target; 0 is \"something over there\".",                     \
            .flags = SETTING_REQUIRED)
#define AT_ROW                                                                                     \
    OPTIONAL_AT(struct belief_command,                                                             \
                "Where it believes the target is; else a new belief takes the truth.")

static const struct setting confidence_rows[] = {
    PAIR_ROWS, ROW(value, NUMBER, 0, 0, 1, "The confidence.", .flags = SETTING_REQUIRED), AT_ROW};

static const struct setting evidence_rows[] = {
    PAIR_ROWS,
    REQUIRED_NAME(struct belief_command, tag, "Its name; evidence with the same one is replaced."),
    ROW(floor, NUMBER, 0, 0, 1, "The least confidence while it lasts.", .flags = SETTING_OPTIONAL),
    ROW(ceiling, NUMBER, 0, 0, 1, "The most confidence while it lasts, which beats any floor.",
        .flags = SETTING_OPTIONAL),
    SETTING_AS("duration_s", struct belief_command, duration_us, SECONDS, 0, 0, SECONDS_LIMIT,
               "How long it lasts; 0 withdraws it.", .flags = SETTING_REQUIRED),
    AT_ROW,
};

static const struct setting forget_rows[] = {
    ROW(observer, ID, 0, 1, 0, "The observer; every one unless given."),
    ROW(target, ID, 0, 0, 0, "The target; 0 is \"something over there\".",
        .flags = SETTING_REQUIRED)};

static const struct settings_table confidence_table =
    SETTINGS_TABLE("", struct belief_command, confidence_rows);
static const struct settings_table evidence_table =
    SETTINGS_TABLE("", struct belief_command, evidence_rows);
static const struct settings_table forget_table =
    SETTINGS_TABLE("", struct belief_command, forget_rows);

/* Reads a command, and finds the mind and the subject that it names. */
static bool address(struct sim *sim, const struct command_verb *verb, const struct item *item,
                    struct belief_command *command, struct mind **mind,
                    struct command_target *about, struct error *error)
{
    const struct world *world = &sim->world;
    struct entity *observer, *target = NULL;
    if (!world_read(world, &verb->schema, item, command, error) ||
        !world_find_observer(world, "observer", command->observer, &observer, error) ||
        (command->target != 0 && !world_find(world, "target", command->target, &target, error)))
        return false;
    if (target && target->target == observer->target)
        return error_set(error, "the target is the observer itself, or stands for it");
    *mind = &sim->minds.items[world_slot(world, observer)];
    bool moves = is_set(command->at.x);
    *about = (struct command_target){subject_of(world, observer, target ? target->target : NOBODY),
                                     moves || !target ? command->at : target->at, moves};
    return true;
}

static bool can_place(const struct mind *mind, const struct command_target *about,
                      struct error *error)
{
    return is_set(about->position.x) || mind_find(mind, about->subject.slot) != NO_INDEX ||
           error_set(error, "a new belief about target 0 needs at");
}

/* Whether the observer takes the command. If so, a command about target 0 now has its place. */
static bool accept(struct sim *sim, struct mind *mind, struct command_target *about)
{
    return !world_entity(&sim->world, mind->slot)->down &&
           (about->subject.slot != NOBODY ||
            mind_choose_place(mind, &about->subject, about->position, INFINITY, sim->world.time_us,
                              &sim->main.outbox));
}

static bool apply_confidence(struct sim *sim, const struct item *item, struct error *error)
{
    struct belief_command command;
    struct mind *mind;
    struct command_target about;
    if (!address(sim, &confidence_verb, item, &command, &mind, &about, error) ||
        !can_place(mind, &about, error))
        return false;
    if (accept(sim, mind, &about))
        mind_set_confidence(mind, &about, command.value, sim->world.time_us, &sim->main.outbox);
    return true;
}

const struct command_verb confidence_verb = {{"confidence",
                                              "Sets a confidence, which counts as contact for 2 s.",
                                              {&confidence_table},
                                              VERB_SETS("observer", "target")},
                                             apply_confidence};

static bool apply_evidence(struct sim *sim, const struct item *item, struct error *error)
{
    struct belief_command command;
    struct mind *mind;
    struct command_target about;
    if (!address(sim, &evidence_verb, item, &command, &mind, &about, error) ||
        !can_place(mind, &about, error))
        return false;
    if (command.duration_us > 0 && !is_set(command.floor) && !is_set(command.ceiling))
        return error_set(error, "it needs a floor or a ceiling");
    if (!accept(sim, mind, &about))
        return true;
    struct bound bound = {about.subject.slot,
                          (char *)command.tag,
                          command.floor,
                          command.ceiling,
                          sim->world.time_us + command.duration_us,
                          about.subject.place};
    if (!mind_set_bound(mind, &about, bound, sim->world.time_us, &sim->main.outbox))
        return error_set(error,
                         "the observer already holds %d pieces of evidence, which is the limit",
                         BOUNDS_MAX);
    return true;
}

const struct command_verb evidence_verb = {
    {"evidence",
     "Holds a confidence above a floor or below a ceiling for a time.",
     {&evidence_table},
     VERB_SETS("observer", "target", "tag")},
    apply_evidence};

static void forget(struct sim *sim, struct mind *mind, uint32_t target)
{
    senses_forget(&sim->senses, mind->slot, target);
    sim_take_observations(sim, &sim->main.senses, mind->slot);
    for (uint32_t index; (index = mind_find(mind, target)) != NO_INDEX;)
        mind_expire(mind, index, sim->world.time_us, &sim->main.outbox);
    alert_note_clue(&mind->alert, target, 0);
    squads_forget(&sim->squads, mind->slot, target);
}

static bool forget_everywhere(struct sim *sim, uint64_t id, struct error *error)
{
    struct entity *target = NULL;
    if (id != 0 && !world_find(&sim->world, "target", id, &target, error))
        return false;
    array_for(slot, &sim->world.observers)
        forget(sim, &sim->minds.items[*slot], target ? target->target : NOBODY);
    return true;
}

static bool apply_forget(struct sim *sim, const struct item *item, struct error *error)
{
    struct belief_command command;
    struct mind *mind;
    struct command_target about;
    if (!world_read(&sim->world, &forget_verb.schema, item, &command, error))
        return false;
    if (command.observer == 0)
        return forget_everywhere(sim, command.target, error);
    if (!address(sim, &forget_verb, item, &command, &mind, &about, error))
        return false;
    forget(sim, mind, about.subject.slot);
    return true;
}

const struct command_verb forget_verb = {
    {"forget",
     "Expires a belief and ends its senses, which may start again at once.",
     {&forget_table},
     VERB_SETS("observer", "target")},
    apply_forget};

struct sensor_poll {
    uint64_t observer;
    const char *key;
};

static const struct setting poll_rows[] = {
    REQUIRED_ID(struct sensor_poll, observer, "The observer."),
    REQUIRED_NAME(struct sensor_poll, key, "The sensor's key."),
};

static const struct settings_table poll_table = SETTINGS_TABLE("", struct sensor_poll, poll_rows);

static bool apply_poll(struct sim *sim, const struct item *item, struct error *error)
{
    struct sensor_poll poll;
    struct entity *observer;
    if (!world_read(&sim->world, &poll_sensor_verb.schema, item, &poll, error) ||
        !world_find_observer(&sim->world, "observer", poll.observer, &observer, error) ||
        !sensor_declared(&sim->world, observer, poll.key, error))
        return false;
    /* An observer that is not awake has no sensors running, and their values stay at 0. */
    struct sensor *sensor =
        sensors_find(&sim->sensors.items[world_slot(&sim->world, observer)], poll.key);
    if (sensor)
        sensor_poll(sensor, observer, &sim->main.sensors, &sim->main.outbox);
    return true;
}

const struct command_verb poll_sensor_verb = {
    {"poll_sensor",
     "Polls a sensor in this frame, outside its schedule, and writes its value.",
     {&poll_table},
     VERB_SETS("observer", "key")},
    apply_poll};

/* sim_step does the work, since a reset must come before the frame's time is checked. */
static bool apply_reset(struct sim *sim, const struct item *item, struct error *error)
{
    (void)sim;
    return item->field_count == 0 ||
           error_set(error, "it takes no fields, but has %.80s", item->fields[0].name);
}

const struct command_verb reset_verb = {
    {"reset",
     "Starts a new level, and lets time start again. Definitions, subscriptions and clients stay.",
     {NULL},
     VERB_RESETS},
    apply_reset};
