#include "engine/saving.h"

#include "base/archive.h"
#include "engine/checkpoint.h"
#include "engine/results.h"

enum {
    /* Of the encoding, and again of the sending: about a second each at 30 frames a second. */
    SLICES = 24,
    /* A checkpoint of this size takes about a millisecond, so it is not worth spreading. */
    LEAST_SLICE_BYTES = LINK_PART_BYTES
};

struct checkpoint_under_way {
    uint64_t sequence;
    int64_t time_us;
    struct archive_writer writer;
    byte_array draft, clients, bytes;
    bool encoded;
    struct checkpoint_sum sum;
    size_t sent;
};

static struct checkpoint beside_simulation(const struct engine *engine, const byte_array *clients)
{
    return (struct checkpoint){.clients = clients->items,
                               .clients_size = clients->count,
                               .match = engine->setup.match,
                               .match_size = engine->setup.match ? LINK_MATCH_BYTES : 0};
}

void saving_whole(struct engine *engine, byte_array *bytes)
{
    byte_array simulation = {0}, clients = {0};
    sim_save(engine->sim, &simulation);
    client_world_save(engine->clients, &clients);
    struct checkpoint checkpoint = beside_simulation(engine, &clients);
    checkpoint.simulation = simulation.items;
    checkpoint.simulation_size = simulation.count;
    checkpoint_wrap(&checkpoint, bytes);
    array_free(&simulation);
    array_free(&clients);
}

static void start(struct engine *engine)
{
    struct checkpoint_under_way *saving = engine->saving = memory_alloc(1, sizeof *saving);
    saving->sequence = engine->done;
    saving->time_us = engine->status.time_us;
    saving->writer.bytes = &saving->draft;
    saving->writer.defers = true;
    saving->writer.copies = engine->spare_copies;
    saving->writer.copies.count = 0;
    engine->spare_copies = (byte_array){0};
    sim_write(engine->sim, &saving->writer);
    client_world_save(engine->clients, &saving->clients);
    checkpoint_begin(&saving->bytes);
}

void saving_cancel(struct engine *engine)
{
    struct checkpoint_under_way *saving = engine->saving;
    if (!saving)
        return;
    engine->spare_copies = saving->writer.copies;
    saving->writer.copies = (byte_array){0};
    archive_writer_free(&saving->writer);
    array_free(&saving->draft);
    array_free(&saving->clients);
    array_free(&saving->bytes);
    memory_free(saving);
    engine->saving = NULL;
}

static size_t slice_of(size_t size)
{
    return size / SLICES > LEAST_SLICE_BYTES ? size / SLICES : LEAST_SLICE_BYTES;
}

static void encode_slice(struct engine *engine, struct checkpoint_under_way *saving)
{
    struct archive_writer *writer = &saving->writer;
    saving->encoded = archive_finish_part(writer, slice_of(writer->copies.count), &saving->bytes);
    if (!saving->encoded)
        return;
    struct checkpoint rest = beside_simulation(engine, &saving->clients);
    checkpoint_end(&rest, &saving->bytes);
}

static void send_slice(struct engine *engine, struct checkpoint_under_way *saving)
{
    bool whole = checkpoint_sum_part(&saving->sum, &saving->bytes, slice_of(saving->bytes.count));
    size_t end = whole ? saving->bytes.count : saving->sum.covered;
    while (saving->sent < end) {
        size_t size = end - saving->sent < LINK_PART_BYTES ? end - saving->sent : LINK_PART_BYTES;
        HostLink__CheckpointPart part = HOST_LINK__CHECKPOINT_PART__INIT;
        part.sequence = saving->sequence;
        part.time_us = saving->time_us;
        part.data = binary(saving->bytes.items + saving->sent, size);
        part.first = saving->sent == 0;
        saving->sent += size;
        part.more = !whole || saving->sent < end;
        results_emit(engine, OUTPUT_CHECKPOINT, part.first,
                     RESPONSE(CHECKPOINT, checkpoint, &part));
    }
    if (whole)
        saving_cancel(engine);
}

static void take_slice(struct engine *engine)
{
    if (!engine->saving->encoded)
        encode_slice(engine, engine->saving);
    if (engine->saving->encoded)
        send_slice(engine, engine->saving);
}

static void finish(struct engine *engine)
{
    while (engine->saving)
        take_slice(engine);
}

bool saving_continue(struct engine *engine)
{
    int64_t interval_us = engine->setup.options.checkpoint_interval_us;
    if (interval_us == 0 || engine->status.time_us < engine->checkpoint_due_us) {
        if (engine->saving)
            take_slice(engine);
        return engine->saving != NULL;
    }
    /* After a set-up, a restore or a change of host, the host has no checkpoint that is of use. */
    bool urgent = engine->checkpoint_due_us == 0;
    engine->checkpoint_due_us = engine->status.time_us + interval_us;
    if (urgent)
        saving_cancel(engine);
    finish(engine);
    start(engine);
    if (urgent || engine->saving->writer.copies.count <= LEAST_SLICE_BYTES)
        finish(engine);
    return engine->saving != NULL;
}
