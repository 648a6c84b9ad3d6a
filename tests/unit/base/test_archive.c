#include "base/archive.h"

#include <criterion/criterion.h>

struct lamp {
    uint64_t id;
    double range_m, flicker;
    struct vec3 facing;
    int64_t warm_us;
    uint32_t colour;
    bool lit;
    struct text_list tags;
    struct body_points points;
};

struct stored_lamp {
    int64_t since_us;
    struct lamp lamp;
};

static const char *const colours[] = {"red", "white", NULL};
static const struct field usual_tags = TEXTS_FIELD("tags", "lamp");
static const struct setting lamp_rows[] = {
    SETTING(struct lamp, id, ID, 0, 1, 0, ""),
    SETTING(struct lamp, range_m, NUMBER, 8, 0, 100, ""),
    SETTING(struct lamp, flicker, NUMBER, 0, 0, 1, "", .flags = SETTING_OPTIONAL),
    SETTING(struct lamp, facing, DIRECTION, 0, 0, 0, "", .flags = SETTING_OPTIONAL),
    SETTING_AS("warm_s", struct lamp, warm_us, SECONDS, 2, 0, 60, ""),
    SETTING(struct lamp, colour, CHOICE, 1, 0, 0, "", .choices = colours),
    SETTING(struct lamp, lit, BOOL, true, 0, 1, ""),
    SETTING(struct lamp, tags, TEXTS, 0, 0, 4, "", .initial_list = &usual_tags),
    SETTING(struct lamp, points, POINTS, 0, 0, 0, ""),
};
static const struct settings_table lamp_table = SETTINGS_TABLE("", struct lamp, lamp_rows);
static const struct settings_table first_lamp_table = {"", lamp_rows, 1, sizeof(struct lamp)};
static const struct column lamp_columns[] = {
    COLUMN("since_us", struct stored_lamp, since_us, I64, -1, 1e9, .initial = -1)};
static const struct record_type lamp_type =
    RECORD_TYPE_WITH("lamp", lamp_columns, &lamp_table, offsetof(struct stored_lamp, lamp));
static const struct record_type first_lamp_type = {
    "lamp", .settings = &first_lamp_table, .settings_offset = offsetof(struct stored_lamp, lamp)};

static byte_array stream;
static struct archive_reader stream_reader;
static struct error why;

static void close_stream(void)
{
    archive_close(&stream_reader);
    array_free(&stream);
}

TestSuite(archive_rows, .fini = close_stream);

static bool pass(const struct record_type *type, struct stored_lamp written,
                 struct stored_lamp *read)
{
    struct archive_writer writer = {.bytes = &stream};
    archive_write(&writer, type, &written);
    archive_writer_free(&writer);
    stream_reader =
        (struct archive_reader){.next = stream.items, .end = stream.items + stream.count};
    cr_assert_str_eq(archive_next(&stream_reader), "lamp");
    *read = (struct stored_lamp){0};
    return archive_read(&stream_reader, &lamp_type, read, &why);
}

Test(archive_rows, every_row_is_stored_without_a_column_of_its_own)
{
    struct stored_lamp read;
    struct lamp lamp = {7, 20, NAN, {0, 0, 1}, 500, 0, false, {0}, {1, {{1, 2, 3}}}};
    cr_assert(pass(&lamp_type, (struct stored_lamp){40, lamp}, &read), "%s", why.message);
    cr_expect(read.since_us == 40 && read.lamp.id == 7 && read.lamp.range_m == 20);
    cr_expect(isnan(read.lamp.flicker) && read.lamp.facing.z == 1 && read.lamp.warm_us == 500);
    cr_expect(read.lamp.colour == 0 && !read.lamp.lit && read.lamp.tags.count == 0);
    cr_expect(read.lamp.points.count == 1 && read.lamp.points.offsets[0].z == 3);
}

Test(archive_rows, columns_that_an_older_release_lacked_take_their_defaults)
{
    struct stored_lamp read;
    cr_assert(pass(&first_lamp_type, (struct stored_lamp){40, {7, 20}}, &read), "%s", why.message);
    cr_expect(read.since_us == -1 && read.lamp.id == 7 && read.lamp.range_m == 8);
    cr_expect(isnan(read.lamp.flicker) && isnan(read.lamp.facing.x));
    cr_expect(read.lamp.warm_us == 2000000 && read.lamp.colour == 1 && read.lamp.lit);
    cr_assert_eq(read.lamp.tags.count, 1);
    cr_expect_str_eq(read.lamp.tags.items[0], "lamp");
}

Test(archive_rows, a_value_outside_its_rows_range_is_refused)
{
    struct stored_lamp read;
    cr_assert_not(pass(&lamp_type, (struct stored_lamp){0, {7, .colour = 2}}, &read));
    cr_expect_str_eq(why.message, "lamp.colour is out of range");
}

static void write_mixture(struct archive_writer *writer)
{
    for (uint64_t i = 1; i < 100; i++)
        archive_write(writer, i % 7 == 0 ? &lamp_type : &first_lamp_type,
                      &(struct stored_lamp){(int64_t)i, {i * 1000}});
}

Test(archive_rows, deferring_gives_the_same_bytes)
{
    byte_array draft = {0}, finished = {0};
    struct archive_writer direct = {.bytes = &stream}, later = {.bytes = &draft, .defers = true};
    write_mixture(&direct);
    write_mixture(&later);
    size_t parts = 1;
    while (!archive_finish_part(&later, 100, &finished))
        parts++;
    cr_expect_gt(parts, 5);
    cr_assert_eq(finished.count, stream.count);
    cr_expect_arr_eq(finished.items, stream.items, stream.count);
    archive_writer_free(&direct);
    archive_writer_free(&later);
    array_free(&draft);
    array_free(&finished);
}
