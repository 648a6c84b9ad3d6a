#include "files/yaml/path.h"

#include <stdbool.h>
#include <string.h>

static bool is_separator(char letter)
{
    return letter == '/' || letter == '\\';
}

const char *path_beside(const char *file, const char *path, struct arena *arena)
{
    bool has_drive = path[0] && path[1] == ':' && is_separator(path[2]);
    size_t folder = is_separator(path[0]) || has_drive ? 0 : strlen(file);
    while (folder > 0 && !is_separator(file[folder - 1]))
        folder--;
    char *joined = arena_format(arena, "%.*s%s", (int)folder, file, path);
    for (char *at = joined + folder; (at = strchr(at, '\\'));)
        *at = '/';
    return joined;
}
