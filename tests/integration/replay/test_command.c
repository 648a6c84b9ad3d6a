/* What `percept replay` says. */
#include "files/level/file.h"
#include "files/recording/reader.h"
#include "integration/replay/match.h"

/* The thief is out of the guard's 20 m until it jumps closer at 2 s. */
static const char *recorded_heist(void)
{
    const char *scenario = scratch_write(
        "heist.yaml",
        "duration_s: 6\ntick_hz: 10\n"
        "profiles: {guard: {sight: {range_m: 20, distance_falloff: 0, interval_s: 0}}}\n"
        "entities:\n  - {id: 1, name: warden, team: 1, profile: guard, at: [0, 0, 0]}\n"
        "  - {id: 2, name: thief, team: 2, at: [23, 0, 0]}\n"
        "  - {id: 3, name: lookout, team: 2, at: [24, 0, 3]}\n"
        "script:\n  - {t: 2, entity: {id: 2, at: [8, 0, 0]}}\n"
        "  - {t: 4, occluder: {id: 1, name: cell_door, box: {center: [5, 1, 0], size: [0.1, 4, "
        "0.5]}}}\n");
    succeeded(RUN_PERCEPT("run", scenario, "--record", scratch_path("heist.prec")));
    return scratch_path("heist.prec");
}

/* A copy in which `edit` has seen each record. Frames count from 0; others get the last one's. */
static const char *rewritten(const char *path, void (*edit)(Recording__Record *, int frame))
{
    struct record_reader reader = {.file = fopen(path, "rb"), .size = file_size(path)};
    struct arena arena = {0};
    byte_array copy = {0}, packed = {0};
    uint64_t offset = STORED_SIGNATURE_BYTES;
    array_append(&copy, scratch_read(path, NULL), offset);
    int frame = -1;
    for (const Recording__Record *record; (record = record_read(&reader, &offset, &arena));) {
        frame += record->body_case == RECORDING__RECORD__BODY_FRAME;
        edit((Recording__Record *)record, frame);
        record_pack(record, &packed);
        record_seal(&packed);
        array_append(&copy, packed.items, packed.count);
    }
    path = scratch_write_bytes("edited.prec", copy.items, copy.count);
    fclose(reader.file);
    array_free(&reader.bytes);
    array_free(&copy);
    array_free(&packed);
    arena_free(&arena);
    return path;
}

static void drop_the_jump(Recording__Record *record, int frame)
{
    if (record->body_case == RECORDING__RECORD__BODY_FRAME && frame == 20)
        record->frame->n_items = 0;
}

static void move_the_lookout(Recording__Record *record, int frame)
{
    if (record->body_case != RECORDING__RECORD__BODY_FRAME || frame != 0)
        return;
    for (size_t i = 0; i < record->frame->n_items; i++) {
        HostLink__Item *item = record->frame->items[i];
        for (size_t j = 0; j < item->n_fields; j++)
            if (item->fields[j]->n_numbers == 3 && item->fields[j]->numbers[0] == 24)
                item->fields[j]->numbers[0] = 24.001;
    }
}

static void come_from_a_later_release(Recording__Record *record, int frame)
{
    drop_the_jump(record, frame);
    if (record->body_case == RECORDING__RECORD__BODY_HEADER)
        record->header->sim_version++;
}

Test(command, says_where_it_first_differs)
{
    const char *heist = recorded_heist();
    struct outcome outcome = RUN_PERCEPT("replay", rewritten(heist, drop_the_jump));
    cr_expect_eq(outcome.status, 1);
    assert_contains(outcome.err, "first differs in frame 20, at 2.000000 s");
    outcome = RUN_PERCEPT("replay", rewritten(heist, move_the_lookout));
    cr_expect_eq(outcome.status, 1);
    assert_contains(outcome.err, "its events are the same, but its poses or beliefs are not");
}

Test(command, plays_another_simulation_version_and_says_so)
{
    const char *path = rewritten(recorded_heist(), come_from_a_later_release);
    const char *said = succeeded(RUN_PERCEPT("replay", path)).err;
    assert_contains(said, "hashes are not compared");
    cr_expect_null(strstr(said, "identically"));
}

Test(command, plays_a_recording_of_the_first_release)
{
    const char *path = source_path("tests/integration/replay/door-v1.prec");
    struct replayer *replayer = opened(path);
    cr_expect(replayer_info(replayer)->frame_count > 0 && !replayer_info(replayer)->cut_short);
    replayer_close(replayer);
    assert_contains(RUN_PERCEPT("replay", path, "--json").out, "\"occluded\"");
}

Test(command, sums_up_what_other_settings_change)
{
    const char *heist = recorded_heist();
    const char *out = succeeded(RUN_PERCEPT("replay", heist, "--set=guard.sight.range_m=25")).out;
    cr_expect(strstr(out, "Detections changed") == out && strstr(out, " sees "), "%s", out);
    assert_contains(out, "1 gained, 0 lost, 1 earlier, 0 later");
    assert_contains(out, "warden #1 detects lookout #3: was never, now at 0.40 s");
    assert_contains(out, "warden #1 detects thief #2: was at 2.40 s");
    struct outcome outcome =
        succeeded(RUN_PERCEPT("replay", heist, "--json", "--set=guard.sight.enabled=false"));
    cr_expect_str_empty(outcome.out);
    assert_contains(outcome.err, "0 gained, 1 lost");
    assert_contains(succeeded(RUN_PERCEPT("replay", heist, "--set=guard.sight.range_m=20")).out,
                    "0 in duration only; 1 unchanged");
}

Test(command, explains_any_pair_at_any_time)
{
    const char *heist = recorded_heist();
    const char *out =
        succeeded(RUN_PERCEPT("replay", heist, "--json", "--explain=1,2", "--at=1")).out;
    assert_contains(out, "\"out_of_range\"");
    cr_expect_str_eq(strchr(out, '\n'), "\n");
    assert_contains(succeeded(RUN_PERCEPT("replay", heist, "--explain=warden,thief")).out,
                    "blocked by \"cell_door\"");
    assert_contains(succeeded(RUN_PERCEPT("replay", heist, "--json", "--explain=1,3", "--at=3",
                                          "--set=guard.sight.range_m=25"))
                        .out,
                    "\"tracked\"");
}

Test(command, refuses_what_it_cannot_do)
{
    static const char *const cases[][2] = {
        {"--set=gaurd.sight.range_m=25", "did you mean \"guard\""},
        {"--set=guard.sight.rnage_m=25", "sight.range_m"},
        {"--set=guard.sight.range_m=15m", "15m"},
        {"--set=guard.belief.detect=0.9", "track"},
        {"--set=guard", "PROFILE.SETTING=VALUE"},
        {"--explain=warden,nobody", "no entity is named \"nobody\""},
        {"--explain=1", "OBSERVER,TARGET"},
        {"--threads=0", "from 1 to"},
    };
    const char *heist = recorded_heist();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = RUN_PERCEPT("replay", heist, cases[i][0]);
        cr_expect_eq(outcome.status, 2, "%s", cases[i][0]);
        assert_contains(outcome.err, cases[i][1]);
    }
    assert_contains(RUN_PERCEPT("replay", scratch_path("heist.yaml")).err, "not a recording");
}

Test(command, a_crowd_replays_on_other_threads_and_instructions)
{
    const char *path = match_recorded(120, 20);
    assert_contains(succeeded(RUN_PERCEPT("replay", path, "--threads=3", "--portable")).err,
                    "20 frames replayed identically");
}
