/* Building frames and queries, and turning them into requests. */
#include "state.h"

#include <string.h>

enum {
    ITEM_OVERHEAD_BYTES = 6 /* a tag and a length */
};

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
    percept_builder_poses(&host->frame, count, ids, at, facing, visibility);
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

/* --- Into requests --- */

static size_t item_bytes(const HostLink__Item *item)
{
    return host_link__item__get_packed_size(item) + ITEM_OVERHEAD_BYTES;
}

static size_t room_for_items(const percept_host *host)
{
    return host->message_bytes - ENVELOPE_BYTES - LINK_NAME_BYTES;
}

static bool queue_batch(percept_host *host, HostLink__Batch *batch, struct pending_request request)
{
    HostLink__Request message = HOST_LINK__REQUEST__INIT;
    message.body_case = HOST_LINK__REQUEST__BODY_BATCH;
    message.batch = batch;
    return percept_outbox_add(&host->outbox, &message, request);
}

static bool queue_frame(percept_host *host, HostLink__Item **items, size_t count,
                        struct pending_request request)
{
    HostLink__Batch batch = HOST_LINK__BATCH__INIT;
    batch.is_frame = true;
    batch.time_us = request.time_us;
    batch.items = items;
    batch.n_items = count;
    return queue_batch(host, &batch, request);
}

/* How many items from the front fit one message. With `whole_ticks`, it splits only between ticks.
 */
static size_t count_fitting(const percept_host *host, HostLink__Item **items, size_t count,
                            bool whole_ticks)
{
    size_t bytes = 0, fitting = 0;
    for (size_t i = 0; i < count; i++) {
        if (!whole_ticks || ((percept_item *)items[i])->starts_tick)
            fitting = i;
        bytes += item_bytes(items[i]);
        if (bytes > room_for_items(host))
            return fitting;
    }
    return count;
}

bool percept_submit_quietly(percept_host *host, const struct frame_builder *builder,
                            int64_t time_us)
{
    for (size_t first = 0, count; first < builder_count(builder); first += count ? count : 1) {
        HostLink__Item **items = builder_items(builder) + first;
        count = count_fitting(host, items, builder_count(builder) - first, false);
        struct pending_request request = {.kind = REQUEST_QUIET, .time_us = time_us};
        if (count > 0 && !queue_frame(host, items, count, request))
            return false;
    }
    return true;
}

static void refuse_query(percept_host *host, const HostLink__Item *query, const char *cause)
{
    bool left_out = ((const percept_item *)query)->left_out;
    percept_host_notify(host, PERCEPT_EVENT_REFUSED, left_out ? "" : query->verb, query->request,
                        cause);
}

/* Sends one or more from the front, or refuses them; gives how many. */
static size_t queue_queries(percept_host *host, HostLink__Item **queries, size_t count)
{
    if (((percept_item *)queries[0])->left_out) {
        refuse_query(host, queries[0], host->queries.error.message);
        return 1;
    }
    count = count_fitting(host, queries, host_is_inspector(host) ? 1 : count, false);
    if (count == 0) {
        refuse_query(host, queries[0], "the query is larger than limits.message_bytes; split it");
        return 1;
    }
    HostLink__Batch batch = HOST_LINK__BATCH__INIT;
    batch.queries = queries;
    while (batch.n_queries < count && !((percept_item *)queries[batch.n_queries])->left_out)
        batch.n_queries++;
    bool queued =
        host_is_inspector(host)
            ? percept_inspector_ask(host, queries[0])
            : queue_batch(host, &batch, (struct pending_request){.kind = REQUEST_QUERIES});
    for (size_t i = 0; !queued && i < batch.n_queries; i++)
        refuse_query(host, queries[i], "out of memory");
    return batch.n_queries;
}

void percept_submit_queries(percept_host *host)
{
    /* A world that has yet to be set up again would know none of the ids. */
    if (host->link.state != LINK_UP || host->recovery.stage != RECOVERY_NONE ||
        queue_size(&host->outbox.bytes) > UNANSWERED_MAX_BYTES)
        return;
    struct frame_builder *builder = &host->queries;
    for (size_t first = 0; first < builder_count(builder);)
        first +=
            queue_queries(host, builder_items(builder) + first, builder_count(builder) - first);
    percept_builder_reset(builder);
}

/* Reports the tick at the front, which no message can hold, and gives how many items it has. */
static size_t refuse_tick(percept_host *host, HostLink__Item **items, size_t count)
{
    size_t length = 0, bytes = 0;
    do
        bytes += item_bytes(items[length++]);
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
 * names. It then goes as several frames at the one time, so that an outage loses nothing. */
static void queue_open_frame(percept_host *host, int64_t time_us)
{
    struct frame_builder *frame = &host->frame;
    size_t first = 0;
    do {
        size_t left = builder_count(frame) - first;
        HostLink__Item **items = left > 0 ? builder_items(frame) + first : NULL;
        size_t count = count_fitting(host, items, count_before_removal(items, left), true);
        struct pending_request request = {
            .kind = REQUEST_FRAME, .time_us = time_us, .first_item = first};
        if (left > 0 && count == 0) {
            count = refuse_tick(host, items, left);
        } else if (queue_frame(host, items, count, request)) {
            host->frames_in_flight++;
            host->time_us = time_us;
            percept_recovery_note_frame(host, items, count);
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
    return percept_recovery_prepare(host, time_us);
}

percept_status percept_host_submit(percept_host *host, int64_t time_us)
{
    percept_status status = check_can_submit(host, time_us);
    if (status == PERCEPT_OK) {
        queue_open_frame(host, time_us);
        status = host->frame.error.status;
        if (status != PERCEPT_OK)
            host->error = host->frame.error;
        percept_builder_reset(&host->frame);
        percept_submit_queries(host);
        host->awaits_meshes = false;
    }
    host->frame.held = builder_count(&host->frame);
    percept_outbox_send(&host->outbox, &host->link);
    return status;
}
