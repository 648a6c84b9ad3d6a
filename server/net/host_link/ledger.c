#include "net/host_link/ledger.h"

void ledger_add(struct ledger *ledger, struct packet *packet, uint64_t sequence)
{
    array_push(&ledger->entries, (struct ledger_entry){packet_retain(packet), sequence});
}

uint64_t ledger_last_number(const struct ledger *ledger)
{
    return ledger->acknowledged + ledger->entries.count;
}

bool ledger_acknowledge(struct ledger *ledger, uint64_t number)
{
    if (number > ledger_last_number(ledger))
        return false;
    if (number <= ledger->acknowledged)
        return true;
    struct ledger_entry *entries = ledger->entries.items;
    size_t count = number - ledger->acknowledged;
    for (size_t i = 0; i < count; i++)
        packet_release(entries[i].packet);
    ledger->acknowledged = number;
    ledger->acknowledged_sequence = entries[count - 1].sequence;
    ledger->entries.count -= count;
    memmove(entries, entries + count, ledger->entries.count * sizeof *entries);
    return true;
}

void ledger_free(struct ledger *ledger)
{
    ledger_acknowledge(ledger, ledger_last_number(ledger));
    array_free(&ledger->entries);
}
