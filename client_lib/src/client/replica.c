#include "replica.h"

#include "proto/heap.h"

#include <stdio.h>
#include <string.h>

/* Where the observer is, or would go. */
static size_t place_of(const struct replica *replica, uint64_t observer)
{
    size_t low = 0;
    size_t high = replica->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (replica->entries[middle].record.observer < observer)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct record *replica_find(const struct replica *replica, uint64_t observer)
{
    size_t place = place_of(replica, observer);
    bool found = place < replica->count && replica->entries[place].record.observer == observer;
    return found ? &replica->entries[place].record : NULL;
}

void replica_await_stream(struct replica *replica)
{
    replica->stream = 0;
    replica->window = (struct window){0};
    replica->sequence = replica->claim_number = replica->confirmed_revision = 0;
}

void replica_clear(struct replica *replica)
{
    replica_await_stream(replica);
    replica->has_light = false;
    for (size_t i = 0; i < replica->count; i++) {
        struct record *record = &replica->entries[i].record;
        bool had_summary = record->target_count > 0;
        *record = (struct record){.observer = record->observer, .time_us = replica->time_us};
        if (had_summary)
            replica->changed(replica->context, record->observer);
    }
    replica->count = 0;
}

void replica_free(struct replica *replica)
{
    heap_free(replica->entries);
}

static struct record_cursor cursor_of(const Percept__Link__Update *update)
{
    return (struct record_cursor){update->records.data, update->records.len,
                                  (int64_t)update->time_us};
}

/* Checks the whole update and makes room for it, so that it applies whole or not at all. */
static percept_status prepare(struct replica *replica, const Percept__Link__Update *update)
{
    if (update->number == 0 || update->time_us > INT64_MAX || update->units_per_m == 0 ||
        update->light > RECORD_LIGHT_STEPS || update->needs >= PACKET_WINDOW ||
        update->needs >= update->number)
        return PERCEPT_INVALID;
    size_t wanted = replica->count;
    struct record_cursor cursor = cursor_of(update);
    for (struct record record; record_next(&cursor, &record);)
        wanted++;
    if (cursor.failed || wanted > REPLICA_OBSERVERS_MAX)
        return PERCEPT_INVALID;
    if (wanted <= replica->capacity)
        return PERCEPT_OK;
    struct replica_entry *entries = heap_resize(replica->entries, replica->count * sizeof *entries,
                                                2 * wanted * sizeof *entries);
    if (!entries)
        return PERCEPT_NO_MEMORY;
    replica->entries = entries;
    replica->capacity = 2 * wanted;
    return PERCEPT_OK;
}

static bool same_target(const struct record_target *a, const struct record_target *b)
{
    return a->id == b->id && a->confidence == b->confidence && a->state == b->state &&
           a->threat == b->threat && a->seen == b->seen &&
           memcmp(a->position, b->position, sizeof a->position) == 0;
}

/* As after a resend, or a change of pose alone. */
static bool same_summary(const struct record *a, const struct record *b)
{
    if (a->target_count != b->target_count)
        return false;
    for (size_t i = 0; i < a->target_count; i++)
        if (!same_target(&a->targets[i], &b->targets[i]))
            return false;
    return a->target_count == 0 ||
           (a->time_us == b->time_us && a->awareness == b->awareness && a->detect == b->detect);
}

/* A packet holds the latest state when it is made, so the higher number is never the older. */
static void apply_record(struct replica *replica, const struct record *record, uint64_t packet)
{
    size_t place = place_of(replica, record->observer);
    struct replica_entry *entry = &replica->entries[place];
    if (place == replica->count || entry->record.observer != record->observer) {
        memmove(entry + 1, entry, (replica->count++ - place) * sizeof *entry);
        *entry = (struct replica_entry){0};
    }
    if (packet <= entry->packet)
        return;
    bool is_news = !same_summary(&entry->record, record);
    *entry = (struct replica_entry){*record, packet};
    if (is_news)
        replica->changed(replica->context, record->observer);
}

static void drop_old_blanks(struct replica *replica)
{
    size_t kept = 0;
    for (size_t i = 0; i < replica->count; i++) {
        const struct replica_entry *entry = &replica->entries[i];
        if (record_is_blank(&entry->record) &&
            replica->window.newest - entry->packet >= PACKET_WINDOW)
            continue;
        if (kept != i)
            replica->entries[kept] = *entry;
        kept++;
    }
    replica->count = kept;
}

static void advance_sequence(struct replica *replica, const Percept__Link__Update *update)
{
    if (update->has_sequence && update->number > replica->claim_number) {
        replica->claim_number = update->number;
        replica->claim_needs = update->needs;
        replica->claim_sequence = update->sequence;
    }
    for (uint64_t back = 0; back <= replica->claim_needs; back++)
        if (!window_has(&replica->window, replica->claim_number - back))
            return;
    replica->sequence = replica->claim_sequence;
}

percept_status replica_apply(struct replica *replica, const Percept__Link__Update *update)
{
    if (update->stream == 0)
        return PERCEPT_OK;
    percept_status status = prepare(replica, update);
    if (status != PERCEPT_OK)
        return status;
    /* Even for an older stream: the answer tells a restarted daemon to start a newer one. */
    replica->owes_ack = true;
    if (update->stream > replica->stream) {
        replica->epoch = update->epoch;
        replica->time_us = (int64_t)update->time_us;
        replica_clear(replica);
        replica->stream = update->stream;
        replica->units_per_m = update->units_per_m;
    }
    if (update->stream != replica->stream || !window_is_fresh(&replica->window, update->number))
        return PERCEPT_OK;

    uint64_t newest_before = replica->window.newest;
    window_add(&replica->window, update->number);
    if (update->number > newest_before) {
        replica->time_us = (int64_t)update->time_us;
        replica->confirmed_revision = update->spectate_revision;
        replica->has_light = update->has_light;
        replica->light = (uint8_t)update->light;
    }
    struct record_cursor cursor = cursor_of(update);
    for (struct record record; record_next(&cursor, &record);)
        apply_record(replica, &record, update->number);
    advance_sequence(replica, update);
    if (replica->window.newest / PACKET_WINDOW != newest_before / PACKET_WINDOW)
        drop_old_blanks(replica);
    return PERCEPT_OK;
}

void replica_write_ack(struct replica *replica, struct ack_extras extras,
                       struct client_packet *message)
{
    Percept__Link__Ack ack = PERCEPT__LINK__ACK__INIT;
    ack.has_stream = ack.has_newest = ack.has_received = replica->stream != 0;
    ack.stream = replica->stream;
    ack.newest = replica->window.newest;
    ack.received = replica->window.received;
    ack.has_replica = true;
    ack.replica = replica->id;
    ack.has_ping = ack.ping = extras.ping;
    ack.has_renewed_until_us = extras.renews;
    ack.renewed_until_us = extras.renewed_until_us;

    Percept__Link__Spectate spectate = PERCEPT__LINK__SPECTATE__INIT;
    if (replica->spectate_revision > replica->confirmed_revision) {
        spectate.revision = replica->spectate_revision;
        spectate.n_viewpoint = replica->has_viewpoint ? 3 : 0;
        spectate.viewpoint = replica->viewpoint;
        spectate.has_poses = spectate.poses = replica->wants_poses;
        ack.spectate = &spectate;
    }
    packet_pack(message, &ack.base);
    replica->owes_ack = false;
}

void client_error_set(char error[CLIENT_ERROR_BYTES], const char *text)
{
    (void)snprintf(error, CLIENT_ERROR_BYTES, "%s", text);
    for (char *at = error; *at; at++)
        if (*at < ' ' || *at > '~')
            *at = '?';
}
