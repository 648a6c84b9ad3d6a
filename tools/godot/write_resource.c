/* Prints one of the Godot add-on's resource scripts, written from the settings table.
 *
 * They are scripts, not lists that a script reads while it runs, because Godot takes tooltips, help
 * pages and completion only from declared properties. */
#include "sim/catalog.h"
#include "sim/world/presets.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

struct godot_resource {
    const char *name; /* on the command line */
    const char *verb;
    const char *section; /* the prefix of a profile's named tables; NULL for all unnamed ones */
    const char *head;
};

#define EXTENDS "extends PerceptSettings\n"
#define NAME_PROPERTY(help)                                                                        \
    "\n## " help "\n@export var name: String = \"\":\n"                                            \
    "\tset(value):\n\t\tname = value\n\t\temit_changed()\n"

static const struct godot_resource resources[] = {
    {"profile", "profile", NULL, "@abstract\n" EXTENDS "## The settings of a [PerceptProfile].\n"},
    {"sense", "profile", "senses.*",
     "class_name PerceptSense\n" EXTENDS
     "## A sense of your own, for [member PerceptProfile.senses].\n" NAME_PROPERTY(
         "What emissions and signals call it, such as scent.")},
    {"sensor", "profile", "sensors.*",
     "class_name PerceptSensor\n" EXTENDS
     "## A named value, for [member PerceptProfile.sensors].\n" NAME_PROPERTY(
         "What the observer's signal calls it.")},
    {"material", "material", NULL,
     "class_name PerceptMaterial\n" EXTENDS
     "## What passes through a collider. Put it in the [code]percept_material[/code] metadata.\n"},
};

/* One row, with its key in the resource and the name of its property. */
struct godot_property {
    const struct setting *row;
    const char *group;
    char key[2 * NAME_MAX_BYTES], name[2 * NAME_MAX_BYTES];
};

typedef void property_printer(const struct godot_property *property);

static void for_each_property(const struct godot_resource *resource, const struct schema *schema,
                              property_printer *print)
{
    for (const struct settings_table *const *table = schema->tables; *table; table++) {
        const char *prefix = (*table)->prefix;
        if (resource->section ? strcmp(prefix, resource->section) != 0 : !!strchr(prefix, '*'))
            continue;
        for (size_t i = 0; i < (*table)->count; i++) {
            struct godot_property property = {&(*table)->rows[i], resource->section ? "" : prefix};
            const char *name = property.row->name;
            if (strcmp(name, "name") == 0 || strcmp(name, "extends") == 0)
                continue;
            snprintf(property.key, sizeof property.key, "%s%s%s", property.group,
                     property.group[0] ? "." : "", name);
            memcpy(property.name, property.key, sizeof property.name);
            for (char *dot = property.name; (dot = strchr(dot, '.'));)
                *dot = '_';
            print(&property);
        }
    }
}

static const char *type_of(const struct setting *row)
{
    static const char *const names[] = {[SETTING_BOOL] = "bool",
                                        [SETTING_NUMBER] = "float",
                                        [SETTING_LENGTH] = "float",
                                        [SETTING_SECONDS] = "float",
                                        [SETTING_INTEGER] = "int",
                                        [SETTING_CHOICE] = "String",
                                        [SETTING_TEXT] = "String",
                                        [SETTING_CHOICES] = "PackedStringArray",
                                        [SETTING_TRIPLE] = "Vector3",
                                        [SETTING_TEXTS] = "PackedStringArray",
                                        [SETTING_NUMBERS] = "PackedFloat64Array"};
    return (size_t)row->type < COUNT_OF(names) ? names[row->type] : NULL;
}

static bool is_optional(const struct setting *row)
{
    return row->flags & SETTING_OPTIONAL && !row->initial_list;
}

/* `field` is NULL for the row's own default. */
static void print_value(const struct setting *row, const struct field *field)
{
    const char *type = type_of(row);
    if (!field && is_optional(row)) {
        printf("null");
        return;
    }
    field = field ? field : row->initial_list;
    bool is_list = strncmp(type, "Packed", 6) == 0;
    printf("%s(%s", type, is_list ? "[" : "");
    if (field) {
        for (size_t i = 0; i < field->count * (field->kind == FIELD_VECTORS ? 3 : 1); i++)
            if (field->kind == FIELD_TEXTS)
                printf("%s\"%s\"", i > 0 ? ", " : "", field->texts[i]);
            else
                printf("%s%.10g", i > 0 ? ", " : "", field->numbers[i]);
    } else if (row->type == SETTING_CHOICE) {
        printf("\"%s\"", row->choices[(size_t)row->initial]);
    } else if (row->type == SETTING_CHOICES) {
        for (size_t i = 0; row->choices[i]; i++)
            if ((uint32_t)row->initial >> i & 1)
                printf("\"%s\", ", row->choices[i]);
    } else if (row->type == SETTING_TRIPLE) {
        printf("%g, %g, %g", row->initial, row->initial, row->initial);
    } else if (!is_list && row->type != SETTING_TEXT) {
        printf("%.10g", row->initial);
    }
    printf("%s)", is_list ? "]" : "");
}

static void print_default(const struct godot_property *property)
{
    printf("\t\"%s\": ", property->key);
    print_value(property->row, NULL);
    puts(",");
}

static void print_key(const struct godot_property *property)
{
    printf("\t\"%s\": \"%s\",\n", property->name, property->key);
}

static void print_range(const struct setting *row)
{
    double step = row->type == SETTING_INTEGER ? 1 : 0.001;
    /* The Inspector counts its steps from the least value. */
    double least = ceil(row->least / step) * step + (row->flags & SETTING_ABOVE ? step : 0);
    printf("@export_custom(PROPERTY_HINT_RANGE, \"%.10g,%.10g,%g%s\")", least, row->most, step,
           least >= 0 && row->most > 1000 ? ",exp" : "");
}

static void print_annotation(const struct setting *row)
{
    if (row->type == SETTING_INTEGER && strstr(row->name, "layers")) {
        printf("@export_flags_3d_physics");
    } else if (row->type == SETTING_CHOICE) {
        printf("@export_enum(");
        for (size_t i = 0; row->choices[i]; i++)
            printf("%s\"%s\"", i > 0 ? ", " : "", row->choices[i]);
        printf(")");
    } else if (strcmp(type_of(row), "float") == 0 || row->type == SETTING_INTEGER) {
        print_range(row);
    } else {
        printf("@export");
    }
}

/* Help is BBCode, in which a bracket starts a tag. */
static void print_help(const char *text)
{
    for (; *text; text++)
        if (*text == '[' || *text == ']')
            fputs(*text == '[' ? "[lb]" : "[rb]", stdout);
        else
            putchar(*text);
}

static void print_property(const struct godot_property *property)
{
    static const char *group = "";
    if (strcmp(group, property->group) != 0) {
        group = property->group;
        printf("\n@export_group(\"%c%s\", \"%s_\")\n", toupper(group[0]), group + 1, group);
    }
    const struct setting *row = property->row;
    char accepts[512];
    setting_describe(row, accepts, sizeof accepts);
    fputs("## ", stdout);
    print_help(row->help);
    printf("[br][code]%s[/code] takes ", property->key);
    print_help(accepts);
    puts(".");
    print_annotation(row);
    printf(" var %s: %s:\n", property->name, is_optional(row) ? "Variant" : type_of(row));
    printf("\tget:\n\t\treturn get_setting(\"%s\")\n", property->key);
    printf("\tset(value):\n\t\tset_setting(\"%s\", value)\n", property->key);
}

static bool lacks_a_type;

static void check_type(const struct godot_property *property)
{
    if (!type_of(property->row)) {
        fprintf(stderr, "%s: type_of has no GDScript type for %s\n", __FILE__, property->key);
        lacks_a_type = true;
    }
}

static void print_presets(const struct schema *schema)
{
    printf("\nconst PRESET_NAMES := \"");
    for (const struct preset *preset = presets; preset->name; preset++)
        printf("%s%s", preset == presets ? "" : ",", preset->name);
    puts("\"\n@warning_ignore(\"unused_private_class_variable\")\n"
         "static var _presets: Dictionary = {");
    for (const struct preset *preset = presets; preset->name; preset++) {
        printf("\t\"%s\": {\n", preset->name);
        for (size_t i = 0; i < preset->field_count; i++) {
            struct setting_path path;
            struct error error;
            if (!schema_find(schema, preset->fields[i].name, &path, &error))
                continue;
            printf("\t\t\"%s\": ", preset->fields[i].name);
            print_value(path.row, &preset->fields[i]);
            puts(",");
        }
        puts("\t},");
    }
    puts("}");
}

static bool print_resource(const struct godot_resource *resource)
{
    static struct catalog catalog;
    struct error error;
    catalog_init(&catalog, NULL);
    const struct schema *schema = catalog_verb(&catalog, resource->verb, &error);
    for_each_property(resource, schema, check_type);
    if (lacks_a_type)
        return false;
    printf("# Written by the build, from Percept's settings table.\n@tool\n%s\n", resource->head);
    for_each_property(resource, schema, print_property);
    if (resource == &resources[0])
        print_presets(schema);
    puts("\nstatic var _defaults: Dictionary = {");
    for_each_property(resource, schema, print_default);
    puts("}\nconst _KEYS: Dictionary = {");
    for_each_property(resource, schema, print_key);
    puts("}\n\n\nfunc _get_defaults() -> Dictionary:\n\treturn _defaults\n\n\n"
         "func _get_keys() -> Dictionary:\n\treturn _KEYS");
    return fflush(stdout) == 0;
}

int main(int count, char **words)
{
    for (size_t i = 0; count == 2 && i < COUNT_OF(resources); i++)
        if (strcmp(words[1], resources[i].name) == 0)
            return print_resource(&resources[i]) ? 0 : 1;
    fputs("Usage: write_resource profile|sense|sensor|material\n", stderr);
    return 2;
}
