/* A scan-line rasteriser. It takes the samples within a small margin of the triangle too, so that
 * tiles whose borders miss each other by a rounding error still join. With samples 12.5 cm apart, a
 * strip of floor 14 cm wide is never broken, and a gap of 17 cm along an axis is never bridged. */
#include "sim/walkable/raster.h"

#define MARGIN_M 0.02
/* A triangle whose normal rises by less than this share of its length is a wall. */
#define LEAST_RISE 0.01

/* Samples, counted along the whole of a row from the origin. It is empty if last < first. */
struct sample_run {
    int32_t first, last;
};

static struct sample_run run_between(double low_m, double high_m)
{
    return (struct sample_run){(int32_t)ceil((low_m - MARGIN_M) * SQUARE_SAMPLES - 0.5),
                               (int32_t)floor((high_m + MARGIN_M) * SQUARE_SAMPLES - 0.5)};
}

static struct sample_run run_at(const struct vec3 corners[3], double z)
{
    double low_m = INFINITY, high_m = -INFINITY;
    for (int i = 0; i < 3; i++) {
        struct vec3 a = corners[i], b = corners[(i + 1) % 3];
        double from = greater(lesser(a.z, b.z), z - MARGIN_M);
        double to = lesser(greater(a.z, b.z), z + MARGIN_M);
        /* The ends of an edge that runs along the row are the other two edges' ends as well. */
        if (from > to || a.z == b.z)
            continue;
        double from_x = a.x + (b.x - a.x) * ((from - a.z) / (b.z - a.z));
        double to_x = a.x + (b.x - a.x) * ((to - a.z) / (b.z - a.z));
        low_m = lesser(low_m, lesser(from_x, to_x));
        high_m = greater(high_m, greater(from_x, to_x));
    }
    return low_m <= high_m ? run_between(low_m, high_m) : (struct sample_run){0, -1};
}

static uint64_t samples_in_square(const struct sample_run runs[SQUARE_SAMPLES], int32_t x)
{
    uint64_t samples = 0;
    for (int row = 0; row < SQUARE_SAMPLES; row++) {
        int32_t first = runs[row].first - x * SQUARE_SAMPLES;
        int32_t last = runs[row].last - x * SQUARE_SAMPLES;
        first = first > 0 ? first : 0;
        last = last < SQUARE_SAMPLES - 1 ? last : SQUARE_SAMPLES - 1;
        if (first <= last)
            samples |= (uint64_t)((2U << last) - (1U << first)) << row * SQUARE_SAMPLES;
    }
    return samples;
}

static struct floor_patch patch_of(const struct vec3 corners[3], struct vec3 normal, int32_t x,
                                   int32_t z, uint64_t samples)
{
    double rise_x = -normal.x / normal.y, rise_z = -normal.z / normal.y;
    struct floor_patch whole = {
        .square = square_at(x, z),
        .samples = samples,
        .low = (float)lesser(corners[0].y, lesser(corners[1].y, corners[2].y)),
        .high = (float)greater(corners[0].y, greater(corners[1].y, corners[2].y)),
        .first_height = (float)(corners[0].y + rise_x * (x + sample_offset_m(0) - corners[0].x) +
                                rise_z * (z + sample_offset_m(0) - corners[0].z)),
        .column_rise = (float)(rise_x / SQUARE_SAMPLES),
        .row_rise = (float)(rise_z / SQUARE_SAMPLES)};
    if (whole.low == whole.high)
        return whole;
    struct floor_patch patch = whole;
    patch.low = whole.high;
    patch.high = whole.low;
    samples_for(sample, samples) {
        float height = floor_patch_height(&whole, sample);
        patch.low = (float)lesser(patch.low, height);
        patch.high = (float)greater(patch.high, height);
    }
    return patch;
}

static int32_t square_of_sample(int32_t sample)
{
    return square_coordinate(sample_offset_m(sample));
}

static void raster_strip(const struct vec3 corners[3], struct vec3 normal, int32_t z,
                         floor_patch_array *patches)
{
    struct sample_run runs[SQUARE_SAMPLES], all = {INT32_MAX, INT32_MIN};
    for (int row = 0; row < SQUARE_SAMPLES; row++) {
        struct sample_run run = runs[row] = run_at(corners, z + sample_offset_m(row));
        if (run.first > run.last)
            continue;
        all.first = run.first < all.first ? run.first : all.first;
        all.last = run.last > all.last ? run.last : all.last;
    }
    for (int32_t x = square_of_sample(all.first); x <= square_of_sample(all.last); x++) {
        uint64_t samples = samples_in_square(runs, x);
        if (samples)
            array_push(patches, patch_of(corners, normal, x, z, samples));
    }
}

void raster_triangle(const struct vec3 corners[3], floor_patch_array *patches)
{
    struct vec3 normal =
        vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    if (fabs(normal.y) <= LEAST_RISE * vec3_length(normal))
        return;
    double low_m = lesser(corners[0].z, lesser(corners[1].z, corners[2].z));
    double high_m = greater(corners[0].z, greater(corners[1].z, corners[2].z));
    for (int32_t z = square_coordinate(low_m); z <= square_coordinate(high_m); z++)
        raster_strip(corners, normal, z, patches);
}
