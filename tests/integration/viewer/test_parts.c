/* The parts under the monitor and the snapshots, at edges that a running world seldom reaches. */
#include "base/json_writer.h"
#include "engine/inspect/triangles.h"
#include "net/http/http.h"
#include "net/http/monitor.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <unistd.h>

static const char *as_text(byte_array *bytes)
{
    array_push(bytes, '\0');
    return (const char *)bytes->items;
}

Test(json_writer, numbers_ids_and_text)
{
    byte_array json = {0};
    write_open(&json, NULL, '{');
    write_vector(&json, "v", (struct vec3){-0.0004, 0.05, -120});
    write_vector(&json, "w", (struct vec3){0.9996, NAN, 1e300});
    write_id(&json, "id", UINT64_MAX);
    write_text(&json, "text", "a\"\\\n[");
    write_bool(&json, "b", true);
    write_close(&json, '}');
    cr_assert_str_eq(as_text(&json), "{\"v\":[0,0.05,-120],\"w\":[1,null,null],"
                                     "\"id\":\"18446744073709551615\","
                                     "\"text\":\"a\\\"\\\\\\u000a[\",\"b\":true}");
    array_free(&json);
}

Test(triangles, pages_run_across_instances_and_mirrors_keep_their_front)
{
    struct level level = {0};
    struct level_mesh mesh = {0};
    array_push(&mesh.vertices, (struct level_vertex){0, 0, 0});
    array_push(&mesh.vertices, (struct level_vertex){0, 0, 1});
    array_push(&mesh.vertices, (struct level_vertex){1, 0, 0});
    for (size_t i = 0; i < TRIANGLES_PER_PAGE - 1; i++)
        array_push(&mesh.triangles, (struct level_triangle){{0, 1, 2}});
    array_push(&level.meshes, mesh);
    array_push(&level.instances, (struct level_instance){{{1}, {0, 1}, {0, 0, 1}}});
    array_push(&level.instances, (struct level_instance){{{-1}, {0, 1, 0, 5}, {0, 0, 1}}});

    const float mirrored[] = {-1, 5, 0, 0, 5, 1, 0, 5, 0};
    byte_array page = {0};
    triangles_write(&level, 0, &page);
    cr_assert_eq(page.count, TRIANGLES_PER_PAGE * sizeof mirrored);
    cr_assert_arr_eq(page.items + page.count - sizeof mirrored, mirrored, sizeof mirrored);
    page.count = 0;
    triangles_write(&level, TRIANGLES_PER_PAGE, &page);
    cr_assert_eq(page.count, (TRIANGLES_PER_PAGE - 2) * sizeof mirrored);
    array_free(&page);
    level_free(&level);
}

Test(metrics, a_name_stays_one_label_and_buckets_accumulate)
{
    struct metrics metrics = {0};
    struct world_metrics world = {.name = "a\"} 1\n\\"};
    step_times_add(&world.steps, 0.001);
    step_times_add(&world.steps, 0.003);
    step_times_add(&world.steps, 7);
    array_push(&metrics.worlds, world);
    byte_array bytes = {0};
    metrics_write(&metrics, &bytes);
    const char *text = as_text(&bytes);
    cr_assert(strstr(text, "percept_step_seconds_sum{world=\"a\\\"} 1\\n\\\\\"} 7.004\n"));
    cr_assert(strstr(text, "le=\"0.0005\"} 0\n") && strstr(text, "le=\"0.001\"} 1\n"));
    cr_assert(strstr(text, "le=\"1\"} 2\n") && strstr(text, "le=\"+Inf\"} 3\n"));
    array_free(&bytes);
    array_free(&metrics.worlds);
}

Test(http, a_bad_address_is_named)
{
    const char *const addresses[] = {"",
                                     ":1",
                                     "127.0.0.1",
                                     "127.0.0.1:",
                                     "127.0.0.1:65536",
                                     "127.0.0.1:-1",
                                     "127.0.0.1:8x",
                                     "localhost:0",
                                     "[:0",
                                     "[]:0"};
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        struct error error;
        cr_assert_null(http_start(addresses[i], NULL, NULL, &error), "%s", addresses[i]);
        cr_assert(strstr(error.message, "must be IP:PORT"), "%s", error.message);
    }
}

Test(monitor, a_loop_that_does_not_turn_is_unhealthy)
{
    struct error error;
    struct monitor *monitor = monitor_start(uv_default_loop(), "127.0.0.1:0", NULL, NULL, &error);
    cr_assert(monitor, "%s", error.message);
    cr_assert_null(http_start(monitor_address(monitor), NULL, NULL, &error));
    cr_assert(strstr(error.message, "in use"), "%s", error.message);

    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", (int)strtol(strchr(monitor_address(monitor), ':') + 1, NULL, 10),
                &address);
    int link = socket(AF_INET, SOCK_STREAM, 0);
    cr_assert_eq(connect(link, (struct sockaddr *)&address, sizeof address), 0);
    cr_assert_gt(dprintf(link, "GET /healthz HTTP/1.0\r\n\r\n"), 0);
    char reply[sizeof "HTTP/1.1 503"] = "";
    cr_assert_gt(recv(link, reply, sizeof reply - 1, MSG_WAITALL), 0);
    cr_assert_str_eq(reply + strlen("HTTP/1.1 "), "503");
    close(link);
    monitor_stop(monitor);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
