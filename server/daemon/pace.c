#include "daemon/pace.h"

void pace_update(struct hosted_world *world)
{
    enum host_pace pace = HOST_ABSENT;
    if (world->host) {
        size_t unread = stream_queued_bytes(world->host->stream);
        pace = unread > daemon_limits(world->daemon)->unread_bytes ? HOST_BEHIND : HOST_READING;
    }
    if (pace == world->pace)
        return;
    world->pace = pace;
    world->daemon->counters.unread_pauses += pace == HOST_BEHIND;
    runner_set_pace(world->runner, pace);
}

void pace_set_host(struct hosted_world *world, struct peer *host)
{
    world->host = host;
    world->host_has_parts = false;
    world->hostless_since_ms = uv_now(world->daemon->loop);
    pace_update(world);
}
