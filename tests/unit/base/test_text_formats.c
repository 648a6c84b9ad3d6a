#include "base/error.h"
#include "base/format.h"
#include "base/json_reader.h"
#include "integration/support/comma_locale.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define SAMPLE                                                                                     \
    "%g, %.2f, %.0f, %g, %g, %+.3e; %-5s|%.*s|%*d|%c|%zu|%" PRIu64 "|%" PRId64 "|%04x 100%%", 1.5, \
        -1234.567, 2e6, 1e300, -INFINITY, 0.00125, "1,5", 2, "a,b", -3, 7, ',', (size_t)9,         \
        UINT64_MAX, INT64_MIN, 31U

Test(format, is_snprintf_of_the_c_locale_in_any_locale)
{
    char wanted[200], got[200];
    size_t length = (size_t)snprintf(wanted, sizeof wanted, SAMPLE);
    use_decimal_comma();
    cr_assert_eq(format_text(NULL, 0, SAMPLE), length);
    for (size_t size = 1; size <= length + 1; size++) {
        cr_assert_eq(format_text(got, size, SAMPLE), length);
        cr_assert_eq(strlen(got), size - 1);
        cr_assert_arr_eq(got, wanted, size - 1);
    }
    struct error error;
    error_format(&error, "%g", 0.25);
    cr_assert_str_eq(error.message, "0.25");
}

Test(json_reader, reads_texts_numbers_and_lists)
{
    const char *text = " {\"a\" : \"\\\"\\n\\u00e9\\u20ac\\ud83d\\ude00é\", \"n\":42,"
                       "\"none\":[],\"two\":[\"x\", \"\"]}\n";
    struct arena arena = {0};
    struct json_fields object;
    cr_assert(json_read_fields(text, strlen(text), &arena, &object));
    cr_assert_eq(object.count, 4);
    cr_assert_str_eq(object.fields[0].texts[0], "\"\né€😀é");
    cr_assert_eq(object.fields[1].ids[0], 42);
    cr_assert_eq(object.fields[2].count, 0);
    cr_assert_str_eq(object.fields[3].name, "two");
    cr_assert_str_eq(object.fields[3].texts[1], "");
    for (size_t size = 0; size < strlen(text) - 1; size++)
        cr_assert_not(json_read_fields(text, size, &arena, &object), "cut at %zu", size);
    arena_free(&arena);
}

Test(json_reader, refuses_every_other_shape)
{
    const char *const texts[] = {"[]",
                                 "{}x",
                                 "{\"a\":{}}",
                                 "{\"a\":-1}",
                                 "{\"a\":1.5}",
                                 "{\"a\":1,}",
                                 "{\"a\":[1]}",
                                 "{\"a\":\"\\u0000\"}",
                                 "{\"a\":\"\\ud83d\"}",
                                 "{\"a\":18446744073709551616}"};
    struct arena arena = {0};
    struct json_fields object;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        cr_assert_not(json_read_fields(texts[i], strlen(texts[i]), &arena, &object), "%s",
                      texts[i]);
    arena_free(&arena);
}
