#include "spectate/meters.h"

#include "base/array.h"

#include <inttypes.h>

#define HOME "\033[H"
#define END_LINE "\033[K\n"
#define END_SCREEN "\033[J"
#define PLAIN "\033[0m"

enum {
    BAR_CELLS = 20,
    OTHER_LINES = 4 /* the status, the headings, the count of the rest, and the cursor's */
};

struct row {
    uint64_t observer;
    percept_awareness awareness;
    percept_target target;
};

typedef ARRAY(struct row) row_array;

static int by_confidence(const void *a, const void *b)
{
    const struct row *first = a;
    const struct row *second = b;
    if (first->target.confidence != second->target.confidence)
        return ORDER(second->target.confidence, first->target.confidence);
    if (first->observer != second->observer)
        return ORDER(first->observer, second->observer);
    return ORDER(first->target.target, second->target.target);
}

static void list_rows(const percept_client *client, row_array *rows)
{
    size_t count = percept_client_observers(client, NULL, 0);
    uint64_t *observers = memory_alloc(count, sizeof *observers);
    percept_client_observers(client, observers, count);
    for (size_t i = 0; i < count; i++) {
        percept_summary summary = {.size = sizeof summary};
        percept_client_summary(client, observers[i], &summary);
        struct row row = {observers[i], summary.awareness, {.size = sizeof row.target}};
        for (size_t rank = 0; percept_client_target(client, row.observer, rank, &row.target);
             rank++)
            array_push(rows, row);
    }
    memory_free(observers);
    array_sort(rows, by_confidence);
}

static const char *colour_of(percept_state state)
{
    if (state == PERCEPT_STATE_DETECTED || state == PERCEPT_STATE_TRACKED)
        return "\033[31m";
    return state == PERCEPT_STATE_LOST ? "\033[36m" : "\033[33m";
}

static void draw_row(FILE *out, const percept_client *client, const struct row *row)
{
    static const char full[BAR_CELLS + 1] = "####################";
    const percept_target *target = &row->target;
    int cells = (int)(BAR_CELLS * percept_client_meter(client, row->observer, target->target));
    fprintf(out, "%8" PRIu64 " %7" PRIu64 " [%s%-*.*s" PLAIN "] %4.2f %-9s %-8s %-4s %s" END_LINE,
            row->observer, target->target, colour_of(target->state), BAR_CELLS, cells, full,
            target->confidence, percept_state_name(target->state),
            percept_threat_name(target->threat), target->seen ? "yes" : "",
            percept_awareness_name(row->awareness));
}

void meters_draw(FILE *out, const percept_client *client, const char *status, int height)
{
    row_array rows = {0};
    list_rows(client, &rows);
    size_t room = height > OTHER_LINES ? (size_t)(height - OTHER_LINES) : 1;
    fprintf(out,
            HOME "%s" END_LINE
                 "observer  target %-*s c    state     threat   seen awareness" END_LINE,
            status, BAR_CELLS + 2, "meter");
    for (size_t i = 0; i < rows.count && i < room; i++)
        draw_row(out, client, &rows.items[i]);
    if (rows.count == 0)
        fputs("No replicated observer suspects anyone." END_LINE, out);
    else if (rows.count > room)
        fprintf(out, "and %" PRIu64 " more" END_LINE, (uint64_t)(rows.count - room));
    fputs(END_SCREEN, out);
    array_free(&rows);
}
