/* What each verb does to a world, as far as recovery needs to know. The engine declares these
 * rules and sends them in its Welcome, so a new verb needs no change to the library. */
#pragma once

#include "proto/host_link/framing.h"
#include "proto/host_link/host_link.pb-c.h"

#define EFFECT(name) HOST_LINK__EFFECT__EFFECT_##name

/* A zeroed one holds the rules of release 1.0.0, whose daemon sends none. */
struct verb_rules {
    struct link_arena arena;
    HostLink__VerbRule **learnt;
    size_t count;
};

/* Keeps a copy of the Welcome's rules. Returns false if memory has run out. */
bool percept_rules_learn(struct verb_rules *rules, const HostLink__Welcome *welcome);
/* Never NULL: a verb with no rule has EFFECT_UNKNOWN. */
const HostLink__VerbRule *percept_rules_find(const struct verb_rules *rules, const char *verb);
void percept_rules_free(struct verb_rules *rules);

/* A hash of what the item is about: its verb, or the one that it ends, and its keys' values. */
uint64_t percept_rule_subject(const HostLink__VerbRule *rule, const HostLink__Item *item);
