/* What a verb's items do to a world: whether they last, and what they replace. The library learns
 * these rules from the engine. It uses them to repeat items after a crash, and to merge them during
 * an outage. Every verb's schema must have one.
 *
 * Keys are the fields, up to four, that say what an item is about. An item replaces an earlier one
 * that has the same verb, the same values of its keys and the same names of fields. So what a verb
 * sets must not depend on what that earlier item set. With no keys, write NULL. */
#pragma once

enum {
    VERB_KEYS_MAX = 4
};

/* These have the values of the wire's Effect. */
enum verb_effect {
    EFFECT_UNDECLARED,
    EFFECT_MOMENTARY,
    EFFECT_DEFINES,
    EFFECT_SETS,
    EFFECT_ADDS,
    EFFECT_REMOVES,
    EFFECT_RESETS,
    EFFECT_GRANTS
};

struct verb_rule {
    enum verb_effect effect;
    const char *keys[VERB_KEYS_MAX + 1]; /* ends with NULL */
    const char *ends;                    /* the verb that defines what this one removes */
    const char *duration;                /* the field that says how many seconds it lasts */
};

/* clang-format off */

/* It is sensed at once, and leaves nothing in the world: a sound. */
#define VERB_MOMENTARY {EFFECT_MOMENTARY}
/* It creates or edits a thing that other items may name: an entity, a profile. */
#define VERB_DEFINES(...) {EFFECT_DEFINES, {__VA_ARGS__}}
/* It sets something that holds until it is set again or fades: a contact. Every id among its fields
 * is an entity's, and removing that entity ends it. */
#define VERB_SETS(...) {EFFECT_SETS, {__VA_ARGS__}}
/* Each item adds one more, which lasts for a time: a trail's mark. Its ids too are entities'. */
#define VERB_ADDS_FOR(field) {EFFECT_ADDS, .duration = (field)}
/* It removes the thing that `verb` defined with the same "id". */
#define VERB_REMOVES(verb) {EFFECT_REMOVES, {"id"}, .ends = (verb)}
/* It starts a new level. */
#define VERB_RESETS {EFFECT_RESETS}
/* It concerns a client. Checkpoints do not decide those, so the library keeps them apart. */
#define VERB_GRANTS {EFFECT_GRANTS}

/* clang-format on */
