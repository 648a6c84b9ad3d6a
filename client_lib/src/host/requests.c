#include "requests.h"

enum {
    ITEM_OVERHEAD_BYTES = 6 /* a tag and a length */
};

size_t percept_item_bytes(const HostLink__Item *item)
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

bool percept_requests_add_frame(percept_host *host, HostLink__Item **items, size_t count,
                                struct pending_request request)
{
    HostLink__Batch batch = HOST_LINK__BATCH__INIT;
    batch.is_frame = true;
    batch.time_us = request.time_us;
    batch.replayed = request.kind == REQUEST_QUIET;
    batch.list_state = request.ends_submit && host->recovery.needs_listing;
    batch.items = items;
    batch.n_items = count;
    return queue_batch(host, &batch, request);
}

size_t percept_requests_count_fitting(const percept_host *host, HostLink__Item **items,
                                      size_t count, bool whole_ticks)
{
    size_t bytes = 0, fitting = 0;
    for (size_t i = 0; i < count; i++) {
        if (!whole_ticks || ((percept_item *)items[i])->starts_tick)
            fitting = i;
        bytes += percept_item_bytes(items[i]);
        if (bytes > room_for_items(host))
            return fitting;
    }
    return count;
}

bool percept_requests_add_quiet_frames(percept_host *host, HostLink__Item **items, size_t count,
                                       int64_t time_us)
{
    for (size_t first = 0, fitting; first < count; first += fitting ? fitting : 1) {
        fitting = percept_requests_count_fitting(host, items + first, count - first, false);
        struct pending_request request = {.kind = REQUEST_QUIET, .time_us = time_us};
        if (fitting > 0 && !percept_requests_add_frame(host, items + first, fitting, request))
            return false;
    }
    return true;
}

bool percept_requests_add_inspect(percept_host *inspector, HostLink__Inspect *inspect,
                                  enum request_kind kind, uint64_t label)
{
    inspect->request = label;
    inspect->world = inspector->world;
    HostLink__Request message = HOST_LINK__REQUEST__INIT;
    message.body_case = HOST_LINK__REQUEST__BODY_INSPECT;
    message.inspect = inspect;
    return percept_outbox_add(&inspector->outbox, &message,
                              (struct pending_request){.kind = kind, .label = label});
}

static bool queue_inspector_query(percept_host *inspector, HostLink__Item *query)
{
    HostLink__Inspect inspect = HOST_LINK__INSPECT__INIT;
    inspect.topic = HOST_LINK__TOPIC__TOPIC_QUERY;
    inspect.items = &query;
    inspect.n_items = 1;
    return percept_requests_add_inspect(inspector, &inspect, REQUEST_QUERIES, query->request);
}

static void refuse_query(percept_host *host, const HostLink__Item *query, const char *cause)
{
    bool left_out = ((const percept_item *)query)->left_out;
    percept_host_notify(host, PERCEPT_EVENT_REFUSED, left_out ? "" : query->verb, query->request,
                        cause);
}

/* Queues or refuses one or more queries from the front, and returns how many. */
static size_t queue_queries(percept_host *host, HostLink__Item **queries, size_t count)
{
    if (((percept_item *)queries[0])->left_out) {
        refuse_query(host, queries[0], host->queries.error.message);
        return 1;
    }
    count =
        percept_requests_count_fitting(host, queries, host_is_inspector(host) ? 1 : count, false);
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
            ? queue_inspector_query(host, queries[0])
            : queue_batch(host, &batch, (struct pending_request){.kind = REQUEST_QUERIES});
    for (size_t i = 0; !queued && i < batch.n_queries; i++)
        refuse_query(host, queries[i], "out of memory");
    return batch.n_queries;
}

void percept_requests_add_queries(percept_host *host)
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
