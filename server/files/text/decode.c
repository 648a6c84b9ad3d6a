/* The system does all the decoding, but must be told the encoding. Stored configs, scenarios and
 * levels may be UTF-16 without a byte-order mark, or have Windows-1252 bytes among their UTF-8, and
 * they must go on loading. That is the only reason for the two choices made here; add no others. */
#include "files/text/decode.h"

#include "files/text/convert.h"

#include <errno.h>

enum {
    /* It is never valid in UTF-8, so a reader that must refuse damage can name its place. */
    UNDECODABLE = 0xff
};

const char *text_encoding(const unsigned char *start, size_t size)
{
    if (size >= 2 && (start[0] == 0 || memcmp(start, "\xfe\xff", 2) == 0))
        return "UTF-16BE";
    if (size >= 2 && (start[1] == 0 || memcmp(start, "\xff\xfe", 2) == 0))
        return "UTF-16LE";
    return "UTF-8";
}

size_t text_decode(const char *encoding, const unsigned char *bytes, size_t size, bool is_last,
                   byte_array *text)
{
    bool is_utf8 = strcmp(encoding, "UTF-8") == 0;
    size_t done = 0;
    while (done < size) {
        done += text_convert(encoding, bytes + done, size - done, text);
        if (done == size || (errno == EINVAL && !is_last))
            break;
        /* Latin-1 has the five bytes that Windows-1252 leaves out. */
        if (!is_utf8 || !(text_convert("WINDOWS-1252", bytes + done, 1, text) ||
                          text_convert("ISO-8859-1", bytes + done, 1, text)))
            array_push(text, UNDECODABLE);
        done += is_utf8 || done + 1 == size ? 1 : 2;
    }
    return done;
}
