#include "backlog.h"

#include "merge.h"
#include "recovery.h"
#include "requests.h"

enum {
    STALE_US = 1000000,
    FRAMES_MAX = 4, /* each costs a whole step, and the game is already late */
    /* These bound a frame that stays open while game time stands still. */
    HELD_MAX_BYTES = 32 << 20,
    FRESH_MOMENTS_MAX = 1 << 16,
    MERGE_SLACK_BYTES = 1 << 20,
    BACKLOG_MAX_BYTES = 256 << 20
};

static percept_item *open_item(const percept_host *host, size_t index)
{
    return (percept_item *)builder_items(&host->frame)[index];
}

static bool open_frame_resets(const percept_host *host)
{
    for (size_t i = 0; i < builder_count(&host->frame); i++)
        if (percept_rules_find(&host->rules, open_item(host, i)->wire.verb)->effect ==
            EFFECT(RESETS))
            return true;
    return false;
}

bool percept_backlog_resets(const percept_host *host)
{
    for (size_t i = 0; i < log_count(&host->backlog.log); i++)
        if (log_records(&host->backlog.log)[i].effect == EFFECT(RESETS))
            return true;
    return open_frame_resets(host);
}

static int64_t stale_before(int64_t time_us)
{
    return time_us > STALE_US ? time_us - STALE_US : 0;
}

/* Whether the ticks that the open frame holds should move to the backlog. */
static bool has_old_ticks(const percept_host *host, int64_t time_us)
{
    const struct frame_builder *frame = &host->frame;
    if (frame->held == 0 || host->backlog.log.merged_size > BACKLOG_MAX_BYTES)
        return false;
    int64_t oldest_us = open_item(host, 0)->time_us;
    return oldest_us < stale_before(time_us) || frame->bytes > HELD_MAX_BYTES ||
           (oldest_us > time_us && open_frame_resets(host));
}

static void end_for_memory(percept_host *host)
{
    percept_link_end(&host->link, PERCEPT_NO_MEMORY, "out of memory for frames that wait for it");
}

static void move_held_ticks(percept_host *host)
{
    for (size_t i = 0; i < host->frame.held; i++) {
        const percept_item *item = open_item(host, i);
        if (item->left_out)
            continue;
        const HostLink__VerbRule *rule = percept_rules_find(&host->rules, item->wire.verb);
        struct log_record record = percept_log_describe(rule, &item->wire);
        record.time_us = item->time_us;
        record.index = (uint32_t)(host->frame.first_index + i);
        if (!percept_log_add(&host->backlog.log, record, rule, &item->wire))
            end_for_memory(host);
    }
}

static bool merge(percept_host *host, int64_t time_us)
{
    struct merge_options options = {.frames_max = FRAMES_MAX,
                                    .existing =
                                        link_can_reconnect(&host->link)
                                            ? percept_journal_existing(&host->recovery.journal)
                                            : NULL,
                                    .moments_from_us = stale_before(time_us),
                                    .moments_max = FRESH_MOMENTS_MAX};
    struct merge_outcome outcome = percept_log_merge(&host->backlog.log, &options);
    host->backlog.dropped_moments += outcome.dropped_moments;
    if (outcome.out_of_memory)
        end_for_memory(host);
    return !outcome.out_of_memory;
}

void percept_backlog_hold(percept_host *host, int64_t time_us)
{
    struct frame_builder *frame = &host->frame;
    for (; frame->held < builder_count(frame); frame->held++)
        open_item(host, frame->held)->time_us = time_us;
    if (!has_old_ticks(host, time_us))
        return;
    move_held_ticks(host);
    percept_builder_continue(frame);
    if (log_needs_merge(&host->backlog.log, MERGE_SLACK_BYTES))
        merge(host, time_us);
}

void percept_backlog_forget_times(percept_host *host)
{
    host->backlog.is_untimed |= host->frame.held > 0 || log_count(&host->backlog.log) > 0;
}

static void send_frame(percept_host *host, HostLink__Item **items, size_t count, int64_t time_us)
{
    for (size_t fitting; count > 0; items += fitting, count -= fitting) {
        fitting = percept_requests_count_fitting(host, items, count, false);
        struct pending_request request = {.kind = REQUEST_BACKLOG, .time_us = time_us};
        if (fitting == 0) {
            percept_host_notify(host, PERCEPT_EVENT_REFUSED, items[0]->verb, items[0]->request,
                                "the item is larger than limits.message_bytes");
            fitting = 1;
        } else if (percept_requests_add_frame(host, items, fitting, request)) {
            percept_recovery_note_frame(host, items, fitting, time_us);
        } else {
            end_for_memory(host);
        }
    }
}

static void warn_of_dropped(percept_host *host)
{
    char text[160];
    snprintf(text, sizeof text,
             "%llu stale sounds and other momentary items were dropped, since the frame could "
             "not be sent for over a second of game time",
             (unsigned long long)host->backlog.dropped_moments);
    percept_host_notify(host, PERCEPT_EVENT_WARNING, "", 0, text);
}

size_t percept_backlog_send(percept_host *host, int64_t time_us)
{
    struct backlog *backlog = &host->backlog;
    size_t moved = has_old_ticks(host, time_us) ? host->frame.held : 0;
    if (moved > 0)
        move_held_ticks(host);
    if (log_count(&backlog->log) > 0 && merge(host, time_us)) {
        struct log_reader reader = {.log = &backlog->log};
        while (percept_log_next_frame(&reader))
            send_frame(host, reader.items, reader.count,
                       backlog->is_untimed ? time_us : reader.time_us);
        if (reader.out_of_memory)
            end_for_memory(host);
    }
    if (backlog->dropped_moments > 0)
        warn_of_dropped(host);
    percept_log_free(&backlog->log);
    *backlog = (struct backlog){0};
    return moved;
}
