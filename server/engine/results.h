/* What an engine says: results for the host, and lines for the log. */
#pragma once

#include "engine/state.h"

void results_log(struct engine *engine, enum engine_log_level level, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* These three add events to the next result. The caller may add to a refusal's detail. */
HostLink__Detail *results_refuse(struct engine *engine, const char *name, uint64_t id,
                                 const char *message);
void results_warn(struct engine *engine, const char *source, const char *message);
void results_collect_meshes(struct engine *engine);

/* Sends the events gathered so far, with whatever else `result` holds. It may be NULL. */
void results_send(struct engine *engine, HostLink__Result *result);
void results_emit(struct engine *engine, enum output_kind kind, uint64_t number,
                  const HostLink__Response *response);
