#include "scenario/expect.h"

#include "base/format.h"
#include "scenario/pattern_check.h"

#include <stdio.h>

enum {
    EXTRA_LINES_SHOWN = 10
};

/* [least, most], one number for both, or {min, max}. */
static bool read_range(const struct node *node, const char *name, double *least, double *most,
                       struct error *error)
{
    if (!node)
        return true;
    bool pair = node->kind == NODE_LIST && node->count == 2;
    bool is_range = pattern_range(node, least, most);
    if (is_range && !node_find(node, "min"))
        *least = 0;
    if ((!is_range && (!node_number(pair ? node->values[0] : node, least) ||
                       !node_number(pair ? node->values[1] : node, most))) ||
        *least < 0 || *least > *most)
        return node_fail(node, error, "%s must be two numbers from 0 up, the lesser first", name);
    return true;
}

static bool check_patterns(const struct expectation *expectation, const struct inventory *inventory,
                           struct error *error)
{
    /* A wrong key in `match` could make a check hold; in a line it can only make one fail. */
    const struct node *event = node_find(expectation->match, "event"), *lines = expectation->lines;
    bool explains = event && same_word(event->text, "explain");
    if (expectation->match && !pattern_check(expectation->match, inventory, false, error))
        return false;
    if (expectation->last && !pattern_check(expectation->last, inventory, explains, error))
        return false;
    if (lines && lines->kind != NODE_LIST)
        return node_fail(lines, error, "lines must be a list; [] expects none");
    for (size_t i = 0; lines && i < lines->count; i++)
        if (!pattern_check(lines->values[i], inventory, explains, error))
            return false;
    pattern_warn_if_hidden(expectation->match, inventory, expectation->from_s, expectation->to_s);
    return true;
}

static void warn_if_too_late(const struct expectation *expectation, const struct scenario *scenario)
{
    double duration_s = (double)scenario->settings.duration_us / 1e6;
    if (!expectation->during || expectation->from_s <= duration_s)
        return;
    struct error warning;
    error_format(&warning, "warning: the scenario ends at %g s, so no line can be during this",
                 duration_s);
    place_prefix(expectation->during->place, &warning);
    fprintf(stderr, "%s\n", warning.message);
}

static bool read_one(const struct node *entry, const struct inventory *inventory,
                     struct expectation *expectation, struct error *error)
{
    static const char *const keys[] = {"match", "during", "lines", "last", "count", "within", NULL};
    *expectation = (struct expectation){.place = entry->place,
                                        .match = node_find(entry, "match"),
                                        .during = node_find(entry, "during"),
                                        .lines = node_find(entry, "lines"),
                                        .last = node_find(entry, "last"),
                                        .count = node_find(entry, "count"),
                                        .to_s = INFINITY,
                                        .most = INFINITY,
                                        .rules = pattern_usual_rules(inventory->scenario),
                                        .first_lines = json_array()};
    if (!node_check_keys(entry, "an expectation", keys, error))
        return false;
    const struct node *within = node_find(entry, "within");
    double *tolerance = &expectation->rules.number_within;
    if (within && (!node_number(within, tolerance) || *tolerance < 0))
        return node_fail(within, error, "within must be a number from 0 up");
    if (!read_range(expectation->during, "during", &expectation->from_s, &expectation->to_s,
                    error) ||
        !read_range(expectation->count, "count", &expectation->least, &expectation->most, error))
        return false;
    if (!expectation->lines && !expectation->last && expectation->least == 0 &&
        expectation->most == INFINITY)
        return node_fail(entry, error, "this expectation checks nothing: add lines, last or count");
    warn_if_too_late(expectation, inventory->scenario);
    return check_patterns(expectation, inventory, error);
}

bool expectations_read(const struct scenario *scenario, expectation_array *expectations,
                       struct error *error)
{
    const struct node *list = node_find(scenario->root, "expect");
    if (list && !node_expect(list, NODE_LIST, "expect", error))
        return false;
    struct inventory inventory;
    inventory_take(&inventory, scenario);
    bool good = true;
    for (size_t i = 0; good && list && i < list->count; i++)
        good = read_one(list->values[i], &inventory, array_add(expectations), error);
    inventory_free(&inventory);
    return good;
}

/* It keeps the times that are nearest to `during`, with room left for some after it. */
static void note_missed(struct expectation *expectation, double time_s)
{
    double *kept = expectation->missed_s;
    expectation->missed++;
    if (time_s < expectation->from_s && expectation->missed_kept == MISSED_TIMES_SHOWN / 2)
        memmove(kept, kept + 1, --expectation->missed_kept * sizeof *kept);
    if (expectation->missed_kept < MISSED_TIMES_SHOWN)
        kept[expectation->missed_kept++] = time_s;
}

void expectations_observe(expectation_array *expectations, json_t *line)
{
    double time_s = json_number_value(json_object_get(line, "t"));
    array_for(expectation, expectations) {
        if (!pattern_selects(expectation->match, line, expectation->rules))
            continue;
        if (time_s < expectation->from_s || time_s > expectation->to_s) {
            note_missed(expectation, time_s);
            continue;
        }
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
           pattern_fits(expectation->lines->values[index], line, expectation->rules);
}

static bool lines_hold(const struct expectation *expectation)
{
    for (size_t i = 0; i < expectation->lines->count; i++)
        if (!line_holds(expectation, i))
            return false;
    return expectation->selected == expectation->lines->count;
}

static void write_pair(byte_array *out, const struct expectation *expectation, bool holds,
                       const struct node *wanted, const json_t *got)
{
    format_append(out, "  %c expected  %s", holds ? ' ' : '!', wanted ? "" : "nothing");
    if (wanted)
        pattern_write(out, wanted);
    format_append(out, "\n    happened  %s", got ? "" : "nothing");
    if (got)
        pattern_write_line(out, got, wanted, expectation->rules.names);
    array_push(out, '\n');
}

static void write_rest(byte_array *out, const struct expectation *expectation)
{
    size_t kept = json_array_size(expectation->first_lines);
    if (expectation->selected > kept)
        format_append(out, "    and %zu more\n", expectation->selected - kept);
}

static void write_lines(byte_array *out, const struct expectation *expectation)
{
    const struct node *lines = expectation->lines;
    for (size_t i = 0; i < lines->count || i < json_array_size(expectation->first_lines); i++)
        write_pair(out, expectation, line_holds(expectation, i),
                   i < lines->count ? lines->values[i] : NULL,
                   json_array_get(expectation->first_lines, i));
    write_rest(out, expectation);
}

static void write_count(byte_array *out, const struct expectation *expectation)
{
    format_append(out, "  ! expected  %g ", expectation->least);
    if (isfinite(expectation->most))
        format_append(out, "to %g", expectation->most);
    else
        format_append(out, "or more");
    format_append(out, " lines\n    happened  %zu\n", expectation->selected);
    for (size_t i = 0; i < json_array_size(expectation->first_lines); i++) {
        format_append(out, "              ");
        pattern_write_line(out, json_array_get(expectation->first_lines, i), NULL,
                           expectation->rules.names);
        array_push(out, '\n');
    }
    write_rest(out, expectation);
}

static void write_missed(byte_array *out, const struct expectation *expectation)
{
    if (expectation->missed == 0) {
        if (expectation->during && expectation->selected == 0)
            format_append(out, "    it did not happen at any other time either\n");
        return;
    }
    format_append(out, "    outside those times, it happened at");
    for (size_t i = 0; i < expectation->missed_kept; i++)
        format_append(out, "%s %g s", i > 0 ? "," : "", expectation->missed_s[i]);
    if (expectation->missed > expectation->missed_kept)
        format_append(out, " and %zu more times", expectation->missed - expectation->missed_kept);
    array_push(out, '\n');
}

static void write_heading(byte_array *out, const struct expectation *expectation)
{
    struct error heading = {"expectation failed"};
    place_prefix(expectation->place, &heading);
    format_append(out, "%s%s", heading.message, expectation->match ? " for " : "");
    if (expectation->match)
        pattern_write(out, expectation->match);
    if (expectation->during) {
        format_append(out, " during ");
        pattern_write(out, expectation->during);
    }
    format_append(out, ", with numbers within %g\n", expectation->rules.number_within);
}

bool expectation_judge(const struct expectation *expectation, byte_array *out)
{
    double selected = (double)expectation->selected;
    bool lines = !expectation->lines || lines_hold(expectation);
    bool last = !expectation->last ||
                (expectation->last_line &&
                 pattern_fits(expectation->last, expectation->last_line, expectation->rules));
    bool count = selected >= expectation->least && selected <= expectation->most;
    if (lines && last && count)
        return true;
    write_heading(out, expectation);
    if (!lines)
        write_lines(out, expectation);
    if (!last)
        write_pair(out, expectation, false, expectation->last, expectation->last_line);
    if (!count)
        write_count(out, expectation);
    write_missed(out, expectation);
    return false;
}

void expectations_free(expectation_array *expectations)
{
    array_for(expectation, expectations) {
        json_decref(expectation->first_lines);
        json_decref(expectation->last_line);
    }
    array_free(expectations);
}
