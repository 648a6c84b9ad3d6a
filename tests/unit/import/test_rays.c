#include "unit/import/checks.h"

#include "import/rays.h"

static bool read_rays(const char *text, ray_row_array *rays, warning_array *warnings,
                      struct error *error)
{
    return rays_read(scratch_write("rays.csv", text), COORDINATES_GLTF, rays, warnings, error);
}

Test(rays, reads_one_ray_however_it_is_saved)
{
    static const char *const forms[] = {
        "1.5,2,-3,1200.25,5,6,blocked",
        "x0,y0,z0,x1,y1,z1,expected\n1.5,2,-3,1200.25,5,6,blocked\n",
        "\xef\xbb\xbfX0,Y0,Z0,X1,Y1,Z1,Expected\r\n1.5,2,-3,1200.25,5,6,BLOCKED\r\n,,,,,,\r\n",
        "Yard rays, 2024,,,\n\nax,ay,az,bx,by,bz,seen\n# first\n 1.5 , 2 , -3 , 1200.25 , 5 , 6 , "
        "Blocked ",
        "sep=;\nx0;y0;z0;x1;y1;z1;expected\n1,5;2;-3;1.200,25;5;6;blocked;;\n",
        "1,5;2,0;-3,0;1 200,25;5,0;6,0;blocked\r",
        "1,5\t2\t\xe2\x88\x92"
        "3\t1200,25\t5\t6\tblocked\n",
        "1.5  2 -3\t1200.25 5 6 blocked wall\n",
        "\"1,5\",\"2\",\"-3\",\"1200,25\",\"5\",\"6\",\"blocked\"\n",
        ",,1.5,2,-3,\"1,200.25\",5,6,blocked pillar\n",
        "id,note,x0 (m),x1 (m),y0,y1,z0,z1,Result\n7,\"a \"\"b\"\", "
        "c\",1.5,1200.25,2,5,-3,6,blocked\n",
        "Start X,Start Y,Start Z,End X,End Y,End Z,Unity says\n1.5,2,-3,1200.25,5,6,blocked\n",
        "x1,y1,z1,x2,y2,z2\n1.5,2,-3,1.20025E+3,5,6,blocked\nx1,y1,z1,x2,y2,z2\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        ray_row_array rays = {0};
        warning_array warnings = {0};
        struct error error;
        cr_assert(read_rays(forms[i], &rays, &warnings, &error), "form %zu: %s", i, error.message);
        cr_assert(rays.count == 1 && warnings.count == 0, "form %zu", i);
        expect_near(rays.items[0].from, (struct vec3){1.5, 2, -3}, 0);
        expect_near(rays.items[0].to, (struct vec3){1200.25, 5, 6}, 0);
        cr_expect_eq(rays.items[0].expected, VERDICT_BLOCKED, "form %zu", i);
        array_free(&rays);
    }
}

Test(rays, never_guesses_or_drops_a_row)
{
    static const char *const cases[][2] = {
        {"1,2,3,4,5\n1,2,3,4,5,6\n", ":1: column 6 is \"\""},
        {"1,2,3\n1,2,3,4,5,6\n", ":1: column 4"},
        {"l,2,3,4,5,6\n1,2,3,4,5,6\n", ":1: column 1 is \"l\""},
        {",2,3,4,5,6\n", ":1: column"},
        {"1,2,3,4,5,6\n1,2,15m,4,5,6\n", ":2: column 3 is \"15m\""},
        {"1,2,3,4,5,6\n#N/A,2,3,4,5,6\n", ":2: column 1"},
        {"1,2,3,4,5,6,blokced\n", "must be clear or blocked"},
        {"1,5,2,3,4,5,6\n", "semicolons"},
        {"x0,y0,z0,x1,y1,z1\n1,5,2,3,4,5,6\n", ":2: the row has 7 columns"},
        {"1,5;2;3;1.200;5;6\n", ":1: \"1.200\" is ambiguous"},
        {"1,2,3,4,5,1e6\n", "the limit is 100000 m"},
        {"x0,y0,z0,x1,y1,z1\n", "no rows"},
        {"x0 (cm),y0,z0,x1,y1,z1\n1,2,3,4,5,6\n", ":1: the header says"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ray_row_array rays = {0};
        struct error error;
        cr_assert_not(read_rays(cases[i][0], &rays, &(warning_array){0}, &error), "case %zu", i);
        expect_text(error.message, cases[i][1]);
        array_free(&rays);
    }
}

Test(rays, says_how_it_took_what_was_doubtful)
{
    ray_row_array rays = {0};
    warning_array warnings = {0};
    cr_assert(read_rays("1,250;2;3;4;5;6\n", &rays, &warnings, &(struct error){0}));
    cr_expect_eq(rays.items[0].from.x, 1.25);
    cr_assert_eq(warnings.count, 1);
    expect_text(warnings.items[0].message, "\"1,250\" is read as a decimal");
    cr_assert(read_rays("x0,y0,z0,x1,y1,z1,seen\n1,2,3,4,5,6,true\n", &rays, &warnings,
                        &(struct error){0}));
    cr_assert_eq(warnings.count, 2);
    expect_text(warnings.items[1].message, "nothing is compared");
    array_free(&rays);
    array_free(&warnings);
}
