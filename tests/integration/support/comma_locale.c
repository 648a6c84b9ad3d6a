#include "integration/support/comma_locale.h"

#include "integration/support/process.h"

#include <criterion/criterion.h>
#include <locale.h>
#include <stdlib.h>

void use_decimal_comma(void)
{
    const char *source = scratch_write("comma.txt", "LC_NUMERIC\n"
                                                    "decimal_point \",\"\n"
                                                    "thousands_sep \".\"\n"
                                                    "grouping 3\n"
                                                    "END LC_NUMERIC\n");
    /* It exits with 1 because the other categories are missing, but writes the locale. */
    run_program(WORDS("localedef", "--force", "--inputfile", source, scratch_path("comma")));
    setenv("LOCPATH", scratch_path(""), 1);
    cr_assert(setlocale(LC_NUMERIC, "comma"), "localedef made no locale");
    cr_assert_str_eq(scratch_format("%.1f", 1.5), "1,5");
}
