/* The results that a host has not confirmed, kept so that a resume has no gap. A zeroed one is
 * empty. */
#pragma once

#include "base/array.h"
#include "engine/wire/packet.h"

#include <stdbool.h>

struct resend_buffer_entry {
    struct packet *packet;
    uint64_t sequence;
};

struct resend_buffer {
    ARRAY(struct resend_buffer_entry) entries;
    uint64_t acknowledged;          /* the first entry's number is this plus 1 */
    uint64_t acknowledged_sequence; /* the last request that the host knows to be done */
};

/* Retains the next result. */
void resend_buffer_add(struct resend_buffer *resend_buffer, struct packet *packet,
                       uint64_t sequence);
uint64_t resend_buffer_last_number(const struct resend_buffer *resend_buffer);
/* Forgets the results up to `number`. False if there has been none such. */
bool resend_buffer_acknowledge(struct resend_buffer *resend_buffer, uint64_t number);
void resend_buffer_free(struct resend_buffer *resend_buffer);
