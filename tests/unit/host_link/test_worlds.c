/* Frames, meshes, resuming and restoring. */
#include "unit/host_link/raw.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define PLACE_MESH(mesh) ITEM("occluder", IDS_FIELD("id", 9), IDS_FIELD("mesh.id", mesh))

Test(worlds, a_refusal_names_the_hosts_own_index)
{
    struct test_daemon daemon = daemon_with_config("profiles: {sentry: {sight: {interval_s: 0}}}");
    struct raw host = raw_enter(&daemon, (struct login){"w"});
    const HostLink__Events *events =
        raw_step(&host, 5,
                 ITEMS(ITEM("revoke", TEXTS_FIELD("id", "x")),
                       ITEM("entity", IDS_FIELD("id", 1), TEXTS_FIELD("profile", "sentry")),
                       ITEM("entity", IDS_FIELD("id", 3), NUMBERS_FIELD("at", NAN, 0, 0)),
                       ITEM("entity", IDS_FIELD("id", 2), NUMBERS_FIELD("at", 5, 0, 0))))
            ->events;
    cr_assert_eq(count_events(events, EVENT_REFUSED), 2);
    cr_assert_eq(events->details[0]->id, 0);
    cr_assert_eq(events->details[1]->id, 2);
    cr_assert_str_eq(events->names[events->name_indices[events->details[1]->event]], "entity");
    cr_assert_eq(count_events(events, EVENT_SENSE), 1);
    cr_assert_eq(detail_of(raw_step(&host, 4, NO_ITEMS)->events, EVENT_REFUSED)->id, NO_ITEM);

    raw_send_queries(&host, ITEMS(ITEM("visibel", IDS_FIELD("observer", 1))));
    const HostLink__Detail *refusal = detail_of(raw_result(&host)->events, EVENT_REFUSED);
    cr_assert(refusal->of_query && refusal->id == 100);
    test_daemon_stop(&daemon);
}

Test(worlds, positions_come_back_in_the_games_coordinates)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct raw host =
        raw_enter(&daemon, (struct login){"w", FIELDS(TEXTS_FIELD("coordinates", "unreal"))});
    const HostLink__Events *events =
        raw_step(&host, 0,
                 ITEMS(ITEM("profile", TEXTS_FIELD("name", "guard"),
                            NUMBERS_FIELD("sight.interval_s", 0)),
                       ITEM("entity", IDS_FIELD("id", 1), TEXTS_FIELD("profile", "guard")),
                       ITEM("entity", IDS_FIELD("id", 2), NUMBERS_FIELD("at", 500, 100, 25))))
            ->events;
    cr_assert_eq(events->kinds.data[0], EVENT_SENSE);
    cr_assert_str_eq(events->names[events->name_indices[0]], "sight");
    const double expected[] = {500, 100, 25};
    for (int i = 0; i < 3; i++)
        cr_assert_float_eq(events->positions[i], expected[i], 1e-9);
    test_daemon_stop(&daemon);
}

Test(worlds, a_frame_waits_for_the_mesh_that_it_places)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct raw host = raw_enter(&daemon, (struct login){"w"});
    raw_set_scene(&host);
    raw_send_wall(&host, 7, 100);
    raw_send_frame(&host, 1000, ITEMS(PLACE_MESH(7)));
    size_t ready = 0;
    const HostLink__Result *result;
    do {
        result = raw_result(&host);
        ready += count_events(result->events, EVENT_MESH_READY);
    } while (result->sequence < host.sequence);
    cr_assert_eq(ready, 1);
    cr_assert_eq(count_events(result->events, EVENT_SENSE), 1);
    cr_assert_not_null(
        memchr(result->events->reasons.data, REASON_OCCLUDED, result->events->reasons.len));
    test_daemon_stop(&daemon);
}

static void send_level(struct raw *host, const char *name)
{
    HostLink__MeshPart part = HOST_LINK__MESH_PART__INIT;
    part.mesh = 7;
    part.kind = HOST_LINK__MESH_KIND__MESH_KIND_NAMED;
    part.name = (char *)name;
    raw_send_numbered(host, REQUEST(MESH, mesh, &part));
}

Test(worlds, a_world_that_waits_holds_up_no_link_and_no_other_world)
{
    /* Opening a named pipe waits for its writer: a build that lasts as long as the test likes. */
    const char *pipe = scratch_path("slow.plevel");
    cr_assert_eq(mkfifo(pipe, 0600), 0);
    struct test_daemon daemon = test_daemon_start(WORDS("--levels", scratch_path(".")));
    struct raw host = raw_enter(&daemon, (struct login){"w"});
    send_level(&host, "slow");
    cr_assert_eq(raw_result(&host)->building, 1);
    raw_set_scene(&host);
    raw_send_frame(&host, 1000, ITEMS(PLACE_MESH(7)));

    HostLink__Heartbeat beat = HOST_LINK__HEARTBEAT__INIT;
    beat.token = 42;
    raw_send(&host, REQUEST(HEARTBEAT, heartbeat, &beat));
    cr_assert_eq(raw_await(&host, HOST_LINK__RESPONSE__BODY_HEARTBEAT)->heartbeat->token, 42);
    struct raw other = raw_enter(&daemon, (struct login){"other"});
    raw_send_wall(&other, 7, 2);
    raw_mesh_outcome(&other, EVENT_MESH_READY);
    raw_set_scene(&other);

    close(open(pipe, O_WRONLY));
    assert_has(raw_mesh_outcome(&host, EVENT_REFUSED)->text, "7");
    send_level(&host, "../slow");
    assert_has(raw_mesh_outcome(&host, EVENT_REFUSED)->text, "mesh 7: a level's name");
    test_daemon_stop(&daemon);
}

Test(worlds, a_resume_has_no_gap_and_no_repeat)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct raw old = raw_enter(&daemon, (struct login){"w"});
    raw_set_scene(&old);
    for (int i = 1; i <= 5; i++)
        raw_send_frame(&old, i * 100000, NO_ITEMS);
    const HostLink__Result *results[5];
    for (int i = 0; i < 5; i++)
        results[i] = raw_result(&old);

    struct raw host = raw_enter(
        &daemon, (struct login){"w", .instance = old.welcome->instance, .acknowledged = 3});
    assert_has(raw_goodbye(&old)->message, "replaced");
    cr_assert(!host.welcome->created && host.welcome->received == 6);
    for (int i = 2; i < 5; i++) {
        const HostLink__Result *again = raw_result(&host);
        cr_assert_eq(again->sequence, results[i]->sequence);
        cr_assert_eq(count_events(again->events, EVENT_STATE),
                     count_events(results[i]->events, EVENT_STATE));
    }
    raw_step(&host, 600000, NO_ITEMS);

    host.sequence--;
    raw_send_frame(&host, 600000, NO_ITEMS);
    assert_has(raw_goodbye(&host)->message, "request 7 came after request 7");
    test_daemon_stop(&daemon);
}

Test(worlds, a_host_with_only_the_resume_key_learns_what_is_active)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct raw old = raw_enter(&daemon, (struct login){"w"});
    raw_set_scene(&old);
    struct raw host = raw_enter(&daemon, (struct login){"w"});
    cr_assert_not(host.welcome->created);
    cr_assert_eq(count_events(raw_result(&host)->active, EVENT_SENSE), 1);
    raw_step(&host, 1000, NO_ITEMS);
    test_daemon_stop(&daemon);
}

Test(worlds, a_name_is_free_once_its_host_has_left_or_crashed)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct raw host = raw_enter(&daemon, (struct login){"w", .resume_key = 1});
    raw_send_frame(&host, 0, NO_ITEMS);
    raw_send(&host, REQUEST(GOODBYE, goodbye, &(HostLink__Goodbye)HOST_LINK__GOODBYE__INIT));
    cr_assert_eq(raw_result(&host)->sequence, 1);
    while (raw_receive(&host))
        continue;

    host = raw_enter(&daemon, (struct login){"w", .resume_key = 1});
    cr_assert(host.welcome->created);
    raw_set_scene(&host);
    raw_close(&host);
    process_await(&daemon.process, daemon.process.err_path, "lost its host");
    cr_assert(raw_enter(&daemon, (struct login){"w", .resume_key = 2}).welcome->created);
    test_daemon_stop(&daemon);
}

static const HostLink__Result *restore(struct raw *host, ProtobufCBinaryData bytes)
{
    HostLink__RestorePart part = HOST_LINK__RESTORE_PART__INIT;
    part.more = true;
    part.data = binary(bytes.data, 10);
    raw_send_numbered(host, REQUEST(RESTORE, restore, &part));
    raw_result(host);
    part.more = false;
    part.data = binary(bytes.data + 10, bytes.len - 10);
    raw_send_numbered(host, REQUEST(RESTORE, restore, &part));
    return raw_result(host);
}

static ProtobufCBinaryData packed(const HostLink__Events *events)
{
    cr_assert_not_null(events);
    uint8_t *bytes = raw_alloc(host_link__events__get_packed_size(events), 1);
    return binary(bytes, host_link__events__pack(events, bytes));
}

Test(worlds, a_checkpoint_goes_on_in_a_new_daemon_as_the_world_would_have)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct login login = {"w", FIELDS(NUMBERS_FIELD("checkpoint_interval_s", 0.2))};
    struct raw host = raw_enter(&daemon, login);
    raw_set_scene(&host);
    raw_step(&host, 100000, NO_ITEMS);
    raw_step(&host, 200000, NO_ITEMS);
    const HostLink__CheckpointPart *checkpoint =
        raw_await(&host, HOST_LINK__RESPONSE__BODY_CHECKPOINT)->checkpoint;
    cr_assert(checkpoint->time_us == 200000 && checkpoint->first && !checkpoint->more);
    ProtobufCBinaryData expected = packed(raw_step(&host, 2000000, NO_ITEMS)->events);

    test_daemon_kill(&daemon);
    test_daemon_restart(&daemon);
    host = raw_enter(&daemon, login);
    const HostLink__Result *result =
        restore(&host, binary(checkpoint->data.data, checkpoint->data.len - 1));
    assert_has(detail_of(result->events, EVENT_REFUSED)->text, "cut short");
    cr_assert(result->active && result->active->kinds.len == 0);
    result = restore(&host, checkpoint->data);
    cr_assert_eq(result->events->times_us[detail_of(result->events, EVENT_RESTORED)->event],
                 200000);
    cr_assert_eq(count_events(result->active, EVENT_SENSE), 1);
    ProtobufCBinaryData later = packed(raw_step(&host, 2000000, NO_ITEMS)->events);
    cr_assert(later.len == expected.len && memcmp(later.data, expected.data, later.len) == 0);
    test_daemon_stop(&daemon);
}

Test(worlds, a_revocation_forces_no_checkpoint)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct raw host = raw_enter(&daemon, (struct login){"w"});
    raw_set_scene(&host);
    raw_step(&host, 1000, NO_ITEMS);
    raw_step(&host, 2000, ITEMS(ITEM("revoke", IDS_FIELD("id", 5))));
    /* A checkpoint at 2,000 would put the next one off until after this. */
    raw_step(&host, 5001000, NO_ITEMS);
    cr_assert_eq(raw_await(&host, HOST_LINK__RESPONSE__BODY_CHECKPOINT)->checkpoint->time_us,
                 5001000);
    test_daemon_stop(&daemon);
}

Test(worlds, progress_follows_the_result)
{
    struct test_daemon daemon = test_daemon_start(NULL);
    struct raw host = raw_enter(&daemon, (struct login){"w", FIELDS(NUMBERS_FIELD("progress", 1))});
    for (uint64_t frame = 1; frame <= 50; frame++) {
        cr_assert(raw_step(&host, (int64_t)frame, NO_ITEMS)->progress_follows);
        cr_assert_eq(raw_await(&host, HOST_LINK__RESPONSE__BODY_PROGRESS)->progress->sequence,
                     frame);
    }
    test_daemon_stop(&daemon);
}

/* The events of a crowd, about which an inspector asks while the frame runs. */
static ProtobufCBinaryData watch_a_crowd(const char *threads)
{
    enum {
        CROWD = 400
    };
    struct test_daemon daemon = test_daemon_start(WORDS("--threads", threads));
    struct raw host = raw_enter(&daemon, (struct login){"w"});
    struct raw inspector = raw_enter(&daemon, (struct login){0});
    raw_set_scene(&host);
    struct item *crowd = raw_alloc(CROWD, sizeof *crowd);
    struct arena arena = {0};
    for (size_t i = 0; i < CROWD; i++) {
        struct item guard = ITEM("entity", IDS_FIELD("id", i + 3), TEXTS_FIELD("profile", "guard"),
                                 NUMBERS_FIELD("at", -(double)(i % 7), 0, (double)i));
        struct field *fields = raw_alloc(guard.field_count, sizeof *fields);
        for (size_t j = 0; j < guard.field_count; j++)
            fields[j] = field_copy(&guard.fields[j], &arena);
        crowd[i] = (struct item){guard.verb, fields, guard.field_count};
    }
    raw_step(&host, 0, crowd, CROWD);
    arena_free(&arena);
    raw_send_wall(&host, 7, 30);
    raw_mesh_outcome(&host, EVENT_MESH_READY);
    raw_send_frame(&host, 1000000, ITEMS(PLACE_MESH(7)));
    cr_assert_str_empty(raw_ask(&inspector, HOST_LINK__TOPIC__TOPIC_QUERY,
                                ITEMS(ITEM("beliefs", IDS_FIELD("observer", 1))))
                            ->error);
    const HostLink__Events *events = raw_result(&host)->events;
    cr_assert_gt(count_events(events, EVENT_STATE), CROWD);
    test_daemon_stop(&daemon);
    return packed(events);
}

Test(worlds, more_threads_give_the_same_events)
{
    ProtobufCBinaryData one = watch_a_crowd("1"), three = watch_a_crowd("3");
    cr_assert(one.len == three.len && memcmp(one.data, three.data, one.len) == 0);
}
