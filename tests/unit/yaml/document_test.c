#include "base/array.h"
#include "files/yaml/node.h"
#include "files/yaml/path.h"

#include <criterion/criterion.h>
#include <stdio.h>

static struct arena arena;
static struct error error;

static void free_arena(void)
{
    arena_free(&arena);
}

TestSuite(document, .fini = free_arena);

static const struct node *parse_bytes(const void *bytes, size_t size)
{
    const struct node *root = document_parse("f.yaml", bytes, size, &arena, &error);
    cr_assert(root, "%s", error.message);
    return root;
}

static const struct node *parse(const char *text)
{
    return parse_bytes(text, strlen(text));
}

static void expect_refusal(const char *text, const char *message)
{
    cr_assert_null(document_parse("f.yaml", text, strlen(text), &arena, &error), "%.200s", text);
    cr_expect(strstr(error.message, message), "\"%s\" lacks \"%s\"", error.message, message);
}

Test(document, values_know_their_places)
{
    const struct node *list = node_find(parse("# note\r\nA:\r\n  - x\r\n  - {b: 2}\r\n"), "a");
    struct place place = node_find(list->values[1], "b")->place;
    cr_expect(list->count == 2 && place.line == 4 && place.column == 9);
}

Test(document, every_encoding_gives_the_same_text)
{
    static const uint16_t units[] = {0xfeff, 'a', ':', ' ', 0xe4, 0xd83d, 0xde00, '\r', '\n'};
    for (int form = 0; form < 4; form++) {
        unsigned char bytes[sizeof units];
        size_t size = 0, high = form & 1;
        for (size_t i = form >> 1; i < COUNT_OF(units); i++, size += 2) {
            bytes[size + high] = units[i] >> 8;
            bytes[size + !high] = units[i] & 0xff;
        }
        cr_expect_str_eq(node_find(parse_bytes(bytes, size), "a")->text, "ä😀");
    }
    cr_expect_str_eq(node_find(parse("\xef\xbb\xbfx: ä\ny: 1\n\x1a"), "x")->text, "ä");
    cr_expect_str_eq(node_find(parse("a: \xe4\x80 # 45\xb0\r"), "a")->text, "ä€");
}

Test(document, harmless_untidiness_is_taken)
{
    cr_expect_eq(parse("---\na: 1\n\t\n\t# note\nb:\t2\t\n---\n")->count, 2);
    cr_expect_eq(parse("{\n\t\"a\":1,\n\t\"b\":[1,2]\n}")->count, 2);
    cr_expect_str_eq(
        node_find(node_find(parse("a:\n\u00a0\u00a0b:\u00a0x\u00a0y"), "a"), "b")->text,
        "x\u00a0y");
    cr_expect_eq(parse("")->kind, NODE_NULL);
    cr_expect_eq(node_find(parse("a: 'null'"), "a")->kind, NODE_SCALAR);
}

Test(document, own_keys_beat_merged_ones_and_earlier_beat_later)
{
    const struct node *map =
        node_find(parse("p: &p {a: 1, b: 1}\nq: &q {b: 2, c: 2}\nr: {<<: [*p, *q], a: 3}"), "r");
    cr_assert_eq(map->count, 3);
    cr_expect_str_eq(node_find(map, "a")->text, "3");
    cr_expect_str_eq(node_find(map, "b")->text, "1");
    cr_expect_str_eq(node_find(map, "c")->text, "2");
}

Test(document, faults_give_their_places)
{
    expect_refusal("a: 1\nb: 2\n\"a\": 3\n",
                   "f.yaml:3:1: the key \"a\" is given twice, first on line 1");
    expect_refusal("a:\n\tb: 1\n", "f.yaml:2:1: YAML does not allow a tab");
    expect_refusal("a: [1, 2\nb: 3\n", "starts on line 1");
    expect_refusal("a: 1\n---\nb: 2\n", "f.yaml:3:1: a second document");
    expect_refusal("a: &a [*a]\n", "f.yaml:1:8: *a names no anchor");
    expect_refusal("a: 1\nb: \x01\n", "f.yaml:2:4: this is not text");
    expect_refusal("a: !include b.yaml\n", "the tag !include");
    expect_refusal("a: \"x\\0y\"\n", "zero byte");
    expect_refusal("[a]: 1\n", "a key must be a name");
    expect_refusal("<<: 1\n", "<< merges a map");
}

static char *repeat(char letter, size_t count)
{
    return memset(arena_alloc(&arena, count + 1, 1), letter, count);
}

Test(document, limits_hold)
{
    size_t deepest = DOCUMENT_MAX_DEPTH + 1;
    cr_expect_eq(
        parse(arena_format(&arena, "%s%s", repeat('[', deepest), repeat(']', deepest)))->count, 1);
    expect_refusal(repeat('[', 1000000), "nested more than 32 deep");
    expect_refusal(repeat('a', DOCUMENT_MAX_TEXT_BYTES + 1), "longer than 4096 bytes");

    const char *wide = "- &0 [x]\n", *deep = wide;
    for (int i = 0; i < 40; i++) {
        wide = arena_format(&arena, "%s- &%d [*%d, *%d, *%d, *%d]\n", wide, i + 1, i, i, i, i);
        deep = arena_format(&arena, "%s- &%d [*%d]\n", deep, i + 1, i);
    }
    expect_refusal(wide, "more than 4000000 values");
    expect_refusal(deep, "nested more than 32 deep");
}

Test(document, paths_count_from_their_file)
{
    cr_expect_str_eq(path_beside("a/b.yaml", "..\\c\\d.obj", &arena), "a/../c/d.obj");
    cr_expect_str_eq(path_beside("a/b.yaml", "/c.obj", &arena), "/c.obj");
    cr_expect_str_eq(path_beside("b.yaml", "c.obj", &arena), "c.obj");
}
