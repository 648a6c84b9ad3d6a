#include "link.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define LOCAL_ADDRESS "local:"

static void close_connection(struct link *link)
{
    if (link->connection)
        link->transport->close(link);
    link->connection = NULL;
}

static const char *local_address_problem(const char *address)
{
    if (strcmp(address, LOCAL_ADDRESS) != 0)
        return "must have nothing after \"" LOCAL_ADDRESS "\"";
    if (!percept_local_transport())
        return "is an in-process world, which libpercept cannot run; link libpercept-local "
               "(pkg-config percept-local) in its place";
    return NULL;
}

percept_status percept_link_set_address(struct link *link, const char *address,
                                        struct last_error *error)
{
    struct link_address parsed = {0};
    bool is_local = strncmp(address, LOCAL_ADDRESS, strlen(LOCAL_ADDRESS)) == 0;
    const char *problem =
        is_local ? local_address_problem(address) : link_address_parse(address, &parsed);
    if (problem)
        return percept_fail(error, PERCEPT_INVALID, "the address \"%.128s\" %s", address, problem);
    close_connection(link);
    link->transport = is_local ? percept_local_transport() : percept_socket_transport();
    link->address = parsed;
    if (is_local)
        snprintf(link->peer, sizeof link->peer, "the in-process engine");
    else
        snprintf(link->peer, sizeof link->peer, "perceptd at %.127s", address);
    return PERCEPT_OK;
}

void percept_link_free(struct link *link)
{
    close_connection(link);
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
