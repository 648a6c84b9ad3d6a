#include "byte_queue.h"

#include "proto/heap.h"

#include <string.h>

enum {
    FIRST_BYTES = 256,
    KEPT_MAX_BYTES = 32 << 20 /* a level that passed through once is not paid for all match */
};

void *percept_queue_room(struct byte_queue *queue, size_t size)
{
    if (queue->bytes && size <= queue->capacity - queue->end)
        return queue->bytes + queue->end;
    size_t held = queue_size(queue);
    if (size > SIZE_MAX / 2 - held)
        return NULL;
    /* Sliding leaves as much free as it moved, so that its cost is spread over what comes next. */
    size_t wanted = 2 * held + size;
    if (!queue->bytes || wanted > queue->capacity) {
        size_t capacity = wanted > FIRST_BYTES ? wanted : FIRST_BYTES;
        uint8_t *bytes = heap_resize(queue->bytes, queue->end, capacity);
        if (!bytes)
            return NULL;
        queue->bytes = bytes;
        queue->capacity = capacity;
    }
    memmove(queue->bytes, queue->bytes + queue->start, held);
    queue->start = 0;
    queue->end = held;
    return queue->bytes + held;
}

void *percept_queue_add(struct byte_queue *queue, size_t size)
{
    void *room = percept_queue_room(queue, size);
    if (room)
        queue->end += size;
    return room;
}

bool percept_queue_append(struct byte_queue *queue, const void *bytes, size_t size)
{
    void *room = percept_queue_add(queue, size);
    if (room && size > 0)
        memcpy(room, bytes, size);
    return room != NULL;
}

void percept_queue_drop(struct byte_queue *queue, size_t size)
{
    queue->start += size;
    if (queue->start == queue->end && queue->capacity > KEPT_MAX_BYTES)
        percept_queue_free(queue);
    else if (queue->start == queue->end)
        queue_clear(queue);
}

void percept_queue_free(struct byte_queue *queue)
{
    heap_free(queue->bytes);
    *queue = (struct byte_queue){0};
}
