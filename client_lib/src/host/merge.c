/* The goal is a log whose size follows the size of the world, and not the length of time, and which
 * ends in the same world as the whole log would.
 *
 * Time is cut into at most `frames_max` spans, and each span becomes one frame. Things that
 * fade, such as evidence and pain, thus start at about their own time. Within a span, items are
 * only ever dropped, and never edited or reordered:
 *
 *   - An item is dropped if a later one has the same form: the same verb, keys and field names.
 *     This assumes that a verb sets what its fields name, whatever was there before.
 *   - The first item of each form that defines a thing stays, since others may need what it made.
 *   - A removal drops the earlier items about its thing. If the thing was also made in the span,
 *     and nothing that stays names it, then it leaves no trace at all. */
#include "merge.h"

#include "proto/heap.h"

#include <string.h>

#define FINEST_SPAN_US 25000
#define TIME_MAX_US (INT64_C(1) << 60)

/* For an item that defines a thing. Each value implies those before it. */
enum novelty {
    REPEATS_FORM,
    FIRST_OF_FORM,
    MAY_CREATE, /* the first item since the log began or the thing was removed */
    CREATES     /* and the thing is known not to have existed */
};

/* The kinds of entry in the one map. */
enum merge_note {
    NOTE_LIFE,    /* by subject: how often it has been defined anew or removed; odd if it exists */
    NOTE_FORM,    /* by form: an item with it has been met */
    NOTE_REMOVAL, /* by subject: the index of its next removal, plus 1 */
    NOTE_GONE,    /* by entity id: it is removed later */
    NOTE_NAMED,   /* by id: a later item that stays names it */
    NOTE_POSED    /* by entity id: the columns that later poses set */
};

struct merger {
    struct item_log *log;
    const struct merge_options *options;
    struct log_record *records;
    size_t count;
    uint8_t *novelty; /* by record */
    struct hash_map notes;
    uint64_t scope; /* notes made in one scope are not found in another */
    size_t moments;
    int64_t end_us;
    struct merge_outcome outcome;
};

static uint32_t recall(const struct merger *merger, enum merge_note note, uint64_t key)
{
    return percept_map_get(&merger->notes, hash_add(hash_add(merger->scope, note), key));
}

static void remember(struct merger *merger, enum merge_note note, uint64_t key, uint32_t value)
{
    percept_map_put(&merger->notes, hash_add(hash_add(merger->scope, note), key), value);
}

/* --- Spans --- */

static bool resets(const struct log_record *record)
{
    return record->effect == EFFECT(RESETS) && !record->dropped;
}

/* As in the engine, time only goes back at a reset, and an impossible time is ignored. */
static void assign_times(struct merger *merger)
{
    int64_t now_us = merger->options->start_us;
    size_t offset = 0;
    for (struct log_record *record = merger->records; record < merger->records + merger->count;
         record++) {
        if (resets(record))
            now_us = 0;
        if (record->time_us > now_us && record->time_us <= TIME_MAX_US)
            now_us = record->time_us;
        record->frame_time_us = now_us;
        record->offset = offset;
        offset += log_record_bytes(record);
    }
    merger->outcome.end_us = now_us;
}

/* Widths are powers of two, so each span of an earlier merge lies inside one span of a later. */
static void mark_spans(struct log_record *records, size_t count, int64_t frames_max)
{
    int64_t first_us = records[0].frame_time_us, last_us = records[count - 1].frame_time_us;
    int64_t width_us = FINEST_SPAN_US;
    while (last_us / width_us - first_us / width_us >= frames_max)
        width_us *= 2;
    int64_t next_us = 0;
    for (size_t i = 0; i < count; i++) {
        records[i].starts_frame = records[i].frame_time_us >= next_us;
        if (records[i].starts_frame)
            next_us = (records[i].frame_time_us / width_us + 1) * width_us;
    }
}

/* --- Forwards: which items are the first of their kind --- */

static enum novelty define(struct merger *merger, const struct log_record *record)
{
    const struct hash_map *existing = merger->options->existing;
    uint32_t life = recall(merger, NOTE_LIFE, record->subject);
    enum novelty novelty = FIRST_OF_FORM;
    if (life % 2 == 0) {
        bool is_new = life > 0 || (existing && !percept_map_get(existing, record->subject));
        novelty = is_new ? CREATES : MAY_CREATE;
        remember(merger, NOTE_LIFE, record->subject, ++life);
    }
    uint64_t form = hash_add(record->form, life);
    if (recall(merger, NOTE_FORM, form))
        return REPEATS_FORM;
    remember(merger, NOTE_FORM, form, 1);
    return novelty;
}

static void find_novelty(struct merger *merger, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const struct log_record *record = &merger->records[i];
        if (record->dropped)
            continue;
        if (record->effect == EFFECT(DEFINES))
            merger->novelty[i] = (uint8_t)define(merger, record);
        else if (record->effect == EFFECT(REMOVES))
            remember(merger, NOTE_LIFE, record->subject,
                     (recall(merger, NOTE_LIFE, record->subject) + 2) & ~1U);
    }
}

/* --- Backwards: which items stay --- */

static bool is_last_of_form(struct merger *merger, const struct log_record *record)
{
    bool is_last = !recall(merger, NOTE_FORM, record->form);
    remember(merger, NOTE_FORM, record->form, 1);
    return is_last;
}

static bool definition_stays(struct merger *merger, const struct log_record *record,
                             enum novelty novelty)
{
    uint32_t removal = recall(merger, NOTE_REMOVAL, record->subject);
    if (removal == 0)
        return is_last_of_form(merger, record) || novelty >= FIRST_OF_FORM;
    if (novelty != CREATES || recall(merger, NOTE_NAMED, record->id))
        return novelty >= MAY_CREATE;
    merger->records[removal - 1].dropped = true;
    return false;
}

static bool poses_stay(struct merger *merger, const struct log_record *record)
{
    const uint64_t *ids = log_record_ids(merger->log, record);
    if (!is_last_of_form(merger, record))
        return false;
    bool stays = false;
    for (size_t i = 0; i < record->id_count; i++) {
        uint32_t later = recall(merger, NOTE_POSED, ids[i]);
        if ((record->pose_columns & ~later) == 0 || recall(merger, NOTE_GONE, ids[i]))
            continue;
        remember(merger, NOTE_POSED, ids[i], later | record->pose_columns);
        stays = true;
    }
    return stays;
}

/* Such an item is moot. It could also do harm: a frame applies its removals before its sounds and
 * commands, which would then be about any new entity that has the same id. */
static bool names_removed_entity(const struct merger *merger, const struct log_record *record)
{
    const uint64_t *ids = log_record_ids(merger->log, record);
    for (size_t i = 0; i < record->id_count; i++)
        if (recall(merger, NOTE_GONE, ids[i]))
            return true;
    return false;
}

static bool moment_stays(struct merger *merger, const struct log_record *record)
{
    const struct merge_options *options = merger->options;
    if (record->frame_time_us >= options->moments_from_us &&
        merger->moments++ < options->moments_max)
        return !names_removed_entity(merger, record);
    merger->outcome.dropped_moments++;
    return false;
}

static bool stays(struct merger *merger, size_t index)
{
    const struct log_record *record = &merger->records[index];
    if (record->pose_columns != 0)
        return poses_stay(merger, record);
    switch (record->effect) {
    case EFFECT(MOMENTARY):
        return moment_stays(merger, record);
    case EFFECT(DEFINES):
        return definition_stays(merger, record, (enum novelty)merger->novelty[index]);
    case EFFECT(SETS):
        return is_last_of_form(merger, record) && !names_removed_entity(merger, record);
    case EFFECT(ADDS):
        return record->frame_time_us + record->duration_us >= merger->end_us &&
               !names_removed_entity(merger, record);
    case EFFECT(REMOVES):
        remember(merger, NOTE_REMOVAL, record->subject, (uint32_t)index + 1);
        if (record->removes_entity && record->id != 0)
            remember(merger, NOTE_GONE, record->id, 1);
        return true;
    default:
        return true;
    }
}

static void drop_replaced(struct merger *merger, size_t first, size_t end)
{
    merger->scope++;
    for (size_t i = end; i-- > first;) {
        struct log_record *record = &merger->records[i];
        record->dropped = record->dropped || !stays(merger, i);
        const uint64_t *ids = log_record_ids(merger->log, record);
        for (size_t j = 0; !record->dropped && !record->pose_columns && j < record->id_count; j++)
            remember(merger, NOTE_NAMED, ids[j], 1);
        merger->scope += record->starts_frame;
    }
}

/* --- The whole --- */

/* No item of one level replaces an item of another. */
static void merge_level(struct merger *merger, size_t first, size_t end)
{
    merger->end_us = merger->records[end - 1].frame_time_us;
    mark_spans(merger->records + first, end - first, merger->options->frames_max);
    find_novelty(merger, first, end);
    if (!merger->notes.out_of_memory)
        drop_replaced(merger, first, end);
    merger->outcome.out_of_memory |= merger->notes.out_of_memory;
    percept_map_free(&merger->notes);
}

static void close_gaps(struct item_log *log)
{
    struct log_record *records = log_records(log);
    uint8_t *bytes = queue_front(&log->bytes);
    size_t kept = 0, offset = 0;
    bool starts_frame = false;
    for (size_t i = 0; i < log_count(log); i++) {
        struct log_record record = records[i];
        starts_frame |= record.starts_frame;
        if (record.dropped)
            continue;
        memmove(bytes + offset, bytes + record.offset, log_record_bytes(&record));
        record.offset = offset;
        record.starts_frame = starts_frame;
        records[kept++] = record;
        offset += log_record_bytes(&record);
        starts_frame = false;
    }
    log->records.end = log->records.start + kept * sizeof *records;
    log->bytes.end = log->bytes.start + offset;
    log->merged_size = log_size(log);
}

struct merge_outcome percept_log_merge(struct item_log *log, const struct merge_options *options)
{
    struct merger merger = {.log = log,
                            .options = options,
                            .records = log_records(log),
                            .count = log_count(log),
                            .novelty = heap_allocate_zeroed(log_count(log), 1)};
    if (!merger.novelty)
        return (struct merge_outcome){.out_of_memory = true};
    if (!merger.records) /* a log that was never written to */
        merger.count = 0;
    assign_times(&merger);
    for (size_t end = merger.count, first = end; first-- > 0;) {
        if (first == 0 || resets(&merger.records[first])) {
            merge_level(&merger, first, end);
            end = first;
        }
    }
    heap_free(merger.novelty);
    close_gaps(log);
    return merger.outcome;
}
