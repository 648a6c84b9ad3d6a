/* The steady sounds that observers are getting used to, in a checkpoint. */
#include "sim/checkpoint/records.h"
#include "sim/senses/hearing/habits.h"
#include "sim/senses/hearing/settings.h"

static const struct column habit_columns[] = {
    COLUMN("source", struct habit, source, U32, SLOT),
    COLUMN("serial", struct habit, serial, U64, ANY),
    COLUMN("since_us", struct habit, since_us, I64, MOMENT),
    COLUMN("level_db", struct habit, level_db, DOUBLE, -1000, 1000),
};

static bool load_habit(struct checkpoint_loader *loader, void *record)
{
    const struct habit *habit = record;
    if (!loader->channel || loader->channel->sense->table != &hearing_table)
        return inconsistent(loader, "a habit of something that does not hear");
    habits_put(&loader->channel->state, *habit);
    return true;
}

static const struct record_kind habit_kind =
    RECORD_KIND("habit", struct habit, habit_columns, load_habit);

void save_habits(const struct channel *channel, struct archive_writer *writer)
{
    const habit_array *habits =
        channel->sense->table == &hearing_table ? habits_of(&channel->state) : NULL;
    for (size_t i = 0; habits && i < habits->count; i++)
        archive_write(writer, &habit_kind.type, &habits->items[i]);
}

const struct record_kind *const habit_records[] = {&habit_kind, NULL};
