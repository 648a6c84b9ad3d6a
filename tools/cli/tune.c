/* `percept tune`: sends a file's profiles to a running world. */
#include "base/text.h"
#include "cli/connect.h"
#include "client_lib/src/host/inspector.h"
#include "files/yaml/definitions.h"
#include "scenario/send.h"

#include <stdio.h>

/* A refusal starts by naming its profile, which leads back to a place in the file. */
static void place_refusal(const file_item_array *profiles, struct error *error)
{
    const struct error refusal = *error;
    array_for(profile, profiles) {
        const struct field *name =
            field_find(profile->item.fields, profile->item.field_count, "name");
        char start[NAME_MAX_BYTES + 16];
        int length = snprintf(start, sizeof start, "profile \"%s\":", name->texts[0]);
        if (strncmp(refusal.message, start, (size_t)length) == 0)
            item_refused(profile, refusal.message, error);
    }
}

static enum exit_status send_profiles(percept_host *inspector, const file_item_array *profiles,
                                      struct error *error)
{
    array_for(profile, profiles)
        send_fields(percept_host_item(inspector, "profile"), &profile->item);
    percept_event reply;
    enum exit_status status = connect_outcome(inspector, percept_inspector_tune(inspector), error);
    if (status == EXIT_OK)
        status = connect_answer(inspector, &reply, error);
    if (status == EXIT_OK)
        printf("%zu %s will apply in the next frame of world %s\n", profiles->count,
               profiles->count == 1 ? "profile" : "profiles", percept_inspector_world(inspector));
    else
        place_refusal(profiles, error);
    return status;
}

static void note_unsent(struct error *list, const char *what)
{
    if (!strstr(list->message, what))
        error_format(list, "%s%s%s", list->message, list->message[0] ? ", " : "", what);
}

/* `unsent` gets the names of all else that the file holds, or that it includes. */
static bool read_profiles(const char *path, struct arena *arena, file_item_array *profiles,
                          struct error *unsent, struct error *error)
{
    static const char *const sent[] = {DEFINITION_SECTIONS, NULL};
    const struct node *root =
        definitions_load(path, arena, profiles, error) ? document_read(path, arena, error) : NULL;
    if (!root)
        return false;
    array_for(definition, profiles)
        if (strcmp(definition->item.verb, "profile") != 0)
            note_unsent(unsent, arena_format(arena, "each %s", definition->item.verb));
    root = node_without(root, sent, arena);
    for (size_t i = 0; i < root->count; i++)
        if (!text_matches("x-*", root->keys[i]->text))
            note_unsent(unsent, root->keys[i]->text);
    array_keep(profiles, definition, strcmp(definition->item.verb, "profile") == 0);
    return profiles->count > 0 ||
           error_set(error, "%s: there is nothing to tune, since it has no `profiles`", path);
}

static enum exit_status run(const struct arguments *arguments)
{
    struct arena arena = {0};
    file_item_array profiles = {0};
    percept_host *inspector = NULL;
    struct error error, unsent = {""};
    enum exit_status status = EXIT_BAD_INPUT;
    if (read_profiles(arguments->operands[0], &arena, &profiles, &unsent, &error))
        status = connect_inspector(arguments, connect_world(arguments), &inspector, &error);
    if (status == EXIT_OK)
        status = send_profiles(inspector, &profiles, &error);
    if (status == EXIT_OK && unsent.message[0])
        printf("Not sent, since only profiles are tuned: %s\n", unsent.message);
    percept_host_destroy(inspector);
    array_free(&profiles);
    arena_free(&arena);
    return status == EXIT_OK ? EXIT_OK : command_fail(status, &error);
}

static const struct flag flags[] = {CONNECT_FLAGS, {0}};

const struct command command_tune = {
    .name = "tune",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Send the profiles of a scenario or config file to a running world.",
    .flags = flags,
    .run = run,
};
