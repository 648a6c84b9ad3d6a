#include "state.h"

#include <string.h>

percept_status percept_host_link_error(percept_host *host)
{
    if (host->link.state == LINK_UNUSED)
        return percept_fail(&host->error, PERCEPT_INVALID, "call percept_host_connect first");
    host->error = host->link.error;
    return host->error.status;
}

percept_status percept_host_can_send(percept_host *host)
{
    if (host->link.state == LINK_UNUSED || host->link.state == LINK_ENDED)
        return percept_host_link_error(host);
    if (host_is_inspector(host))
        return percept_fail(&host->error, PERCEPT_INVALID, "an inspector cannot change a world");
    if (queue_size(&host->outbox.bytes) > UNANSWERED_MAX_BYTES)
        return percept_fail(&host->error, PERCEPT_BUSY, "1 GiB is in flight: poll first");
    return PERCEPT_OK;
}

static const char *keep_text(struct host_inbox *inbox, const char *text)
{
    size_t size = strlen(text) + 1;
    char *kept = link_arena_take(&inbox->arena, size);
    inbox->message_bytes += size;
    return kept ? memcpy(kept, text, size) : "";
}

void percept_host_notify(percept_host *host, percept_event_kind kind, const char *name, uint64_t id,
                         const char *text)
{
    percept_event event = percept_event_blank(kind, host->time_us);
    event.id = id;
    event.name = keep_text(&host->inbox, name);
    event.text = keep_text(&host->inbox, text);
    percept_inbox_add(&host->inbox, &event);
}
