#include "journal.h"

enum {
    FRAMES_MAX = 16,
    /* Enough for what a usual game sends between two checkpoints, so that it never merges. */
    MERGE_SLACK_BYTES = 32 << 20,
    /* The latest sounds are played again, so that guards still react to them. */
    MOMENTS_MAX = 256,
    /* A long list of poses that repeats is logged only this often. The game's set-up says where
     * everything is in the end, so these only show the senses roughly what they missed. */
    SAMPLED_ROWS_MIN = 64,
    POSE_INTERVAL_US = 200000
};

static bool repeats_recent_poses(struct journal *journal, const struct log_record *record)
{
    if (record->pose_columns == 0 || record->id_count < SAMPLED_ROWS_MIN)
        return false;
    struct journal_poses *slot = journal->recent_poses;
    for (size_t i = 1; i < JOURNAL_RECENT_POSES && slot->form != record->form; i++)
        if (journal->recent_poses[i].form == record->form ||
            journal->recent_poses[i].time_us < slot->time_us)
            slot = &journal->recent_poses[i];
    if (slot->form == record->form && record->time_us >= slot->time_us &&
        (uint64_t)record->time_us - (uint64_t)slot->time_us < POSE_INTERVAL_US)
        return true;
    *slot = (struct journal_poses){record->form, record->time_us};
    return false;
}

static bool note_item(struct journal *journal, const HostLink__VerbRule *rule,
                      const struct sent_frame *frame, size_t index)
{
    const HostLink__Item *item = frame->items[index];
    bool defines = rule->effect == EFFECT(DEFINES);
    bool is_logged = frame->is_logged && rule->effect != EFFECT(GRANTS) &&
                     !(item->poses && item->poses->ids.len == 0);
    if (!is_logged && !defines && rule->effect != EFFECT(REMOVES))
        return true;
    struct log_record record = percept_log_describe(rule, item);
    if (defines || rule->effect == EFFECT(REMOVES))
        percept_map_put(&journal->existing, record.subject, defines);
    record.serial = frame->serial;
    record.time_us = frame->time_us;
    record.index = (uint32_t)index;
    return !is_logged || repeats_recent_poses(journal, &record) ||
           percept_log_add(&journal->log, record, rule, item);
}

bool percept_journal_note_frame(struct journal *journal, const struct verb_rules *rules,
                                const struct sent_frame *frame, int64_t start_us)
{
    for (size_t i = 0; i < frame->count; i++)
        if (!note_item(journal, percept_rules_find(rules, frame->items[i]->verb), frame, i))
            return false;
    int64_t end_us;
    return !log_needs_merge(&journal->log, MERGE_SLACK_BYTES) ||
           percept_journal_merge(journal, start_us, &end_us);
}

bool percept_journal_merge(struct journal *journal, int64_t start_us, int64_t *end_us)
{
    struct merge_options options = {
        .frames_max = FRAMES_MAX, .start_us = start_us, .moments_max = MOMENTS_MAX};
    struct merge_outcome outcome = percept_log_merge(&journal->log, &options);
    *end_us = outcome.end_us;
    return !outcome.out_of_memory;
}

void percept_journal_resent(struct journal *journal, int64_t serial)
{
    for (size_t i = 0; i < log_count(&journal->log); i++)
        log_records(&journal->log)[i].serial = serial;
}

const struct hash_map *percept_journal_existing(const struct journal *journal)
{
    bool is_known = !journal->was_restored && !journal->existing.out_of_memory;
    return is_known ? &journal->existing : NULL;
}

void percept_journal_free(struct journal *journal)
{
    percept_log_free(&journal->log);
    percept_map_free(&journal->existing);
}
