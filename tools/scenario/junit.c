#include "scenario/junit.h"

#include "base/format.h"
#include "base/text.h"
#include "files/level/file.h"

/* One line of users' text, which must stay text. */
static void put_line(byte_array *out, const char *text, size_t length)
{
    char *printable = memory_alloc(length + 1, 1);
    text_make_printable(memcpy(printable, text, length));
    for (const char *at = printable; *at; at++) {
        if (strchr("<>&\"'", *at))
            format_append(out, "&#%d;", *at);
        else
            array_push(out, (unsigned char)*at);
    }
    memory_free(printable);
}

static void put_attribute(byte_array *out, const char *name, const char *value)
{
    format_append(out, " %s=\"", name);
    put_line(out, value, strcspn(value, "\n"));
    array_push(out, '"');
}

static void put_counts(byte_array *out, const size_t counts[JUNIT_OUTCOMES])
{
    format_append(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
                  counts[JUNIT_PASSED] + counts[JUNIT_FAILED] + counts[JUNIT_ERROR],
                  counts[JUNIT_FAILED], counts[JUNIT_ERROR]);
}

void junit_add_case(struct junit *junit, const char *suite, const char *name,
                    enum junit_outcome outcome, const char *details)
{
    byte_array *out = &junit->cases;
    junit->in_suite[outcome]++;
    junit->in_all[outcome]++;
    format_append(out, "    <testcase");
    put_attribute(out, "classname", suite);
    put_attribute(out, "name", name);
    if (outcome == JUNIT_PASSED) {
        format_append(out, "/>\n");
        return;
    }
    const char *element = outcome == JUNIT_FAILED ? "failure" : "error";
    format_append(out, "><%s", element);
    put_attribute(out, "message", details);
    array_push(out, '>');
    while (*details) {
        size_t length = strcspn(details, "\n");
        put_line(out, details, length);
        array_push(out, '\n');
        details += length + (details[length] != '\0');
    }
    format_append(out, "</%s></testcase>\n", element);
}

void junit_end_suite(struct junit *junit, const char *suite, double duration_s)
{
    byte_array *out = &junit->suites;
    format_append(out, "  <testsuite");
    put_attribute(out, "name", suite);
    format_append(out, " time=\"%.3f\"", duration_s);
    put_counts(out, junit->in_suite);
    array_append(out, junit->cases.items, junit->cases.count);
    format_append(out, "  </testsuite>\n");
    junit->cases.count = 0;
    memset(junit->in_suite, 0, sizeof junit->in_suite);
}

bool junit_write(const struct junit *junit, const char *path, struct error *error)
{
    byte_array file = {0};
    format_append(&file, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    put_counts(&file, junit->in_all);
    array_append(&file, junit->suites.items, junit->suites.count);
    format_append(&file, "</testsuites>\n");
    bool written = file_replace(path, file.items, file.count, error);
    array_free(&file);
    return written;
}

void junit_free(struct junit *junit)
{
    array_free(&junit->suites);
    array_free(&junit->cases);
}
