/* What the readers of each format share while they build one level. */
#pragma once

#include "base/arena.h"
#include "base/id_map.h"
#include "engine/level/draft.h"
#include "import/advice.h"
#include "import/progress.h"
#include "sim/geometry/affine.h"

enum {
    IMPORT_NAME_BYTES = 255, /* a longer name is cut */
    IMPORT_WARNINGS_MAX = 32
};

struct importer {
    const char *path;
    enum coordinates coordinates;
    double scale;
    bool keep_hidden, is_cooked;
    struct level *level;
    struct draft merged;                      /* all that is placed once, in glTF metres */
    size_t stored_vertices, stored_triangles; /* in the level's meshes so far */
    struct id_map part_by_hash;
    warning_array *warnings;
    ARRAY(const char *) warned; /* formats */
    struct advice advice;
    struct progress progress;
};

/* Each fails with an error that starts with the path. */
bool obj_import(struct importer *importer, struct error *error);
bool gltf_import(struct importer *importer, struct error *error);
bool assimp_import(struct importer *importer, struct error *error);
/* `extension` has its dot. Always false in a build without Assimp. */
bool assimp_reads(const char *extension);

/* Only the first warning with each format is kept. `line` is 0 where there is none. */
void importer_warn(struct importer *importer, size_t line, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* For a material that lets light through. The name is the file's own, and may be empty. */
void importer_note_see_through(struct importer *importer, const char *material);
/* Finds or adds the part with these names. */
uint32_t importer_part(struct importer *importer, const char *object, const char *material);
/* Whether the level has room for this much more. */
bool importer_check_room(const struct importer *importer, uint64_t vertices, uint64_t triangles,
                         struct error *error);

/* From the file's space to the level's. Where the format states its own axes and units, the user's
 * coordinates do not count. */
struct affine importer_root(struct importer *importer, bool format_states_axes);

/* A file's mesh, in its own space. Set `uses` before it is first placed. */
struct source_mesh {
    const char *name;
    struct draft draft; /* its triangles' parts index `materials` */
    ARRAY(const char *) materials;
    size_t uses, placed;
    bool stored;
    struct level_instance base; /* once it is stored */
};

/* Merges a mesh that is used once, and makes an instance of any other. Its last use frees it. */
bool importer_place(struct importer *importer, struct source_mesh *mesh,
                    const struct affine *placement, const char *name, struct error *error);
void source_mesh_free(struct source_mesh *mesh);

/* Stores what was merged. */
void importer_finish(struct importer *importer);
void importer_free(struct importer *importer);
