#include "net/http/metrics.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* For our own short words and numbers, never for users' text. */
PRINTF_LIKE(2, 3) static void print(byte_array *text, const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    array_append(text, line, strlen(line));
}

static void begin_family(byte_array *text, const char *name, const char *type, const char *help)
{
    print(text, "# HELP percept_%s %s\n# TYPE percept_%s %s\n", name, help, name, type);
}

/* Leaves the braces open for more labels. */
static void begin_sample(byte_array *text, const char *name, const char *world)
{
    print(text, "percept_%s{world=\"", name);
    for (; *world; world++) {
        if (strchr("\\\"\n", *world))
            array_push(text, '\\');
        array_push(text, *world == '\n' ? 'n' : *world);
    }
    array_push(text, '"');
}

struct reading {
    const char *name, *type, *help;
    double value;
};

struct readings {
    const char *world;
    struct reading list[16]; /* ends with a zeroed one */
};

static struct readings read_world(const struct world_metrics *world)
{
    const struct sim_stats *last = &world->last;
    return (struct readings){
        world->name,
        {{"host_connected", "gauge", "Whether the world has a host.", world->has_host},
         {"entities", "gauge", "Entities in the world.", last->entities},
         {"observers", "gauge", "Entities with a profile.", last->observers},
         {"beliefs", "gauge", "Beliefs held.", last->beliefs},
         {"active_senses", "gauge", "Senses that are active.", last->active_senses},
         {"clients", "gauge", "Players and spectators.", world->clients},
         {"queued_frames", "gauge", "Frames that wait to be stepped.", world->queued_frames},
         {"deferred_pairs", "gauge", "Pairs that the ray budget put off.", last->deferred_pairs},
         {"oldest_sample_seconds", "gauge", "Game time that the longest-deferred pair has waited.",
          last->oldest_sample_us / 1e6},
         {"rays_total", "counter", "Rays that senses asked for.", world->rays},
         {"events_total", "counter", "Events raised.", world->events},
         {"refused_items_total", "counter", "Items of frames that were refused.",
          world->refused_items}}};
}

/* Prometheus wants base units, so a total of microseconds goes out as seconds. */
static void write_link_reading(byte_array *text, const char *link, struct reading reading)
{
    bool is_total = strcmp(reading.type, "counter") == 0;
    int length = (int)strlen(reading.name), stem = length - (int)strlen("_us");
    bool is_time = stem > 0 && strcmp(reading.name + stem, "_us") == 0;
    char name[96];
    snprintf(name, sizeof name, "%s_%.*s%s%s", link, is_time ? stem : length, reading.name,
             is_time ? "_seconds" : "", is_total ? "_total" : "");
    begin_family(text, name, reading.type, reading.help);
    print(text, "percept_%s %.15g\n", name, reading.value / (is_time ? 1e6 : 1));
}

#define WRITE_GAUGE(name, help)                                                                    \
    write_link_reading(text, link, (struct reading){#name, "gauge", help, counters->name});
#define WRITE_TOTAL(name, help)                                                                    \
    write_link_reading(text, link, (struct reading){#name, "counter", help, counters->name});

static void write_host_link(byte_array *text, const struct host_counters *counters)
{
    const char *link = "host_link";
    HOST_GAUGES(WRITE_GAUGE)
    HOST_TOTALS(WRITE_TOTAL)
}

static void write_client_link(byte_array *text, const struct client_counters *counters)
{
    const char *link = "client_link";
    CLIENT_GAUGES(WRITE_GAUGE)
    CLIENT_TOTALS(WRITE_TOTAL)
}

/* The format wants all samples of one name together. */
static void write_readings(byte_array *text, const struct readings *worlds, size_t count)
{
    for (size_t row = 0; count > 0 && worlds[0].list[row].name; row++) {
        const struct reading *family = &worlds[0].list[row];
        begin_family(text, family->name, family->type, family->help);
        for (size_t i = 0; i < count; i++) {
            begin_sample(text, family->name, worlds[i].world);
            print(text, "} %.15g\n", worlds[i].list[row].value);
        }
    }
}

static void write_steps(byte_array *text, const struct world_metrics *world)
{
    for (size_t i = 0; i < STEP_BUCKETS; i++) {
        begin_sample(text, "step_seconds_bucket", world->name);
        print(text, ",le=\"%g\"} %" PRIu64 "\n", step_bounds_s[i], world->steps.buckets[i]);
    }
    begin_sample(text, "step_seconds_bucket", world->name);
    print(text, ",le=\"+Inf\"} %" PRIu64 "\n", world->steps.count);
    begin_sample(text, "step_seconds_sum", world->name);
    print(text, "} %.15g\n", world->steps.sum_s);
    begin_sample(text, "step_seconds_count", world->name);
    print(text, "} %" PRIu64 "\n", world->steps.count);
}

void metrics_write(const struct metrics *metrics, byte_array *text)
{
    size_t world_count = metrics->worlds.count;
    begin_family(text, "build_info", "gauge", "The release that is running.");
    print(text, "percept_build_info{version=\"%s\"} 1\n", PERCEPT_RELEASE);
    begin_family(text, "worlds", "gauge", "Worlds in the daemon.");
    print(text, "percept_worlds %zu\n", world_count);

    write_host_link(text, &metrics->host_link);
    write_client_link(text, &metrics->client_link);

    struct readings *worlds = memory_alloc(world_count, sizeof *worlds);
    for (size_t i = 0; i < world_count; i++)
        worlds[i] = read_world(&metrics->worlds.items[i]);
    write_readings(text, worlds, world_count);
    memory_free(worlds);

    begin_family(text, "step_seconds", "histogram", "Wall time that one frame took to step.");
    for (size_t i = 0; i < world_count; i++)
        write_steps(text, &metrics->worlds.items[i]);
}
