/* A client's summaries and poses as JSON lines. The caller owns each line. */
#pragma once

#include <jansson.h>
#include <percept/client.h>

/* `name` is what the line calls the client. */
json_t *line_from_summary(const percept_client *client, const char *name, uint64_t observer);
/* `at` and `facing` are null if the pose is not known. A pose has no game time. */
json_t *line_from_pose(const percept_client *client, uint64_t observer);
/* A `light` line if the client's light is not `*shown`, which it updates; else NULL. Start that at
 * -1. */
json_t *line_from_light(const percept_client *client, const char *name, int64_t time_us,
                        double *shown);
