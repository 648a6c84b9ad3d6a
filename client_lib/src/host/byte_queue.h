/* A growable queue of bytes, or of structs of one type. A zeroed one is empty. It keeps its memory,
 * so steady use allocates nothing, and it reports running out instead of aborting the game. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct byte_queue {
    uint8_t *bytes;
    size_t start, end, capacity;
};

/* Space for `size` more bytes at the end, not yet counted; or NULL. It may move the contents. */
void *percept_queue_room(struct byte_queue *queue, size_t size);
/* The same, and counted. */
void *percept_queue_add(struct byte_queue *queue, size_t size);
bool percept_queue_append(struct byte_queue *queue, const void *bytes, size_t size);
/* From the front. Emptying a very large queue frees it. */
void percept_queue_drop(struct byte_queue *queue, size_t size);
void percept_queue_free(struct byte_queue *queue);

static inline size_t queue_size(const struct byte_queue *queue)
{
    return queue->end - queue->start;
}

static inline void *queue_front(const struct byte_queue *queue)
{
    return queue->bytes ? queue->bytes + queue->start : NULL;
}

static inline void queue_clear(struct byte_queue *queue)
{
    queue->start = queue->end = 0;
}

#define QUEUE_COUNT(queue, type) (queue_size(queue) / sizeof(type))
