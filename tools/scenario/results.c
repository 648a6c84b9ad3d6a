#include "scenario/results.h"

#define AS_THEY_ARE COORDINATES_GLTF

static struct event event_of(const percept_event *event)
{
    return (struct event){.time_us = event->time_us,
                          .observer = event->observer,
                          .target = event->target,
                          .emitter = event->emitter,
                          .position = vec3_from(event->position),
                          .value = event->value,
                          .kind = event->kind,
                          .phase = event->phase,
                          .reason = event->reason,
                          .state = event->state,
                          .threat = event->threat,
                          .awareness = event->awareness,
                          .seen = event->seen,
                          .place = (uint8_t)event->place};
}

/* A later daemon may have values for which this release has no name. */
static bool is_known(const percept_event *event)
{
    return event->phase <= PERCEPT_PHASE_INSTANT && event->reason <= PERCEPT_REASON_DISABLED &&
           event->state <= PERCEPT_STATE_EXPIRED && event->threat <= PERCEPT_THREAT_CRITICAL &&
           event->awareness <= PERCEPT_AWARENESS_FULLY_AWARE;
}

json_t *result_line(const percept_event *event)
{
    if (event->kind > PERCEPT_EVENT_SEARCHED || !is_known(event))
        return NULL;
    struct event_extra extra = {.level_db = event->level_db,
                                .tags = {event->tags, event->tag_count},
                                .contact = vec3_from(event->contact),
                                .category = event->text,
                                .is_list = event->is_list,
                                .ids = event->ids,
                                .id_count = event->id_count};
    struct event plain = event_of(event);
    plain.text = event_has_cause(&plain) ? event->cause : event->name;
    plain.extra = &extra;
    return line_from_event(&plain, AS_THEY_ARE);
}

void result_keep_belief(const percept_event *event, event_array *beliefs)
{
    if (is_known(event))
        array_push(beliefs, event_of(event));
}

json_t *result_answer(int64_t time_us, const struct item *query, const percept_event *reply,
                      event_array *beliefs)
{
    if (strcmp(query->verb, "explain") == 0)
        return line_from_explanation(time_us, reply->text);
    struct sim_answer answer = {.value = reply->value,
                                .ids = reply->ids,
                                .id_count = reply->id_count,
                                .is_list = reply->is_list,
                                .numbers = reply->numbers,
                                .number_count = reply->number_count,
                                .beliefs = beliefs->items,
                                .belief_count = beliefs->count};
    beliefs->count = 0;
    return line_from_answer(time_us, query, &answer, AS_THEY_ARE);
}
