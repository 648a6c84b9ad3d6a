/* A subcommand of `percept`, and the parsing of its arguments. */
#pragma once

#include "base/error.h"

#include <stddef.h>

enum exit_status {
    EXIT_OK = 0,
    EXIT_MISMATCH = 1, /* an expectation or comparison failed */
    EXIT_BAD_INPUT = 2,
    EXIT_UNREACHABLE = 3
};

struct flag {
    const char *name;  /* without the dashes */
    const char *value; /* what help calls its value, such as "FILE"; NULL for a switch */
    const char *help;
    char letter; /* a short form, or 0 */
};

struct arguments {
    const struct command *command;
    const char **operands;
    size_t operand_count;
    struct given_flag {
        const char *name, *value;
    } * flags; /* in the order given; a switch's value is "" */
    size_t flag_count;
};

struct command {
    const char *name;
    const char *operands; /* as help shows them */
    size_t least_operands, most_operands;
    const char *summary;      /* one line */
    const struct flag *flags; /* ends with a zeroed one */
    enum exit_status (*run)(const struct arguments *arguments);
};

/* Parses what follows the command's name, deals with --help and --version, and runs it. */
enum exit_status command_main(const struct command *command, int count, char **words);

/* The last value given for the flag, or NULL. */
const char *argument(const struct arguments *arguments, const char *flag);
/* Leaves `value` alone if the flag was not given. */
bool argument_number(const struct arguments *arguments, const char *flag, double least, double most,
                     double *value, struct error *error);

/* Prints the error on standard error, and gives `status`. */
enum exit_status command_fail(enum exit_status status, const struct error *error);
