/* From what a view holds to what the wire carries. */
#pragma once

#include "engine/clients/delivery.h"
#include "proto/client_link/record.h"
#include "sim/summaries/view.h"

/* The body is in `room`, or else lasts as long as the entry stays as it is. */
struct delivery_record quantize_entry(const struct view_entry *entry, enum coordinates coordinates,
                                      unsigned char room[RECORD_BODY_MAX]);
