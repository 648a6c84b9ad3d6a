/* A world as the viewer draws it, as JSON in glTF metres. tools/viewer/page/types.d.ts has the
 * shape. Its size and its cost are bounded whatever the world holds. */
#pragma once

#include "sim/summaries/world_view.h"

enum {
    SNAPSHOT_FANS_MAX = 32
};

struct snapshot_request {
    uint64_t focus;  /* an observer to show in more detail, or 0 */
    uint64_t target; /* or 0; it and the focus are written however large the crowd */
    uint64_t fans[SNAPSHOT_FANS_MAX]; /* others whose cones are cut where rays end */
    size_t fan_count;
};

void snapshot_write(const struct world_view *world_view, const struct snapshot_request *request,
                    byte_array *json);
