/* iconv does all the decoding, but must be told the encoding. Stored configs, scenarios and levels
 * may be UTF-16 without a byte-order mark, or have Windows-1252 bytes among their UTF-8, and they
 * must go on loading. That is the only reason for the two choices made here; add no others. */
#include "files/text/decode.h"

#include <errno.h>
#include <iconv.h>

enum {
    /* No byte of any of the encodings makes more than this much UTF-8. */
    GROWTH_MAX = 3,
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

/* Appends all that comes before the first fault, and gives its size. errno then says why. */
static size_t convert(const char *encoding, const unsigned char *bytes, size_t size,
                      byte_array *text)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1) /* NOLINT(performance-no-int-to-ptr): as POSIX defines it */
        return 0;
    size_t unread = size, room = GROWTH_MAX * size;
    array_reserve(text, text->count + room);
    char *in = (char *)bytes, *out = (char *)text->items + text->count;
    int cause = iconv(converter, &in, &unread, &out, &room) == (size_t)-1 ? errno : 0;
    text->count = (size_t)(out - (char *)text->items);
    iconv_close(converter);
    errno = cause;
    return size - unread;
}

size_t text_decode(const char *encoding, const unsigned char *bytes, size_t size, bool is_last,
                   byte_array *text)
{
    bool is_utf8 = strcmp(encoding, "UTF-8") == 0;
    size_t done = 0;
    while (done < size) {
        done += convert(encoding, bytes + done, size - done, text);
        if (done == size || (errno == EINVAL && !is_last))
            break;
        /* Latin-1 has the five bytes that Windows-1252 leaves out. */
        if (!is_utf8 || !(convert("WINDOWS-1252", bytes + done, 1, text) ||
                          convert("ISO-8859-1", bytes + done, 1, text)))
            array_push(text, UNDECODABLE);
        done += is_utf8 || done + 1 == size ? 1 : 2;
    }
    return done;
}
