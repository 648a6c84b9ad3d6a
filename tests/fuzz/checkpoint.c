/* Restores a damaged checkpoint. It must be refused, or give a world that steps, explains, draws
 * and saves. The input is a list of edits to a good one, so no seed goes stale with the format. */
#include "engine/inspect/inspect.h"

#include <float.h>
#include <stdio.h>

#define ITEM(name, ...)                                                                            \
    {                                                                                              \
        .verb = (name), .fields = (const struct field[]){__VA_ARGS__},                             \
        .field_count = sizeof((const struct field[]){__VA_ARGS__}) / sizeof(struct field)          \
    }
#define GUARD(id, z)                                                                               \
    ITEM("entity", IDS_FIELD("id", id), TEXTS_FIELD("profile", "guard"), NUMBERS_FIELD("team", 1), \
         NUMBERS_FIELD("squad", 1), NUMBERS_FIELD("at", 0, 0, z))
#define PAIR IDS_FIELD("observer", 1), IDS_FIELD("target", 3)

enum {
    EDIT_BYTES = 4,
    STEP_US = 400000
};

static void step(struct sim *sim, int64_t time_us, const struct item *items, size_t count)
{
    struct sim_result result = sim_step(sim, &(struct frame){time_us, items, count});
    for (size_t i = 0; i < result.event_count; i++) {
        if (result.events[i].kind == EVENT_REFUSED) {
            fprintf(stderr, "the starting world is refused: %s\n", result.events[i].text);
            abort();
        }
    }
}

static byte_array make_checkpoint(void)
{
    const struct item items[] = {
        ITEM("material", TEXTS_FIELD("name", "glass"), NUMBERS_FIELD("sight", 0.8)),
        ITEM("pain_type", TEXTS_FIELD("name", "flash"), NUMBERS_FIELD("effects.sight", 0.5)),
        ITEM("profile", TEXTS_FIELD("name", "guard"), NUMBERS_FIELD("senses.scent.radius_m", 9),
             NUMBERS_FIELD("sensors.near.radius_m", 20)),
        GUARD(1, 0),
        GUARD(2, 3),
        ITEM("entity", IDS_FIELD("id", 3), NUMBERS_FIELD("team", 2), NUMBERS_FIELD("at", 4, 0, 0),
             NUMBERS_FIELD("passive_db", 60), NUMBERS_FIELD("emits.scent.radius_m", 1)),
        ITEM("occluder", IDS_FIELD("id", 10), NUMBERS_FIELD("box.center", 2, 1, 0),
             NUMBERS_FIELD("box.size", 0.1, 2, 2), TEXTS_FIELD("material", "glass")),
        ITEM("opening", IDS_FIELD("id", 20), NUMBERS_FIELD("at", 2, 1, 0), IDS_FIELD("door", 10)),
        ITEM("relation", PAIR, NUMBERS_FIELD("visibility", 0.9)),
        ITEM("subscribe", IDS_FIELD("id", 1)),
        ITEM("trail", IDS_FIELD("owner", 3), TEXTS_FIELD("sense", "scent"),
             NUMBERS_FIELD("at", 1, 0, 1), NUMBERS_FIELD("duration_s", 5)),
        ITEM("contact", IDS_FIELD("entity", 2), IDS_FIELD("other", 3)),
        ITEM("sound", IDS_FIELD("source", 3), NUMBERS_FIELD("loudness_db", 100)),
        ITEM("damage", IDS_FIELD("victim", 1), IDS_FIELD("source", 3), NUMBERS_FIELD("amount", 9)),
        ITEM("pain", IDS_FIELD("id", 1), TEXTS_FIELD("name", "flash"), NUMBERS_FIELD("level", 1)),
        ITEM("evidence", PAIR, TEXTS_FIELD("tag", "clue"), NUMBERS_FIELD("floor", 0.2),
             NUMBERS_FIELD("duration_s", 3)),
    };
    struct sim *sim = sim_create(&(struct sim_options){0});
    step(sim, 0, items, COUNT_OF(items));
    step(sim, STEP_US, NULL, 0);
    byte_array bytes = {0};
    sim_save(sim, &bytes);
    sim_destroy(sim);
    return bytes;
}

/* An edit is a place (two bytes), a kind and a value. */
static void edit(byte_array *bytes, const uint8_t how[EDIT_BYTES])
{
    static const double extremes[] = {0, -1, 1, 1e-300, 1e18, DBL_MAX, INFINITY, NAN};
    size_t at = (size_t)(how[0] | how[1] << 8) % bytes->count, after = bytes->count - at;
    switch (how[2] % 4) {
    case 0:
        bytes->items[at] = how[3];
        break;
    case 1:
        if (after >= sizeof(double))
            memcpy(&bytes->items[at], &extremes[how[3] % COUNT_OF(extremes)], sizeof(double));
        break;
    case 2:
        if (after > how[3]) {
            memmove(&bytes->items[at], &bytes->items[at + how[3]], after - how[3]);
            bytes->count -= how[3];
        }
        break;
    default: /* repeats a run of bytes */
        if (after >= how[3]) {
            array_extend(bytes, bytes->count + how[3]);
            memmove(&bytes->items[at + how[3]], &bytes->items[at], after);
        }
    }
}

static void exercise(struct sim *sim)
{
    static const char *const requests[] = {
        "{\"ask\":\"snapshot\",\"focus\":\"1\"}",
        "{\"ask\":\"explain\",\"observer\":\"1\",\"target\":\"3\"}",
    };
    const struct item removal = ITEM("remove", IDS_FIELD("id", 3));
    byte_array output = {0};
    struct error error;
    for (size_t frame = 0; frame < 3; frame++) {
        for (size_t i = 0; i < COUNT_OF(requests); i++)
            inspect_answer(sim, requests[i], strlen(requests[i]), &output, &error);
        sim_active_senses(sim);
        int64_t time_us = world_view_time_us(sim_world_view(sim)) + STEP_US;
        sim_step(sim, &(struct frame){time_us, &removal, frame == 2});
    }
    sim_save(sim, &output);
    array_free(&output);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static byte_array good;
    if (!good.items)
        good = make_checkpoint();
    byte_array damaged = {0};
    array_append(&damaged, good.items, good.count);
    for (size_t at = 0; at + EDIT_BYTES <= size && damaged.count > 0; at += EDIT_BYTES)
        edit(&damaged, data + at);

    /* A block of the exact size, so that reading past its end is caught. */
    void *bytes = memory_copy(damaged.items, damaged.count, 1);
    struct error error;
    struct sim *sim = sim_load(&(struct sim_options){0}, bytes, damaged.count, NULL, 0, &error);
    if (sim) {
        exercise(sim);
        sim_destroy(sim);
    } else if (size < EDIT_BYTES) {
        fprintf(stderr, "an undamaged checkpoint is refused: %s\n", error.message);
        abort();
    }
    memory_free(bytes);
    array_free(&damaged);
    return 0;
}
