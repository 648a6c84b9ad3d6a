#include "scenario/suite.h"

#include "base/text.h"
#include "files/yaml/definitions.h"

#include <sys/stat.h>
#include <uv.h>

enum {
    /* It also ends a walk through a link to a folder's own parent. */
    FOLDER_DEPTH_MAX = 16
};

static bool is_folder(const char *path)
{
    uv_fs_t request;
    bool found = uv_fs_stat(NULL, &request, path, NULL) == 0 &&
                 (request.statbuf.st_mode & S_IFMT) == S_IFDIR;
    uv_fs_req_cleanup(&request);
    return found;
}

/* A file of definitions alone is there to be included. One that cannot be read counts as a
 * scenario, so that its error is reported. */
static bool is_scenario(const char *path)
{
    static const char *const definitions[] = {DEFINITION_SECTIONS, NULL};
    if (!text_matches("*.yaml", path) && !text_matches("*.yml", path) &&
        !text_matches("*.json", path))
        return false;
    struct arena arena = {0};
    struct error error;
    const struct node *root = document_read(path, &arena, &error);
    bool only_defines = root && root->kind == NODE_MAP && root->count > 0 &&
                        node_check_keys(root, "", definitions, &error);
    arena_free(&arena);
    return !only_defines;
}

static bool add_folder(struct suite *suite, const char *folder, int depth, struct error *error)
{
    if (depth > FOLDER_DEPTH_MAX)
        return error_set(error, "%s: folders may be nested %d deep", folder, FOLDER_DEPTH_MAX);
    uv_fs_t request;
    int status = uv_fs_scandir(NULL, &request, folder, 0, NULL);
    bool good = status >= 0 || error_set(error, "%s: %s", folder, uv_strerror(status));
    const char *separator = text_matches("*/", folder) ? "" : "/";
    for (uv_dirent_t entry; good && uv_fs_scandir_next(&request, &entry) == 0;) {
        const char *path = arena_format(&suite->arena, "%s%s%s", folder, separator, entry.name);
        if (entry.name[0] == '.')
            continue;
        if (is_folder(path))
            good = add_folder(suite, path, depth + 1, error);
        else if (is_scenario(path))
            array_push(&suite->paths, path);
    }
    uv_fs_req_cleanup(&request);
    return good;
}

bool suite_add(struct suite *suite, const char *path, struct error *error)
{
    size_t before = suite->paths.count;
    if (!is_folder(path)) {
        array_push(&suite->paths, path);
        return true;
    }
    suite->has_folder = true;
    return add_folder(suite, path, 0, error) &&
           (suite->paths.count > before ||
            error_set(error, "%s: it has no scenario in a .yaml, .yml or .json file", path));
}

void suite_free(struct suite *suite)
{
    array_free(&suite->paths);
    arena_free(&suite->arena);
}
