/* What only explanations and the viewer read: the causes of beliefs, and recent sounds. They are
 * saved so that a frame gives the same answers however it was reached. */
#pragma once

#include "sim/checkpoint/records.h"

/* A cause's name is stored once, and then by its number, from 1. Start with {.writer = ...}. */
struct cause_saver {
    struct archive_writer *writer;
    struct text_pool names;
    struct id_map by_address; /* saves hashing a name for each belief */
};

extern const struct record_kind *const cause_records[];

/* Gives 0 for NULL. A new name's record is written first. */
uint32_t save_cause(struct cause_saver *saver, const char *cause);
bool load_cause(struct checkpoint_loader *loader, uint32_t number, const char **cause);

/* After the mind's beliefs. */
void save_instants(struct cause_saver *saver, const struct mind *mind);
void save_sounds(const struct sim *sim, struct archive_writer *writer);
void cause_saver_free(struct cause_saver *saver);
