/* Reading a client's replica. */
#include "client.h"

#include <math.h>
#include <string.h>

#define NEARLY_FULL 0.98

/* Fills a struct that starts with its size: what both sides know of, and then zeroes. `our_size`
 * leaves out tail padding, where a later release may put a member. False if the size is not set. */
static bool fill_sized(void *to, const void *from, size_t our_size)
{
    size_t size;
    memcpy(&size, to, sizeof size);
    if (size <= sizeof size)
        return false;
    memset((char *)to + sizeof size, 0, size - sizeof size);
    memcpy((char *)to + sizeof size, (const char *)from + sizeof size,
           (size < our_size ? size : our_size) - sizeof size);
    return true;
}

static void to_units(const percept_client *client, const int32_t steps[3], double position[3])
{
    for (int axis = 0; axis < 3; axis++)
        position[axis] = (double)steps[axis] * client->replica.units_per_m / RECORD_STEPS_PER_M;
}

static double confidence_of(const struct record_target *target)
{
    return (double)target->confidence / RECORD_CONFIDENCE_STEPS;
}

static double detect_of(const struct record *record)
{
    return (double)record->detect / RECORD_DETECT_STEPS;
}

struct meter_reading {
    double meter;
    double drawn; /* the same, but never full before the observer has detected */
    bool seen;
};

static void read_record(const struct record *record, uint64_t target, struct meter_reading *reading)
{
    for (size_t i = 0; record && i < record->target_count; i++) {
        if (record->targets[i].id != target)
            continue;
        double meter = fmin(1, confidence_of(&record->targets[i]) / detect_of(record));
        reading->meter = fmax(reading->meter, meter);
        bool has_detected = record->targets[i].state > PERCEPT_STATE_SUSPECTED;
        reading->drawn = fmax(reading->drawn, has_detected ? meter : fmin(meter, NEARLY_FULL));
        reading->seen |= record->targets[i].seen;
    }
}

static struct meter_reading read_meter(const percept_client *client, uint64_t observer,
                                       uint64_t target)
{
    const struct replica *replica = &client->replica;
    struct meter_reading reading = {0};
    if (observer != 0)
        read_record(replica_find(replica, observer), target, &reading);
    for (size_t i = 0; observer == 0 && i < replica->count; i++)
        read_record(&replica->entries[i].record, target, &reading);
    return reading;
}

double percept_client_meter(const percept_client *client, uint64_t observer, uint64_t target)
{
    return read_meter(client, observer, target).meter;
}

double percept_client_smooth_meter(percept_client *client, uint64_t observer, uint64_t target,
                                   int64_t now_us)
{
    return smooth_meters_read(&client->meters, observer, target,
                              read_meter(client, observer, target).drawn, now_us);
}

double percept_client_light(const percept_client *client)
{
    return client->replica.has_light ? (double)client->replica.light / RECORD_LIGHT_STEPS : -1;
}

bool percept_client_watched(const percept_client *client, uint64_t observer, uint64_t target)
{
    return read_meter(client, observer, target).seen;
}

static size_t list(const percept_client *client, bool posed, uint64_t *observers, size_t capacity)
{
    size_t count = 0;
    for (size_t i = 0; i < client->replica.count; i++) {
        const struct record *record = &client->replica.entries[i].record;
        if (posed ? !record->has_pose : record->target_count == 0)
            continue;
        if (count < capacity)
            observers[count] = record->observer;
        count++;
    }
    return count;
}

size_t percept_client_observers(const percept_client *client, uint64_t *observers, size_t capacity)
{
    return list(client, false, observers, capacity);
}

size_t percept_client_posed(const percept_client *client, uint64_t *observers, size_t capacity)
{
    return list(client, true, observers, capacity);
}

bool percept_client_summary(const percept_client *client, uint64_t observer,
                            percept_summary *summary)
{
    const struct record *record = replica_find(&client->replica, observer);
    percept_summary found = {.observer = observer, .time_us = record ? record->time_us : 0};
    if (record && record->target_count > 0) {
        found.awareness = (percept_awareness)record->awareness;
        found.detect = detect_of(record);
        found.target_count = record->target_count;
    }
    return fill_sized(summary, &found, sizeof found) && found.target_count > 0;
}

bool percept_client_target(const percept_client *client, uint64_t observer, size_t index,
                           percept_target *target)
{
    const struct record *record = replica_find(&client->replica, observer);
    if (!record || index >= record->target_count)
        return false;
    const struct record_target *packed = &record->targets[index];
    percept_target found = {
        .target = packed->id,
        .confidence = confidence_of(packed),
        .state = (percept_state)packed->state,
        .threat = (percept_threat)packed->threat,
        .seen = packed->seen,
    };
    to_units(client, packed->position, found.position);
    return fill_sized(target, &found, offsetof(percept_target, seen) + sizeof found.seen);
}

uint64_t percept_client_epoch(const percept_client *client)
{
    return client->replica.epoch;
}

uint64_t percept_client_sequence(const percept_client *client)
{
    return client->replica.sequence;
}

bool percept_client_pose(const percept_client *client, uint64_t observer, double at[3],
                         double facing[3])
{
    const struct record *record = replica_find(&client->replica, observer);
    if (!record || !record->has_pose)
        return false;
    to_units(client, record->at, at);
    double squared = 0;
    for (int axis = 0; axis < 3; axis++)
        squared += record->facing[axis] * record->facing[axis];
    for (int axis = 0; axis < 3; axis++)
        facing[axis] = squared > 0 ? record->facing[axis] / sqrt(squared) : 0;
    return true;
}
