#include "files/recording/writer.h"

#include "engine/recording/record.h"
#include "files/level/file.h"
#include "system/thread.h"

#include <uv.h>

struct queued_entry {
    struct queued_entry *next;
    struct recording_entry entry;
};

struct writer {
    struct recording_sink sink; /* first, so that a pointer to it is a pointer to this */
    char *path;
    int file;
    size_t queue_limit;
    struct thread thread;
    /* Its own, so that it can still write the last frames of a world whose memory ran out. */
    struct memory_account *memory;
    const char *_Atomic failure;
    bool failure_told;

    struct mutex lock; /* guards the rest */
    struct condition wake;
    struct queued_entry *first, *last;
    /* A mesh that waits is not counted, since the world holds it anyway. */
    size_t queued_bytes;
    bool closing;
};

static void write_bytes(struct writer *writer, const void *bytes, size_t size)
{
    int status = file_write_all(writer->file, bytes, size);
    if (status < 0)
        writer->failure = uv_strerror(status);
}

static void finish_entry(void *context)
{
    struct recording_entry *entry = context;
    if (!recording_entry_finish(entry))
        array_free(&entry->bytes);
}

static void write_entry(struct writer *writer, struct recording_entry *entry)
{
    if (writer->failure)
        return;
    if (!memory_run(writer->memory, finish_entry, entry)) {
        writer->failure = "there is not enough memory for a mesh";
        entry->bytes = (byte_array){0}; /* the account frees whatever it held */
    } else if (entry->bytes.count == 0) {
        writer->failure = "a mesh is larger than 2 GiB";
    } else {
        write_bytes(writer, entry->bytes.items, entry->bytes.count);
    }
}

/* Frees up the room of what was written, and waits for more. NULL when all is done. */
static struct queued_entry *next_batch(struct writer *writer, size_t written)
{
    mutex_lock(&writer->lock);
    writer->queued_bytes -= written;
    while (!writer->first && !writer->closing)
        condition_wait(&writer->wake, &writer->lock);
    struct queued_entry *batch = writer->first;
    writer->first = NULL;
    mutex_unlock(&writer->lock);
    return batch;
}

static void write_until_closed(void *context)
{
    struct writer *writer = context;
    size_t written = 0;
    for (struct queued_entry *queued; (queued = next_batch(writer, written));) {
        written = 0;
        for (struct queued_entry *next; queued; queued = next) {
            next = queued->next;
            written += queued->entry.bytes.count;
            write_entry(writer, &queued->entry);
            recording_entry_free(&queued->entry);
            memory_free(queued);
        }
    }
}

static void put(struct recording_sink *sink, struct recording_entry entry)
{
    struct writer *writer = (struct writer *)sink;
    struct queued_entry *queued = memory_alloc(1, sizeof *queued);
    queued->entry = entry;
    mutex_lock(&writer->lock);
    writer->queued_bytes += entry.bytes.count;
    *(writer->first ? &writer->last->next : &writer->first) = queued;
    writer->last = queued;
    condition_broadcast(&writer->wake);
    mutex_unlock(&writer->lock);
}

static bool is_behind(struct recording_sink *sink)
{
    struct writer *writer = (struct writer *)sink;
    mutex_lock(&writer->lock);
    bool behind = writer->queued_bytes > writer->queue_limit;
    mutex_unlock(&writer->lock);
    return behind;
}

static const char *tell_failure(struct recording_sink *sink)
{
    struct writer *writer = (struct writer *)sink;
    const char *failure = writer->failure;
    writer->failure_told = failure != NULL;
    return failure;
}

static void destroy(struct writer *writer)
{
    memory_account_destroy(writer->memory);
    memory_free(writer->path);
    memory_free(writer);
}

/* Gives 0, or a libuv error. */
static int start(struct writer *writer)
{
    writer->memory = memory_account_create(NULL);
    if (!writer->memory)
        return UV_ENOMEM;
    writer->file = file_create(writer->path, UV_FS_O_TRUNC);
    if (writer->file < 0)
        return writer->file;
    unsigned char signature[STORED_SIGNATURE_BYTES];
    stored_sign(&recording_format, signature);
    write_bytes(writer, signature, sizeof signature);
    if (thread_start(&writer->thread, write_until_closed, writer))
        return 0;
    file_finish(writer->file);
    return UV_EAGAIN;
}

struct recording_sink *writer_open(const char *path, size_t queue_bytes, struct error *error)
{
    struct writer *writer = memory_alloc(1, sizeof *writer);
    *writer = (struct writer){.path = memory_copy_text(path),
                              .queue_limit = queue_bytes ? queue_bytes : WRITER_QUEUE_BYTES,
                              .lock = MUTEX_INIT,
                              .wake = CONDITION_INIT};
    writer->sink = (struct recording_sink){writer->path, put, is_behind, tell_failure};
    int status = start(writer);
    if (status == 0)
        return &writer->sink;
    error_format(error, "%s: cannot record there: %s", path, uv_strerror(status));
    destroy(writer);
    return NULL;
}

bool writer_close(struct recording_sink *sink, struct error *error)
{
    struct writer *writer = (struct writer *)sink;
    if (!writer)
        return true;
    mutex_lock(&writer->lock);
    writer->closing = true;
    condition_broadcast(&writer->wake);
    mutex_unlock(&writer->lock);
    thread_join(&writer->thread);
    int status = file_finish(writer->file);
    if (status < 0 && !writer->failure)
        writer->failure = uv_strerror(status);
    const char *failure = writer->failure_told ? NULL : writer->failure;
    if (failure)
        error_format(error, "%s: the recording stopped: %s", writer->path, failure);
    destroy(writer);
    return !failure;
}
