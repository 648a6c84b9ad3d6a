/* A locale with a decimal comma, as a German or French player's game has. */
#pragma once

/* Compiles it into the test's scratch folder, and makes it this process's for numbers. */
void use_decimal_comma(void);
