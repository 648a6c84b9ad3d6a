#include "sim/world/trails.h"

#include "sim/world/world.h"

struct trail_settings {
    uint64_t owner;
    const char *sense;
    struct vec3 at;
    double radius_m, strength;
    int64_t duration_us;
    bool fade;
};

static const struct setting trail_rows[] = {
    REQUIRED_ID(struct trail_settings, owner, "The entity that the mark stands for."),
    REQUIRED_NAME(struct trail_settings, sense, "The custom sense that picks it up."),
    OPTIONAL_AT(struct trail_settings, "Where it lies; at the owner's feet unless given."),
    SETTING(struct trail_settings, radius_m, NUMBER, 0, 0, 1e4, "How far it spreads."),
    SETTING(struct trail_settings, strength, NUMBER, 1, 0, 1, "Its strength."),
    SETTING_AS("duration_s", struct trail_settings, duration_us, SECONDS, 0, 0, SECONDS_LIMIT,
               "How long it lasts.", .flags = SETTING_REQUIRED),
    SETTING(struct trail_settings, fade, BOOL, false, 0, 1,
            "Whether its strength falls to 0 over its life."),
};

static const struct settings_table trail_table =
    SETTINGS_TABLE("", struct trail_settings, trail_rows);

static bool apply_trail(struct world *world, const struct item *item, struct error *error)
{
    struct trails *trails = &world->trails;
    struct trail_settings trail;
    struct entity *owner;
    if (!world_read(world, &trail_verb.schema, item, &trail, error) ||
        !world_find(world, "owner", trail.owner, &owner, error) ||
        !profiles_declare_sense(&world->profiles, trail.sense, error) ||
        !within_limit(trails->marks.count, world->limits.trails, "trails", error))
        return false;
    array_push(&trails->marks,
               (struct trail_mark){memory_copy_text(trail.sense), world_slot(world, owner),
                                   is_set(trail.at.x) ? trail.at : owner->at, trail.radius_m,
                                   trail.strength, world->time_us + trail.duration_us,
                                   trail.fade ? trail.duration_us : 0});
    trails->marks_changed = true;
    return true;
}

const struct world_verb trail_verb = {{"trail",
                                       "Leaves a mark that a custom sense takes for its owner.",
                                       {&trail_table},
                                       VERB_ADDS_FOR("duration_s")},
                                      STAGE_CHANGE,
                                      apply_trail};

static struct held_report *find_report(const struct entity *observer, const char *sense,
                                       uint32_t emitter)
{
    array_for(report, &observer->reports)
        if (report->emitter == emitter && strcmp(report->sense, sense) == 0)
            return report;
    return NULL;
}

bool report_hold(struct world *world, struct entity *observer, struct held_report report,
                 struct error *error)
{
    struct held_report *held = find_report(observer, report.sense, report.emitter);
    if (held) {
        report.sense = held->sense;
        *held = report;
        return true;
    }
    if (!within_limit(world->trails.report_count, world->limits.overrides, "overrides", error))
        return false;
    report.sense = memory_copy_text(report.sense);
    array_push(&observer->reports, report);
    world->trails.report_count++;
    return true;
}

void report_release(struct world *world, struct entity *observer, const char *sense,
                    uint32_t emitter)
{
    struct held_report *held = find_report(observer, sense, emitter);
    if (!held)
        return;
    size_t at = (size_t)(held - observer->reports.items);
    memory_free(held->sense);
    array_remove(&observer->reports, at);
    world->trails.report_count--;
}

struct contact_settings {
    uint64_t entity, other;
    bool touching;
    struct vec3 at;
};

static const struct setting contact_rows[] = {
    REQUIRED_ID(struct contact_settings, entity, "One of the two bodies."),
    REQUIRED_ID(struct contact_settings, other, "The other."),
    SETTING(struct contact_settings, touching, BOOL, true, 0, 1,
            "True starts the contact, and false ends it."),
    OPTIONAL_AT(struct contact_settings, "The point of contact; between them unless given."),
};

static const struct settings_table contact_table =
    SETTINGS_TABLE("", struct contact_settings, contact_rows);

static bool apply_contact(struct world *world, const struct item *item, struct error *error)
{
    struct contact_settings contact;
    struct entity *bodies[2];
    if (!world_read(world, &contact_verb.schema, item, &contact, error) ||
        !world_find(world, "entity", contact.entity, &bodies[0], error) ||
        !world_find(world, "other", contact.other, &bodies[1], error))
        return false;
    /* Both sides must fit, or neither is held. */
    if (contact.touching && !find_report(bodies[0], "touch", world_slot(world, bodies[1])) &&
        !within_limit(world->trails.report_count + 1, world->limits.overrides, "overrides", error))
        return false;
    for (size_t i = 0; i < 2; i++) {
        uint32_t other = world_slot(world, bodies[1 - i]);
        if (contact.touching)
            report_hold(world, bodies[i], (struct held_report){"touch", other, 1, contact.at},
                        error);
        else
            report_release(world, bodies[i], "touch", other);
    }
    return true;
}

const struct world_verb contact_verb = {
    {"contact",
     "Reports from the game's physics that two bodies touch, until it says otherwise.",
     {&contact_table},
     VERB_SETS("entity", "other")},
    STAGE_CHANGE,
    apply_contact};

/* Frees the name of what is not kept. */
static bool keep_if(bool kept, char *sense)
{
    if (!kept)
        memory_free(sense);
    return kept;
}

void trails_drop_removed(struct world *world)
{
    struct trails *trails = &world->trails;
    trails->marks_changed |= trails->marks.count > 0;
    if (trails->report_count == 0)
        return;
    trails->report_count = 0;
    array_for(entity, &world->entities) {
        array_keep(&entity->reports, report,
                   keep_if(!entity->removed && !world_entity(world, report->emitter)->removed,
                           report->sense));
        trails->report_count += entity->reports.count;
    }
}

void trails_commit(struct world *world)
{
    struct trails *trails = &world->trails;
    if (!trails->marks_changed && world->time_us < trails->next_expiry_us)
        return;
    array_keep(
        &trails->marks, mark,
        keep_if(mark->until_us > world->time_us && !world_entity(world, mark->owner)->removed,
                mark->sense));
    trails->marks_changed = false;
    trails->next_expiry_us = NEVER_US;
    grid_clear(&trails->grid);
    for (uint32_t i = 0; i < trails->marks.count; i++) {
        const struct trail_mark *mark = &trails->marks.items[i];
        grid_add(&trails->grid, i, mark->at, mark->radius_m);
        if (mark->until_us < trails->next_expiry_us)
            trails->next_expiry_us = mark->until_us;
    }
    grid_build(&trails->grid);
}

void trails_free(struct trails *trails)
{
    array_for(mark, &trails->marks)
        memory_free(mark->sense);
    array_free(&trails->marks);
    grid_free(&trails->grid);
}
