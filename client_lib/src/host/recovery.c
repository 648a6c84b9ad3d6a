#include "recovery.h"

#include "requests.h"

static void end_for_memory(percept_host *host)
{
    percept_link_end(&host->link, PERCEPT_NO_MEMORY, "out of memory while preparing for its loss");
}

static void swap(struct byte_queue *a, struct byte_queue *b)
{
    struct byte_queue was_a = *a;
    *a = *b;
    *b = was_a;
}

/* What happened up to this serial is no longer known, so only a later checkpoint will do. */
static void forget_checkpoint(struct recovery *recovery, int64_t serial)
{
    percept_queue_free(&recovery->latest);
    recovery->latest_time_us = 0;
    percept_log_trim(&recovery->journal.log, serial);
    recovery->trusted_from = serial;
}

/* Whether there is, or may be, a checkpoint to play the journal on. */
static bool expects_checkpoint(const percept_host *host)
{
    const HostLink__Field *field =
        percept_item_field(builder_items(&host->options)[0], "checkpoint_interval_s");
    bool is_off =
        field && (field->n_numbers == 1 ? field->numbers[0] == 0 : percept_field_id(field, 0) == 0);
    return !is_off ||
           queue_size(&host->recovery.latest) + queue_size(&host->recovery.restoring) > 0;
}

void percept_recovery_note_frame(percept_host *host, HostLink__Item *const *items, size_t count,
                                 int64_t time_us)
{
    struct recovery *recovery = &host->recovery;
    if (!link_can_reconnect(&host->link))
        return;
    struct sent_frame frame = {items, count, outbox_last(&host->outbox), time_us,
                               expects_checkpoint(host)};
    bool noted = percept_journal_note_frame(&recovery->journal, &host->rules, &frame,
                                            recovery->latest_time_us);
    for (size_t i = 0; noted && i < count; i++)
        noted = percept_grants_note(&recovery->grants, items[i]);
    if (!noted)
        end_for_memory(host);
    if (recovery->journal.log.merged_size > JOURNAL_MAX_BYTES)
        forget_checkpoint(recovery, frame.serial);
}

static void adopt(struct recovery *recovery, struct byte_queue *checkpoint, int64_t serial,
                  int64_t time_us)
{
    swap(&recovery->latest, checkpoint);
    recovery->latest_time_us = time_us;
    recovery->trusted_from = serial;
    percept_log_trim(&recovery->journal.log, serial);
}

void percept_recovery_add_part(percept_host *host, const HostLink__CheckpointPart *part)
{
    struct recovery *recovery = &host->recovery;
    if (part->first) {
        queue_clear(&recovery->arriving);
        recovery->is_arriving = true;
    }
    /* A checkpoint that does not fit is skipped; the previous one and its journal still work. */
    recovery->is_arriving =
        recovery->is_arriving && queue_size(&recovery->arriving) < UNANSWERED_MAX_BYTES &&
        percept_queue_append(&recovery->arriving, part->data.data, part->data.len);
    if (!recovery->is_arriving || part->more)
        return;
    recovery->is_arriving = false;
    int64_t serial = outbox_serial(&host->outbox, part->sequence);
    if (recovery->stage == RECOVERY_NONE && serial >= recovery->trusted_from)
        adopt(recovery, &recovery->arriving, serial, part->time_us);
}

void percept_recovery_restored(percept_host *host, int64_t serial, int64_t time_us)
{
    struct recovery *recovery = &host->recovery;
    if (serial == recovery->restoring_serial && serial >= recovery->trusted_from)
        adopt(recovery, &recovery->restoring, serial, time_us);
    else if (serial >= recovery->trusted_from)
        forget_checkpoint(recovery, serial);
    if (serial == recovery->restoring_serial)
        percept_queue_free(&recovery->restoring);
}

static bool queue_restore(percept_host *host, const struct byte_queue *checkpoint,
                          enum request_kind last_kind)
{
    HostLink__RestorePart part = HOST_LINK__RESTORE_PART__INIT;
    HostLink__Request message = HOST_LINK__REQUEST__INIT;
    message.body_case = HOST_LINK__REQUEST__BODY_RESTORE;
    message.restore = &part;
    for (size_t done = 0; done < queue_size(checkpoint); done += part.data.len) {
        size_t left = queue_size(checkpoint) - done;
        part.more = left > LINK_PART_BYTES;
        part.data = (ProtobufCBinaryData){part.more ? LINK_PART_BYTES : left,
                                          (uint8_t *)queue_front(checkpoint) + done};
        struct pending_request request = {.kind = part.more ? REQUEST_PLAIN : last_kind};
        if (!percept_outbox_add(&host->outbox, &message, request))
            return false;
    }
    return true;
}

static bool queue_grants(percept_host *host, int64_t time_us)
{
    struct frame_builder builder = {0};
    percept_grants_write(&host->recovery.grants, &builder);
    bool queued = builder.error.status == PERCEPT_OK &&
                  percept_requests_add_quiet_frames(host, builder_items(&builder),
                                                    builder_count(&builder), time_us);
    percept_builder_free(&builder);
    return queued;
}

void percept_recovery_lose_world(percept_host *host)
{
    /* If the game has not yet taken the last loss's event, that one covers this loss too. */
    if (host->recovery.stage != RECOVERY_UNREPORTED) {
        percept_event lost = percept_event_blank(PERCEPT_EVENT_WORLD_LOST, host->time_us);
        lost.text = "the daemon has lost the world: upload the meshes and run the set-up again";
        percept_inbox_add(&host->inbox, &lost);
    }
    host->recovery.stage = RECOVERY_UNREPORTED;
    percept_mirror_replace(&host->mirror, NULL);

    /* The new world takes logins already, and the game may be slow to set it up. */
    if (!queue_grants(host, 0))
        end_for_memory(host);
}

void percept_recovery_begin_set_up(percept_host *host)
{
    host->recovery.stage = RECOVERY_SETTING_UP;
    /* Old poses may name entities that do not exist yet, and the set-up places all of them anyway.
     */
    percept_builder_forget_poses(&host->frame);
}

static bool queue_journal(percept_host *host)
{
    bool queued = true;
    struct log_reader reader = {.log = &host->recovery.journal.log};
    while (percept_log_next_frame(&reader))
        queued = queued && percept_requests_add_quiet_frames(host, reader.items, reader.count,
                                                             reader.time_us);
    return queued && !reader.out_of_memory;
}

static bool queue_recovery(percept_host *host, int64_t latest_us)
{
    struct recovery *recovery = &host->recovery;
    int64_t end_us;
    if (!percept_journal_merge(&recovery->journal, recovery->latest_time_us, &end_us)) {
        end_for_memory(host);
        return false;
    }
    /* The game has gone back in time, by a restore that was lost with the daemon. */
    if (end_us > latest_us) {
        forget_checkpoint(recovery, outbox_last(&host->outbox));
        end_us = 0;
    }
    return queue_restore(host, &recovery->latest, REQUEST_RECOVER) && queue_journal(host) &&
           queue_grants(host, end_us);
}

percept_status percept_recovery_prepare(percept_host *host, int64_t latest_us)
{
    struct recovery *recovery = &host->recovery;
    if (recovery->stage == RECOVERY_NONE)
        return PERCEPT_OK;
    if (recovery->stage == RECOVERY_UNREPORTED)
        return percept_fail(&host->error, PERCEPT_BUSY,
                            "the daemon has lost the world: take the events that are waiting");
    int64_t before = outbox_last(&host->outbox);
    if (!queue_recovery(host, latest_us)) {
        percept_outbox_undo(&host->outbox, before);
        return fail_no_memory(&host->error);
    }
    percept_journal_resent(&recovery->journal, outbox_last(&host->outbox));
    /* Only a checkpoint from after the game's set-up is better than the one that is held. */
    recovery->trusted_from = outbox_last(&host->outbox) + 1;
    recovery->stage = RECOVERY_NONE;
    recovery->needs_listing = true;
    return PERCEPT_OK;
}

percept_status percept_recovery_restore(percept_host *host, const void *bytes, size_t size)
{
    percept_status status = percept_host_can_send(host);
    if (status != PERCEPT_OK)
        return status;
    if (!bytes || size == 0 || size > UNANSWERED_MAX_BYTES)
        return percept_fail(&host->error, PERCEPT_INVALID,
                            "restore: a checkpoint has from 1 byte to 1 GiB");
    status = percept_recovery_prepare(host, INT64_MAX);
    if (status != PERCEPT_OK)
        return status;

    struct byte_queue checkpoint = {0};
    int64_t before = outbox_last(&host->outbox);
    if (percept_queue_append(&checkpoint, bytes, size) &&
        queue_restore(host, &checkpoint, REQUEST_RESTORE)) {
        swap(&host->recovery.restoring, &checkpoint);
        host->recovery.journal.was_restored = true;
        host->recovery.restoring_serial = outbox_last(&host->outbox);
        percept_outbox_send(&host->outbox, &host->link);
    } else {
        percept_outbox_undo(&host->outbox, before);
        status = fail_no_memory(&host->error);
    }
    percept_queue_free(&checkpoint);
    return status;
}

void percept_recovery_free(struct recovery *recovery)
{
    percept_journal_free(&recovery->journal);
    percept_grants_free(&recovery->grants);
    percept_queue_free(&recovery->latest);
    percept_queue_free(&recovery->arriving);
    percept_queue_free(&recovery->restoring);
}
