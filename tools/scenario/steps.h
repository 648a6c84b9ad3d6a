/* Reads one step of a scenario: an entry of `script`, or of a list such as `entities`. */
#pragma once

#include "scenario/scenario.h"
#include "sim/catalog.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

struct step_reader {
    struct scenario *scenario;
    struct item_reader items;
    struct catalog catalog;
    struct error *error;
};

/* The scenario's settings and names must have been read. */
void step_reader_init(struct step_reader *reader, struct scenario *scenario, struct error *error);

/* Reads the fields of a verb whose schema is known. */
bool step_read_fields(struct step_reader *reader, const struct schema *schema,
                      const struct node *fields, struct step *step);
/* Adds an entry of `script` to the scenario's steps or reactions. */
bool step_read_entry(struct step_reader *reader, const struct node *entry);

void scenario_add_step(struct scenario *scenario, struct step step);
/* The field that places a level file, given at `place`. Each file is uploaded once. */
struct field scenario_mesh_field(struct scenario *scenario, const char *path, struct place place);
