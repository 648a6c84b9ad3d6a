#include "proto/portable.h"

#ifdef _WIN32

#include "proto/heap.h"

#include <errno.h>
#include <windows.h>

/* Windows counts tenths of a microsecond from 1601. */
#define US_FROM_1601_TO_1970 UINT64_C(11644473600000000)

/* NULL, with errno set, on failure. */
static wchar_t *widen(const char *text)
{
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = length > 0 ? heap_allocate_zeroed((size_t)length, sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    else
        errno = length > 0 ? ENOMEM : EILSEQ;
    return wide;
}

FILE *portable_fopen(const char *path, const char *mode)
{
    wchar_t *wide_path = widen(path), *wide_mode = widen(mode);
    FILE *file = wide_path && wide_mode ? _wfopen(wide_path, wide_mode) : NULL;
    int cause = errno;
    heap_free(wide_path);
    heap_free(wide_mode);
    errno = cause;
    return file;
}

uint64_t portable_wall_us(void)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return ((uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) / 10 - US_FROM_1601_TO_1970;
}

#else

#include <time.h>

FILE *portable_fopen(const char *path, const char *mode)
{
    return fopen(path, mode);
}

uint64_t portable_wall_us(void)
{
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

#endif
