#include "import/importer.h"

#include "base/settings.h"
#include "files/level/cooked_file.h"
#include "import/survey.h"
#include "import/text_file.h"

#include <errno.h>
#include <sys/stat.h>

static bool cooked_import(struct importer *importer, struct error *error)
{
    uint8_t hash[MODEL_HASH_BYTES];
    importer->is_cooked = true;
    if (!cooked_read(importer->path, importer->level, hash, error))
        return false;
    struct affine root = importer_root(importer, true);
    if (affine_is_identity(&root))
        return true;
    array_for(instance, &importer->level->instances) {
        struct affine placement = affine_from(instance->matrix);
        memcpy(instance->matrix, affine_multiply(&root, &placement).m, sizeof instance->matrix);
    }
    array_for(vertex, &importer->level->walkable.vertices) {
        struct vec3 at = affine_point(&root, (struct vec3){vertex->x, vertex->y, vertex->z});
        *vertex = (struct level_vertex){(float)at.x, (float)at.y, (float)at.z};
    }
    return true;
}

static bool read_start(const char *path, char *start, size_t size, struct error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_set(error, "%s: it is not a regular file", path);
    FILE *file = fopen(path, "rb");
    if (!file)
        return error_set(error, "%s: %s", path, strerror(errno));
    size_t got = fread(start, 1, size - 1, file);
    start[got] = '\0';
    fclose(file);
    return got > 0 || error_set(error, "%s: the file is empty", path);
}

static bool read_by_format(struct importer *importer, struct error *error)
{
    const char *path = importer->path, *extension = path_extension(path);
    char start[64] = {0};
    if (!read_start(path, start, sizeof start, error))
        return false;
    if (strstr(start, "version https://git-lfs") == start)
        return error_set(error, "%s: it is only a Git LFS pointer; run `git lfs pull`", path);
    if (cooked_recognise(start, sizeof start) || text_is(extension, COOKED_EXTENSION))
        return cooked_import(importer, error);
    if (strncmp(start, "glTF", 4) == 0 || text_is(extension, ".gltf") || text_is(extension, ".glb"))
        return gltf_import(importer, error);
    if (text_is(extension, ".obj"))
        return obj_import(importer, error);
    if (assimp_reads(extension))
        return assimp_import(importer, error);
    return error_set(error,
                     "%s: the format is not known by this name. It reads .obj, .gltf, .glb and "
                     ".plevel, and %s",
                     path,
                     assimp_reads(".fbx") ? "through Assimp .fbx, .stl, .dae and others"
                                          : "would need a build with Assimp for .fbx and others");
}

static bool finish(struct importer *importer, const struct import_options *options,
                   struct error *error)
{
    importer_finish(importer);
    if (!level_check(importer->level, error))
        return error_prefix(error, "%s: ", importer->path);
    if (importer->warnings && !importer->is_cooked)
        advice_give(&importer->advice, importer->level, importer->path, options,
                    importer->warnings);
    if (level_triangle_count(importer->level) == 0)
        return error_set(error, "%s: it has no triangles; it may be cut short, or hold no meshes",
                         importer->path);
    return true;
}

bool import_level(const char *path, const struct import_options *options, struct level *level,
                  warning_array *warnings, struct error *error)
{
    *level = (struct level){0};
    struct importer importer = {.path = path,
                                .coordinates = options->coordinates,
                                .scale = options->scale != 0 ? options->scale : 1,
                                .keep_hidden = options->keep_hidden,
                                .level = level,
                                .warnings = warnings};
    if (options->show_progress)
        importer.progress = progress_start("Reading the level");
    bool good = read_by_format(&importer, error) && finish(&importer, options, error);
    importer_free(&importer);
    if (!good)
        level_free(level);
    return good;
}

bool argument_coordinates(const struct arguments *arguments, const char *flag,
                          enum coordinates *coordinates, struct error *error)
{
    const char *name = argument(arguments, flag);
    if (!name)
        return true;
    for (enum coordinates known = 0; known < COORDINATES_COUNT; known++) {
        if (text_is(name, coordinates_names[known])) {
            *coordinates = known;
            return true;
        }
    }
    struct setting row = {.type = SETTING_CHOICE, .choices = coordinates_names};
    char choices[128];
    setting_describe(&row, choices, sizeof choices);
    return error_set(error, "--%s is \"%s\", but must be %s", flag, name, choices);
}

bool import_read_flags(const struct arguments *arguments, struct import_options *options,
                       struct error *error)
{
    options->keep_hidden |= argument(arguments, "level-keep-hidden") != NULL;
    return argument_coordinates(arguments, "level-coordinates", &options->coordinates, error) &&
           argument_number(arguments, "level-scale", 1e-6, 1e6, &options->scale, error);
}

bool import_operand(const struct arguments *arguments, struct import_options options,
                    struct level *level, warning_array *warnings, struct error *error)
{
    options.show_progress = true;
    *level = (struct level){0};
    if (!import_read_flags(arguments, &options, error) ||
        !import_level(arguments->operands[0], &options, level, warnings, error))
        return false;
    survey_level(level, arguments->operands[0], options.coordinates, warnings);
    return true;
}

void warnings_print(const warning_array *warnings)
{
    array_for(warning, warnings)
        fprintf(stderr, "warning: %s\n", warning->message);
}
