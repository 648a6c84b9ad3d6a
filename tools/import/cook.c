/* `percept cook`: any level into the daemon's own format. */
#include "files/level/cooked_file.h"
#include "import/import.h"
#include "import/text_file.h"

#include <sys/stat.h>

/* A slip such as `-o level.obj` must not destroy the source. */
static bool check_output(const char *path, struct error *error)
{
    if (!path)
        return error_set(error, "percept cook: it needs -o FILE" COOKED_EXTENSION);
    struct stat status;
    if (text_is(path_extension(path), COOKED_EXTENSION) || stat(path, &status) != 0 ||
        status.st_size == 0)
        return true;
    return error_set(error, "%s: it exists and does not end in %s, so it is not replaced", path,
                     COOKED_EXTENSION);
}

static enum exit_status run(const struct arguments *arguments)
{
    const char *output = argument(arguments, "output");
    struct level level = {0};
    warning_array warnings = {0};
    struct error error;
    bool good = check_output(output, &error) &&
                import_operand(arguments, (struct import_options){0}, &level, &warnings, &error) &&
                cooked_write(output, &level, &error);
    warnings_print(&warnings);
    if (good)
        printf("%s: %llu triangles\n", output, (unsigned long long)level_triangle_count(&level));
    level_free(&level);
    array_free(&warnings);
    return good ? EXIT_OK : command_fail(EXIT_BAD_INPUT, &error);
}

static const struct flag flags[] = {
    {"output", "FILE", "The " COOKED_EXTENSION " file to write.", 'o'}, IMPORT_FLAGS, {0}};

const struct command command_cook = {
    "cook", "LEVEL", 1, 1, "Write a level in the daemon's own format.", flags, run};
