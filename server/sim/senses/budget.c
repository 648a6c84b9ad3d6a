#include "sim/senses/budget.h"

static int by_target(const void *a, const void *b)
{
    return ORDER(((const struct wait *)a)->target, ((const struct wait *)b)->target);
}

static void plan_channel(struct sense_thread *thread, struct sense_context *context,
                         struct channel *channel)
{
    const struct world *world = context->world;
    bool on_beat = channel->due_us <= world->time_us;
    channel_gather(thread, context, channel);
    thread->waits.count = 0;
    array_for(slot, &thread->emitters) {
        const struct entity *emitter = world_entity(world, *slot);
        const struct wait *old = channel_wait(channel, emitter->target);
        struct wait wait = old ? *old : (struct wait){emitter->target, .since_us = world->time_us};
        wait.active = channel_contact(channel, emitter->target) != NULL;
        wait.rays = entity_emits(emitter, channel->name)
                        ? channel->sense->cost(context, emitter, wait.active)
                        : 0;
        if (old || (on_beat && wait.rays > 0))
            array_push(&thread->waits, wait);
    }
    array_sort(&thread->waits, by_target);
    channel->waits.count = 0;
    array_for(wait, &thread->waits) {
        size_t count = channel->waits.count;
        if (count > 0 && channel->waits.items[count - 1].target == wait->target)
            channel->waits.items[count - 1].rays += wait->rays;
        else
            array_push(&channel->waits, *wait);
    }
}

void budget_plan(struct senses *senses, struct sense_thread *thread, uint32_t observer)
{
    array_for(channel, &senses->perceivers.items[observer].channels) {
        if (!channel->runs || !channel->sense->cost ||
            (channel->due_us > senses->world->time_us && channel->waits.count == 0))
            continue;
        struct sense_context context =
            senses_context(senses, thread, world_entity(senses->world, observer), channel);
        plan_channel(thread, &context, channel);
    }
}

static size_t urgency(const struct wait *wait)
{
    return ((size_t)wait->frames + 1) * (wait->active ? 3 : 2);
}

/* The least urgency that gets any rays, and in `left` how many are left for it. */
static size_t find_cutoff(struct budget *budget, const struct senses *senses, uint64_t *left)
{
    budget->rays_by_urgency.count = 0;
    array_for(observer, &senses->world->observers) {
        array_for(channel, &senses->perceivers.items[*observer].channels) {
            array_for(wait, &channel->waits) {
                array_extend(&budget->rays_by_urgency, urgency(wait) + 1);
                budget->rays_by_urgency.items[urgency(wait)] += wait->rays;
            }
        }
    }
    size_t cutoff = budget->rays_by_urgency.count;
    for (; cutoff > 0 && budget->rays_by_urgency.items[cutoff - 1] <= *left; cutoff--)
        *left -= budget->rays_by_urgency.items[cutoff - 1];
    return cutoff > 0 ? cutoff - 1 : 0;
}

void budget_grant(struct budget *budget, struct senses *senses)
{
    const struct world *world = senses->world;
    /* With the budget lifted, what still waits is let through. */
    uint64_t whole = world->settings.ray_budget > 0 ? world->settings.ray_budget : UINT64_MAX;
    uint64_t left = whole;
    size_t cutoff = find_cutoff(budget, senses, &left);
    budget->deferred_pairs = 0;
    budget->longest_wait_us = 0;
    array_for(observer, &world->observers) {
        array_for(channel, &senses->perceivers.items[*observer].channels) {
            array_for(wait, &channel->waits) {
                wait->granted = wait->rays == 0 || urgency(wait) > cutoff;
                if (urgency(wait) == cutoff && (wait->rays <= left || left == whole)) {
                    wait->granted = true;
                    left -= wait->rays < left ? wait->rays : left;
                }
                if (wait->granted)
                    continue;
                wait->frames += wait->frames < WAIT_FRAMES_MAX;
                budget->deferred_pairs++;
                if (world->time_us - wait->since_us > budget->longest_wait_us)
                    budget->longest_wait_us = world->time_us - wait->since_us;
            }
        }
    }
}
