/* `percept`: picks the subcommand. */
#include "base/memory.h"
#include "base/text.h"
#include "cli/command.h"
#include "system/console.h"

#include <stdio.h>
#include <string.h>

extern const struct command command_run, command_coverage, command_los, command_info, command_cook,
    command_replay, command_explain, command_view, command_watch, command_tune, command_ping,
    command_token, command_settings, command_feel;

static const struct command *const commands[] = {
    &command_run,  &command_coverage, &command_feel,    &command_los,      &command_info,
    &command_cook, &command_replay,   &command_explain, &command_view,     &command_watch,
    &command_tune, &command_ping,     &command_token,   &command_settings,
};

static void print_help(FILE *out)
{
    fputs("Usage: percept COMMAND [ARGUMENTS]\n\n"
          "Tests, inspects and tunes what NPCs perceive.\n\nCommands:\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-9s  %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nEach command has --help and --version.\n", out);
}

static enum exit_status dispatch(const char *name, int count, char **words)
{
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
        return EXIT_OK;
    }
    if (strcmp(name, "--version") == 0) {
        puts("percept " PERCEPT_RELEASE);
        return EXIT_OK;
    }
    struct nearest nearest = {.wanted = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0)
            return command_main(commands[i], count, words);
        nearest_offer(&nearest, commands[i]->name);
    }
    struct error error;
    error_format(&error, "percept: unknown command \"%s\"; try `percept %s`", name,
                 nearest.best[0] ? nearest.best : "--help");
    return command_fail(EXIT_BAD_INPUT, &error);
}

int main(int argc, char **argv)
{
    console_start();
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    enum exit_status status = dispatch(argv[1], argc - 2, argv + 2);
    if (status == EXIT_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        perror("percept: standard output");
        return EXIT_BAD_INPUT;
    }
    return status;
}
