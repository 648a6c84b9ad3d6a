/* The recorder and the player, when disks and files misbehave. */
#include "integration/replay/match.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

Test(files, a_mesh_is_stored_once)
{
    size_t size, found = 0;
    const char *bytes = scratch_read(match_recorded(6, 40), &size);
    for (const char *at = bytes; (at = memmem(at, size - (size_t)(at - bytes), "PLEVL", 5)); at++)
        found++;
    cr_expect_eq(found, 1);
}

Test(files, a_cut_file_plays_up_to_the_cut)
{
    size_t size, last = 0;
    const char *bytes = scratch_read(match_recorded(6, 20), &size);
    for (size_t cut = 300; cut < size; cut += 251) {
        struct replayer *replayer = opened(scratch_write_bytes("cut.prec", bytes, cut));
        const struct recording_info *info = replayer_info(replayer);
        cr_expect_eq(info->cut_short, info->good_bytes < cut);
        cr_expect(play_to_end(replayer) >= last && info->frame_count < 20);
        last = info->frame_count;
        replayer_close(replayer);
    }
    cr_expect_eq(last, 19);
    struct error error;
    for (size_t cut = 0; cut < 40; cut++)
        cr_expect_null(replayer_open(scratch_write_bytes("cut.prec", bytes, cut), NULL, &error));
}

Test(files, a_changed_byte_ends_the_recording_there)
{
    size_t size;
    char *bytes = (char *)scratch_read(match_recorded(6, 20), &size);
    for (size_t at = 300; at < size; at += 397) {
        bytes[at] ^= 1;
        struct replayer *replayer = opened(scratch_write_bytes("bad.prec", bytes, size));
        cr_expect(replayer_info(replayer)->cut_short && replayer_info(replayer)->good_bytes <= at);
        play_to_end(replayer);
        replayer_close(replayer);
        bytes[at] ^= 1;
    }
}

Test(files, a_full_disk_stops_the_recording_and_keeps_what_fitted)
{
    const char *path = scratch_path("full.prec");
    struct rlimit usual;
    struct error error;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, usual.rlim_max});
    struct match match = match_start(path, 6, 0);
    match_play(&match, 60);
    bool whole = match_end(&match, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    cr_assert_not(whole);
    assert_contains(error.message, "the recording stopped");
    struct replayer *replayer = opened(path);
    size_t frames = play_to_end(replayer);
    cr_expect(frames > 5 && frames < 60, "%zu", frames);
    replayer_close(replayer);
}

Test(files, a_stalled_disk_never_holds_up_the_world)
{
    const char *pipe = scratch_path("pipe"), *path = scratch_path("drained.prec");
    cr_assert_eq(mkfifo(pipe, 0600), 0);
    int unread = open(pipe, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    cr_assert_gt(fcntl(unread, F_SETPIPE_SZ, 4096), 0);
    struct match match = match_start(pipe, 6, 20000);
    struct error error;
    match_play(&match, 300);
    cr_assert(recorder_stopped(match.recorder, &error));
    assert_contains(error.message, "could not keep up");
    cr_expect_not(recorder_stopped(match.recorder, &error));

    struct process drain =
        process_start(WORDS("dd", scratch_format("if=%s", pipe), "count=1", "bs=1M",
                            "iflag=fullblock", scratch_format("of=%s", path)));
    while (access(path, F_OK) != 0) /* dd opens its input first */
        sleep_ms(5);
    cr_expect(match_end(&match, &error));
    succeeded(process_wait(&drain));
    close(unread);
    assert_contains(succeeded(RUN_PERCEPT("replay", path)).err, "could not keep up");
}

Test(files, seeking_either_way_leaves_the_same_world)
{
    struct replayer *replayer = opened(match_recorded(8, 150));
    static const size_t positions[] = {150, 140, 70, 129, 3, 64};
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        cr_assert(replayer_seek(replayer, positions[i], &(struct error){0}));
        cr_expect_eq(replayer_position(replayer), positions[i]);
        cr_expect_eq(world_view_time_us(sim_world_view(replayer_sim(replayer))),
                     (int64_t)(positions[i] - 1) * 50000);
        cr_expect_eq(play_to_end(replayer), 150);
    }
    cr_expect_eq(replayer_position_at(replayer, 100000), 3);
    cr_expect_not(replayer_seek(replayer, 151, &(struct error){0}));
    replayer_close(replayer);
}
