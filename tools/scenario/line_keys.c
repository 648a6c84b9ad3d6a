#include "scenario/line_keys.h"

#include "files/yaml/node.h"
#include "sim/sim.h"

static const char *const line_events[] = {
    "sense",   "state",    "threat",       "awareness", "sensor",         "summary", "explain",
    "visible", "in_range", "all_in_range", "beliefs",   "lines_of_sight", "poll",    "clue",
    "alert",   "searched", "light",        "light_at",  "search_points",  NULL};

/* Besides any sense. */
static const char *const other_causes[] = {"command", "time", NULL};

static const struct line_key line_keys[] = {
    {"t", KEY_NUMBER},
    {"event", KEY_WORD, {line_events}},
    {"observer", KEY_OBSERVER},
    {"target", KEY_ENTITY},
    {"emitter", KEY_ENTITY},
    {"place", KEY_NUMBER},
    {"entity", KEY_ENTITY},
    {"sense", KEY_SENSE},
    {"cause", KEY_CAUSE, {other_causes}},
    {"phase", KEY_WORD, {phase_names}},
    {"reason", KEY_WORD, {reason_names}},
    {"strength", KEY_NUMBER},
    {"position", KEY_POSITION},
    {"contact", KEY_POSITION},
    {"level_db", KEY_NUMBER},
    {"tags", KEY_ANY},
    {"state", KEY_WORD, {state_names}},
    {"confidence", KEY_NUMBER},
    {"level", KEY_WORD, {awareness_names, threat_names}},
    {"awareness", KEY_WORD, {awareness_names}},
    {"threat", KEY_WORD, {threat_names}},
    {"seen", KEY_BOOL},
    {"key", KEY_SENSOR},
    {"category", KEY_NAME},
    {"value", KEY_VALUE},
    {"client", KEY_CLIENT},
    {"targets", KEY_TARGETS},
    {"senses", KEY_SENSES},
    {"shares", KEY_ANY},
    {"points", KEY_POSITIONS},
};

const struct line_key *line_key_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(line_keys); i++)
        if (same_word(line_keys[i].name, name))
            return &line_keys[i];
    return NULL;
}

void line_keys_suggest(struct nearest *nearest)
{
    for (size_t i = 0; i < COUNT_OF(line_keys); i++)
        nearest_offer(nearest, line_keys[i].name);
}
