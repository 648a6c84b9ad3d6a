/* A viewer that asks and never reads, against a real daemon. It speaks the wire itself, since the
 * library would wait for each answer. */
#include "unit/host_link/raw.h"

#include <percept/host.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OBSERVERS = 1000,
    UNREAD_SNAPSHOTS = 1000,
    FRAMES = 300,
    TICK_US = 33333,
    GROWTH_ALLOWED_BYTES = 16 << 20
};

static long resident_bytes(pid_t pid)
{
    FILE *status = fopen(scratch_format("/proc/%d/status", (int)pid), "r");
    cr_assert(status);
    char line[256];
    long kilobytes = 0;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, "VmRSS:", strlen("VmRSS:")) == 0)
            kilobytes = strtol(line + strlen("VmRSS:"), NULL, 10);
    fclose(status);
    cr_assert_gt(kilobytes, 0);
    return kilobytes * 1024;
}

static void play(percept_host *host, int64_t first_frame, int64_t count)
{
    for (int64_t frame = first_frame; frame < first_frame + count; frame++) {
        cr_assert_eq(percept_host_submit(host, frame * TICK_US), PERCEPT_OK);
        cr_assert_eq(percept_host_poll(host, PATIENCE_MS), PERCEPT_OK);
        percept_event event = {.size = sizeof event};
        while (percept_host_next_event(host, &event))
            cr_assert_neq(event.kind, PERCEPT_EVENT_REFUSED, "%s", event.text);
    }
}

static percept_host *start_crowd(const char *address)
{
    percept_host *host = percept_host_create();
    percept_set_number(percept_host_options(host), "checkpoint_interval_s", 0);
    cr_assert_eq(percept_host_connect(host, address, "crowd", PATIENCE_MS), PERCEPT_OK);
    percept_host_profile(host, "guard");
    for (uint64_t id = 1; id <= OBSERVERS; id++) {
        percept_item *guard = percept_host_entity(host, id);
        percept_set_text(guard, "profile", "guard");
        percept_set_number(guard, "dormant", id > 1);
        percept_set_vector(guard, "at", 50.0 * (double)id, 0, 0);
    }
    return host;
}

static void ask_for_snapshot(struct raw *viewer)
{
    static char request[] = "{\"ask\":\"snapshot\"}";
    HostLink__Inspect inspect = HOST_LINK__INSPECT__INIT;
    inspect.topic = HOST_LINK__TOPIC__TOPIC_SNAPSHOT;
    inspect.data = (ProtobufCBinaryData){strlen(request), (uint8_t *)request};
    raw_send(viewer, REQUEST(INSPECT, inspect, &inspect));
}

Test(stalled_viewer, holds_up_no_frame_and_pins_little_memory)
{
    /* AddressSanitizer would otherwise keep what the daemon frees. */
    setenv("ASAN_OPTIONS", "abort_on_error=1:quarantine_size_mb=0", 1);
    struct test_daemon daemon = test_daemon_start(NULL);
    percept_host *host = start_crowd(daemon.host);
    play(host, 0, 10);

    struct raw viewer = raw_enter(&daemon, (struct login){0});
    ask_for_snapshot(&viewer);
    size_t snapshot_bytes = raw_answer(&viewer)->data.len;
    cr_assert_gt(snapshot_bytes * UNREAD_SNAPSHOTS, 8 * (size_t)GROWTH_ALLOWED_BYTES);

    long before = resident_bytes(daemon.process.pid);
    for (int i = 0; i < UNREAD_SNAPSHOTS; i++)
        ask_for_snapshot(&viewer);
    play(host, 10, FRAMES);
    long growth = resident_bytes(daemon.process.pid) - before;
    cr_log_info("%zu bytes a snapshot; the daemon grew by %ld", snapshot_bytes, growth);
    cr_assert_lt(growth, GROWTH_ALLOWED_BYTES);
    cr_assert_gt(raw_answer(&viewer)->data.len, 0, "it goes on once it reads again");

    raw_close(&viewer);
    percept_host_destroy(host);
    test_daemon_stop(&daemon);
}
