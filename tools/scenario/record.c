#include "scenario/record.h"

#include "scenario/play.h"

enum exit_status scenario_record(const char *scenario_path, const char *recording_path,
                                 struct error *error)
{
    struct arena arena = {0};
    struct scenario scenario = {0};
    const struct node *root = document_read(scenario_path, &arena, error);
    enum exit_status status = EXIT_BAD_INPUT;
    if (root && scenario_read(root, &scenario, error))
        status =
            scenario_play(&scenario, &(struct play_options){.record_file = recording_path}, error);
    scenario_free(&scenario);
    arena_free(&arena);
    return status;
}
