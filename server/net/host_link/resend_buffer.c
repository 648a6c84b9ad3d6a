#include "net/host_link/resend_buffer.h"

void resend_buffer_add(struct resend_buffer *resend_buffer, struct packet *packet,
                       uint64_t sequence)
{
    array_push(&resend_buffer->entries,
               (struct resend_buffer_entry){packet_retain(packet), sequence});
}

uint64_t resend_buffer_last_number(const struct resend_buffer *resend_buffer)
{
    return resend_buffer->acknowledged + resend_buffer->entries.count;
}

bool resend_buffer_acknowledge(struct resend_buffer *resend_buffer, uint64_t number)
{
    if (number > resend_buffer_last_number(resend_buffer))
        return false;
    if (number <= resend_buffer->acknowledged)
        return true;
    struct resend_buffer_entry *entries = resend_buffer->entries.items;
    size_t count = number - resend_buffer->acknowledged;
    for (size_t i = 0; i < count; i++)
        packet_release(entries[i].packet);
    resend_buffer->acknowledged = number;
    resend_buffer->acknowledged_sequence = entries[count - 1].sequence;
    resend_buffer->entries.count -= count;
    memmove(entries, entries + count, resend_buffer->entries.count * sizeof *entries);
    return true;
}

void resend_buffer_free(struct resend_buffer *resend_buffer)
{
    resend_buffer_acknowledge(resend_buffer, resend_buffer_last_number(resend_buffer));
    array_free(&resend_buffer->entries);
}
