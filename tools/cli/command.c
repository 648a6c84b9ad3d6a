#include "cli/command.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_help(const struct command *command)
{
    printf("Usage: percept %s%s%s [OPTIONS]\n\n%s\n\nOptions:\n", command->name,
           command->operands[0] ? " " : "", command->operands, command->summary);
    for (const struct flag *flag = command->flags; flag && flag->name; flag++) {
        char letter[] = {'-', flag->letter, ',', ' ', '\0'}, form[80];
        snprintf(form, sizeof form, "%s--%s %s", flag->letter ? letter : "", flag->name,
                 flag->value ? flag->value : "");
        printf("  %-28s  %s\n", form, flag->help);
    }
    printf("  %-28s  Show this help.\n  %-28s  Show the version.\n", "-h, --help", "--version");
}

static const struct flag *find_flag(const struct command *command, const char *word,
                                    struct error *error)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    struct nearest nearest = {.wanted = name};
    for (const struct flag *flag = command->flags; flag && flag->name; flag++) {
        if (word[1] == '-' ? strcmp(name, flag->name) == 0 : word[1] == flag->letter && !word[2])
            return flag;
        nearest_offer(&nearest, flag->name);
    }
    if (nearest.best[0])
        error_format(error, "unknown option %s; did you mean --%s?", word, nearest.best);
    else
        error_format(error, "unknown option %s", word);
    return NULL;
}

static bool parse(struct arguments *arguments, int count, char **words, struct error *error)
{
    const struct command *command = arguments->command;
    bool only_operands = false;
    for (int i = 0; i < count; i++) {
        const char *word = words[i], *equals = strchr(word, '=');
        if (only_operands || word[0] != '-' || word[1] == '\0') {
            arguments->operands[arguments->operand_count++] = word;
            continue;
        }
        only_operands = strcmp(word, "--") == 0;
        if (only_operands)
            continue;
        const struct flag *flag = find_flag(command, word, error);
        if (!flag)
            return false;
        if (!flag->value && equals)
            return error_set(error, "--%s takes no value", flag->name);
        if (flag->value && !equals && i + 1 == count)
            return error_set(error, "--%s needs %s", flag->name, flag->value);
        const char *value = !flag->value ? "" : equals ? equals + 1 : words[++i];
        arguments->flags[arguments->flag_count++] = (struct given_flag){flag->name, value};
    }
    if (arguments->operand_count < command->least_operands)
        return error_set(error, "it needs %s", command->operands);
    if (arguments->operand_count > command->most_operands)
        return error_set(error, "unexpected argument \"%s\"",
                         arguments->operands[command->most_operands]);
    return true;
}

enum exit_status command_main(const struct command *command, int count, char **words)
{
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            print_help(command);
            return EXIT_OK;
        }
        if (strcmp(words[i], "--version") == 0) {
            puts("percept " PERCEPT_RELEASE);
            return EXIT_OK;
        }
    }
    struct arguments arguments = {.command = command,
                                  .operands =
                                      memory_alloc((size_t)count, sizeof *arguments.operands),
                                  .flags = memory_alloc((size_t)count, sizeof *arguments.flags)};
    struct error error;
    enum exit_status status = EXIT_BAD_INPUT;
    if (parse(&arguments, count, words, &error))
        status = command->run(&arguments);
    else
        fprintf(stderr, "percept %s: %s\nTry `percept %s --help`.\n", command->name, error.message,
                command->name);
    memory_free(arguments.operands);
    memory_free(arguments.flags);
    return status;
}

const char *argument(const struct arguments *arguments, const char *flag)
{
    for (size_t i = arguments->flag_count; i-- > 0;)
        if (strcmp(arguments->flags[i].name, flag) == 0)
            return arguments->flags[i].value;
    return NULL;
}

bool argument_number(const struct arguments *arguments, const char *flag, double least, double most,
                     double *value, struct error *error)
{
    const char *text = argument(arguments, flag);
    if (!text)
        return true;
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !(number >= least && number <= most))
        return error_set(error, "--%s is \"%s\", but must be a number from %g to %g", flag, text,
                         least, most);
    *value = number;
    return true;
}

enum exit_status command_fail(enum exit_status status, const struct error *error)
{
    fprintf(stderr, "%s\n", error->message);
    return status;
}
