/* `percept info`: what a level holds, as Percept reads it. */
#include "import/import.h"

#include <jansson.h>
#include <stdio.h>

enum {
    NAMES_SHOWN = 24
};

typedef ARRAY(const char *) name_array;

struct report {
    uint64_t triangles;
    size_t instances;
    double walkable_m2;
    struct vec3 min, max;
    name_array objects, materials;
};

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_unique(name_array *names)
{
    array_keep(names, name, **name);
    array_sort(names, compare_names);
    size_t kept = 0;
    array_for(name, names)
        if (kept == 0 || strcmp(*name, names->items[kept - 1]) != 0)
            names->items[kept++] = *name;
    names->count = kept;
}

/* Only names that a ray could meet: an instance's own name hides those of its parts. */
static void list_names(const struct level *level, struct report *report)
{
    enum {
        PLACED = 1,
        UNDER_OWN_NAME = 2
    };
    unsigned char *meshes = memory_alloc(level->meshes.count, 1);
    unsigned char *parts = memory_alloc(level->parts.count, 1);
    array_for(instance, &level->instances) {
        meshes[instance->mesh] |= instance->name ? PLACED : PLACED | UNDER_OWN_NAME;
        if (instance->name)
            array_push(&report->objects, instance->name);
    }
    for (size_t i = 0; i < level->meshes.count; i++)
        array_for(triangle, &level->meshes.items[i].triangles)
            parts[triangle->part] |= meshes[i];
    for (size_t i = 0; i < level->parts.count; i++) {
        if (parts[i] & PLACED)
            array_push(&report->materials, level->parts.items[i].material);
        if (parts[i] & UNDER_OWN_NAME)
            array_push(&report->objects, level->parts.items[i].object);
    }
    memory_free(meshes);
    memory_free(parts);
    sort_unique(&report->objects);
    sort_unique(&report->materials);
}

/* To a hundredth of a millimetre, which hides the noise of floats. */
static double tidy(double metres)
{
    return round(metres * 1e5) / 1e5 + 0.0;
}

static json_t *names_json(const name_array *names)
{
    json_t *list = json_array();
    array_for(name, names)
        json_array_append_new(list, json_string(*name));
    return list;
}

static void print_json(const struct report *report, const warning_array *warnings)
{
    json_t *messages = json_array();
    array_for(warning, warnings)
        json_array_append_new(messages, json_string(warning->message));
    struct vec3 least = report->min, most = report->max;
    json_t *root = json_pack(
        "{sI sI s[fff] s[fff] so so so}", "triangles", (json_int_t)report->triangles, "instances",
        (json_int_t)report->instances, "min", tidy(least.x), tidy(least.y), tidy(least.z), "max",
        tidy(most.x), tidy(most.y), tidy(most.z), "objects", names_json(&report->objects),
        "materials", names_json(&report->materials), "warnings", messages);
    if (report->walkable_m2 > 0)
        json_object_set_new(root, "walkable_m2", json_real(tidy(report->walkable_m2)));
    json_dumpf(root, stdout, JSON_COMPACT | JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(root);
}

static void print_vector(const char *label, struct vec3 vector)
{
    printf("%-10s %.11g, %.11g, %.11g m\n", label, tidy(vector.x), tidy(vector.y), tidy(vector.z));
}

static void print_names(const char *label, const name_array *names)
{
    printf("%-10s %zu", label, names->count);
    for (size_t i = 0; i < names->count && i < NAMES_SHOWN; i++)
        printf("%s %s", i == 0 ? ":" : ",", names->items[i]);
    puts(names->count > NAMES_SHOWN ? ", ... (--json lists all)" : "");
}

static void print_text(const struct report *report, const warning_array *warnings)
{
    printf("%-10s %llu\n", "triangles", (unsigned long long)report->triangles);
    printf("%-10s %zu\n", "instances", report->instances);
    print_vector("min", report->min);
    print_vector("max", report->max);
    print_vector("size", vec3_sub(report->max, report->min));
    if (report->walkable_m2 > 0)
        printf("%-10s %.0f square metres\n", "walkable", report->walkable_m2);
    print_names("objects", &report->objects);
    print_names("materials", &report->materials);
    array_for(warning, warnings)
        printf("warning: %s\n", warning->message);
}

static enum exit_status run(const struct arguments *arguments)
{
    struct level level;
    warning_array warnings = {0};
    struct error error;
    bool good = import_operand(arguments, (struct import_options){0}, &level, &warnings, &error);
    if (good) {
        struct report report = {level_triangle_count(&level), level.instances.count,
                                level_walkable_m2(&level)};
        level_bounds(&level, &report.min, &report.max);
        list_names(&level, &report);
        (argument(arguments, "json") ? print_json : print_text)(&report, &warnings);
        array_free(&report.objects);
        array_free(&report.materials);
    } else {
        warnings_print(&warnings);
    }
    level_free(&level);
    array_free(&warnings);
    return good ? EXIT_OK : command_fail(EXIT_BAD_INPUT, &error);
}

static const struct flag flags[] = {{"json", NULL, "Print one JSON object."}, IMPORT_FLAGS, {0}};

const struct command command_info = {
    "info", "LEVEL", 1, 1, "Show a level's triangles, bounds, names and warnings.", flags, run};
