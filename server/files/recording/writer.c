#include "files/recording/writer.h"

#include "engine/level/cooked.h"
#include "files/level/file.h"

#include <uv.h>

/* A packed record, or a mesh that is still to be cooked. The world holds that mesh anyway, so it
 * does not count against the queue. */
struct entry {
    byte_array bytes;
    struct model *model;
};

typedef ARRAY(struct entry) entry_array;

struct writer {
    char *path;
    int file;
    bool broken; /* the file takes no more; only its thread looks */
    byte_array untaken;
    size_t queue_limit;
    uv_thread_t thread;

    uv_mutex_t lock; /* guards the rest */
    uv_cond_t wake;
    entry_array queue;
    size_t queued_bytes;
    bool closing, stopped, reported;
    struct error why;
};

static void stop(struct writer *writer, const char *cause)
{
    uv_mutex_lock(&writer->lock);
    if (!writer->stopped)
        error_format(&writer->why, "%s: the recording stopped: %s",
                     writer->path ? writer->path : "host", cause);
    writer->stopped = true;
    uv_mutex_unlock(&writer->lock);
}

static void break_off(struct writer *writer, const char *cause)
{
    writer->broken = true;
    stop(writer, cause);
}

static void emit(struct writer *writer, const void *bytes, size_t size)
{
    if (!writer->path) {
        array_append(&writer->untaken, bytes, size);
        return;
    }
    int status = file_write_all(writer->file, bytes, size);
    if (status < 0)
        break_off(writer, uv_strerror(status));
}

static bool pack_mesh(const struct model *model, byte_array *bytes)
{
    byte_array cooked = {0};
    uint8_t hash[MODEL_HASH_BYTES];
    cooked_encode(model_level(model), &cooked, hash);
    Recording__Mesh mesh = RECORDING__MESH__INIT;
    mesh.hash = (ProtobufCBinaryData){MODEL_HASH_BYTES, (uint8_t *)model_hash(model)};
    mesh.cooked = (ProtobufCBinaryData){cooked.count, cooked.items};
    Recording__Record record = RECORDING__RECORD__INIT;
    record.body_case = RECORDING__RECORD__BODY_MESH;
    record.mesh = &mesh;
    bool packed = record_pack(&record, bytes);
    array_free(&cooked);
    return packed;
}

static void write_entry(struct writer *writer, struct entry *entry)
{
    if (!writer->broken && entry->model && !pack_mesh(entry->model, &entry->bytes))
        break_off(writer, "a mesh is larger than 2 GiB");
    if (!writer->broken) {
        record_seal(&entry->bytes);
        emit(writer, entry->bytes.items, entry->bytes.count);
    }
    array_free(&entry->bytes);
    model_release(entry->model);
}

/* Frees up the room of what was written, and waits for more. False when all is done. */
static bool next_batch(struct writer *writer, size_t written, entry_array *batch)
{
    uv_mutex_lock(&writer->lock);
    writer->queued_bytes -= written;
    while (writer->queue.count == 0 && !writer->closing)
        uv_cond_wait(&writer->wake, &writer->lock);
    entry_array spare = *batch;
    *batch = writer->queue;
    writer->queue = spare;
    writer->queue.count = 0;
    uv_mutex_unlock(&writer->lock);
    return batch->count > 0;
}

static void write_until_closed(void *context)
{
    struct writer *writer = context;
    entry_array batch = {0};
    for (size_t written = 0; next_batch(writer, written, &batch);) {
        written = 0;
        array_for(entry, &batch) {
            written += entry->bytes.count;
            write_entry(writer, entry);
        }
    }
    array_free(&batch);
}

static void enqueue(struct writer *writer, struct entry entry)
{
    if (!writer->path) {
        write_entry(writer, &entry);
        return;
    }
    uv_mutex_lock(&writer->lock);
    writer->queued_bytes += entry.bytes.count;
    array_push(&writer->queue, entry);
    uv_cond_signal(&writer->wake);
    uv_mutex_unlock(&writer->lock);
}

/* The file is still sound, so it can say why it ends. */
static void give_up(struct writer *writer, const char *cause)
{
    Recording__Record record = RECORDING__RECORD__INIT;
    record.body_case = RECORDING__RECORD__BODY_STOPPED;
    record.stopped = (char *)cause;
    struct entry entry = {0};
    record_pack(&record, &entry.bytes);
    enqueue(writer, entry);
    stop(writer, cause);
}

static bool is_full(struct writer *writer)
{
    uv_mutex_lock(&writer->lock);
    bool full = writer->queued_bytes > writer->queue_limit;
    uv_mutex_unlock(&writer->lock);
    return full;
}

void writer_put(struct writer *writer, const Recording__Record *record)
{
    struct entry entry = {0};
    if (!writer_running(writer))
        return;
    if (is_full(writer))
        give_up(writer, "the disk could not keep up");
    else if (!record_pack(record, &entry.bytes))
        give_up(writer, "a record is larger than 2 GiB");
    else
        enqueue(writer, entry);
}

void writer_put_mesh(struct writer *writer, struct model *model)
{
    if (writer_running(writer))
        enqueue(writer, (struct entry){.model = model_retain(model)});
}

void writer_take(struct writer *writer, byte_array *bytes)
{
    array_append(bytes, writer->untaken.items, writer->untaken.count);
    array_free(&writer->untaken);
}

bool writer_running(struct writer *writer)
{
    uv_mutex_lock(&writer->lock);
    bool running = !writer->stopped;
    uv_mutex_unlock(&writer->lock);
    return running;
}

bool writer_report(struct writer *writer, struct error *why)
{
    uv_mutex_lock(&writer->lock);
    bool news = writer->stopped && !writer->reported;
    if (news) {
        *why = writer->why;
        writer->reported = true;
    }
    uv_mutex_unlock(&writer->lock);
    return news;
}

static void destroy(struct writer *writer)
{
    uv_cond_destroy(&writer->wake);
    uv_mutex_destroy(&writer->lock);
    array_free(&writer->queue);
    array_free(&writer->untaken);
    memory_free(writer->path);
    memory_free(writer);
}

/* 0, or a libuv error. */
static int start(struct writer *writer)
{
    writer->file = writer->path ? file_create(writer->path, UV_FS_O_TRUNC) : 0;
    if (writer->file < 0)
        return writer->file;
    unsigned char signature[STORED_SIGNATURE_BYTES];
    stored_sign(&recording_format, signature);
    emit(writer, signature, sizeof signature);
    int status = writer->path ? uv_thread_create(&writer->thread, write_until_closed, writer) : 0;
    if (status < 0)
        file_finish(writer->file);
    return status;
}

struct writer *writer_open(const char *path, size_t queue_bytes, struct error *error)
{
    struct writer *writer = memory_alloc(1, sizeof *writer);
    writer->path = memory_copy_text(path);
    writer->queue_limit = queue_bytes;
    if (uv_mutex_init(&writer->lock) != 0 || uv_cond_init(&writer->wake) != 0)
        abort(); /* only for lack of memory */
    int status = start(writer);
    if (status == 0)
        return writer;
    error_format(error, "%s: cannot record there: %s", writer->path, uv_strerror(status));
    destroy(writer);
    return NULL;
}

bool writer_close(struct writer *writer, struct error *error)
{
    if (writer->path) {
        uv_mutex_lock(&writer->lock);
        writer->closing = true;
        uv_cond_signal(&writer->wake);
        uv_mutex_unlock(&writer->lock);
        uv_thread_join(&writer->thread);
        int status = file_finish(writer->file);
        if (status < 0)
            stop(writer, uv_strerror(status));
    }
    bool whole = !writer_report(writer, error);
    destroy(writer);
    return whole;
}
