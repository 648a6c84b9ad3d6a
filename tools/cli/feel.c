/* `percept feel`: what a profile is like to sneak past. Every figure comes from playing a small
 * match in the real simulation, so it holds for whatever settings the profile has. */
#include "base/exact_math.h"
#include "cli/command.h"
#include "files/yaml/definitions.h"
#include "sim/sim.h"

#include <stdio.h>

#define LONGEST_WAIT_S 60
#define FURTHEST_SOUND_M 2000.0
#define NEAREST_SOUND_M 0.5

enum {
    OBSERVER = 1,
    TARGET = 2,
    FRAME_US = 25000,
    BISECTIONS = 16
};

struct feel {
    const char *profile;
    const file_item_array *definitions;
    struct error *error;
    bool has_failed;
};

/* How a person differs from one who stands still, fully lit and dead ahead. */
static const struct feel_case {
    const char *heading, *stance;
    double angle_deg, light, speed_mps;
} cases[] = {{"ahead", "standing", 0, 1, 0},       {"at 25°", "standing", 25, 1, 0},
             {"at 50°", "standing", 50, 1, 0},     {"at 80°", "standing", 80, 1, 0},
             {"crouched", "crouched", 0, 1, 0},    {"prone", "prone", 0, 1, 0},
             {"light 0.5", "standing", 0, 0.5, 0}, {"light 0.1", "standing", 0, 0.1, 0},
             {"1.5 m/s", "standing", 0, 1, 1.5},   {"6 m/s", "standing", 0, 1, 6}};

static const double distances_m[] = {2, 5, 10, 15, 20, 25, 30, 40, 60, 100, 200, 500, 1000};

static const struct {
    const char *name;
    double loudness_db;
} sounds[] = {{"creeping", 45}, {"walking", 55}, {"running", 65},          {"a door", 70},
              {"a bottle", 80}, {"a shout", 90}, {"a silenced shot", 100}, {"a gunshot", 140}};

#define ITEM(item_verb, ...)                                                                       \
    ((struct item){(item_verb), (struct field[]){__VA_ARGS__},                                     \
                   sizeof((struct field[]){__VA_ARGS__}) / sizeof(struct field)})

/* Plays frame 0: the definitions, an observer at the origin that faces along x, then `extras`. */
static struct sim_result begin(struct feel *feel, struct sim *sim, const struct item *extras,
                               size_t extra_count)
{
    ARRAY(struct item) items = {0};
    array_for(definition, feel->definitions)
        array_push(&items, definition->item);
    struct item observer = ITEM("entity", IDS_FIELD("id", OBSERVER), NUMBERS_FIELD("team", 1),
                                TEXTS_FIELD("profile", feel->profile));
    array_push(&items, observer);
    array_append(&items, extras, extra_count);
    struct sim_result result = sim_step(sim, &(struct frame){0, items.items, items.count});
    array_free(&items);
    for (size_t i = 0; i < result.event_count && !feel->has_failed; i++) {
        if (result.events[i].kind != EVENT_REFUSED)
            continue;
        const char *cause = strstr(result.events[i].text, ": "); /* after "entity 1" */
        error_format(feel->error, "percept feel: %s", cause ? cause + 2 : result.events[i].text);
        feel->has_failed = true;
    }
    return result;
}

static const struct event *find_state(const struct sim_result *result, enum state state)
{
    for (size_t i = 0; i < result->event_count; i++)
        if (result->events[i].kind == EVENT_STATE && result->events[i].state == state)
            return &result->events[i];
    return NULL;
}

/* NaN for never. A person who moves takes the observer along, so that only the speed differs. */
static double seconds_to_detect(struct feel *feel, const struct feel_case *person,
                                double distance_m)
{
    double x = distance_m * exact_cos_deg(person->angle_deg);
    double z = distance_m * exact_cos_deg(90 - person->angle_deg);
    const struct item extras[] = {ITEM("world", NUMBERS_FIELD("ambient_light", person->light)),
                                  ITEM("entity", IDS_FIELD("id", TARGET), NUMBERS_FIELD("team", 2),
                                       NUMBERS_FIELD("at", x, 0, z),
                                       NUMBERS_FIELD("facing", 0, 0, 1),
                                       TEXTS_FIELD("stance", person->stance))};
    struct sim *sim = sim_create(&(struct sim_options){0});
    struct sim_result result = begin(feel, sim, extras, COUNT_OF(extras));
    const struct event *detected = find_state(&result, STATE_DETECTED);
    for (int64_t time_us = FRAME_US; !detected && time_us <= LONGEST_WAIT_S * INT64_C(1000000);
         time_us += FRAME_US) {
        double moved = person->speed_mps * (double)time_us / 1e6;
        struct item poses = {.verb = "poses",
                             .poses = {2, (const uint64_t[]){OBSERVER, TARGET},
                                       (const double[]){0, 0, moved, x, 0, z + moved}}};
        result = sim_step(sim, &(struct frame){time_us, &poses, 1});
        detected = find_state(&result, STATE_DETECTED);
    }
    double seconds = detected ? (double)detected->time_us / 1e6 : NAN;
    sim_destroy(sim);
    return seconds;
}

static void print_cell(const char *text, int width)
{
    /* printf counts bytes, and the degree sign has two. */
    printf("%*s", width + (strstr(text, "°") != NULL), text);
}

static int width_of(const struct feel_case *person)
{
    return 2 + (int)greater(6, (double)strlen(person->heading));
}

static void print_detection_times(struct feel *feel)
{
    printf(
        "Seconds until a hostile person in the open is detected. Unless a column says otherwise,\n"
        "the person stands still, dead ahead and fully lit. A dash is not within %d s.\n\n%8s",
        LONGEST_WAIT_S, "");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        print_cell(cases[i].heading, width_of(&cases[i]));
    bool is_any_detected = true;
    for (size_t row = 0; is_any_detected && row < COUNT_OF(distances_m); row++) {
        printf("\n%6g m", distances_m[row]);
        is_any_detected = false;
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            double seconds = seconds_to_detect(feel, &cases[i], distances_m[row]);
            char text[16] = "-";
            if (is_set(seconds))
                snprintf(text, sizeof text, "%.1f", seconds);
            print_cell(text, width_of(&cases[i]));
            is_any_detected |= is_set(seconds);
        }
    }
    puts("\n");
}

enum sound_test {
    HEARD,
    SUSPECTED,
    HEARD_THROUGH_WALL,
    SOUND_TESTS
};

/* The sound is made at ear height, behind the observer. */
static bool carries(struct feel *feel, double loudness_db, double distance_m, enum sound_test test)
{
    const struct item extras[] = {ITEM("sound", NUMBERS_FIELD("loudness_db", loudness_db),
                                       NUMBERS_FIELD("at", -distance_m, 1.6, 0)),
                                  ITEM("occluder", IDS_FIELD("id", 1),
                                       NUMBERS_FIELD("box.center", -NEAREST_SOUND_M / 2, 0, 0),
                                       NUMBERS_FIELD("box.size", 0.1, 1000, 1000))};
    struct sim *sim = sim_create(&(struct sim_options){0});
    struct sim_result result = begin(feel, sim, extras, test == HEARD_THROUGH_WALL ? 2 : 1);
    bool is_heard = false;
    for (size_t i = 0; i < result.event_count; i++)
        is_heard |= result.events[i].kind == EVENT_SENSE;
    bool passes = test == SUSPECTED ? find_state(&result, STATE_SUSPECTED) != NULL : is_heard;
    sim_destroy(sim);
    return passes;
}

static void print_reach(struct feel *feel, double loudness_db, enum sound_test test)
{
    double near_m = NEAREST_SOUND_M, far_m = FURTHEST_SOUND_M;
    if (!carries(feel, loudness_db, near_m, test)) {
        printf("%16s", "-");
        return;
    }
    for (int i = 0; i < BISECTIONS; i++) {
        double middle_m = sqrt(near_m * far_m);
        *(carries(feel, loudness_db, middle_m, test) ? &near_m : &far_m) = middle_m;
    }
    printf("%16.*f", near_m < 10 ? 1 : 0, near_m);
}

static void print_sound_reach(struct feel *feel)
{
    printf(
        "Metres that one sound carries. A wall takes 25 dB unless its material says otherwise.\n\n"
        "%24s%16s%16s%16s\n",
        "", "heard", "suspected", "through a wall");
    for (size_t i = 0; i < COUNT_OF(sounds); i++) {
        printf("  %-16s%3.0f dB", sounds[i].name, sounds[i].loudness_db);
        for (enum sound_test test = 0; test < SOUND_TESTS; test++)
            print_reach(feel, sounds[i].loudness_db, test);
        putchar('\n');
    }
}

static enum exit_status run(const struct arguments *arguments)
{
    const char *config = argument(arguments, "config");
    struct arena arena = {0};
    file_item_array definitions = {0};
    struct error error;
    struct feel feel = {arguments->operands[0], &definitions, &error};
    feel.has_failed = config && !(definitions_load(config, &arena, &definitions, &error) &&
                                  definitions_check(&definitions, NULL, &error));
    if (!feel.has_failed)
        carries(&feel, 0, 1, HEARD); /* only to find out whether there is such a profile */
    if (!feel.has_failed) {
        print_detection_times(&feel);
        print_sound_reach(&feel);
    }
    array_free(&definitions);
    arena_free(&arena);
    return feel.has_failed ? command_fail(EXIT_BAD_INPUT, &error) : EXIT_OK;
}

static const struct flag flags[] = {
    {"config", "FILE", "A scenario, a config or a file of profiles that defines it."}, {0}};

const struct command command_feel = {
    .name = "feel",
    .operands = "PROFILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Print how soon a profile detects a person, and how far it hears.",
    .flags = flags,
    .run = run,
};
