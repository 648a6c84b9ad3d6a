/* From what a view holds to what the wire carries. */
#pragma once

#include "proto/client_link/record.h"
#include "sim/summaries/view.h"

void quantize_entry(const struct view_entry *entry, enum coordinates coordinates,
                    struct record *record);
