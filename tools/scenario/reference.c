/* `percept settings`: the reference page, written from the tables that do the checking. */
#include "cli/command.h"
#include "daemon/settings.h"
#include "engine/clients/verbs.h"
#include "engine/queries.h"
#include "engine/wire/options.h"
#include "scenario/schemas.h"
#include "sim/catalog.h"

#include <stdio.h>

static const char introduction[] =
    "# Settings\n\n"
    "This page is the output of `percept settings`; edit the tables in the source, not the "
    "page.\n\n"
    "A host changes its world with *items*: a verb and named fields. The names are the same in "
    "the\n"
    "[host API](host-api.md), in [scenarios](scenarios.md) and in the [config file](config.md).\n"
    "In YAML, `sight.range_m: 20` may also be written `sight: {range_m: 20}`. `NAME` stands for a\n"
    "name of your own. Positions and sizes are in the world's coordinates; other settings have "
    "their\n"
    "unit in their name.\n";

/* Within a table's cell. */
static void put_text(const char *text)
{
    for (; *text; text++) {
        if (strchr("|*<", *text))
            putchar('\\');
        putchar(*text);
    }
}

static void put_key_part(const char *part)
{
    for (; *part; part++)
        if (*part == '*')
            fputs("NAME", stdout);
        else
            putchar(*part);
}

static void put_list(const struct field *list, bool brackets)
{
    size_t count = list->count * (list->kind == FIELD_VECTORS ? 3 : 1);
    fputs(brackets ? "`[" : "`", stdout);
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? ", " : "", stdout);
        if (list->kind == FIELD_TEXTS)
            fputs(list->texts[i], stdout);
        else
            printf("%.10g", list->kind == FIELD_IDS ? (double)list->ids[i] : list->numbers[i]);
    }
    fputs(brackets ? "]`" : "`", stdout);
}

static void put_choices(const struct setting *row)
{
    const char *separator = "";
    fputs("`[", stdout);
    for (size_t i = 0; row->choices[i]; i++) {
        if ((uint32_t)row->initial >> i & 1) {
            printf("%s%s", separator, row->choices[i]);
            separator = ", ";
        }
    }
    fputs("]`", stdout);
}

static void put_plain_default(const struct setting *row)
{
    switch (row->type) {
    case SETTING_BOOL:
        fputs(row->initial != 0 ? "`true`" : "`false`", stdout);
        break;
    case SETTING_CHOICE:
        printf("`%s`", row->choices[(size_t)row->initial]);
        break;
    case SETTING_CHOICES:
        put_choices(row);
        break;
    case SETTING_NUMBER:
    case SETTING_LENGTH:
    case SETTING_INTEGER:
    case SETTING_SECONDS:
        printf("`%.10g`", row->initial);
        break;
    case SETTING_POSITION:
    case SETTING_SCALE:
    case SETTING_TRIPLE:
        printf("`[%g, %g, %g]`", row->initial, row->initial, row->initial);
        break;
    case SETTING_ROTATION:
        fputs("`[0, 0, 0, 1]`", stdout);
        break;
    default:
        fputs("none", stdout);
    }
}

static void put_row(const char *prefix, const struct setting *row)
{
    fputs("| `", stdout);
    put_key_part(prefix);
    fputs(prefix[0] ? "." : "", stdout);
    put_key_part(row->name);
    fputs("` | ", stdout);
    if (row->flags & SETTING_REQUIRED)
        fputs("required", stdout);
    else if (row->initial_list)
        put_list(row->initial_list, row->type != SETTING_TEXT);
    else if (row->flags & SETTING_OPTIONAL)
        fputs("none", stdout);
    else
        put_plain_default(row);
    char accepts[512];
    setting_describe(row, accepts, sizeof accepts);
    printf(" | %s | ", accepts);
    put_text(row->help);
    puts(" |");
}

static void put_schema(const struct schema *schema)
{
    printf("\n### `%s`\n\n", schema->name);
    put_text(schema->help);
    puts(schema->tables[0] ? "\n\n| Key | Default | Accepts | Meaning |\n|---|---|---|---|" : "");
    for (const struct settings_table *const *table = schema->tables; *table; table++)
        for (size_t i = 0; i < (*table)->count; i++)
            put_row((*table)->prefix, &(*table)->rows[i]);
}

static enum exit_status run(const struct arguments *arguments)
{
    (void)arguments;
    struct catalog catalog;
    catalog_init(&catalog, NULL);
    fputs(introduction, stdout);
    puts("\n## Verbs");
    for (size_t i = 0; i < catalog.verb_count; i++)
        put_schema(&catalog.verbs[i]);
    put_schema(&client_schema);
    put_schema(&revoke_schema);
    puts("\n## Queries");
    for (size_t i = 0; i < catalog.query_count; i++) {
        struct schema query = catalog.queries[i];
        if (strcmp(query.name, "explain") == 0)
            query = schema_with(&query, &explain_extras_schema);
        put_schema(&query);
    }
    put_schema(&checkpoint_query_schema);
    puts("\n## Only in scenarios");
    const struct schema *own[] = {
        &scenario_schema,     &step_time_schema, &walk_schema,  &patrol_schema,
        &pan_schema,          &hunt_schema,      &poses_schema, &occluder_extras_schema,
        &client_extras_schema};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        put_schema(own[i]);
    puts("\n## The daemon");
    put_schema(&daemon_schema);
    put_schema(&world_options_schema);
    return EXIT_OK;
}

const struct command command_settings = {
    .name = "settings",
    .operands = "",
    .summary = "Print every verb, query and setting, with its default and range, as Markdown.",
    .run = run,
};
