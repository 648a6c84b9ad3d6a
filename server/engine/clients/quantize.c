#include "engine/clients/quantize.h"

_Static_assert((int)SUMMARY_TARGETS_MAX <= (int)RECORD_TARGETS_MAX, "a record holds a summary");

static void to_steps(enum coordinates coordinates, struct vec3 vector, double per_unit,
                     int32_t steps[3])
{
    struct vec3 scaled = vec3_scale(coordinates_axes_out(coordinates, vector), per_unit);
    steps[0] = (int32_t)lrint(scaled.x);
    steps[1] = (int32_t)lrint(scaled.y);
    steps[2] = (int32_t)lrint(scaled.z);
}

static void quantize(const struct view_entry *entry, enum coordinates coordinates,
                     struct record *record)
{
    const struct summary *summary = view_entry_summary(entry);

    record->awareness = (uint8_t)summary->awareness;
    record->target_count = (uint8_t)summary->count;
    /* Confidence rounds up and detect down, so that a meter is full whenever c has reached it. */
    record->detect = (uint16_t)greater(1, floor(summary->detect * RECORD_DETECT_STEPS + 1e-6));
    for (size_t i = 0; i < summary->count; i++) {
        const struct belief_view *belief = &summary->targets[i];
        record->targets[i] = (struct record_target){
            .id = belief->target,
            .confidence = (uint8_t)ceil(belief->confidence * RECORD_CONFIDENCE_STEPS - 1e-6),
            .state = (uint8_t)belief->state,
            .threat = (uint8_t)belief->threat,
            .seen = belief->seen,
        };
        to_steps(coordinates, belief->position, RECORD_STEPS_PER_M, record->targets[i].position);
    }
    record->has_pose = entry->pose != NULL;
    if (entry->pose) {
        int32_t facing[3];
        to_steps(coordinates, entry->pose->at, RECORD_STEPS_PER_M, record->at);
        to_steps(coordinates, entry->pose->facing, RECORD_FACING_STEPS, facing);
        for (int axis = 0; axis < 3; axis++)
            record->facing[axis] = (int8_t)facing[axis];
    }
}

/* A summary that several clients share is encoded for the first, and copied for the rest. */
struct delivery_record quantize_entry(const struct view_entry *entry, enum coordinates coordinates,
                                      unsigned char room[RECORD_BODY_MAX])
{
    struct shared_summary *shared = entry->pose ? NULL : entry->sent;
    struct delivery_record made = {entry->observer, entry->made_us > 0 ? entry->made_us : 0,
                                   .blank = !entry->sent && !entry->pose, .body = room};
    if (shared && shared->encoded_size > 0) {
        made.body = shared->encoded;
        made.size = shared->encoded_size;
        return made;
    }
    struct record record;
    quantize(entry, coordinates, &record);
    made.size = record_write_body(&record, room);
    if (shared && made.size <= sizeof shared->encoded) {
        memcpy(shared->encoded, room, made.size);
        shared->encoded_size = (uint8_t)made.size;
    }
    return made;
}
