/* Reads a level from a file of any format that `percept` knows. */
#pragma once

#include "base/coordinates.h"
#include "cli/command.h"
#include "sim/geometry/level.h"

struct item;

/* A zeroed one means glTF axes and metres, and no progress bar. */
struct import_options {
    enum coordinates coordinates; /* for formats that do not state theirs */
    double scale;                 /* on top of the file's units; 0 stands for 1 */
    bool show_progress; /* on standard error, if that is a terminal and the work is long */
    bool keep_hidden;
    /* The user's materials and rules, so that no warning asks for what they already say. */
    const struct item *definitions;
    size_t definition_count;
};

/* What was odd but did not stop the import. A zeroed one is empty; free it with array_free. */
typedef ARRAY(struct error) warning_array;

/* Gives a level that has passed level_check, or fails and leaves it empty. Errors start with the
 * path. `warnings` may be NULL. */
bool import_level(const char *path, const struct import_options *options, struct level *level,
                  warning_array *warnings, struct error *error);

/* Rows for the flags of any command that reads a LEVEL. */
#define IMPORT_FLAGS                                                                               \
    {"level-coordinates", "NAME", "Axes and units of a level that states none (default gltf)."},   \
        {"level-keep-hidden", NULL, "Keep the objects that the file marks as hidden."},            \
    {                                                                                              \
        "level-scale", "X", "Multiply the level's size by X."                                      \
    }

/* Reads those flags over what `options` holds. */
bool import_read_flags(const struct arguments *arguments, struct import_options *options,
                       struct error *error);
/* The level that is a command's first operand, by those flags over `options`. */
bool import_operand(const struct arguments *arguments, struct import_options options,
                    struct level *level, warning_array *warnings, struct error *error);
/* On standard error. */
void warnings_print(const warning_array *warnings);
/* Reads a flag that names coordinates. Leaves `coordinates` alone if it was not given. */
bool argument_coordinates(const struct arguments *arguments, const char *flag,
                          enum coordinates *coordinates, struct error *error);
