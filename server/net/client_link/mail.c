#include "net/client_link/mail.h"

void bulletin_move(struct bulletin *to, struct bulletin *from)
{
    if (to->notices.count == 0) {
        struct bulletin spare = *to;
        to->notices = from->notices;
        to->bytes = from->bytes;
        from->notices = spare.notices;
        from->bytes = spare.bytes;
    } else {
        array_append(&to->notices, from->notices.items, from->notices.count);
        array_append(&to->bytes, from->bytes.items, from->bytes.count);
    }
    if (from->units_per_m)
        to->units_per_m = from->units_per_m;
    to->target_states += from->target_states;
    to->forbidden += from->forbidden;
    to->over_clients += from->over_clients;
    to->replication_us += from->replication_us;
    bulletin_clear(from);
}

void bulletin_clear(struct bulletin *bulletin)
{
    bulletin->notices.count = bulletin->bytes.count = 0;
    *bulletin = (struct bulletin){.notices = bulletin->notices, .bytes = bulletin->bytes};
}

void bulletin_free(struct bulletin *bulletin)
{
    array_free(&bulletin->notices);
    array_free(&bulletin->bytes);
}
