#include "engine/clients/token_bucket.h"

#include "proto/client_link/packet.h"

enum {
    MESSAGE = 1000, /* in thousandths, so that one millisecond earns a whole number */
    SECOND_MS = 1000
};

bool token_bucket_take(struct token_bucket *bucket, uint32_t per_s, uint64_t now_ms)
{
    uint64_t elapsed_ms = now_ms > bucket->checked_ms ? now_ms - bucket->checked_ms : 0;
    int64_t earned = (int64_t)(elapsed_ms < SECOND_MS ? elapsed_ms : SECOND_MS) * per_s;
    int64_t *spent = &bucket->spent_thousandths;
    bucket->checked_ms += elapsed_ms;
    if (*spent > 0)
        *spent = *spent > earned ? *spent - earned : 0;
    if (*spent + MESSAGE > (int64_t)per_s * MESSAGE)
        return false;
    *spent += MESSAGE;
    return true;
}

void token_bucket_credit(struct token_bucket *bucket, uint32_t packets)
{
    const int64_t least = -(int64_t)PACKET_WINDOW * MESSAGE;
    int64_t spent = bucket->spent_thousandths - (int64_t)packets * MESSAGE;
    bucket->spent_thousandths = spent > least ? spent : least;
}
