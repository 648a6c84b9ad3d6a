/* Each limit, reached through a real socket. */
#include "unit/host_link/raw.h"

#include <pthread.h>
#include <sys/socket.h>

/* A query whose answer has 8 bytes for each line. */
static struct item many_lines(size_t count)
{
    struct field *fields = raw_alloc(2, sizeof *fields);
    const double *zeros = raw_alloc(3 * count, sizeof *zeros);
    fields[0] = (struct field){"from", FIELD_VECTORS, count, zeros};
    fields[1] = (struct field){"to", FIELD_VECTORS, count, zeros};
    return (struct item){"lines_of_sight", fields, 2};
}

Test(limits, an_oversized_or_unreadable_message_is_refused_alone)
{
    struct test_daemon daemon = daemon_with_config("limits: {message_bytes: 1048576}");
    struct raw host = raw_enter(&daemon, (struct login){"w"});
    cr_assert_eq(host.welcome->message_bytes, 1048576);
    raw_send_queries(&host, ITEMS(many_lines(50000)));
    const HostLink__Result *result = raw_result(&host);
    cr_assert_eq(result->sequence, 1);
    assert_has(detail_of(result->events, EVENT_REFUSED)->text, "limits.message_bytes (1048576)");

    raw_write(&host, "\2\0\0\0\xff\xff", 6);
    host.sequence++;
    assert_has(detail_of(raw_result(&host)->events, EVENT_REFUSED)->text, "not a request");
    cr_assert_eq(count_events(raw_set_scene(&host)->events, EVENT_SENSE), 1);
    cr_assert_eq(daemon_count(&daemon, "over_message"), 1);
    test_daemon_stop(&daemon);
}

Test(limits, a_silent_peer_is_dropped_at_the_deadline)
{
    struct test_daemon daemon = daemon_with_config("limits: {login_s: 0.2}");
    struct raw silent = raw_connect(&daemon);
    raw_write(&silent, "\x10\0", 2);
    assert_has(raw_goodbye(&silent)->message, "limits.login_s");
    cr_assert_eq(daemon_count(&daemon, "login_timeouts"), 1);
    test_daemon_stop(&daemon);
}

Test(limits, connections_and_worlds)
{
    struct test_daemon daemon = daemon_with_config(
        "limits: {worlds: 1, connections: 3, connections_per_address: 1, login_s: 100}");
    struct raw host = raw_enter(&daemon, (struct login){"a"});
    struct raw extra = raw_log_in(&daemon, (struct login){"b"});
    cr_assert_eq(extra.goodbye->cause, HOST_LINK__CAUSE__CAUSE_UNAVAILABLE);
    assert_has(extra.goodbye->message, "limits.worlds");

    struct raw waiting = raw_connect(&daemon);
    extra = raw_connect(&daemon);
    assert_has(raw_goodbye(&extra)->message, "limits.connections_per_address");
    raw_send_frame(&waiting, 0, NO_ITEMS);
    raw_goodbye(&waiting);

    raw_enter(&daemon, (struct login){0});
    raw_enter(&daemon, (struct login){0});
    extra = raw_connect(&daemon);
    assert_has(raw_goodbye(&extra)->message, "limits.connections (3)");
    raw_set_scene(&host);
    test_daemon_stop(&daemon);
}

Test(limits, a_host_that_ignores_the_window_is_dropped_but_loses_nothing)
{
    struct test_daemon daemon = daemon_with_config("limits: {requests_in_flight: 3}");
    struct raw host = raw_enter(&daemon, (struct login){"w"});
    for (int i = 0; i < 4; i++)
        raw_send_frame(&host, i, NO_ITEMS);
    assert_has(raw_goodbye(&host)->message, "limits.requests_in_flight (3)");
    host = raw_enter(&daemon, (struct login){"w", .instance = host.welcome->instance});
    cr_assert_eq(host.welcome->received, 3);
    for (uint64_t sequence = 1; sequence <= 3; sequence++)
        cr_assert_eq(raw_result(&host)->sequence, sequence);
    test_daemon_stop(&daemon);
}

static void *write_draft(void *argument)
{
    struct raw *raw = argument;
    send(raw->socket, raw->draft->items, raw->draft->count, MSG_NOSIGNAL);
    array_free(raw->draft);
    return NULL;
}

Test(limits, a_host_that_stops_reading_holds_up_only_its_own_world)
{
    enum {
        REQUESTS = 48,
        LINES = 10000
    };
    struct test_daemon daemon =
        daemon_with_config("limits: {unread_bytes: 1048576, backlog_bytes: 1048576}");
    struct raw host = raw_enter(&daemon, (struct login){"slow"});
    struct raw drafted = host;
    drafted.draft = &(byte_array){0};
    for (int i = 0; i < REQUESTS; i++)
        raw_send_queries(&drafted, ITEMS(many_lines(LINES)));
    /* The daemon stops reading too, so the writing needs a thread of its own. */
    pthread_t writer;
    cr_assert_eq(pthread_create(&writer, NULL, write_draft, &drafted), 0);
    await_count(&daemon, "unread_pauses", 1);
    await_count(&daemon, "backlog_pauses", 1);
    struct raw other = raw_enter(&daemon, (struct login){"other"});
    cr_assert_eq(count_events(raw_set_scene(&other)->events, EVENT_SENSE), 1);
    cr_assert_lt(daemon_count(&daemon, "received_bytes"), REQUESTS * LINES * 48);

    for (uint64_t sequence = 1; sequence <= REQUESTS; sequence++) {
        const HostLink__Result *result = raw_result(&host);
        cr_assert_eq(result->sequence, sequence);
        cr_assert_eq(detail_of(result->events, EVENT_REPLY)->n_numbers, LINES);
    }
    cr_assert_eq(pthread_join(writer, NULL), 0);
    test_daemon_stop(&daemon);
}

Test(limits, a_stalled_inspector_is_not_answered_further_and_is_dropped)
{
    struct test_daemon daemon = daemon_with_config("limits: {stall_s: 0.3}");
    struct raw host = raw_enter(&daemon, (struct login){"w"});
    raw_set_scene(&host);
    struct raw stalled = raw_enter(&daemon, (struct login){0});
    raw_send_question(&stalled, HOST_LINK__TOPIC__TOPIC_QUERY, ITEMS(many_lines(60000)));
    int64_t time_us = 0;
    for (int64_t end = now_ms() + PATIENCE_MS; daemon_count(&daemon, "stalls") == 0; sleep_ms(20)) {
        raw_step(&host, time_us += 1000, NO_ITEMS);
        cr_assert_lt(now_ms(), end);
    }
    test_daemon_stop(&daemon);
}

Test(limits, a_world_without_a_host_expires)
{
    struct test_daemon daemon = daemon_with_config("limits: {hostless_s: 0.2}");
    struct raw host = raw_enter(&daemon, (struct login){"w"});
    raw_set_scene(&host);
    raw_close(&host);
    await_count(&daemon, "expired_worlds", 1);
    host = raw_enter(&daemon,
                     (struct login){"w", .instance = host.welcome->instance, .acknowledged = 1});
    cr_assert(host.welcome->created);
    cr_assert_eq(host.welcome->received, 0);
    test_daemon_stop(&daemon);
}

Test(limits, meshes_and_uploads)
{
    struct test_daemon daemon = daemon_with_config("limits: {meshes: 1, upload_bytes: 1048576}");
    struct raw host = raw_enter(&daemon, (struct login){"w"});
    HostLink__MeshPart part = HOST_LINK__MESH_PART__INIT;
    part.mesh = 1;
    part.data = binary(raw_alloc(LINK_PART_BYTES, 1), LINK_PART_BYTES);
    const HostLink__Result *result = NULL;
    for (int left = 2; left >= 0; left--) {
        part.more = left > 0;
        raw_send_numbered(&host, REQUEST(MESH, mesh, &part));
        result = raw_result(&host);
    }
    assert_has(detail_of(result->events, EVENT_REFUSED)->text, "limits.upload_bytes");

    raw_send_wall(&host, 1, 2);
    cr_assert_eq(raw_mesh_outcome(&host, EVENT_MESH_READY)->id, 1);
    raw_send_wall(&host, 2, 2);
    assert_has(raw_mesh_outcome(&host, EVENT_REFUSED)->text, "limits.meshes");
    test_daemon_stop(&daemon);
}
