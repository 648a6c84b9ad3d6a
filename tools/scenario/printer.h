/* Prints lines as JSON, or as a timeline that a designer can read. */
#pragma once

#include "base/id_map.h"
#include "scenario/lines.h"

#include <stdio.h>

/* Start with {.out = stdout, .json = ..., .threat = ...}. */
struct printer {
    FILE *out;
    bool json;
    bool threat; /* whether `threat` lines are printed */
    ARRAY(char *) names;
    struct id_map name_by_entity;
};

/* Show it each item of a frame, so that the timeline can call entities by their names. */
void printer_note_item(struct printer *printer, const struct item *item);
/* A NULL line prints nothing. */
void printer_print(struct printer *printer, const json_t *line);
void printer_free(struct printer *printer);
