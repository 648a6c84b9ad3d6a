/* `percept cook`: any level into the daemon's own format. */
#include "bake/flags.h"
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

static bool bake_into(struct level *level, const struct bake_agent *agent, const char *path,
                      struct error *error)
{
    const struct affine as_it_is = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    struct bake_input input = {0};
    bool good = bake_add_level(&input, level, &as_it_is, NULL, NULL, error) &&
                bake_surface(&input, agent, &level->walkable, error) && level_check(level, error);
    bake_input_free(&input);
    return good || error_prefix(error, "%s: ", path);
}

static void print_result(const char *output, const struct level *level)
{
    printf("%s: %llu triangles", output, (unsigned long long)level_triangle_count(level));
    if (level->walkable.triangles.count > 0)
        printf(", and %.0f square metres of walkable surface", level_walkable_m2(level));
    putchar('\n');
}

static enum exit_status run(const struct arguments *arguments)
{
    const char *output = argument(arguments, "output");
    struct level level = {0};
    warning_array warnings = {0};
    struct error error;
    struct bake_agent agent;
    bool good = check_output(output, &error) && bake_read_flags(arguments, &agent, &error) &&
                import_operand(arguments, (struct import_options){0}, &level, &warnings, &error) &&
                (!argument(arguments, "walkable") ||
                 bake_into(&level, &agent, arguments->operands[0], &error)) &&
                cooked_write(output, &level, &error);
    warnings_print(&warnings);
    if (good)
        print_result(output, &level);
    level_free(&level);
    array_free(&warnings);
    return good ? EXIT_OK : command_fail(EXIT_BAD_INPUT, &error);
}

static const struct flag flags[] = {
    {"output", "FILE", "The " COOKED_EXTENSION " file to write.", 'o'},
    IMPORT_FLAGS,
    BAKE_FLAGS,
    {0}};

const struct command command_cook = {
    "cook", "LEVEL", 1, 1, "Write a level in the daemon's own format.", flags, run};
