/* The ray budget. Pairs that need rays queue, and those that have waited longest go first; one that
 * is sensed now ages half as fast again. So none starves, and one left waiting keeps its sample. */
#pragma once

#include "sim/senses/runner.h"

struct ray_budget {
    ARRAY(uint64_t) rays_by_urgency;
    uint64_t deferred_pairs;
    int64_t longest_wait_us;
};

/* First, on any thread: lists the pairs of one observer that want rays in this frame. */
void budget_plan(struct senses *senses, struct sense_thread *thread, uint32_t observer);
/* Then, once: grants the most urgent. Always at least one, however small the budget. */
void budget_grant(struct ray_budget *budget, struct senses *senses);
