#include "import/advice.h"

#include "base/text.h"
#include "sim/world/frame.h"

enum {
    MATERIAL_WARNINGS_MAX = 16,
    NAME_SHOWN_BYTES = 48
};

enum helper_kind {
    HELPER_FINEST_DETAIL,
    HELPER_DETAIL,
    HELPER_HULL,
    HELPER_NAVIGATION,
    HELPER_TRIGGER,
    HELPER_UNWANTED
};

/* The naming conventions of Unreal, Unity and Godot. A pattern ends in * where Blender may have
 * numbered a copy, as in "arch_LOD1.001". */
static const struct helper_pattern {
    const char *pattern;
    enum helper_kind kind;
} helper_patterns[] = {
    {"*LOD0*", HELPER_FINEST_DETAIL}, {"*LOD_0*", HELPER_FINEST_DETAIL},
    {"*LOD1*", HELPER_DETAIL},        {"*LOD2*", HELPER_DETAIL},
    {"*LOD3*", HELPER_DETAIL},        {"*LOD4*", HELPER_DETAIL},
    {"*LOD5*", HELPER_DETAIL},        {"*LOD6*", HELPER_DETAIL},
    {"*LOD7*", HELPER_DETAIL},        {"*LOD_1*", HELPER_DETAIL},
    {"*LOD_2*", HELPER_DETAIL},       {"*LOD_3*", HELPER_DETAIL},
    {"UCX_*", HELPER_HULL},           {"UBX_*", HELPER_HULL},
    {"USP_*", HELPER_HULL},           {"UCP_*", HELPER_HULL},
    {"MCDCX_*", HELPER_HULL},         {"*colonly*", HELPER_HULL},
    {"*collider*", HELPER_HULL},      {"*collision*", HELPER_HULL},
    {"*navmesh*", HELPER_NAVIGATION}, {"*nav_mesh*", HELPER_NAVIGATION},
    {"*trigger*", HELPER_TRIGGER},    {"*noimp*", HELPER_UNWANTED},
    {"*occonly*", HELPER_UNWANTED},
};

static const char *const helper_words[] = {[HELPER_DETAIL] = "a coarser level of detail",
                                           [HELPER_HULL] = "a collision hull",
                                           [HELPER_NAVIGATION] = "a navigation mesh",
                                           [HELPER_TRIGGER] = "a trigger",
                                           [HELPER_UNWANTED] = "something that is not drawn"};

/* One pass over a level's surfaces. */
struct surface_review {
    struct advice *advice;
    const struct import_options *options;
    struct name_sample helpers[COUNT_OF(helper_patterns)];
    bool has_drawn_objects;
    ARRAY(const char *) see_through;
    struct id_map listed; /* the hashes of those */
};

static uint64_t name_hash(const char *name)
{
    return text_hash(0, name) | 1;
}

static void sample_add(struct name_sample *sample, const char *name, struct arena *arena)
{
    size_t count = sample->hashes.count;
    id_map_put(&sample->hashes, name_hash(name), 0);
    if (count < sample->hashes.count && count < ADVICE_NAMES_SHOWN)
        sample->first[count] = arena_text(arena, name);
}

static const char *sample_text(const struct name_sample *sample, struct arena *arena)
{
    const char *text = "";
    size_t shown = 0;
    for (; shown < ADVICE_NAMES_SHOWN && sample->first[shown]; shown++)
        text = arena_format(arena, "%s%s\"%.*s\"", text, shown > 0 ? ", " : "", NAME_SHOWN_BYTES,
                            sample->first[shown]);
    size_t more = sample->hashes.count - shown;
    return more > 0 ? arena_format(arena, "%s and %zu more", text, more) : text;
}

void advice_note_hidden(struct advice *advice, const char *object)
{
    sample_add(&advice->hidden, object, &advice->names);
}

void advice_note_see_through(struct advice *advice, const char *material)
{
    id_map_put(&advice->see_through, name_hash(material), 0);
}

static const char *text_field(const struct item *item, const char *name, const char *otherwise)
{
    const struct field *field = field_find(item->fields, item->field_count, name);
    return field && field->kind == FIELD_TEXTS && field->count == 1 ? field->texts[0] : otherwise;
}

/* Whether the user has already said what this surface is, whatever they said. */
static bool has_rule(const struct import_options *options, struct level_part surface)
{
    for (size_t i = 0; i < options->definition_count; i++) {
        const struct item *item = &options->definitions[i];
        if (strcmp(item->verb, "material") == 0 &&
            strcmp(text_field(item, "name", ""), surface.material) == 0)
            return true;
        if (strcmp(item->verb, "level_material") == 0 &&
            text_matches(text_field(item, "object", "*"), surface.object) &&
            text_matches(text_field(item, "source", "*"), surface.material))
            return true;
    }
    return false;
}

static void review_surface(struct surface_review *review, struct level_part surface)
{
    size_t i = 0;
    while (i < COUNT_OF(helper_patterns) &&
           !text_matches(helper_patterns[i].pattern, surface.object))
        i++;
    bool is_helper = i < COUNT_OF(helper_patterns);
    review->has_drawn_objects |= !is_helper || helper_patterns[i].kind <= HELPER_DETAIL;
    if (is_helper &&
        (helper_patterns[i].kind == HELPER_FINEST_DETAIL || !has_rule(review->options, surface)))
        sample_add(&review->helpers[i], surface.object, &review->advice->names);
    uint64_t material = name_hash(surface.material);
    if (id_map_find(&review->advice->see_through, material) == NO_INDEX ||
        id_map_find(&review->listed, material) != NO_INDEX || has_rule(review->options, surface))
        return;
    id_map_put(&review->listed, material, 0);
    array_push(&review->see_through, surface.material);
}

static void review_level(struct surface_review *review, const struct level *level)
{
    /* The parts of each mesh, found once however often it is placed. */
    ARRAY(uint32_t) parts = {0};
    size_t *starts = memory_alloc(level->meshes.count + 1, sizeof *starts);
    size_t *last_mesh = memory_alloc(level->parts.count, sizeof *last_mesh);
    for (size_t mesh = 0; mesh < level->meshes.count; mesh++) {
        array_for(triangle, &level->meshes.items[mesh].triangles) {
            if (last_mesh[triangle->part] != mesh + 1)
                array_push(&parts, triangle->part);
            last_mesh[triangle->part] = mesh + 1;
        }
        starts[mesh + 1] = parts.count;
    }
    array_for(instance, &level->instances) {
        for (size_t i = starts[instance->mesh]; parts.items && i < starts[instance->mesh + 1];
             i++) {
            struct level_part surface = level->parts.items[parts.items[i]];
            surface.object = instance->name ? instance->name : surface.object;
            review_surface(review, surface);
        }
    }
    memory_free(starts);
    memory_free(last_mesh);
    array_free(&parts);
}

static void warn_of_helpers(const struct surface_review *review, const char *path,
                            warning_array *warnings)
{
    struct arena *arena = &review->advice->names;
    const char *finest = NULL;
    for (size_t i = 0; i < COUNT_OF(helper_patterns); i++) {
        const struct name_sample *sample = &review->helpers[i];
        enum helper_kind kind = helper_patterns[i].kind;
        if (kind == HELPER_FINEST_DETAIL && !finest)
            finest = sample->first[0];
        /* Hulls or coarse meshes alone are a level that was exported so on purpose. */
        if (!sample->first[0] || kind == HELPER_FINEST_DETAIL ||
            (kind == HELPER_DETAIL && !finest) ||
            (kind == HELPER_HULL && !review->has_drawn_objects))
            continue;
        const char *beside = kind != HELPER_DETAIL ? ""
                                                   : arena_format(arena, " beside \"%.*s\"",
                                                                  NAME_SHOWN_BYTES, finest);
        error_format(array_add(warnings),
                     "%s: %s may be %s, but will block sight%s. To leave that out, add this to "
                     "level_materials: {object: \"%s\", material: ignore}",
                     path, sample_text(sample, arena), helper_words[kind], beside,
                     helper_patterns[i].pattern);
    }
}

/* A ? matches any one byte, so it stands in for those that YAML would need escaped. */
static const char *as_pattern(const char *name, struct arena *arena)
{
    char *pattern = arena_text(arena, name);
    for (char *special = pattern; (special = strpbrk(special, "\"\\*"));)
        *special = '?';
    return pattern;
}

static void warn_of_materials(const struct surface_review *review, const char *path,
                              warning_array *warnings)
{
    size_t count = review->see_through.count;
    for (size_t i = 0; i < count && i < MATERIAL_WARNINGS_MAX; i++) {
        const char *name = review->see_through.items[i];
        error_format(array_add(warnings),
                     "%s: the material \"%.*s\" is see-through, but will block sight. To let sight "
                     "pass, have materials: {glass: {sight: 1}} and add this to level_materials: "
                     "{source: \"%s\", material: glass}",
                     path, NAME_SHOWN_BYTES, name, as_pattern(name, &review->advice->names));
    }
    if (count > MATERIAL_WARNINGS_MAX)
        error_format(array_add(warnings), "%s: %zu more materials are see-through", path,
                     count - MATERIAL_WARNINGS_MAX);
}

void advice_give(struct advice *advice, const struct level *level, const char *path,
                 const struct import_options *options, warning_array *warnings)
{
    if (advice->hidden.first[0])
        error_format(array_add(warnings),
                     "%s: hidden objects are left out: %s. To keep them, use --level-keep-hidden, "
                     "or level_keep_hidden in a scenario",
                     path, sample_text(&advice->hidden, &advice->names));
    struct surface_review review = {.advice = advice, .options = options};
    review_level(&review, level);
    warn_of_materials(&review, path, warnings);
    warn_of_helpers(&review, path, warnings);
    for (size_t i = 0; i < COUNT_OF(review.helpers); i++)
        id_map_free(&review.helpers[i].hashes);
    array_free(&review.see_through);
    id_map_free(&review.listed);
}

void advice_free(struct advice *advice)
{
    id_map_free(&advice->hidden.hashes);
    id_map_free(&advice->see_through);
    arena_free(&advice->names);
}
