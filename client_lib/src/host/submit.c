/* The public calls that build frames and queries, and submit them. */
#include "backlog.h"
#include "recovery.h"
#include "requests.h"

#include <string.h>

percept_item *percept_host_item(percept_host *host, const char *verb)
{
    return percept_builder_item(&host->frame, verb);
}

static percept_item *item_with_id(percept_host *host, const char *verb, const char *name,
                                  uint64_t id)
{
    percept_item *item = percept_host_item(host, verb);
    percept_set_id(item, name, id);
    return item;
}

percept_item *percept_host_profile(percept_host *host, const char *name)
{
    percept_item *item = percept_host_item(host, "profile");
    percept_set_text(item, "name", name);
    return item;
}

percept_item *percept_host_entity(percept_host *host, uint64_t id)
{
    return item_with_id(host, "entity", "id", id);
}

percept_item *percept_host_occluder(percept_host *host, uint64_t id)
{
    return item_with_id(host, "occluder", "id", id);
}

percept_item *percept_host_remove(percept_host *host, uint64_t id)
{
    return item_with_id(host, "remove", "id", id);
}

percept_item *percept_host_sound(percept_host *host, uint64_t source, double loudness_db)
{
    percept_item *item = item_with_id(host, "sound", "source", source);
    percept_set_number(item, "loudness_db", loudness_db);
    return item;
}

percept_item *percept_host_damage(percept_host *host, uint64_t victim, uint64_t source,
                                  double amount)
{
    percept_item *item = item_with_id(host, "damage", "victim", victim);
    percept_set_id(item, "source", source);
    percept_set_number(item, "amount", amount);
    return item;
}

void percept_host_poses(percept_host *host, size_t count, const uint64_t *ids, const double *at,
                        const double *facing, const double *visibility)
{
    percept_builder_poses(&host->frame, count, ids, at, facing, visibility, NULL);
}

void percept_host_looks(percept_host *host, size_t count, const uint64_t *ids, const double *look)
{
    percept_builder_poses(&host->frame, count, ids, NULL, NULL, NULL, look);
}

percept_item *percept_host_query(percept_host *host, const char *verb, uint64_t request)
{
    percept_item *item = percept_builder_item(&host->queries, verb);
    if (item)
        item->wire.request = request;
    else
        percept_host_notify(host, PERCEPT_EVENT_REFUSED, verb ? verb : "", request,
                            host->queries.error.message);
    return item;
}

/* --- Submitting --- */

/* Reports that the first tick is too large for any message, and returns how many items it has. */
static size_t refuse_tick(percept_host *host, HostLink__Item **items, size_t count)
{
    size_t length = 0, bytes = 0;
    do
        bytes += percept_item_bytes(items[length++]);
    while (length < count && !((percept_item *)items[length])->starts_tick);
    percept_fail(&host->frame.error, PERCEPT_INVALID,
                 "the frame was not sent: its %lu items take %lu bytes, but the daemon's "
                 "limits.message_bytes is %lu; split it, or raise the limit",
                 (unsigned long)length, (unsigned long)bytes, (unsigned long)host->message_bytes);
    return length;
}

/* How many items come before the first later tick that removes an entity. Removals apply ahead of a
 * frame's sounds and damage, so in one frame they would overtake those of earlier ticks. */
static size_t count_before_removal(HostLink__Item **items, size_t count)
{
    for (size_t i = 0, tick = 0; i < count; i++) {
        if (((percept_item *)items[i])->starts_tick)
            tick = i;
        if (tick > 0 && strcmp(items[i]->verb, "remove") == 0)
            return tick;
    }
    return count;
}

/* A frame that stayed open for many ticks may outgrow a message, or remove what an earlier tick
 * names. It then goes as several frames at the one time, so that nothing is lost. */
static void queue_open_frame(percept_host *host, size_t first, int64_t time_us)
{
    struct frame_builder *frame = &host->frame;
    do {
        size_t left = builder_count(frame) - first;
        HostLink__Item **items = left > 0 ? builder_items(frame) + first : NULL;
        size_t count =
            percept_requests_count_fitting(host, items, count_before_removal(items, left), true);
        struct pending_request request = {.kind = REQUEST_FRAME,
                                          .time_us = time_us,
                                          .first_item = frame->first_index + first,
                                          .ends_submit = count == left};
        if (left > 0 && count == 0) {
            count = refuse_tick(host, items, left);
        } else if (percept_requests_add_frame(host, items, count, request)) {
            host->frames_in_flight++;
            host->time_us = time_us;
            host->recovery.needs_listing &= !request.ends_submit;
            percept_recovery_note_frame(host, items, count, time_us);
        } else {
            fail_no_memory(&frame->error);
        }
        first += count;
    } while (first < builder_count(frame));
}

static percept_status check_can_submit(percept_host *host, int64_t time_us)
{
    percept_status status = percept_host_can_send(host);
    if (status != PERCEPT_OK)
        return status;
    if (host->link.state != LINK_UP)
        return percept_host_link_error(host);
    if (host->frames_in_flight >= host->outbox.window)
        return percept_fail(&host->error, PERCEPT_BUSY, "%lu frames are in flight: poll first",
                            (unsigned long)host->frames_in_flight);
    if (inbox_is_full(&host->inbox))
        return percept_fail(&host->error, PERCEPT_BUSY,
                            "64 MiB of events are waiting: take them all first");
    bool may_go_back = host->recovery.stage != RECOVERY_NONE && percept_backlog_resets(host);
    return percept_recovery_prepare(host, may_go_back ? INT64_MAX : time_us);
}

percept_status percept_host_submit(percept_host *host, int64_t time_us)
{
    percept_status status = check_can_submit(host, time_us);
    if (status == PERCEPT_OK) {
        queue_open_frame(host, percept_backlog_send(host, time_us), time_us);
        status = host->frame.error.status;
        if (status != PERCEPT_OK)
            host->error = host->frame.error;
        percept_builder_reset(&host->frame);
        percept_requests_add_queries(host);
        host->awaits_meshes = false;
    } else if (status == PERCEPT_BUSY || status == PERCEPT_DISCONNECTED) {
        percept_backlog_hold(host, time_us);
    }
    percept_outbox_send(&host->outbox, &host->link);
    return status;
}

percept_status percept_host_restore(percept_host *host, const void *bytes, size_t size)
{
    percept_status status = percept_recovery_restore(host, bytes, size);
    if (status == PERCEPT_OK)
        percept_backlog_forget_times(host);
    return status;
}
