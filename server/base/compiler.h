/* What differs between the compilers that build the daemon and the tools. */
#pragma once

/* MinGW's plain `printf` check is for the Microsoft runtime; clang knows no `gnu_printf`. */
#ifdef __clang__
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#else
#define PRINTF_LIKE(string, first) __attribute__((format(gnu_printf, string, first)))
#endif
