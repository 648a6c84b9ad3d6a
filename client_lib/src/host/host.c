#include "host.h"

#include "options.h"
#include "platform.h"
#include "proto/heap.h"
#include "receive.h"
#include "recovery.h"
#include "requests.h"

#include <sodium.h>
#include <string.h>

enum {
    GOODBYE_US = 1000000
};

percept_host *percept_host_create(void)
{
    percept_host *host = heap_allocate_zeroed(1, sizeof *host);
    if (host && !percept_builder_item(&host->options, "options")) {
        percept_host_destroy(host);
        return NULL;
    }
    return host;
}

/* Waits for the daemon to close first: closing on unread results would reset the connection, and
 * could lose the goodbye. */
static void say_goodbye(percept_host *host)
{
    int64_t deadline_us = percept_clock_us() + GOODBYE_US;
    bool said = false;
    while (host->link.state == LINK_UP && percept_clock_us() < deadline_us) {
        percept_outbox_send(&host->outbox, &host->link);
        if (!said && host->link.state == LINK_UP &&
            host->outbox.sent == outbox_count(&host->outbox)) {
            HostLink__Goodbye goodbye = HOST_LINK__GOODBYE__INIT;
            HostLink__Request request = HOST_LINK__REQUEST__INIT;
            request.body_case = HOST_LINK__REQUEST__BODY_GOODBYE;
            request.goodbye = &goodbye;
            said = percept_link_send(&host->link, &request, NULL, 0);
        }
        percept_link_wait(&host->link, deadline_us);
        queue_clear(&host->inbox.events);
        percept_receive(host);
    }
}

void percept_host_destroy(percept_host *host)
{
    if (!host)
        return;
    if (!host_is_inspector(host))
        say_goodbye(host);
    if (host->recording)
        fclose(host->recording);
    percept_link_free(&host->link);
    percept_builder_free(&host->options);
    percept_builder_free(&host->frame);
    percept_builder_free(&host->queries);
    percept_outbox_free(&host->outbox);
    percept_inbox_free(&host->inbox);
    percept_mirror_free(&host->mirror);
    percept_recovery_free(&host->recovery);
    percept_log_free(&host->backlog.log);
    percept_rules_free(&host->rules);
    percept_queue_free(&host->daemon_options);
    link_arena_free(&host->directory_arena);
    sodium_memzero(host, sizeof *host);
    heap_free(host);
}

const char *percept_host_error(const percept_host *host)
{
    return host->error.message;
}

/* --- Connecting --- */

percept_status percept_host_start(percept_host *host, HostLink__Role role, const char *address,
                                  const char *world)
{
    struct link *link = &host->link;
    if (host->welcomed)
        return percept_fail(&host->error, PERCEPT_INVALID,
                            "a host connects once; percept_host_poll reconnects it");
    bool unnamed_inspector = role == HOST_LINK__ROLE__ROLE_INSPECTOR && world && !world[0];
    if (!unnamed_inspector && !(world && link_name_is_valid(world)))
        return percept_fail(&host->error, PERCEPT_INVALID,
                            "a world's name must be 1 to 64 letters, digits, _ or -");
    bool first = link->state == LINK_UNUSED;
    link->role = role;
    link->login = (HostLink__Login)HOST_LINK__LOGIN__INIT;
    if (percept_link_set_address(link, address ? address : "", &host->error) != PERCEPT_OK ||
        percept_options_read(host) != PERCEPT_OK) {
        if (!first)
            percept_link_end(link, host->error.status, "the last call to connect failed");
        return host->error.status;
    }
    snprintf(host->world, sizeof host->world, "%s", world);
    if (first) {
        randombytes_buf(host->match, sizeof host->match);
        randombytes_buf(host->resume_key, sizeof host->resume_key);
    }
    link->login.world = host->world;
    link->login.match = (ProtobufCBinaryData){sizeof host->match, host->match};
    link->login.resume_key = (ProtobufCBinaryData){sizeof host->resume_key, host->resume_key};
    return percept_link_open(link) == PERCEPT_OK ? PERCEPT_OK : percept_host_link_error(host);
}

/* --- Polling --- */

static void exchange(percept_host *host)
{
    percept_receive(host);
    percept_link_service(&host->link);
    percept_requests_add_queries(host);
    percept_outbox_send(&host->outbox, &host->link);
    while (percept_link_has_responses(&host->link)) {
        percept_receive(host);
        percept_outbox_send(&host->outbox, &host->link);
    }
}

static bool all_results_are_in(const percept_host *host)
{
    return outbox_count(&host->outbox) == 0 && host->progress_due == 0 &&
           !(host->awaits_meshes && host->meshes_building > 0);
}

percept_status percept_host_poll(percept_host *host, uint32_t timeout_ms)
{
    struct link *link = &host->link;
    int64_t deadline_us = percept_clock_us() + (int64_t)timeout_ms * 1000;
    while (link->state != LINK_UNUSED && link->state != LINK_ENDED) {
        bool was_up = link->state == LINK_UP;
        exchange(host);
        if (link->state == LINK_UP && all_results_are_in(host))
            return PERCEPT_OK;
        /* Return at once if the link was just lost, or if an inspector finds no daemon at all. */
        bool report_now = was_up || (host_is_inspector(host) && !host->welcomed);
        if (link->state == LINK_ENDED || (link->state == LINK_DOWN && report_now) ||
            percept_clock_us() >= deadline_us)
            break;
        percept_link_wait(link, deadline_us);
    }
    if (link->state != LINK_UP)
        return percept_host_link_error(host);
    return percept_fail(&host->error, PERCEPT_TIMEOUT, "%s has yet to answer", link->peer);
}

percept_status percept_host_connect(percept_host *host, const char *address, const char *world,
                                    uint32_t timeout_ms)
{
    percept_status status = percept_host_start(host, HOST_LINK__ROLE__ROLE_HOST, address, world);
    if (status == PERCEPT_OK)
        status = percept_host_poll(host, timeout_ms);
    return status == PERCEPT_TIMEOUT ? PERCEPT_OK : status;
}

bool percept_host_next_event(percept_host *host, percept_event *event)
{
    if (!event || event->size < offsetof(percept_event, time_us)) {
        percept_fail(&host->error, PERCEPT_INVALID, "set event.size to sizeof(percept_event)");
        return false;
    }
    if (!percept_inbox_take(&host->inbox, event))
        return false;
    if (event->kind == PERCEPT_EVENT_WORLD_LOST)
        percept_recovery_begin_set_up(host);
    return true;
}
