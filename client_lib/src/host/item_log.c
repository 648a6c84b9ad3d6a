#include "item_log.h"

#include "frame_builder.h"
#include "hash_map.h"

#include <string.h>

#define DURATION_MAX_S 1e9

static void describe_poses(const HostLink__Poses *poses, struct log_record *record)
{
    const ProtobufCMessageDescriptor *descriptor = &host_link__poses__descriptor;
    for (unsigned i = 0; i < descriptor->n_fields; i++) {
        const void *column = (const uint8_t *)poses + descriptor->fields[i].offset;
        record->pose_columns |= (((const ProtobufCBinaryData *)column)->len > 0) << i;
    }
    record->id_count = (uint32_t)(poses->ids.len / sizeof(uint64_t));
    record->form = record->pose_columns;
    for (size_t i = 0; i < record->id_count; i++)
        record->form = hash_add(record->form, ((const uint64_t *)(void *)poses->ids.data)[i]);
}

static int64_t duration_of(const HostLink__Item *item, const char *name)
{
    const HostLink__Field *field = percept_item_field(item, name);
    double seconds = !field                  ? DURATION_MAX_S
                     : field->n_numbers == 1 ? field->numbers[0]
                                             : (double)percept_item_id(item, name);
    return (int64_t)(1e6 * (seconds >= 0 && seconds < DURATION_MAX_S ? seconds : DURATION_MAX_S));
}

/* Returns how many ids the item names, and writes them if `ids` is not NULL. */
static uint32_t list_ids(const HostLink__VerbRule *rule, const HostLink__Item *item, uint64_t *ids)
{
    uint32_t count = 0;
    for (size_t i = 0; i < rule->n_id_fields; i++) {
        const HostLink__Field *field = percept_item_field(item, rule->id_fields[i]);
        for (size_t j = 0; field && j < field->n_ids + field->n_numbers; j++, count++)
            if (ids)
                ids[count] = percept_field_id(field, j);
    }
    return count;
}

struct log_record percept_log_describe(const HostLink__VerbRule *rule, const HostLink__Item *item)
{
    bool is_known = (unsigned)rule->effect <= EFFECT(GRANTS);
    struct log_record record = {.effect = (uint8_t)(is_known ? rule->effect : EFFECT(UNKNOWN))};
    if (item->poses) {
        describe_poses(item->poses, &record);
        return record;
    }
    record.form = record.subject = percept_rule_subject(rule, item);
    for (size_t i = 0; i < item->n_fields; i++)
        record.form = percept_hash_text(record.form, item->fields[i]->name);
    record.id = rule->n_keys == 1 ? percept_item_id(item, rule->keys[0]) : 0;
    record.id_count = list_ids(rule, item, NULL);
    record.removes_entity = rule->effect == EFFECT(REMOVES) && strcmp(rule->ends, "entity") == 0;
    if (rule->effect == EFFECT(ADDS))
        record.duration_us = duration_of(item, rule->duration);
    return record;
}

bool percept_log_add(struct item_log *log, struct log_record record, const HostLink__VerbRule *rule,
                     const HostLink__Item *item)
{
    record.size = (uint32_t)host_link__item__get_packed_size(item);
    if (!percept_queue_room(&log->records, sizeof record))
        return false;
    uint64_t *ids = percept_queue_add(&log->bytes, log_record_bytes(&record));
    if (!ids)
        return false;
    if (item->poses)
        memcpy(ids, item->poses->ids.data, item->poses->ids.len);
    else
        list_ids(rule, item, ids);
    host_link__item__pack(item, (uint8_t *)(ids + record.id_count));
    return percept_queue_append(&log->records, &record, sizeof record);
}

void percept_log_drop(struct item_log *log, int64_t serial, uint64_t index)
{
    struct log_record *records = log_records(log);
    for (size_t low = 0, high = log_count(log); low < high;) {
        struct log_record *middle = &records[low + (high - low) / 2];
        if (middle->serial == serial && middle->index == index) {
            /* The good rows of a refused `poses` still apply. */
            middle->dropped = middle->pose_columns == 0;
            return;
        }
        if (middle->serial < serial || (middle->serial == serial && middle->index < index))
            low = (size_t)(middle - records) + 1;
        else
            high = (size_t)(middle - records);
    }
}

void percept_log_trim(struct item_log *log, int64_t serial)
{
    const struct log_record *records = log_records(log);
    size_t count = 0, bytes = 0;
    for (; count < log_count(log) && records[count].serial <= serial; count++)
        bytes += log_record_bytes(&records[count]);
    percept_queue_drop(&log->records, count * sizeof *records);
    percept_queue_drop(&log->bytes, bytes);
    if (log->merged_size > log_size(log))
        log->merged_size = log_size(log);
}

void percept_log_free(struct item_log *log)
{
    percept_queue_free(&log->records);
    percept_queue_free(&log->bytes);
    log->merged_size = 0;
}

static bool unpack_frame(struct log_reader *reader)
{
    const struct log_record *records = log_records(reader->log) + reader->next;
    size_t left = log_count(reader->log) - reader->next, count = 1;
    while (count < left && !records[count].starts_frame)
        count++;
    reader->next += count;
    reader->count = count;
    reader->time_us = records[count - 1].frame_time_us;
    reader->items = link_arena_take(&reader->arena, count * sizeof(HostLink__Item *));
    for (size_t i = 0; reader->items && i < count; i++) {
        const uint64_t *packed = log_record_ids(reader->log, &records[i]) + records[i].id_count;
        reader->items[i] = link_unpack(&host_link__item__descriptor, &reader->arena,
                                       (const uint8_t *)packed, records[i].size);
        if (!reader->items[i])
            return false;
        reader->items[i]->request = records[i].index;
    }
    return reader->items != NULL;
}

bool percept_log_next_frame(struct log_reader *reader)
{
    link_arena_reset(&reader->arena);
    if (!reader->out_of_memory && reader->next < log_count(reader->log)) {
        if (unpack_frame(reader))
            return true;
        reader->out_of_memory = true;
    }
    link_arena_free(&reader->arena);
    return false;
}
