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
    percept_journal_trim(&recovery->journal, serial);
    recovery->trusted_from = serial;
}

void percept_recovery_note_frame(percept_host *host, HostLink__Item *const *items, size_t count)
{
    struct recovery *recovery = &host->recovery;
    if (!link_can_reconnect(&host->link))
        return;
    int64_t serial = outbox_last(&host->outbox);
    for (size_t i = 0; i < count; i++)
        if (!percept_journal_note(&recovery->journal, items[i], serial))
            end_for_memory(host);
    if (percept_journal_removals(&recovery->journal) > JOURNAL_REMOVALS_MAX)
        forget_checkpoint(recovery, serial);
}

static void adopt(struct recovery *recovery, struct byte_queue *checkpoint, int64_t serial,
                  int64_t time_us)
{
    swap(&recovery->latest, checkpoint);
    recovery->latest_time_us = time_us;
    recovery->trusted_from = serial;
    percept_journal_trim(&recovery->journal, serial);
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

static bool queue_built_frame(percept_host *host, struct frame_builder *builder, int64_t time_us)
{
    bool queued = builder->error.status == PERCEPT_OK &&
                  percept_requests_add_quiet_frames(host, builder, time_us);
    percept_builder_free(builder);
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
    struct frame_builder builder = {0};
    percept_journal_write_revocations(&host->recovery.journal, &builder);
    if (!queue_built_frame(host, &builder, 0))
        end_for_memory(host);
}

void percept_recovery_begin_set_up(percept_host *host)
{
    host->recovery.stage = RECOVERY_SETTING_UP;
    /* Old poses may name entities that do not exist yet, and the set-up places all of them anyway.
     */
    percept_builder_forget_poses(&host->frame);
}

static bool queue_recovery(percept_host *host)
{
    struct recovery *recovery = &host->recovery;
    bool has_checkpoint = queue_size(&recovery->latest) > 0;
    if (!queue_restore(host, &recovery->latest, REQUEST_RECOVER))
        return false;
    int64_t time_us = has_checkpoint ? recovery->latest_time_us : 0;
    struct frame_builder builder = {0};
    if (has_checkpoint)
        percept_journal_write_removals(&recovery->journal, &builder);
    percept_journal_write_revocations(&recovery->journal, &builder);
    percept_journal_write_grants(&recovery->journal, &builder);
    if (!queue_built_frame(host, &builder, time_us))
        return false;
    /* A frame ends the grants of what it leaves removed, even an id that the set-up will reuse. */
    builder = (struct frame_builder){0};
    percept_journal_write_grants(&recovery->journal, &builder);
    return queue_built_frame(host, &builder, time_us);
}

percept_status percept_recovery_prepare(percept_host *host, int64_t time_us)
{
    struct recovery *recovery = &host->recovery;
    if (recovery->stage == RECOVERY_NONE)
        return PERCEPT_OK;
    if (recovery->stage == RECOVERY_UNREPORTED)
        return percept_fail(&host->error, PERCEPT_BUSY,
                            "the daemon has lost the world: take the events that are waiting");
    int64_t before = outbox_last(&host->outbox);
    /* The game has gone back in time, by a restore that was lost with the daemon. */
    if (time_us < recovery->latest_time_us)
        forget_checkpoint(recovery, before);
    if (!queue_recovery(host)) {
        percept_outbox_undo(&host->outbox, before);
        return fail_no_memory(&host->error);
    }
    percept_journal_resent(&recovery->journal, outbox_last(&host->outbox));
    /* Only a checkpoint from after the game's set-up is better than the one that is held. */
    recovery->trusted_from = outbox_last(&host->outbox) + 1;
    recovery->stage = RECOVERY_NONE;
    return PERCEPT_OK;
}

percept_status percept_host_restore(percept_host *host, const void *bytes, size_t size)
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
    percept_queue_free(&recovery->latest);
    percept_queue_free(&recovery->arriving);
    percept_queue_free(&recovery->restoring);
}
