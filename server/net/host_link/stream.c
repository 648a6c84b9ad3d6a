#include "net/host_link/stream.h"

#include "base/array.h"
#include "proto/host_link/framing.h"

enum {
    LOGIN_READ_BYTES = 4096,
    READ_BYTES = 256 << 10,
    KEPT_BUFFER_BYTES = 4 << 20,
    LINGER_MS = 1000
};

struct stream {
    union socket socket;
    uv_timer_t linger;
    uv_shutdown_t shutdown;
    int open_handles;
    const struct stream_handler *handler; /* NULL once ended */
    void *context;
    struct host_counters *counters;
    char origin[ADDRESS_TEXT_BYTES];

    byte_array input;
    size_t limit, skipping;
    bool paused, delivering;
    size_t queued_bytes;
};

struct write {
    uv_write_t request;
    struct packet *packet;
};

/* Gives how many of the bytes it used: 0 if they hold no whole step. */
static size_t deliver_one(struct stream *stream, const uint8_t *bytes, size_t available)
{
    if (stream->skipping > 0) {
        size_t skipped = stream->skipping < available ? stream->skipping : available;
        stream->skipping -= skipped;
        return skipped;
    }
    if (available < LINK_PREFIX_BYTES)
        return 0;
    size_t size = link_read_prefix(bytes);
    if (size > stream->limit) {
        stream->skipping = size;
        stream->handler->message(stream->context, NULL, size);
        return LINK_PREFIX_BYTES;
    }
    if (available - LINK_PREFIX_BYTES < size)
        return 0;
    stream->handler->message(stream->context, bytes + LINK_PREFIX_BYTES, size);
    return LINK_PREFIX_BYTES + size;
}

static void deliver(struct stream *stream)
{
    byte_array *input = &stream->input;
    size_t done = 0;
    stream->delivering = true;
    for (size_t used = 1; used > 0 && done < input->count && stream->handler && !stream->paused;) {
        used = deliver_one(stream, input->items + done, input->count - done);
        done += used;
    }
    stream->delivering = false;
    if (done == 0)
        return;
    input->count -= done;
    memmove(input->items, input->items + done, input->count);
    if (input->count == 0 && input->capacity > KEPT_BUFFER_BYTES)
        array_free(input);
}

static bool grow_input(byte_array *input, size_t size)
{
    if (size <= input->capacity)
        return true;
    size_t capacity = size > 2 * input->capacity ? size : 2 * input->capacity;
    unsigned char *items = memory_try_resize(input->items, capacity);
    if (items)
        *input = (byte_array){.items = items, .count = input->count, .capacity = capacity};
    return items != NULL;
}

/* Room grows with what has arrived, never with what a prefix promises. */
static void give_room(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)suggested;
    struct stream *stream = handle->data;
    size_t room = stream->limit > LINK_HANDSHAKE_BYTES ? READ_BYTES : LOGIN_READ_BYTES;
    if (!grow_input(&stream->input, stream->input.count + room)) {
        *buffer = uv_buf_init(NULL, 0); /* libuv then reports an error, and only this peer goes */
        return;
    }
    *buffer = uv_buf_init((char *)stream->input.items + stream->input.count, (unsigned)room);
}

static void on_read(uv_stream_t *handle, ssize_t size, const uv_buf_t *buffer)
{
    (void)buffer;
    struct stream *stream = handle->data;
    if (size < 0) {
        stream->handler->lost(stream->context);
        return;
    }
    stream->counters->received_bytes += (size_t)size;
    stream->input.count += (size_t)size;
    deliver(stream);
}

static void on_closed(uv_handle_t *handle)
{
    struct stream *stream = handle->data;
    if (--stream->open_handles > 0)
        return;
    stream->counters->connections--;
    array_free(&stream->input);
    memory_free(stream);
}

static void close_now(struct stream *stream)
{
    if (uv_is_closing(&stream->socket.handle))
        return;
    uv_close(&stream->socket.handle, on_closed);
    uv_close((uv_handle_t *)&stream->linger, on_closed);
}

static void on_shutdown(uv_shutdown_t *request, int status)
{
    (void)status;
    close_now(request->handle->data);
}

static void on_lingered(uv_timer_t *timer)
{
    close_now(timer->data);
}

void stream_end(struct stream *stream)
{
    stream->handler = NULL;
    uv_read_stop(&stream->socket.stream);
    if (uv_shutdown(&stream->shutdown, &stream->socket.stream, on_shutdown) == 0)
        uv_timer_start(&stream->linger, on_lingered, LINGER_MS, 0);
    else
        close_now(stream);
}

struct stream *stream_accept(union socket *listener, const struct stream_handler *handler,
                             void *context, struct host_counters *counters)
{
    struct stream *stream = memory_alloc(1, sizeof *stream);
    *stream = (struct stream){.open_handles = 2,
                              .handler = handler,
                              .context = context,
                              .counters = counters,
                              .limit = LINK_HANDSHAKE_BYTES};
    counters->connections++;
    uv_timer_init(listener->handle.loop, &stream->linger);
    bool accepted = socket_accept(listener, &stream->socket, stream->origin);
    stream->socket.handle.data = stream->linger.data = stream;
    if (accepted && uv_read_start(&stream->socket.stream, give_room, on_read) == 0)
        return stream;
    close_now(stream);
    return NULL;
}

const char *stream_origin(const struct stream *stream)
{
    return stream->origin;
}

void stream_set_limit(struct stream *stream, size_t message_bytes)
{
    stream->limit = message_bytes;
}

void stream_pause(struct stream *stream, bool paused)
{
    if (paused == stream->paused)
        return;
    stream->paused = paused;
    if (paused)
        uv_read_stop(&stream->socket.stream);
    else if (uv_read_start(&stream->socket.stream, give_room, on_read) != 0)
        stream->handler->lost(stream->context);
    else if (!stream->delivering)
        deliver(stream);
}

bool stream_is_paused(const struct stream *stream)
{
    return stream->paused;
}

/* A failed write ends nothing: the peer's last messages, a goodbye perhaps, are still to be read.
 */
static void on_written(uv_write_t *request, int status)
{
    struct write *write = (struct write *)request;
    struct stream *stream = request->handle->data;
    size_t size = write->packet->size;
    stream->queued_bytes -= size;
    stream->counters->queued_bytes -= size;
    stream->counters->sent_bytes += status == 0 ? size : 0;
    packet_release(write->packet);
    memory_free(write);
    if (stream->handler)
        stream->handler->wrote(stream->context);
}

void stream_send(struct stream *stream, struct packet *packet)
{
    struct write *write = memory_alloc(1, sizeof *write);
    uv_buf_t buffer = uv_buf_init((char *)packet->bytes, (unsigned)packet->size);
    if (uv_write(&write->request, &stream->socket.stream, &buffer, 1, on_written) != 0) {
        memory_free(write);
        return;
    }
    write->packet = packet_retain(packet);
    stream->queued_bytes += packet->size;
    stream->counters->queued_bytes += packet->size;
}

void stream_respond(struct stream *stream, const HostLink__Response *response)
{
    struct packet *packet = packet_create(response);
    stream_send(stream, packet);
    packet_release(packet);
}

size_t stream_queued_bytes(const struct stream *stream)
{
    return stream->queued_bytes;
}
