/* The two calls of the C library that Windows' own cannot serve. */
#pragma once

#include <stdint.h>
#include <stdio.h>

/* fopen with a UTF-8 path, whatever the code page of the game that has loaded us. */
FILE *portable_fopen(const char *path, const char *mode);
/* Since 1970. */
uint64_t portable_wall_us(void);
