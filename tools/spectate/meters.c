#include "spectate/meters.h"

#include "base/array.h"

#include <inttypes.h>

#define HOME "\033[H"
#define END_LINE "\033[K\n"
#define END_SCREEN "\033[J"
#define PLAIN "\033[0m"

enum {
    BAR_CELLS = 20,
    OBSERVER_CELLS = 8,
    TARGET_CELLS = 7,
    NAME_CELLS = 16,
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

static int width_of(const struct name_directory *names, int id_cells)
{
    return names->inspector ? NAME_CELLS : id_cells;
}

/* A long name is cut between two of its characters. */
static void draw_entity(FILE *out, struct name_directory *names, uint64_t id, int id_cells)
{
    const char *name = directory_name(names, id);
    if (!name) {
        fprintf(out, "%*" PRIu64 " ", width_of(names, id_cells), id);
        return;
    }
    int bytes = 0, characters = 0;
    for (; name[bytes]; bytes++) {
        bool starts_one = (name[bytes] & 0xc0) != 0x80;
        if (starts_one && characters == NAME_CELLS)
            break;
        characters += starts_one;
    }
    fprintf(out, "%*s%.*s ", NAME_CELLS - characters, "", bytes, name);
}

static void draw_status(FILE *out, const percept_client *client, const char *status)
{
    double light = percept_client_light(client);
    fprintf(out, HOME "%s", status);
    if (light >= 0)
        fprintf(out, " Light: %.2f", light);
    fputs(END_LINE, out);
}

static void draw_row(FILE *out, const percept_client *client, struct name_directory *names,
                     const struct row *row)
{
    static const char full[BAR_CELLS + 1] = "####################";
    const percept_target *target = &row->target;
    int cells = (int)(BAR_CELLS * percept_client_meter(client, row->observer, target->target));
    draw_entity(out, names, row->observer, OBSERVER_CELLS);
    draw_entity(out, names, target->target, TARGET_CELLS);
    fprintf(out, "[%s%-*.*s" PLAIN "] %4.2f %-9s %-8s %-4s %s" END_LINE, colour_of(target->state),
            BAR_CELLS, cells, full, target->confidence, percept_state_name(target->state),
            percept_threat_name(target->threat), target->seen ? "yes" : "",
            percept_awareness_name(row->awareness));
}

void meters_draw(FILE *out, const percept_client *client, struct name_directory *names,
                 const char *status, int height)
{
    row_array rows = {0};
    list_rows(client, &rows);
    size_t room = height > OTHER_LINES ? (size_t)(height - OTHER_LINES) : 1;
    draw_status(out, client, status);
    fprintf(out, "%*s %*s %-*s c    state     threat   seen awareness" END_LINE,
            width_of(names, OBSERVER_CELLS), "observer", width_of(names, TARGET_CELLS), "target",
            BAR_CELLS + 2, "meter");
    for (size_t i = 0; i < rows.count && i < room; i++)
        draw_row(out, client, names, &rows.items[i]);
    if (rows.count == 0)
        fputs("No replicated observer suspects anyone." END_LINE, out);
    else if (rows.count > room)
        fprintf(out, "and %" PRIu64 " more" END_LINE, (uint64_t)(rows.count - room));
    fputs(END_SCREEN, out);
    array_free(&rows);
}
