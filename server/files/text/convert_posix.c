#include "files/text/convert.h"

#include <errno.h>
#include <iconv.h>

size_t text_convert(const char *encoding, const unsigned char *bytes, size_t size, byte_array *text)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1) /* NOLINT(performance-no-int-to-ptr): as POSIX defines it */
        return 0;
    size_t unread = size, room = TEXT_GROWTH_MAX * size;
    array_reserve(text, text->count + room);
    char *in = (char *)bytes, *out = (char *)text->items + text->count;
    int cause = iconv(converter, &in, &unread, &out, &room) == (size_t)-1 ? errno : 0;
    text->count = (size_t)(out - (char *)text->items);
    iconv_close(converter);
    errno = cause;
    return size - unread;
}
