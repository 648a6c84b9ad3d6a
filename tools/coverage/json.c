#include "base/json_writer.h"
#include "coverage/coverage.h"

static void write_storeys(const struct coverage *coverage, byte_array *json)
{
    write_open(json, "storeys", '[');
    array_for(storey, &coverage->storeys) {
        write_open(json, NULL, '{');
        write_number(json, "height_m", storey->height_m, 2);
        write_number(json, "area_m2", storey->area_m2, 1);
        write_number(json, "blind_m2", storey->blind_m2, 1);
        write_close(json, '}');
    }
    write_close(json, ']');
}

void coverage_write_json(const struct coverage *coverage, byte_array *json)
{
    write_open(json, NULL, '{');
    write_text(json, "coordinates", coordinates_names[coverage->coordinates]);
    write_number(json, "duration_s", coverage->duration_s, 3);
    write_storeys(coverage, json);
    write_open(json, "places", '[');
    array_for(place, &coverage->places) {
        write_open(json, NULL, '{');
        write_vector(json, "at", coordinates_position_out(coverage->coordinates, place->at));
        write_number(json, "storey", (double)place->storey, 0);
        write_number(json, "longest_s", place->longest_s, 2);
        write_number(json, "shortest_s", place->shortest_s, 2);
        write_close(json, '}');
    }
    write_close(json, ']');
    write_close(json, '}');
}
