/* Wavefront OBJ, a line at a time. Materials are only names, so no .mtl file is opened. */
#include "import/importer.h"

#include "base/text.h"
#include "import/mtl.h"
#include "import/number.h"
#include "import/polygon.h"
#include "import/text_file.h"

typedef ARRAY(uint32_t) index_array;

/* A face that names vertices further down the file. */
struct early_face {
    size_t line, first, count;
    uint32_t part;
};

/* Of material libraries. A file that names more only repeats them. */
#define LIBRARIES_MAX 64

struct obj {
    size_t libraries;
    struct importer *importer;
    struct text_file text;
    struct number_style style;
    ARRAY(char) joined; /* a statement that goes on over several lines */
    char *object, *group, *material;
    uint32_t part; /* for those names, or NO_INDEX until a face needs it */
    index_array corners, early_corners;
    ARRAY(struct early_face) early_faces;
};

/* NULL at the end of the line, or at a comment. */
static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, " \t"), *end = word + strcspn(word, " \t#");
    *rest = *end && *end != '#' ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

/* Whatever follows the position, a weight or a colour, does not move it. */
static bool read_vertex(struct obj *obj, char *rest, struct error *error)
{
    struct importer *importer = obj->importer;
    double xyz[3];
    for (int axis = 0; axis < 3; axis++) {
        char *word = next_word(&rest);
        if (!word)
            return error_set(error, "a vertex needs 3 numbers with spaces between, but has %d",
                             axis);
        char *last = word + strlen(word) - 1;
        if (*last == ',' && last > word)
            *last = '\0';
        if (!number_read(&obj->style, word, obj->text.number, &xyz[axis]))
            return error_set(error, "\"%.40s\" is not a number", word);
    }
    struct vec3 at =
        coordinates_position_in(importer->coordinates, vec3_scale(vec3_from(xyz), importer->scale));
    if (!draft_check_position(at, error) || !importer_check_room(importer, 1, 0, error))
        return false;
    array_push(&importer->merged.vertices, at);
    return true;
}

static uint32_t current_part(struct obj *obj)
{
    if (obj->part != NO_INDEX)
        return obj->part;
    const char *object = obj->object ? obj->object : "", *group = obj->group ? obj->group : "";
    /* Blender names groups after their object, which adds nothing. */
    if ((object[0] && strncmp(group, object, strlen(object)) == 0) || text_is(group, "default") ||
        text_is(group, "off") || text_is(group, "(null)"))
        group = "";
    char name[2 * IMPORT_NAME_BYTES];
    snprintf(name, sizeof name, "%s%s%s", object, object[0] && group[0] ? "/" : "", group);
    obj->part = importer_part(obj->importer, name, obj->material ? obj->material : "");
    return obj->part;
}

static bool add_face(struct obj *obj, const uint32_t *corners, size_t count, uint32_t part,
                     size_t line, struct error *error)
{
    struct importer *importer = obj->importer;
    if (!importer_check_room(importer, 0, count - 2, error))
        return false;
    if (!polygon_add(&importer->merged, corners, count, part,
                     coordinates_mirror(importer->coordinates)))
        importer_warn(importer, line,
                      "a face crosses itself, so its triangles may not match the "
                      "game's; export it triangulated");
    return true;
}

static bool read_corner(const char *word, size_t vertex_count, uint32_t *corner,
                        struct error *error)
{
    char *end;
    long long index = strtoll(word, &end, 10);
    if (end == word || (*end && *end != '/' && strcmp(end, ",") != 0))
        return error_set(error, "\"%.40s\" is not a vertex index", word);
    if (index == 0)
        return error_set(error, "a face has the index 0, but indices start at 1");
    if (index < -(long long)vertex_count || index > LEVEL_VERTEX_LIMIT)
        return error_set(error, "a face has the index %.*s, but only %zu vertices come before it",
                         (int)(end - word < 40 ? end - word : 40), word, vertex_count);
    *corner = (uint32_t)(index < 0 ? (long long)vertex_count + index : index - 1);
    return true;
}

static bool read_corners(struct obj *obj, char *rest, struct error *error)
{
    size_t vertex_count = obj->importer->merged.vertices.count;
    bool had_slash = false;
    obj->corners.count = 0;
    for (const char *word; (word = next_word(&rest));) {
        if (!read_corner(word, vertex_count, array_add(&obj->corners), error))
            return false;
        /* What is left of "17/5/3" would name another vertex. */
        if (obj->text.unended && had_slash && !strchr(word, '/'))
            return error_set(error, "the file is cut short in the middle of a face");
        had_slash = strchr(word, '/') != NULL;
    }
    if (obj->corners.count < 3 || obj->corners.count > POLYGON_CORNERS_MAX)
        return error_set(error, "a face has %zu corners, but must have 3 to %d%s",
                         obj->corners.count, POLYGON_CORNERS_MAX,
                         obj->text.unended ? "; the file may be cut short" : "");
    return true;
}

static bool read_face(struct obj *obj, char *rest, struct error *error)
{
    if (!read_corners(obj, rest, error))
        return false;
    bool early = false;
    array_for(corner, &obj->corners)
        early |= *corner >= obj->importer->merged.vertices.count;
    if (!early)
        return add_face(obj, obj->corners.items, obj->corners.count, current_part(obj),
                        obj->text.number, error);
    array_push(&obj->early_faces, (struct early_face){obj->text.number, obj->early_corners.count,
                                                      obj->corners.count, current_part(obj)});
    array_append(&obj->early_corners, obj->corners.items, obj->corners.count);
    return importer_check_room(obj->importer, 0, obj->early_corners.count / 3, error);
}

static bool add_early_faces(struct obj *obj, struct error *error)
{
    size_t vertex_count = obj->importer->merged.vertices.count;
    array_for(face, &obj->early_faces) {
        const uint32_t *corners = obj->early_corners.items + face->first;
        for (size_t i = 0; i < face->count; i++)
            if (corners[i] >= vertex_count)
                return error_set(error,
                                 "%s:%zu: a face has the index %u, but the file has only %zu "
                                 "vertices",
                                 obj->text.path, face->line, corners[i] + 1, vertex_count);
        if (!add_face(obj, corners, face->count, face->part, face->line, error))
            return error_prefix(error, "%s:%zu: ", obj->text.path, face->line);
    }
    return true;
}

/* A name is the rest of the line: 3ds Max writes "Material #25". */
static void set_name(struct obj *obj, char **name, char *rest)
{
    memory_free(*name);
    *name = memory_copy_text(text_trim(rest));
    obj->part = NO_INDEX;
}

static bool is_one_of(const char *word, const char *const *words)
{
    for (; *words; words++)
        if (text_is(word, *words))
            return true;
    return false;
}

static bool read_other(struct obj *obj, const char *keyword, struct error *error)
{
    static const char *const looks[] = {
        "vt",     "vn",     "s",        "vp",       "vc",    "vw",         "mg",        "lod",
        "usemap", "maplib", "c_interp", "d_interp", "bevel", "shadow_obj", "trace_obj", NULL};
    static const char *const curves[] = {"l",    "p",   "curv", "curv2", "cstype",
                                         "parm", "deg", "end",  NULL};
    if (is_one_of(keyword, looks))
        return true;
    if (text_is(keyword, "surf") || text_is(keyword, "call"))
        return error_set(error, "\"%s\" is not supported; export the level as polygons in one file",
                         keyword);
    /* Skipping a vertex would shift every index after it. */
    if (strchr("vVfF", keyword[0]) && keyword[1] && strchr("0123456789+-.,;", keyword[1]))
        return error_set(error, "\"%.40s\" needs spaces between its parts", keyword);
    if (is_one_of(keyword, curves))
        importer_warn(obj->importer, obj->text.number,
                      "points, lines and curves block nothing, and are left out");
    else
        importer_warn(obj->importer, obj->text.number,
                      "\"%.40s\" is not an OBJ statement; lines such as this are left out",
                      keyword);
    return true;
}

/* Maya and Rhino name their units in a comment. That is no part of the format, so only warn. */
static void read_comment(struct obj *obj, const char *comment)
{
    struct importer *importer = obj->importer;
    if (importer->scale != 1 || importer->coordinates == COORDINATES_UNREAL ||
        importer->merged.vertices.count > 0 || !text_matches("*units*", comment))
        return;
    static const char *const units[] = {"*centimet*", "*millimet*", "*inch*", "*feet*"};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_matches(units[i], comment))
            importer_warn(importer, obj->text.number,
                          "it is read in metres, but says \"%.100s\"; see --level-scale", comment);
}

static bool read_statement(struct obj *obj, char *rest, struct error *error)
{
    const char *keyword = next_word(&rest);
    if (!keyword)
        return true;
    if (text_is(keyword, "v"))
        return read_vertex(obj, rest, error);
    if (text_is(keyword, "f") || text_is(keyword, "fo"))
        return read_face(obj, rest, error);
    if (text_is(keyword, "o")) {
        set_name(obj, &obj->object, rest);
        memory_free(obj->group);
        obj->group = NULL;
    } else if (text_is(keyword, "g")) {
        set_name(obj, &obj->group, rest);
    } else if (text_is(keyword, "usemtl")) {
        set_name(obj, &obj->material, rest);
    } else if (text_is(keyword, "mtllib")) {
        if (obj->libraries++ < LIBRARIES_MAX)
            mtl_read(obj->importer, text_trim(rest));
    } else {
        return read_other(obj, keyword, error);
    }
    return true;
}

static bool read_line(struct obj *obj, struct error *error)
{
    char *line = text_trim(obj->text.line.items);
    if (line[0] == '#') {
        read_comment(obj, line);
        return true;
    }
    size_t length = strlen(line);
    /* Only numbers go on to the next line: a name or a comment may end in a Windows path. */
    bool goes_on = length > 0 && line[length - 1] == '\\' && !strchr(line, '#') &&
                   (obj->joined.count > 0 || strchr("vVfFlL", line[0]));
    if (!goes_on && obj->joined.count == 0)
        return read_statement(obj, line, error);
    array_append(&obj->joined, line, length - goes_on);
    array_push(&obj->joined, goes_on ? ' ' : '\0');
    if (obj->joined.count > TEXT_LINE_BYTES_MAX)
        return error_set(error, "the statement is longer than the limit of 1 MiB");
    if (goes_on)
        return true;
    obj->joined.count = 0;
    return read_statement(obj, obj->joined.items, error);
}

static bool read_lines(struct obj *obj, struct error *error)
{
    struct text_file *text = &obj->text;
    while (text_file_next(text, error)) {
        if (!read_line(obj, error))
            return error_prefix(error, "%s:%zu: ", text->path, text->number);
        progress_update(&obj->importer->progress, text->done_bytes, text->size);
    }
    if (!text->failed && obj->joined.count > 0)
        return error_set(error, "%s:%zu: the file is cut short after a \\", text->path,
                         text->number);
    return !text->failed;
}

bool obj_import(struct importer *importer, struct error *error)
{
    struct obj obj = {.importer = importer, .part = NO_INDEX};
    if (!text_file_open(&obj.text, importer->path, error))
        return false;
    bool good = read_lines(&obj, error) && add_early_faces(&obj, error) &&
                number_style_check(&obj.style, importer->path, error);
    text_file_close(&obj.text);
    memory_free(obj.object);
    memory_free(obj.group);
    memory_free(obj.material);
    array_free(&obj.joined);
    array_free(&obj.corners);
    array_free(&obj.early_corners);
    array_free(&obj.early_faces);
    return good;
}
