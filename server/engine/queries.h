/* Queries from a host or an inspector. The simulation answers most of them. */
#pragma once

#include "base/settings.h"
#include "proto/host_link/host_link.pb-c.h"

struct engine;

/* The query and the fields that the engine handles in place of the simulation. */
extern const struct schema checkpoint_query_schema, explain_extras_schema;

/* Adds a reply or a refusal for each query to the engine's events. */
void queries_answer_all(struct engine *engine, HostLink__Item *const *queries, size_t count,
                        bool from_host);
