/* Limits the rate of one client's messages. The bucket holds one second's worth. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A zeroed one is full. */
struct token_bucket {
    int64_t spent_thousandths; /* below 0 while the client owes acknowledgements */
    uint64_t checked_ms;
};

/* Pays for one message. False if the client is over its rate. */
bool token_bucket_take(struct token_bucket *bucket, uint32_t per_s, uint64_t now_ms);
/* Each packet that is sent to a client earns it one message, for the acknowledgement. */
void token_bucket_credit(struct token_bucket *bucket, uint32_t packets);
