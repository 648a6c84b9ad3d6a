/* Any bytes as a scenario, and as the daemon's settings. */
#include "daemon/settings.h"
#include "files/yaml/definitions.h"
#include "scenario/expect.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct arena arena = {0};
    struct error error;
    const struct node *root = document_parse("fuzz.yaml", bytes, size, &arena, &error);
    if (root) {
        struct scenario scenario;
        expectation_array expectations = {0};
        if (scenario_read(root, &scenario, &error))
            expectations_read(&scenario, &expectations, &error);
        expectations_free(&expectations);
        scenario_free(&scenario);

        struct item_reader reader = {&arena, COORDINATES_GLTF};
        struct file_item settings;
        file_item_array definitions = {0};
        item_read(&reader, &daemon_schema, root, NULL, &settings, &error);
        if (definitions_read(&reader, root, &definitions, &error))
            definitions_check(&definitions, NULL, &error);
        array_free(&definitions);
    }
    arena_free(&arena);
    return 0;
}
