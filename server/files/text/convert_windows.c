/* Windows converts a whole text or refuses it, and does not say where a fault is. So what is not
 * ASCII goes one character at a time. */
#include "files/text/convert.h"

#include <errno.h>
#include <windows.h>

enum {
    CHARACTER_MAX_BYTES = 4
};

/* The first `size` bytes as UTF-16. Gives how many units, or 0 if they are not whole and valid. */
static int widen(const char *encoding, const unsigned char *bytes, int size, wchar_t wide[2])
{
    if (strncmp(encoding, "UTF-16", 6) != 0) {
        UINT page = strcmp(encoding, "UTF-8") == 0 ? CP_UTF8 : 1252;
        return MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, (const char *)bytes, size, wide, 2);
    }
    int high = strcmp(encoding, "UTF-16LE") == 0;
    for (int i = 0; i < size / 2; i++)
        wide[i] = (wchar_t)(bytes[2 * i + high] << 8 | bytes[2 * i + !high]);
    return size % 2 == 0 ? size / 2 : 0;
}

/* Gives the size of the character that it appended, or 0. */
static size_t convert_one(const char *encoding, const unsigned char *bytes, size_t left,
                          byte_array *text)
{
    for (int size = 1; size <= CHARACTER_MAX_BYTES && (size_t)size <= left; size++) {
        wchar_t wide[2];
        int units = widen(encoding, bytes, size, wide);
        int made = units == 0 ? 0
                              : WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, units,
                                                    (char *)text->items + text->count,
                                                    CHARACTER_MAX_BYTES, NULL, NULL);
        text->count += (size_t)made;
        if (made > 0)
            return (size_t)size;
    }
    return 0;
}

size_t text_convert(const char *encoding, const unsigned char *bytes, size_t size, byte_array *text)
{
    array_reserve(text, text->count + TEXT_GROWTH_MAX * size + CHARACTER_MAX_BYTES);
    bool is_utf8 = strcmp(encoding, "UTF-8") == 0;
    size_t done = 0;
    for (size_t taken = 1; done < size && taken > 0; done += taken) {
        taken = 1;
        if (is_utf8 && bytes[done] < 0x80)
            text->items[text->count++] = bytes[done];
        else
            taken = convert_one(encoding, bytes + done, size - done, text);
    }
    errno = size - done < CHARACTER_MAX_BYTES ? EINVAL : EILSEQ;
    return done;
}
