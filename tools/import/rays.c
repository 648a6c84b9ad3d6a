/* The first header or row of numbers settles the separator and the columns. Only titles before it
 * are skipped: a row that is half numbers is a ray with a slip in it, and an error. */
#include "import/rays.h"

#include "engine/level/draft.h"
#include "import/number.h"
#include "import/text_file.h"

#include <ctype.h>
#include <strings.h>

#define NO_COLUMN SIZE_MAX

enum {
    NUMBERS = 6
};

struct table {
    struct text_file text;
    struct number_style style;
    ARRAY(char) copy; /* of the line, cut into cells */
    ARRAY(char *) cells;
    char separator; /* 0 until it is known */
    size_t columns[NUMBERS], verdict_column;
    size_t header_width; /* 0 if there is no header */
};

/* Moves a quoted cell's text to its start, and gives what follows the closing quote. */
static char *unquote(char *cell)
{
    char *in = cell + 1, *out = cell;
    for (; *in && (*in != '"' || in[1] == '"'); in += 1 + (*in == '"'))
        *out++ = *in;
    memset(out, ' ', (size_t)(in - out) + (*in != '\0'));
    return in;
}

/* Leaves out empty cells at the end. */
static void split(struct table *table, char separator)
{
    const char *stops = separator == ' ' ? " \t" : (char[]){separator, '\0'};
    table->copy.count = table->cells.count = 0;
    array_append(&table->copy, table->text.line.items, strlen(table->text.line.items) + 1);
    for (char *cell = table->copy.items; cell;) {
        cell += strspn(cell, separator == '\t' ? " " : " \t");
        char *end = *cell == '"' ? unquote(cell) : cell;
        end += strcspn(end, stops);
        char *next = *end ? end + 1 : NULL;
        *end = '\0';
        array_push(&table->cells, text_trim(cell));
        cell = next;
    }
    while (table->cells.count > 0 && !table->cells.items[table->cells.count - 1][0])
        table->cells.count--;
}

static const char *cell_at(const struct table *table, size_t column)
{
    return column < table->cells.count ? table->cells.items[column] : "";
}

static bool is_number(const char *text)
{
    double value;
    return number_read(&(struct number_style){0}, text, 1, &value);
}

static size_t count_numbers(const struct table *table)
{
    size_t count = 0;
    array_for(cell, &table->cells)
        count += is_number(*cell);
    return count;
}

/* Ignores case, punctuation and a unit in brackets. */
static size_t find_column(const struct table *table, const char *name)
{
    for (size_t column = 0; column < table->cells.count; column++) {
        const char *at = table->cells.items[column], *wanted = name;
        for (; *at && *at != '(' && *at != '['; at++) {
            if (*wanted && tolower((unsigned char)*at) == *wanted)
                wanted++;
            else if (isalnum((unsigned char)*at))
                break;
        }
        if (!*wanted && !isalnum((unsigned char)*at))
            return column;
    }
    return NO_COLUMN;
}

static bool read_header(struct table *table)
{
    static const char *const headers[][NUMBERS] = {
        {"x0", "y0", "z0", "x1", "y1", "z1"},
        {"x1", "y1", "z1", "x2", "y2", "z2"},
        {"fromx", "fromy", "fromz", "tox", "toy", "toz"},
        {"startx", "starty", "startz", "endx", "endy", "endz"}};
    static const char *const verdicts[] = {"expected", "result", "engine", "hit", "blocked"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        size_t columns[NUMBERS], found = 0;
        while (found < NUMBERS &&
               (columns[found] = find_column(table, headers[i][found])) != NO_COLUMN)
            found++;
        if (found < NUMBERS)
            continue;
        memcpy(table->columns, columns, sizeof columns);
        table->header_width = table->cells.count;
        table->verdict_column = NO_COLUMN;
        for (size_t j = 0; j < COUNT_OF(verdicts) && table->verdict_column == NO_COLUMN; j++)
            table->verdict_column = find_column(table, verdicts[j]);
        return true;
    }
    return false;
}

/* The separator that makes the line a header, or else gives it the most numbers. */
static char best_separator(struct table *table)
{
    char best = ',';
    size_t most = 0;
    for (const char *separator = ";\t|, "; *separator; separator++) {
        split(table, *separator);
        if (read_header(table))
            return *separator;
        size_t numbers = count_numbers(table);
        /* Commas would also cut decimal commas, and so find more numbers than there are. */
        if (numbers > most && most < NUMBERS - 1) {
            most = numbers;
            best = *separator;
        }
    }
    return best;
}

/* False for a title. */
static bool settle_layout(struct table *table)
{
    char separator = best_separator(table);
    split(table, separator);
    if (table->header_width == 0) {
        size_t first = 0, numbers = count_numbers(table);
        while (first < table->cells.count && !table->cells.items[first][0])
            first++;
        if (numbers < (is_number(cell_at(table, first)) ? 2 : NUMBERS - 2))
            return false;
        for (size_t i = 0; i < NUMBERS; i++)
            table->columns[i] = first + i;
        table->verdict_column = first + NUMBERS;
    }
    table->separator = separator;
    return true;
}

/* "blocked NAME" is what `los` itself prints. */
static enum verdict verdict_of(const char *text)
{
    if (text_is(text, "clear"))
        return VERDICT_CLEAR;
    return text_is(text, "blocked") || strncasecmp(text, "blocked ", 8) == 0 ? VERDICT_BLOCKED
                                                                             : VERDICT_NONE;
}

static bool read_verdict(struct table *table, enum verdict *verdict, struct error *error)
{
    for (size_t i = 0; i < table->cells.count && table->verdict_column == NO_COLUMN; i++)
        if (verdict_of(table->cells.items[i]) != VERDICT_NONE)
            table->verdict_column = i;
    const char *text = cell_at(table, table->verdict_column);
    *verdict = verdict_of(text);
    if (*verdict != VERDICT_NONE || !text[0])
        return true;
    return error_set(error, "column %zu is \"%.40s\", but must be clear or blocked%s",
                     table->verdict_column + 1, text,
                     table->separator == ',' && is_number(text)
                         ? "; with decimal commas, put semicolons between the columns"
                         : "");
}

static bool read_ray(struct table *table, enum coordinates coordinates, struct ray_row *ray,
                     struct error *error)
{
    double numbers[NUMBERS];
    for (size_t i = 0; i < NUMBERS; i++) {
        const char *text = cell_at(table, table->columns[i]);
        if (!number_read(&table->style, text, table->text.number, &numbers[i]))
            return error_set(error,
                             "column %zu is \"%.40s\", but must be a number: a row is "
                             "x0,y0,z0,x1,y1,z1",
                             table->columns[i] + 1, text);
    }
    *ray = (struct ray_row){coordinates_position_in(coordinates, vec3_from(numbers)),
                            coordinates_position_in(coordinates, vec3_from(numbers + 3)),
                            table->text.number};
    /* Numbers past the header mean that decimal commas have shifted the row. */
    if (table->header_width > 0 && is_number(cell_at(table, table->header_width)))
        return error_set(error, "the row has %zu columns, but the header has %zu",
                         table->cells.count, table->header_width);
    return read_verdict(table, &ray->expected, error) && draft_check_position(ray->from, error) &&
           draft_check_position(ray->to, error);
}

/* A spreadsheet's broken cells, such as #N/A and #REF!, are not. */
static bool is_comment(const char *line)
{
    line += strspn(line, " \t");
    if (line[0] != '#')
        return false;
    size_t capitals = strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return capitals == 0 || !line[1 + capitals] || !strchr("/!?", line[1 + capitals]);
}

static bool check_header_unit(const struct table *table, enum coordinates coordinates,
                              struct error *error)
{
    const char *name = cell_at(table, table->columns[0]), *unit = strpbrk(name, "([");
    const char *wanted = coordinates == COORDINATES_UNREAL ? "cm" : "m";
    static const char *const units[] = {"m", "cm", "mm", "km", "in", "ft"};
    for (size_t i = 0; unit && i < COUNT_OF(units); i++)
        if (strlen(unit) == strlen(units[i]) + 2 &&
            strncasecmp(unit + 1, units[i], strlen(units[i])) == 0 && strcmp(units[i], wanted) != 0)
            return error_set(error,
                             "the header says \"%s\", but rays are read in %s; see "
                             "--coordinates",
                             name, wanted);
    return true;
}

static bool read_line(struct table *table, enum coordinates coordinates, ray_row_array *rays,
                      struct error *error)
{
    if (is_comment(table->text.line.items) || (!table->separator && !settle_layout(table)))
        return true;
    split(table, table->separator);
    if (table->cells.count == 0)
        return true;
    if (read_header(table))
        return check_header_unit(table, coordinates, error);
    if (rays->count == RAYS_MAX)
        return error_set(error, "it has more rays than the limit of %d", RAYS_MAX);
    return read_ray(table, coordinates, array_add(rays), error);
}

static void warn_of_doubts(const struct table *table, warning_array *warnings)
{
    if (table->header_width > NUMBERS && table->verdict_column == NO_COLUMN)
        error_format(array_add(warnings),
                     "%s: no column holds clear or blocked, so nothing is compared",
                     table->text.path);
    /* With no other number to go by, 1,234 is taken for a decimal. Only a point between commas is
     * the usual way to write one. */
    for (int mark = MARK_POINT; mark <= MARK_COMMA; mark++) {
        const struct doubt *doubt = &table->style.doubts[mark];
        if (doubt->line > 0 && !table->style.decimal[mark] &&
            (mark == MARK_COMMA || table->separator == ';'))
            error_format(array_add(warnings),
                         "%s:%zu: \"%s\" is read as a decimal, not as thousands", table->text.path,
                         doubt->line, doubt->text);
    }
}

static bool read_table(struct table *table, enum coordinates coordinates, ray_row_array *rays,
                       struct error *error)
{
    struct text_file *text = &table->text;
    while (text_file_next(text, error))
        if (!read_line(table, coordinates, rays, error))
            return error_prefix(error, "%s:%zu: ", text->path, text->number);
    if (!text->failed && rays->count == 0)
        return error_set(error, "%s: it has no rows of x0,y0,z0,x1,y1,z1", text->path);
    return !text->failed && number_style_check(&table->style, text->path, error);
}

bool rays_read(const char *path, enum coordinates coordinates, ray_row_array *rays,
               warning_array *warnings, struct error *error)
{
    struct table table = {0};
    if (!text_file_open(&table.text, path, error))
        return false;
    bool good = read_table(&table, coordinates, rays, error);
    if (good)
        warn_of_doubts(&table, warnings);
    text_file_close(&table.text);
    array_free(&table.copy);
    array_free(&table.cells);
    return good;
}
