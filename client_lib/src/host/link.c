#include "link.h"

#include <sodium.h>

void percept_link_close(struct link *link)
{
    if (link->connection)
        link->transport->close(link);
    link->connection = NULL;
}

void percept_link_free(struct link *link)
{
    percept_link_close(link);
    sodium_memzero(link, sizeof *link);
}

static bool is_usable(const struct link *link)
{
    return link->connection && link->state != LINK_ENDED;
}

percept_status percept_link_open(struct link *link)
{
    return link->transport->open(link);
}

bool percept_link_send(struct link *link, HostLink__Request *head, const void *rest, size_t size)
{
    head->acknowledged = link->login.acknowledged;
    return is_usable(link) && link->transport->send(link, head, rest, size);
}

HostLink__Response *percept_link_receive(struct link *link, struct link_arena *arena, size_t *bytes)
{
    return is_usable(link) ? link->transport->receive(link, arena, bytes) : NULL;
}

void percept_link_wait(struct link *link, int64_t deadline_us)
{
    if (is_usable(link))
        link->transport->wait(link, deadline_us);
}

void percept_link_flush(struct link *link)
{
    if (is_usable(link) && link->transport->flush)
        link->transport->flush(link);
}

size_t percept_link_backlog(const struct link *link)
{
    return is_usable(link) && link->transport->backlog ? link->transport->backlog(link) : 0;
}

bool percept_link_has_responses(const struct link *link)
{
    return is_usable(link) && link->transport->has_responses &&
           link->transport->has_responses(link);
}

void percept_link_service(struct link *link)
{
    if (is_usable(link) && link->transport->service)
        link->transport->service(link);
}

void percept_link_drop(struct link *link, const char *cause)
{
    if (!is_usable(link) || !link_can_reconnect(link)) {
        percept_link_end(link, PERCEPT_DENIED, cause);
        return;
    }
    percept_fail(&link->error, PERCEPT_DISCONNECTED, "%s %s: %s",
                 link->state == LINK_UP ? "lost" : "cannot reach", link->peer, cause);
    link->state = LINK_DOWN;
    link->transport->disconnect(link);
}

void percept_link_end(struct link *link, percept_status status, const char *cause)
{
    percept_fail(&link->error, status, "%s: %s", link->peer, cause);
    link->state = LINK_ENDED;
    if (link->connection && link->transport->disconnect)
        link->transport->disconnect(link);
}
