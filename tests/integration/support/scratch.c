#include "integration/support/scratch.h"

#include "base/array.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>

static ARRAY(void *) kept;
/* Not under TMPDIR, which may be too long for a Unix socket's path. */
static char folder[] = "/tmp/percept-test-XXXXXX";
static bool folder_made;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_format(const char *format, ...)
{
    char *text = NULL;
    va_list values;
    va_start(values, format);
    int length = vasprintf(&text, format, values);
    va_end(values);
    if (length < 0)
        abort();
    array_push(&kept, text);
    return text;
}

const char *scratch_path(const char *name)
{
    if (!folder_made) {
        cr_assert(mkdtemp(folder), "%s: %s", folder, strerror(errno));
        folder_made = true;
        atexit(remove_folder);
    }
    return scratch_format("%s/%s", folder, name);
}

const char *scratch_write_bytes(const char *name, const void *bytes, size_t size)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    cr_assert(file, "%s: %s", path, strerror(errno));
    size_t written = fwrite(bytes, 1, size, file);
    int closed = fclose(file);
    cr_assert(written == size && closed == 0, "%s: %s", path, strerror(errno));
    return path;
}

const char *scratch_write(const char *name, const char *text)
{
    return scratch_write_bytes(name, text, strlen(text));
}

const char *scratch_read(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    cr_assert(file, "%s: %s", path, strerror(errno));
    ARRAY(char) text = {0};
    char block[65536];
    for (size_t got; (got = fread(block, 1, sizeof block, file)) > 0;)
        array_append(&text, block, got);
    fclose(file);
    if (size)
        *size = text.count;
    array_push(&text, '\0');
    array_push(&kept, text.items);
    return text.items;
}

const char *test_setting(const char *name)
{
    const char *value = getenv(name);
    cr_assert(value, "%s is not set: run this through `meson test`", name);
    return value;
}

const char *source_path(const char *relative)
{
    return scratch_format("%s/%s", test_setting("PERCEPT_SOURCE"), relative);
}
