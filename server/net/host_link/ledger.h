/* The results that a host has not confirmed, kept so that a resume has no gap. A zeroed one is
 * empty. */
#pragma once

#include "base/array.h"
#include "net/host_link/packet.h"

#include <stdbool.h>

struct ledger_entry {
    struct packet *packet;
    uint64_t sequence;
};

struct ledger {
    ARRAY(struct ledger_entry) entries;
    uint64_t acknowledged;          /* the first entry's number is this plus 1 */
    uint64_t acknowledged_sequence; /* the last request that the host knows to be done */
};

/* Retains the next result. */
void ledger_add(struct ledger *ledger, struct packet *packet, uint64_t sequence);
uint64_t ledger_last_number(const struct ledger *ledger);
/* Forgets the results up to `number`. False if there has been none such. */
bool ledger_acknowledge(struct ledger *ledger, uint64_t number);
void ledger_free(struct ledger *ledger);
