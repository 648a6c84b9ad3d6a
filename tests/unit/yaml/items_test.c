#include "files/yaml/definitions.h"
#include "sim/catalog.h"

#include <criterion/criterion.h>

static struct arena arena;
static struct error error;
static struct catalog catalog;
static const struct item_reader reader = {&arena, COORDINATES_GLTF};

static void load_catalog(void)
{
    catalog_init(&catalog, NULL);
}

static void free_arena(void)
{
    arena_free(&arena);
}

TestSuite(items, .init = load_catalog, .fini = free_arena);

static bool try_read(const char *verb, const char *text, struct file_item *item)
{
    const struct node *root = document_parse("f", text, strlen(text), &arena, &error);
    cr_assert(root, "%s", error.message);
    bool is_profile = strcmp(verb, "profile") == 0;
    struct field given = TEXTS_FIELD("name", "guard");
    return item_read(&reader, catalog_verb(&catalog, verb, &error), root,
                     is_profile ? &given : NULL, item, &error);
}

static const struct field *field_of(const char *verb, const char *text, const char *name)
{
    struct file_item item;
    cr_assert(try_read(verb, text, &item), "%s", error.message);
    const struct field *field = field_find(item.item.fields, item.item.field_count, name);
    cr_assert(field, "%s has no %s", text, name);
    return field;
}

static double number_of(const char *verb, const char *text, const char *name)
{
    return field_of(verb, text, name)->numbers[0];
}

static void expect_refusal(const char *verb, const char *text, const char *message)
{
    struct file_item item;
    cr_assert_not(try_read(verb, text, &item), "%s was taken", text);
    cr_expect(strstr(error.message, message), "\"%s\" lacks \"%s\"", error.message, message);
}

Test(items, maps_flatten_in_any_letter_case)
{
    cr_expect_eq(number_of("profile", "Sight: {RANGE_M: 20}", "sight.range_m"), 20);
    cr_expect_eq(number_of("profile", "sight.range_m: '1e1'", "sight.range_m"), 10);
    cr_expect_eq(
        number_of("profile", "SENSES: {Scent.Blood: {Gain: .5}}", "senses.Scent.Blood.gain"), 0.5);
    cr_expect_eq(number_of("profile", "senses: {scent: }", "senses.scent.enabled"), 1);
    cr_expect_eq(number_of("profile", "sensors: [{radius_m: 3, Key: a}]", "sensors.a.radius_m"), 3);
    cr_expect_eq(number_of("profile", "sight: {enabled: OFF}", "sight.enabled"), 0);
    cr_expect_eq(number_of("pain_type", "{name: a, effects: {sight: 1}}", "effects.sight"), 1);
    cr_expect_str_eq(field_of("profile", "affiliation: Ally", "affiliation")->texts[0], "ally");
}

Test(items, values_take_the_type_of_their_setting)
{
    cr_expect_eq(field_of("entity", "id: 18446744073709551615", "id")->ids[0], UINT64_MAX);
    cr_expect_eq(field_of("entity", "id: 7.0", "id")->ids[0], 7);
    cr_expect_eq(number_of("entity", "{id: 1, layers: 0xFF}", "layers"), 255);
    cr_expect_eq(number_of("entity", "{id: 1, team: 010}", "team"), 10);
    cr_expect_str_eq(field_of("entity", "{id: 1, name: no}", "name")->texts[0], "no");
    cr_expect_eq(field_of("entity", "{id: 1, passive_db: null}", "passive_db")->count, 0);
    const struct field *points = field_of("entity", "{id: 1, points: [1.5, [1, 2, 3]]}", "points");
    cr_assert(points->kind == FIELD_VECTORS && points->count == 2);
    cr_expect_arr_eq(points->numbers, ((double[]){0, 1.5, 0, 1, 2, 3}), 6 * sizeof(double));
}

Test(items, nothing_is_guessed)
{
    expect_refusal("profile", "sight:\n  range_m: 15m", "f:2:12: sight.range_m is \"15m\"");
    expect_refusal("profile", "sight:\n  range_m: 1,5", "a point for decimals");
    expect_refusal("profile", "sight: {range_m: 1,5}", "decimals with a point");
    expect_refusal("profile", "sight: {range_m: nan}", "must be a number");
    expect_refusal("profile", "sight: {range_m: 1e999}", "must be a plain number");
    expect_refusal("profile", "sight: {range_m: true}", "must be a number");
    expect_refusal("profile", "sight: {range_m: }", "sight.range_m is empty");
    expect_refusal("profile", "sight: {enabled: flase}", "\"flase\", but must be true or false");
    expect_refusal("profile", "sight: false", "sight is \"false\", but must be a map");
    expect_refusal("profile", "sight: {half_angle_deg: 200}", "is 200, but must be 0 to 180");
    expect_refusal("entity", "id: 18446744073709551616", "an id");
    expect_refusal("entity", "id: 1\npassive_db:", "null to clear it");
    expect_refusal("entity", "id: 9007199254740993.0", "an id");
    expect_refusal("entity", "id: -1", "an id");
    expect_refusal("entity", "id: 1\ntags: a, b", "in brackets");
    expect_refusal("entity", "id: 1\nat: 1, 2, 3", "in brackets");
    expect_refusal("entity", "{id: 1, at: [1,5, 0, 0]}", "a list of 4 numbers");
    expect_refusal("entity", "{id: 1, points: [1,6, 0,4]}", "points for decimals");
    expect_refusal("entity", "name: a", "entity needs id");
}

Test(items, a_key_given_twice_is_refused_in_any_spelling)
{
    expect_refusal("profile", "sight: {range_m: 1}\nSIGHT: {Range_m: 2}",
                   "f:2:9: sight.range_m is given twice, first on line 1");
    expect_refusal("profile", "sight: {range_m: 1}\nsight.range_m: 2", "given twice");
    expect_refusal("profile", "sensors: [{key: a, radius_m: 1}, {key: a, tag: b}]", "\"a\" twice");
}

Test(items, a_misspelt_key_gets_the_nearest)
{
    expect_refusal("profile", "sight:\n  range: 1",
                   "f:2:3: unknown key \"sight.range\" in profile; "
                   "did you mean \"sight.range_m\"?");
    expect_refusal("profile", "sihgt: {}", "did you mean \"sight\"?");
    expect_refusal("profile", "sensos: []", "did you mean \"sens");
    expect_refusal("profile", "senses: {a.b: {gian: 1}}", "did you mean \"senses.a.b.gain\"?");
    expect_refusal("profile", "sight: {range_m:20}", "a space after the colon");
}

Test(items, one_field_is_parsed_from_text)
{
    const struct schema *schema = catalog_verb(&catalog, "profile", &error);
    struct field field;
    cr_assert(field_parse(&reader, schema, "Affiliation", "[ally, enemy]", &field, &error));
    cr_expect(strcmp(field.name, "affiliation") == 0 && field.count == 2);
    cr_assert_not(field_parse(&reader, schema, "sight.gain", "fast", &field, &error));
    cr_expect_str_eq(error.message, "sight.gain is \"fast\", but must be a number");
}

Test(items, what_only_a_simulation_refuses_has_a_place)
{
    static const char text[] = "profiles:\n  fine: {}\n  rash:\n    belief: {detect: 0.1}\n";
    file_item_array items = {0};
    cr_assert(definitions_read(&reader, document_parse("f", text, strlen(text), &arena, &error),
                               &items, &error));
    cr_assert_not(definitions_check(&items, NULL, &error));
    cr_expect(strncmp(error.message, "f:3:", 4) == 0 || strncmp(error.message, "f:4:", 4) == 0,
              "%s", error.message);
    array_free(&items);
}
