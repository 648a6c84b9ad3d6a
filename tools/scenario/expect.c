#include "scenario/expect.h"

#define DEFAULT_WITHIN 0.01
#define POSITION_WITHIN_M 0.05

enum {
    EXTRA_LINES_SHOWN = 10
};

/* [least, most], or one number for both. */
static bool read_range(const struct node *node, const char *name, double *least, double *most,
                       struct error *error)
{
    if (!node)
        return true;
    bool pair = node->kind == NODE_LIST && node->count == 2;
    if (!node_number(pair ? node->values[0] : node, least) ||
        !node_number(pair ? node->values[1] : node, most) || *least < 0 || *least > *most)
        return node_fail(node, error, "%s must be two numbers from 0 up, the lesser first", name);
    return true;
}

static bool names_event(const struct node *match, const char *event)
{
    const struct node *named = node_find(match, "event");
    return named && same_word(named->text, event);
}

static bool check_patterns(const struct expectation *expectation, const struct scenario *scenario,
                           struct error *error)
{
    /* A wrong key in `match` could make a check hold; in a line it can only make one fail. */
    bool explains = names_event(expectation->match, "explain");
    const struct node *lines = expectation->lines;
    if (expectation->match && !pattern_check(expectation->match, scenario, false, error))
        return false;
    if (expectation->last && !pattern_check(expectation->last, scenario, explains, error))
        return false;
    if (lines && lines->kind != NODE_LIST)
        return node_fail(lines, error, "lines must be a list; [] expects none");
    for (size_t i = 0; lines && i < lines->count; i++)
        if (!pattern_check(lines->values[i], scenario, explains, error))
            return false;
    return true;
}

static bool read_one(const struct node *entry, const struct scenario *scenario,
                     struct expectation *expectation, struct error *error)
{
    static const char *const keys[] = {"match", "during", "lines", "last", "count", "within", NULL};
    *expectation = (struct expectation){
        .place = entry->place,
        .match = node_find(entry, "match"),
        .during = node_find(entry, "during"),
        .lines = node_find(entry, "lines"),
        .last = node_find(entry, "last"),
        .count = node_find(entry, "count"),
        .to_s = INFINITY,
        .tolerance = {DEFAULT_WITHIN,
                      POSITION_WITHIN_M * coordinates_units_per_m(scenario->settings.coordinates)},
        .sees_threat = names_event(node_find(entry, "match"), "threat"),
        .first_lines = json_array()};
    if (!node_check_keys(entry, "an expectation", keys, error))
        return false;
    if (!expectation->lines && !expectation->last && !expectation->count)
        return node_fail(entry, error, "this expectation checks nothing: add lines, last or count");
    const struct node *within = node_find(entry, "within");
    double *tolerance = &expectation->tolerance.number;
    if (within && (!node_number(within, tolerance) || *tolerance < 0))
        return node_fail(within, error, "within must be a number from 0 up");
    return read_range(expectation->during, "during", &expectation->from_s, &expectation->to_s,
                      error) &&
           read_range(expectation->count, "count", &expectation->least, &expectation->most,
                      error) &&
           check_patterns(expectation, scenario, error);
}

bool expectations_read(const struct scenario *scenario, expectation_array *expectations,
                       struct error *error)
{
    const struct node *list = node_find(scenario->root, "expect");
    if (list && !node_expect(list, NODE_LIST, "expect", error))
        return false;
    for (size_t i = 0; list && i < list->count; i++)
        if (!read_one(list->values[i], scenario, array_add(expectations), error))
            return false;
    return true;
}

void expectations_observe(expectation_array *expectations, json_t *line)
{
    double time_s = json_number_value(json_object_get(line, "t"));
    bool is_threat = strcmp(json_string_value(json_object_get(line, "event")), "threat") == 0;
    array_for(expectation, expectations) {
        if (time_s < expectation->from_s || time_s > expectation->to_s ||
            (is_threat && !expectation->sees_threat) ||
            (expectation->match && !pattern_fits(expectation->match, line, expectation->tolerance)))
            continue;
        size_t listed = expectation->lines ? expectation->lines->count : 0;
        if (expectation->selected++ < listed + EXTRA_LINES_SHOWN)
            json_array_append(expectation->first_lines, line);
        json_decref(expectation->last_line);
        expectation->last_line = json_incref(line);
    }
}

static bool line_holds(const struct expectation *expectation, size_t index)
{
    const json_t *line = json_array_get(expectation->first_lines, index);
    return line && index < expectation->lines->count &&
           pattern_fits(expectation->lines->values[index], line, expectation->tolerance);
}

static bool lines_hold(const struct expectation *expectation)
{
    for (size_t i = 0; i < expectation->lines->count; i++)
        if (!line_holds(expectation, i))
            return false;
    return expectation->selected == expectation->lines->count;
}

static void write_pair(FILE *out, bool holds, const struct node *wanted, const json_t *got)
{
    fputs(holds ? "    expected  " : "  ! expected  ", out);
    if (wanted)
        pattern_write(out, wanted);
    else
        fputs("nothing", out);
    fputs("\n    happened  ", out);
    if (got)
        pattern_write_line(out, got, wanted);
    else
        fputs("nothing", out);
    fputc('\n', out);
}

static void write_rest(FILE *out, const struct expectation *expectation)
{
    size_t kept = json_array_size(expectation->first_lines);
    if (expectation->selected > kept)
        fprintf(out, "    and %zu more\n", expectation->selected - kept);
}

static void write_lines(FILE *out, const struct expectation *expectation)
{
    const struct node *lines = expectation->lines;
    for (size_t i = 0; i < lines->count || i < json_array_size(expectation->first_lines); i++)
        write_pair(out, line_holds(expectation, i), i < lines->count ? lines->values[i] : NULL,
                   json_array_get(expectation->first_lines, i));
    write_rest(out, expectation);
}

static void write_count(FILE *out, const struct expectation *expectation)
{
    fprintf(out, "  ! expected  %g to %g lines\n    happened  %zu\n", expectation->least,
            expectation->most, expectation->selected);
    for (size_t i = 0; i < json_array_size(expectation->first_lines); i++) {
        fputs("              ", out);
        pattern_write_line(out, json_array_get(expectation->first_lines, i), NULL);
        fputc('\n', out);
    }
    write_rest(out, expectation);
}

static void write_heading(FILE *out, const struct expectation *expectation)
{
    struct error heading = {"expectation failed"};
    place_prefix(expectation->place, &heading);
    fputs(heading.message, out);
    if (expectation->match) {
        fputs(" for ", out);
        pattern_write(out, expectation->match);
    }
    if (expectation->during) {
        fputs(" during ", out);
        pattern_write(out, expectation->during);
    }
    fprintf(out, ", with numbers within %g\n", expectation->tolerance.number);
}

static bool judge(const struct expectation *expectation, FILE *out)
{
    double selected = (double)expectation->selected;
    bool lines = !expectation->lines || lines_hold(expectation);
    bool last = !expectation->last ||
                (expectation->last_line &&
                 pattern_fits(expectation->last, expectation->last_line, expectation->tolerance));
    bool count =
        !expectation->count || (selected >= expectation->least && selected <= expectation->most);
    if (lines && last && count)
        return true;
    write_heading(out, expectation);
    if (!lines)
        write_lines(out, expectation);
    if (!last)
        write_pair(out, false, expectation->last, expectation->last_line);
    if (!count)
        write_count(out, expectation);
    return false;
}

size_t expectations_judge(const expectation_array *expectations, FILE *out)
{
    size_t failed = 0;
    array_for(expectation, expectations)
        failed += !judge(expectation, out);
    return failed;
}

void expectations_free(expectation_array *expectations)
{
    array_for(expectation, expectations) {
        json_decref(expectation->first_lines);
        json_decref(expectation->last_line);
    }
    array_free(expectations);
}
