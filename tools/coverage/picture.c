#include "coverage/picture.h"

#include "coverage/places.h"
#include "sim/walkable/squares.h"

#include <errno.h>
#include <gd.h>
#include <gdfontl.h>
#include <stdio.h>

#define SCALE_MAX 40.0 /* pixels for each metre */

enum {
    PLAN_PIXELS = 900, /* along a plan's longer side */
    MARGIN = 24,
    LINE = 24,
    LEGEND_WIDTH = 250,
    LEGEND_HEIGHT = 14 * LINE,
    PAPER = 0xffffff,
    INK = 0x1a1a1a,
    NO_FLOOR = 0x8c9096
};

/* Red to yellow for what is watched and blue for what is not, which stay apart in colour blindness.
 */
static const struct time_band {
    double below_s;
    int colour;
    const char *label;
} bands[] = {
    {1, 0x7f0000, "under 1 s"},
    {2, 0xc21f1a, "1 to 2 s"},
    {4, 0xec5a2a, "2 to 4 s"},
    {8, 0xfa9238, "4 to 8 s"},
    {16, 0xfdc255, "8 to 16 s"},
    {32, 0xfee88a, "16 to 32 s"},
    {INFINITY, 0xfffbd0, "32 s or more"},
    {NAN, 0x3f7fc1, "never: a blind spot"},
};

struct plan {
    gdImagePtr image;
    double min_x, min_z, scale; /* metres at the corner, and pixels for each metre */
    int width, height;
    int left, top; /* of the storey that is being drawn */
};

static int band_colour(double seconds)
{
    size_t band = 0;
    while (band + 1 < COUNT_OF(bands) && !(seconds < bands[band].below_s))
        band++;
    return bands[band].colour;
}

static int pixel_x(const struct plan *plan, double x)
{
    return plan->left + (int)lround(clamp((x - plan->min_x) * plan->scale, -1e4, 1e4));
}

static int pixel_y(const struct plan *plan, double z)
{
    return plan->top + (int)lround(clamp((z - plan->min_z) * plan->scale, -1e4, 1e4));
}

static void write_label(gdImagePtr image, int x, int y, int colour, const char *text)
{
    gdImageString(image, gdFontGetLarge(), x, y, (unsigned char *)text, colour);
}

static struct plan fit_plan(const struct coverage *coverage)
{
    double min_x = INFINITY, min_z = INFINITY, max_x = -INFINITY, max_z = -INFINITY;
    array_for(place, &coverage->places) {
        min_x = lesser(min_x, square_x(place->square) - 1);
        min_z = lesser(min_z, square_z(place->square) - 1);
        max_x = greater(max_x, square_x(place->square) + 2);
        max_z = greater(max_z, square_z(place->square) + 2);
    }
    double scale = lesser(SCALE_MAX, PLAN_PIXELS / greater(max_x - min_x, max_z - min_z));
    return (struct plan){NULL,
                         min_x,
                         min_z,
                         scale,
                         (int)greater(380, (max_x - min_x) * scale),
                         (int)((max_z - min_z) * scale)};
}

static void draw_place(const struct plan *plan, const struct covered_place *place, int colour)
{
    const double step_m = 1.0 / SQUARE_SAMPLES;
    for (uint64_t left = place->samples; left; left &= left - 1) {
        int column = __builtin_ctzll(left) % SQUARE_SAMPLES,
            row = __builtin_ctzll(left) / SQUARE_SAMPLES;
        double x = square_x(place->square) + column * step_m;
        double z = square_z(place->square) + row * step_m;
        gdImageFilledRectangle(plan->image, pixel_x(plan, x), pixel_y(plan, z),
                               pixel_x(plan, x + step_m), pixel_y(plan, z + step_m), colour);
    }
}

static void draw_guard(gdImagePtr image, int x, int y, struct vec3 facing)
{
    gdImageLine(image, x, y, x + (int)(18 * facing.x), y + (int)(18 * facing.z), INK);
    gdImageFilledEllipse(image, x, y, 15, 15, INK);
    gdImageFilledEllipse(image, x, y, 9, 9, PAPER);
}

/* The built-in font has only ASCII, so a guard with any other name goes by its id. */
static void name_guard(gdImagePtr image, int x, int y, const struct guard_route *route)
{
    char name[32];
    bool is_ascii = route->name && route->name[0];
    for (const char *letter = route->name; is_ascii && *letter; letter++)
        is_ascii = *letter >= ' ' && *letter <= '~';
    if (is_ascii)
        snprintf(name, sizeof name, "%s", route->name);
    else
        snprintf(name, sizeof name, "%llu", (unsigned long long)route->id);
    gdImageFilledRectangle(image, x, y, x + (int)strlen(name) * gdFontGetLarge()->w + 4,
                           y + gdFontGetLarge()->h, INK);
    write_label(image, x + 2, y, PAPER, name);
}

static void draw_route(const struct plan *plan, const struct coverage *coverage,
                       const struct guard_route *route, size_t storey)
{
    const struct vec3 *start = route->points.items;
    for (const struct vec3 *to = start + 1; to < start + route->points.count; to++)
        if (places_storey_at(coverage, to->y) == storey)
            gdImageLine(plan->image, pixel_x(plan, to[-1].x), pixel_y(plan, to[-1].z),
                        pixel_x(plan, to->x), pixel_y(plan, to->z), INK);
    if (places_storey_at(coverage, start->y) != storey)
        return;
    draw_guard(plan->image, pixel_x(plan, start->x), pixel_y(plan, start->z), route->facing);
    name_guard(plan->image, pixel_x(plan, start->x) + 8, pixel_y(plan, start->z) - 28, route);
}

static void draw_storey(const struct plan *plan, const struct coverage *coverage, size_t index,
                        bool shortest)
{
    const struct covered_storey *storey = &coverage->storeys.items[index];
    char title[96];
    snprintf(title, sizeof title, "Storey %zu, at %.1f m: %.0f%% of %.0f m2 is blind", index,
             storey->height_m, 100 * storey->blind_m2 / greater(storey->area_m2, 1e-9),
             storey->area_m2);
    write_label(plan->image, plan->left, plan->top - LINE + 4, INK, title);
    gdImageFilledRectangle(plan->image, plan->left, plan->top, plan->left + plan->width,
                           plan->top + plan->height, NO_FLOOR);
    array_for(place, &coverage->places)
        if (place->storey == index)
            draw_place(plan, place, band_colour(shortest ? place->shortest_s : place->longest_s));
    gdImageSetClip(plan->image, plan->left, plan->top, plan->left + plan->width,
                   plan->top + plan->height);
    array_for(route, &coverage->routes)
        draw_route(plan, coverage, route, index);
    gdImageSetClip(plan->image, 0, 0, gdImageSX(plan->image), gdImageSY(plan->image));
}

static void draw_scale(const struct plan *plan, int x, int y)
{
    double length_m = 1;
    for (int i = 0; length_m * plan->scale < 50; i++)
        length_m *= i % 3 == 1 ? 2.5 : 2;
    char text[32];
    snprintf(text, sizeof text, "%.0f m", length_m);
    int end = x + (int)(length_m * plan->scale);
    gdImageFilledRectangle(plan->image, x, y + 6, end, y + 9, INK);
    write_label(plan->image, end + 8, y, INK, text);
}

static void draw_key(gdImagePtr image, int x, int y, int colour, const char *label)
{
    gdImageFilledRectangle(image, x, y, x + 28, y + 16, colour);
    write_label(image, x + 38, y, INK, label);
}

static void draw_legend(const struct plan *plan, const struct coverage *coverage, bool shortest,
                        int x)
{
    gdImagePtr image = plan->image;
    char text[64];
    int y = MARGIN + 4;
    write_label(image, x, y, INK,
                shortest ? "Shortest time to stand before" : "Longest time to stand before");
    snprintf(text, sizeof text, "being detected, in %.0f s", coverage->duration_s);
    write_label(image, x, y += 18, INK, text);
    y += 6;
    for (size_t i = 0; i < COUNT_OF(bands); i++)
        draw_key(image, x, y += LINE, bands[i].colour, bands[i].label);
    draw_key(image, x, y += LINE, NO_FLOOR, "not walkable");
    draw_key(image, x, y += LINE, PAPER, "a guard and its route");
    draw_guard(image, x + 8, y + 8, (struct vec3){1, 0, 0});
    draw_scale(plan, x, y + LINE + 8);
}

static bool save(gdImagePtr image, const char *path, struct error *error)
{
    int size = 0;
    void *bytes = gdImagePngPtr(image, &size);
    FILE *file = bytes ? fopen(path, "wb") : NULL;
    bool is_written = file && fwrite(bytes, 1, (size_t)size, file) == (size_t)size;
    is_written = file && fclose(file) == 0 && is_written;
    gdFree(bytes);
    return is_written || error_set(error, "%s: it cannot be written: %s", path, strerror(errno));
}

bool picture_is_available(struct error *error)
{
    (void)error;
    return true;
}

bool picture_write(const struct coverage *coverage, bool shortest, const char *path,
                   struct error *error)
{
    struct plan plan = fit_plan(coverage);
    int count = (int)coverage->storeys.count,
        columns = count > 1 && plan.height > plan.width / 2 ? 2 : 1;
    int pitch_x = plan.width + MARGIN, pitch_y = plan.height + MARGIN + LINE;
    int height = (count + columns - 1) / columns * pitch_y;
    plan.image = gdImageCreateTrueColor(MARGIN + columns * pitch_x + LEGEND_WIDTH,
                                        MARGIN + (height > LEGEND_HEIGHT ? height : LEGEND_HEIGHT));
    if (!plan.image)
        return error_set(error, "there is no memory for the picture");
    gdImageFilledRectangle(plan.image, 0, 0, gdImageSX(plan.image), gdImageSY(plan.image), PAPER);
    gdImageSetThickness(plan.image, 2);
    for (int i = 0; i < count; i++) {
        plan.left = MARGIN + i % columns * pitch_x;
        plan.top = MARGIN + LINE + i / columns * pitch_y;
        draw_storey(&plan, coverage, (size_t)i, shortest);
    }
    draw_legend(&plan, coverage, shortest, MARGIN + columns * pitch_x);
    bool is_saved = save(plan.image, path, error);
    gdImageDestroy(plan.image);
    return is_saved;
}
