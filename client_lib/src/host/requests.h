/* Packs items into requests that fit the message limit, and adds them to the outbox. Functions that
 * return bool return false if memory has run out. */
#pragma once

#include "state.h"

/* How many bytes the item adds to a request. */
size_t percept_item_bytes(const HostLink__Item *item);
/* How many items from the front fit in one message. With `whole_ticks`, it never splits a tick. */
size_t percept_requests_count_fitting(const percept_host *host, HostLink__Item **items,
                                      size_t count, bool whole_ticks);

/* The items must fit in one message. */
bool percept_requests_add_frame(percept_host *host, HostLink__Item **items, size_t count,
                                struct pending_request request);
/* Adds the library's own items, as frames whose events the game does not get. */
bool percept_requests_add_quiet_frames(percept_host *host, HostLink__Item **items, size_t count,
                                       int64_t time_us);
/* Adds the game's open queries, if the world is ready for them. */
void percept_requests_add_queries(percept_host *host);
/* `label` becomes the `id` of the answer's event. */
bool percept_requests_add_inspect(percept_host *inspector, HostLink__Inspect *inspect,
                                  enum request_kind kind, uint64_t label);
