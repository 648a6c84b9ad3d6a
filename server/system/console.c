#include "system/console.h"

#ifdef _WIN32

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static UINT shells_code_page;

static void restore_code_page(void)
{
    fflush(NULL);
    SetConsoleOutputCP(shells_code_page);
}

static void prepare(FILE *stream)
{
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode;
    if (GetConsoleMode(handle, &mode))
        SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    else
        _setmode(_fileno(stream), _O_BINARY);
}

void console_start(void)
{
    prepare(stdout);
    prepare(stderr);
    shells_code_page = GetConsoleOutputCP();
    if (shells_code_page != 0 && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_code_page);
}

#else

void console_start(void)
{
}

#endif
