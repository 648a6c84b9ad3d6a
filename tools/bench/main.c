/* percept-bench: run it through tools/bench.sh. docs/performance.md has the method. */
#include "bench/embree.h"
#include "bench/rows.h"
#include "bench/surface.h"
#include "cli/command.h"
#include "sim/geometry/scene.h"

#define TILES 36.0

enum recipe_name {
    OA_DM1,
    CTF_INYARD,
    ISLANDCTF,
    TILED,
    ONE_TILE,
    TEN_TILES,
    RECIPES
};

/* On `tiled`, agents keep to as many tiles as gives about 18 enemies in each cone. */
static const struct recipe recipes[RECIPES] = {
    {"oa_dm1", "oa_dm1", {1000, 100}, 1, 300, false},
    {"ctf_inyard", "ctf_inyard", {1000, 100}, 1, 300, false},
    {"islandctf", "islandctf", {1000, 100}, 1, 300, false},
    {"tiled", "tiled", {5000, 5000}, 16 / TILES, 150, true},
    {"one_tile", "tiled", {312, 312}, 1 / TILES, 150, true},
    {"ten_tiles", "tiled", {3120, 3120}, 10 / TILES, 150, true},
};

static const char *const row_names[] = {
    "oa_dm1",          "ctf_inyard", "islandctf",  "tiled",       "threads", "scale",
    "sniper",          "replay",     "in_process", "round_trip",  "players", "payload",
    "default_profile", "games",      "search",     "checkpoints", "walkable"};

struct bench {
    const struct arguments *arguments;
    const char *maps, *perceptd;
    double frames; /* 0 for each recipe's own */
    struct workload workloads[RECIPES];
    double level_mb[RECIPES];
    bool failed;
};

static const struct workload *workload(struct bench *bench, enum recipe_name name)
{
    if (bench->workloads[name].model)
        return &bench->workloads[name];
    struct recipe recipe = recipes[name];
    recipe.frames = bench->frames > 0 ? (int)bench->frames : recipe.frames;
    struct model *model = NULL;
    for (int other = 0; other < RECIPES && !model; other++)
        if (bench->workloads[other].model && strcmp(recipes[other].map, recipe.map) == 0) {
            model = model_retain(bench->workloads[other].model);
            bench->level_mb[name] = bench->level_mb[other];
        }
    if (!model) {
        double before = heap_mb();
        model = map_load(bench->maps, recipe.map);
        bench->level_mb[name] = heap_mb() - before;
    }
    bench->workloads[name] = workload_create(bench->maps, recipe, model);
    return &bench->workloads[name];
}

static bool wants(const struct bench *bench, const char *row)
{
    for (size_t i = 0; i < bench->arguments->operand_count; i++)
        if (strcmp(bench->arguments->operands[i], row) == 0)
            return true;
    return bench->arguments->operand_count == 0;
}

static void show(struct bench *bench, json_t *row)
{
    bench->failed |= json_integer_value(json_object_get(row, "mismatches")) > 0 ||
                     json_is_false(json_object_get(row, "identical"));
    report(argument(bench->arguments, "json"), row);
}

static void measure_games(struct bench *bench, enum recipe_name name)
{
    const char *other = argument(bench->arguments, "other-perceptd");
    json_t *row;
    for (size_t i = 0; (row = measure_game(workload(bench, name), i, bench->perceptd, other)); i++)
        show(bench, row);
}

static void measure_rows(struct bench *bench)
{
    for (enum recipe_name name = OA_DM1; name <= TILED; name++)
        if (wants(bench, recipes[name].name)) {
            const struct workload *chosen = workload(bench, name);
            show(bench, measure_speed(chosen, bench->level_mb[name],
                                      !argument(bench->arguments, "baseline-only")));
        }
    for (enum recipe_name name = OA_DM1; name <= ISLANDCTF && wants(bench, "default_profile");
         name++)
        show(bench, measure_default_profile(workload(bench, name)));
    for (enum recipe_name name = OA_DM1; name <= ISLANDCTF && wants(bench, "games"); name++)
        measure_games(bench, name);
    for (enum recipe_name name = OA_DM1; name <= ISLANDCTF && wants(bench, "walkable"); name++)
        show(bench, measure_sound_over_surface(workload(bench, name)));
    for (enum recipe_name name = OA_DM1; name <= CTF_INYARD && wants(bench, "search"); name++)
        show(bench, measure_search(workload(bench, name)));
    if (wants(bench, "threads"))
        show(bench, measure_threads(workload(bench, TILED)));
    if (wants(bench, "scale"))
        show(bench, measure_scale(workload(bench, ONE_TILE), workload(bench, TEN_TILES)));
    if (wants(bench, "sniper"))
        show(bench, measure_sniper(workload(bench, TILED)));
    if (wants(bench, "replay"))
        show(bench, measure_replay(workload(bench, OA_DM1)));
    if (wants(bench, "in_process"))
        show(bench, measure_in_process(workload(bench, CTF_INYARD)));
    if (wants(bench, "round_trip"))
        show(bench, measure_round_trip(workload(bench, CTF_INYARD), bench->perceptd));
    if (wants(bench, "checkpoints"))
        show(bench, measure_checkpoints(bench->perceptd));
    if (wants(bench, "players"))
        show(bench, measure_players(workload(bench, CTF_INYARD), bench->perceptd));
    if (wants(bench, "payload"))
        show(bench, measure_payload(workload(bench, CTF_INYARD), bench->perceptd));
}

static bool check_row(const char *name, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(row_names); i++)
        if (strcmp(name, row_names[i]) == 0)
            return true;
    return error_set(error, "there is no row \"%s\"; --help lists them", name);
}

static enum exit_status run(const struct arguments *arguments)
{
    struct bench bench = {arguments, argument(arguments, "maps"), argument(arguments, "perceptd")};
    struct error error;
    if (!bench.maps || !bench.perceptd)
        give_up("--maps and --perceptd are needed: tools/bench.sh gives both");
    if (!argument_number(arguments, "frames", 1, 3000, &bench.frames, &error))
        return command_fail(EXIT_BAD_INPUT, &error);
    for (size_t i = 0; i < arguments->operand_count; i++)
        if (!check_row(arguments->operands[i], &error))
            return command_fail(EXIT_BAD_INPUT, &error);

    struct scene *scene = scene_create();
    fprintf(stderr, "Percept %s (%s) against Embree %s\n\n", PERCEPT_RELEASE,
            scene_instruction_set(scene), embree_version());
    scene_destroy(scene);
    measure_rows(&bench);
    for (int name = 0; name < RECIPES; name++)
        workload_free(&bench.workloads[name]);
    return bench.failed ? EXIT_MISMATCH : EXIT_OK;
}

static const struct flag flags[] = {
    {"json", NULL, "Print a JSON line for each row."},
    {"frames", "N", "Time this many frames (300, and 150 on the tiled map)."},
    {"baseline-only", NULL, "Leave out Embree's streams and Bullet."},
    {"maps", "DIR", "The folder of converted maps."},
    {"perceptd", "FILE", "The daemon to measure."},
    {"other-perceptd", "FILE",
     "Another daemon, such as an earlier release's, to play the games too."},
    {0},
};

static const struct command command = {
    .name = "bench",
    .operands = "[ROW...]",
    .most_operands = COUNT_OF(row_names),
    .summary =
        "Measures all rows, or some of: oa_dm1 ctf_inyard islandctf tiled default_profile games "
        "walkable search threads scale sniper replay in_process round_trip checkpoints players "
        "payload.",
    .flags = flags,
    .run = run,
};

int main(int count, char **words)
{
    return (int)command_main(&command, count - 1, words + 1);
}
